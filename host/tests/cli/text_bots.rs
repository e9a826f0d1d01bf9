//! Text bots: catching up, and what they are told.

use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Sandbox, assert_has, events, flavour, library, until};
use crate::referees::{answers, ask, asks, end, play, scripted};

const BOT: &str = "bot.so,chatty=true,choice=1";

fn turn(input: &str) -> String {
    asks([ask(0, input, json!({}))])
}

/// What the bot noted in each turn of all that it had played.
fn pasts(record: &Value) -> Vec<String> {
    let past = |(_, log): (u64, String)| Some(log.split_once("played")?.1.trim().to_owned());
    events(record, "log").into_iter().filter_map(past).collect()
}

/// A game of four turns, before the third of which the build `flavour` is saved.
fn swap(new: char, flags: &str) -> (Value, String) {
    let wait = "!while not os.path.exists(script + '.go'): time.sleep(0.005)".to_owned();
    let told = asks([ask(0, "1\n", json!({ "lines": 0 }))]);
    let script = [told, turn(""), turn("9\n"), wait, turn("9\n"), turn("9\n"), end(json!([1]))];
    let sandbox = scripted(&script);
    sandbox.write("bot.so", flavour('C'));
    let mut host =
        sandbox.spawn(&play(&sandbox, &format!("{BOT} --games 1 --watch --json {flags}")));
    until("it has answered twice", || {
        sandbox.path("heard").exists() && sandbox.read("heard").matches("answers").count() == 3
    });
    sandbox.save("bot.so", flavour(new));
    host.says("is ready");
    sandbox.write("script.go", "");
    (host.record(), host.interrupt().stderr)
}

#[test]
fn a_new_build_catches_up_in_mid_game() {
    let (record, _) = swap('A', CALM);
    assert_eq!((events(&record, "reload")[0].0, events(&record, "fault")), (3, vec![]));
    assert_eq!(pasts(&record), ["", "1", "12", "122"]);
}

#[test]
fn a_build_that_panics_or_hangs_as_it_catches_up_is_refused() {
    for (new, cause) in [('S', "this flavour cannot catch up"), ('L', "no answer in 1.5 s")] {
        let (record, said) = swap(new, "--setup-ms 1500");
        assert_has(&said, &["the old build plays on", "while catching up", cause]);
        assert_eq!((events(&record, "reload"), events(&record, "fault")), (vec![], vec![]));
        assert_eq!(pasts(&record).len(), 4);
    }
}

#[test]
fn bad_reading_and_a_wrong_number_of_lines_are_faults_that_say_where() {
    let two_lines = asks([ask(0, "9\n", json!({ "lines": 2 }))]);
    for (second, kind, phrases) in [
        (
            turn("nine stones\n"),
            "panic",
            [r#""nine" is no `u32`, in the line "nine stones""#, "unruly/src/lib.rs:"],
        ),
        (turn(" \n"), "panic", ["past the end of the input", "unruly/src/lib.rs:"]),
        (two_lines, "illegal", [r#""2" is 1 line"#, "asks for 2"]),
    ] {
        let sandbox = scripted(&[turn("9\n"), second, end(json!([1]))]);
        let record = sandbox.write("bot.so", flavour('C')).record(&play(&sandbox, BOT));
        assert_has(&events(&record, kind)[0].1, &phrases);
        assert_eq!(answers(&sandbox), json!([[0, "2\n"], [0, kind]]));
    }
}

#[test]
fn an_asked_bot_hears_the_recorded_answers_in_place_of_its_own() {
    let sandbox = scripted(&[turn("3\n"), turn("1\n"), turn("9\n"), end(json!([1]))]);
    sandbox.write("bot.so", flavour('C')).record(&play(&sandbox, "echo.sh"));
    let asked = sandbox.run(&format!("replay --turn 2 --ask {BOT}")).ok().stdout;
    assert_has(&asked, &["plays 2 in", "| played 31"]);
    assert_has(&sandbox.run(&format!("replay --ask {BOT}")).ok().stdout, &["in 2 of 3 turns"]);
}

#[test]
fn rules_send_a_text_bot_their_opening_and_khiva_takes_none() {
    let sandbox = Sandbox::new();
    sandbox.write("relay.so", library("relay")).write("careful.so", library("careful"));
    let record = sandbox.record("play relay.so careful.so");
    assert_has(&events(&record, "panic")[0].1, &[r#""relay" is no `usize`"#]);
    sandbox.run("play khiva careful.so random").fails(1, &["is a text bot", "no text protocol"]);
}

#[test]
fn the_host_learns_a_parameters_name_type_and_default() {
    let sandbox = Sandbox::new();
    sandbox.run("new . --new-game --language python").ok();
    sandbox.write("careful.so", library("careful"));
    let play = |params: &str| sandbox.run(&format!("play work careful.so,{params} random {CALM}"));
    play("hodl=3").fails(1, &["no parameter `hodl`", "try: `hold`"]);
    play("hold=2.5").fails(1, &["parameter `hold`: 2.5 is no `u32`"]);
    play("hold=3.0").ok();
    sandbox.run(&format!("tune work careful.so --range hold=1..99 --games 4 --out r {CALM}")).ok();
    let first: Value = sandbox.read("r").lines().next().unwrap().parse().unwrap();
    assert_eq!(first["tuning"]["start"], json!([20.0]));
}

#[test]
fn the_manuals_bot_is_the_one_that_is_tested() {
    let shown = crate::harness::code_blocks("docs/reference/text-bots.md", "rust").remove(0);
    assert!(include_str!("../plugins/careful/src/lib.rs").ends_with(&shown));
}
