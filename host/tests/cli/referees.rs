//! Referee programs: what they are told, and what comes of what they say.

use serde_json::{Value, json};

use crate::harness::{Running, Sandbox, assert_has, events, seats};

/// Answers each line of its input with that line.
const ECHO: &str = "while IFS= read -r line; do printf '%s\\n' \"$line\"; done";

/// The game `scripted`, whose referee gives these replies, and the bot `echo.sh`.
pub fn scripted(replies: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("scripted.py", include_str!("../referees/scripted.py"));
    sandbox.write("script", replies.join("\n")).write("echo.sh", ECHO);
    sandbox
}

pub fn play(sandbox: &Sandbox, arguments: &str) -> String {
    format!("play scripted.py {arguments} --set script={}", sandbox.path("script").display())
}

/// An ask of one seat that has a minute, unless `more` says otherwise.
pub fn ask(seat: usize, input: &str, more: Value) -> Value {
    let mut ask = json!({ "seat": seat, "input": input, "ms": 60000 });
    ask.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    ask
}

pub fn asks(asks: impl IntoIterator<Item = Value>) -> String {
    json!({ "ask": Value::from_iter(asks) }).to_string()
}

pub fn end(scores: Value) -> String {
    json!({ "end": { "scores": scores } }).to_string()
}

pub fn heard(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.read("heard").lines().map(|line| line.parse().unwrap()).collect()
}

/// Each answer that the referee heard, as its seat and its output or fault.
pub fn answers(sandbox: &Sandbox) -> Value {
    let answer = |it: &Value| json!([it["seat"], it.get("output").unwrap_or(&it["fault"])]);
    let heard = heard(sandbox);
    heard.iter().filter_map(|it| it["answers"].as_array()).flatten().map(answer).collect()
}

#[test]
fn inputs_and_answers_pass_exactly_and_a_record_gives_them_back_without_its_referee() {
    let sandbox = scripted(&[
        asks([ask(1, "a\n\n b \n", json!({ "lines": 3 })), ask(0, "to", json!({ "lines": 0 }))]),
        asks([ask(0, "ld\n", json!({ "new": 1 }))]),
        asks([
            ask(0, "é\t\nlast\n", json!({ "lines": "all" })),
            ask(1, "bye\n", json!({ "lines": 0 })),
        ]),
        end(json!([2, 0.5])),
    ]);
    let log = sandbox.path("log");
    sandbox.write("tee.sh", format!("tee {log:?}")).write("m.map", "\u{feff}1\r\n2\r\n");
    let record = sandbox.record(&play(&sandbox, "echo.sh tee.sh --map m.map --out r"));
    assert_eq!(
        answers(&sandbox),
        json!([[1, "a\n\n b \n"], [0, ""], [0, "told\n"], [0, "é\t\nlast\n"], [1, ""]])
    );
    let start = json!({ "seed": record["round_seed"], "seats": 2, "map": "1\n2\n" });
    assert_eq!(heard(&sandbox)[1]["start"], start);
    assert!(record["round_seed"].as_u64().unwrap() < 1 << 31);
    assert_eq!((&record["seats"][1]["rank"], events(&record, "fault")), (&json!(2), vec![]));

    sandbox.shell("rm scripted.py script");
    let shown = |flags: &str| sandbox.shell(&format!("$TURNCOAT replay r {flags}; echo .")).stdout;
    assert_eq!(shown("--seat 1 --input"), sandbox.read("log") + ".\n");
    assert_eq!(shown("--input --turn 0"), "to.\n");
    assert_eq!(shown("--output --turn 1"), "told\n.\n");
    assert_has(&shown("--ask echo.sh --seat 0"), &["plays as echo", "all of its 2 turns"]);
    assert_eq!(sandbox.run("replay r --html page.html").ok().stderr, "wrote page.html\n");
    sandbox.run("replay r --turn 0 --ask echo.sh").fails(2, &["owes no answer"]);
}

