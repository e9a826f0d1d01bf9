//! Parameters that are typed with a BOT, and how programs get theirs.

use serde_json::json;

use crate::harness::{Sandbox, assert_has, events, flavour, letters, library};
use crate::{CALM, script, with_unruly};

#[test]
fn typed_parameters_win_over_the_configs_and_name_the_bot() {
    let sandbox = with_unruly("chatty = true, turns = [7]");
    let bots = "'bot,turns=[8,9],chatty=false' bot";
    let record = sandbox.record(&format!("play khiva {bots} --map m --max-turns 2 {CALM}"));
    let seats = &record["seats"];
    assert_eq!(seats[0]["bot"], "bot,chatty=false,turns=[8,9]");
    assert_eq!(seats[0]["params"], json!({"chatty": false, "turns": [8, 9]}));
    assert_eq!(seats[1]["params"], json!({"chatty": true, "turns": [7]}));
}

#[test]
fn parameters_follow_a_path_with_a_comma_or_a_pattern() {
    let sandbox = with_unruly("");
    sandbox.write("a,b=1/libx.so", flavour('A'));
    let bots = "a,b=1/libx.so 'a,b=1/libx.so,chatty=true'";
    let record = sandbox.record(&format!("play khiva {bots} --map m --max-turns 1 {CALM}"));
    assert_eq!(record["seats"][1]["bot"], "x,chatty=true");
    assert_eq!(letters(&record, 0), "A");
    let record = sandbox.record(&format!("play khiva 'lib*.so,chatty=true' --map m {CALM}"));
    assert_eq!(record["seats"][0]["bot"], "still,chatty=true");
}

#[test]
fn a_wrong_typed_parameter_is_named() {
    let sandbox = with_unruly("");
    for (bot, complaint) in [
        ("bot,chaty=true", "try: `chatty`"),
        ("bot,chatty", "must be KEY=VALUE"),
        ("bot,chatty=", "has no value"),
        ("bot,chatty=true,chatty=false", "given twice"),
        ("bot,turns=3", "expected a sequence"),
        ("bott,door=1.5", "no bot named \"bott\""),
    ] {
        let finished = sandbox.run(&format!("play khiva {bot} still --map m {CALM}"));
        assert_ne!(finished.status, Some(0), "{bot}");
        assert_has(&finished.stderr, &[complaint]);
    }
}

#[test]
fn under_ask_typed_parameters_win_over_the_seats() {
    let sandbox = with_unruly("chatty = true");
    sandbox.record(&format!("play khiva bot still --map m --max-turns 2 --out r {CALM}"));
    let ask = |bot| sandbox.run(&format!("replay r --turn 1 --seat 0 --ask {bot}"));
    let answer = |bot| ask(bot).ok().stdout.split_once("asked:").unwrap().1.to_owned();
    assert!(answer("still").contains("count 2"));
    assert!(!answer("still,chatty=false").contains("count 2"));
    ask("still,chaty=false").fails(1, &["no parameter `chaty`"]);
}

#[test]
fn programs_find_their_parameters_in_the_environment() {
    let sandbox = Sandbox::new();
    let tell = r#"echo "$TURNCOAT_PARAMS $TURNCOAT_PARAM_OPEN_DOOR $TURNCOAT_PARAM_STYLE" >&2"#;
    script(&sandbox, "files", 0, tell);
    sandbox.write("lines.sh", format!("while read -r _; do {tell}; echo 1; done"));
    sandbox.write("libnim.so", library("nim"));
    for (game, name) in [("khiva --max-turns 1", "files"), ("libnim.so", "lines")] {
        let config = format!("[bots.p]\nprogram = '{name}.sh'\nparams.open-door = 1.5");
        sandbox.write("config.toml", config);
        let record = sandbox.record(&format!("play {game} p,style=bold random {CALM}"));
        let log = &events(&record, "log")[0].1;
        assert_eq!(log.trim(), r#"{"open-door":1.5,"style":"bold"} 1.5 bold"#);
    }
    sandbox.run("play libnim.so p,open_door=1 random").fails(1, &["TURNCOAT_PARAM_OPEN_DOOR"]);
}