#[test]
fn a_crashed_program_stays_gone_an_illegal_one_plays_on_and_only_the_referee_puts_a_seat_out() {
    let both = asks([ask(0, "x\n", json!({})), ask(1, "x\n", json!({}))]);
    let refusal = both.replacen('{', r#"{"illegal":[{"seat":1,"reason":"no x here"}],"#, 1);
    let mut script = vec![both];
    script.extend(vec![refusal; 4]);
    script.push(end(json!([5, 3, null])));
    let sandbox = scripted(&script);
    sandbox.write("quits.sh", "read -r _; exit 9");
    sandbox.write("counts.sh", "while read -r _; do echo $((++count)); done");
    let record = sandbox.record(&play(&sandbox, "quits.sh counts.sh echo.sh"));
    let expected =
        (1..=5).flat_map(|count| [json!([0, "crash"]), json!([1, format!("{count}\n")])]);
    assert_eq!(answers(&sandbox), Value::from_iter(expected));
    assert_eq!(events(&record, "crash").len(), 1);
    assert_eq!(events(&record, "illegal")[3], (3, "no x here".into()));
    let result = |seat: usize| json!([record["seats"][seat]["rank"], record["seats"][seat]["out"]]);
    assert_eq!([0, 1, 2].map(result), [json!([1, null]), json!([2, null]), json!([3, true])]);
    assert_eq!(sandbox.run("replay --input").ok().stdout, "x\n");
}

#[test]
fn one_process_plays_every_game_and_a_lower_score_can_win() {
    let sandbox = scripted(&[asks([ask(0, "x\n", json!({}))]), end(json!([1, 2]))]);
    let description = "--set 'description={better=\"lower\", score_name=\"strokes\"}'";
    let played = sandbox.run(&play(&sandbox, &format!("echo.sh random --games 1 {description}")));
    assert_has(&played.ok().stdout, &["strokes", "the game is over"]);
    sandbox.shell("rm heard");
    let records = sandbox
        .records(&play(&sandbox, &format!("echo.sh echo.sh --games 6 --jobs 1 {description}")));
    assert!(records.iter().all(|record| record["seats"][0]["rank"] == 1));
    let heard = heard(&sandbox);
    assert!(heard.len() == 13 && heard.iter().all(|message| message["pid"] == heard[0]["pid"]));
}

#[test]
fn a_bot_that_never_reads_has_its_lines_taken_in_order() {
    let mut script = vec![asks([ask(0, "x\n", json!({}))]); 3000];
    script.push(end(json!([1])));
    let sandbox = scripted(&script);
    sandbox.write("counts.sh", "exec seq 100000");
    sandbox.record(&play(&sandbox, "counts.sh"));
    let expected = (1..=3000).map(|count| json!([0, format!("{count}\n")]));
    assert_eq!(answers(&sandbox), Value::from_iter(expected));
}

#[test]
fn a_person_sees_only_their_input_and_answers_line_by_line() {
    let step = asks([ask(0, "your card\n", json!({ "lines": 2, "legal": ["up", "down"] }))]);
    let step = step.replacen('{', r#"{"text":"the secret","#, 1);
    let sandbox = scripted(&[step, end(json!([1]))]);
    let typed =
        sandbox.shell(&format!("printf 'a\\nb\\n' | $TURNCOAT {}", play(&sandbox, "human")));
    assert_has(&typed.stderr, &["your card", "(up, down)", "line 2 of 2"]);
    assert!(!typed.stderr.contains("the secret"));
    assert_eq!(answers(&sandbox), json!([[0, "a\nb\n"]]));
    assert_has(&sandbox.run("replay --turn 0").ok().stdout, &["the secret"]);
}

#[test]
fn a_new_game_in_python_is_checked_tested_and_played_again_on_every_save() {
    let sandbox = Sandbox::new();
    sandbox.run("new . --new-game --language python").ok();
    let calm = "--budget-ms 60000 --first-budget-ms 60000";
    assert_has(&sandbox.run("check referee.py --seats 3").ok().stdout, &["every game repeated"]);
    sandbox.write("wrong.py", "while True:\n input(); print('JUMP', flush=True)");
    let checked = sandbox.run(&format!("check wrong.py --game work --set goal=9 {calm}"));
    assert_has(&checked.fails(1, &[]).stdout, &["illegal: 'JUMP' is not ROLL or HOLD"]);
    assert_has(&sandbox.run(&format!("run prove {calm}")).ok().stdout, &["mine is better"]);
    sandbox.run("run prove --set gaol=1").fails(1, &["there is no setting 'gaol'"]);

    let mut host: Running = sandbox.spawn(&format!("run --json {calm}"));
    let first = host.record();
    sandbox.save("bot.py", sandbox.read("bot.py") + "# new\n");
    let second = host.record();
    assert_ne!(seats(&second, "build"), seats(&first, "build"));
    sandbox.save("referee.py", sandbox.read("referee.py").replace("50}", "5}"));
    host.says("the rules have changed");
    assert_ne!(host.record()["rules"], first["rules"]);
}

#[test]
fn a_saved_program_plays_from_the_next_game_on() {
    let turn = asks([ask(0, "x\n", json!({}))]);
    let wait = "!while not os.path.exists(script + '.go'): time.sleep(0.005)".to_owned();
    let sandbox = scripted(&[turn.clone(), wait, turn, end(json!([1]))]);
    let mut host = sandbox.spawn(&play(&sandbox, "echo.sh --games 1 --watch --json"));
    let has_answered =
        || sandbox.path("heard").exists() && sandbox.read("heard").contains("answers");
    crate::harness::until("it has answered", has_answered);
    sandbox.save("echo.sh", "while read -r _; do echo new; done");
    host.says("is ready");
    sandbox.write("script.go", "");
    assert_eq!(events(&host.record(), "reload"), []);
    host.record();
    assert_eq!(answers(&sandbox), json!([[0, "x\n"], [0, "x\n"], [0, "new\n"], [0, "new\n"]]));
}

#[test]
fn the_config_builds_and_runs_a_referee_as_it_does_a_bot() {
    let sandbox = Sandbox::new();
    sandbox.write("nim/rules.txt", include_str!("../referees/nim.py"));
    let game = "[games.g]\nprogram = 'nim'\nbuild = ['cp', 'rules.txt', 'r.py']\nrun = ['python3', 'r.py']";
    assert_eq!(
        sandbox.write("config.toml", game).record("play g random random")["game"],
        "text-nim"
    );
    sandbox.write("config.toml", format!("{game}\ncodingame = 'x'"));
    sandbox.run("play g random random").fails(1, &["takes no `codingame`", "config.toml:5"]);
}
