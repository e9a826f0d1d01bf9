//! A bad referee makes its game void, and costs no bot anything.

use serde_json::{Value, json};

use crate::harness::{is_alive, until};
use crate::referees::{ask, asks, end, heard, play, scripted};

/// The referee asks once, and then goes on with `then`.
fn is_void(then: &[&str], flags: &str, phrases: &[&str]) {
    let mut script = vec![asks([ask(0, "x\n", json!({}))])];
    script.extend(then.iter().map(|&line| line.to_owned()));
    let sandbox = scripted(&script);
    let played = sandbox.run(&play(&sandbox, &format!("echo.sh echo.sh --out r --jobs 1 {flags}")));
    played.fails(1, &[&["game 0 is void", "the referee scripted.py failed"], phrases].concat());
    assert_eq!(sandbox.read("r"), "");
    assert!(!is_alive(&heard(&sandbox)[0]["pid"].to_string()));
}

#[test]
fn nonsense_is_shown_with_what_was_expected() {
    let with = |more: Value| asks([ask(0, "", more)]);
    for (line, cause) in [
        ("turn 1 done".into(), "all else on standard error"),
        ("{}".into(), "neither `ask` nor `end`"),
        (asks([]), "names no seat"),
        (with(json!({ "seat": 2 })), "names seat 2 in a game of 2 seats"),
        (with(json!({ "ms": -1 })), "a time is from 0"),
        (with(json!({ "lines": "some" })), "`lines` must be"),
        (with(json!({ "input": 7 })), "expected a string"),
        (asks([ask(1, "", json!({})), ask(1, "", json!({}))]), "asks seat 1 twice"),
        (end(json!([1])), "1 score in a game of 2"),
        (r#"{"end":{"scores":[1,NaN]}}"#.into(), "expected value"),
        (r#"{"end":{"scores":[1,2]},"illegal":[{"seat":9}]}"#.into(), "names seat 9"),
        (r#"{"end":{"scores":[1,2]},"scene":{"pieces":[{"x":1}]}}"#.into(), "off its grid"),
    ] {
        let line: String = line;
        is_void(&[&line], "", &[&format!("it printed: {line}"), cause, "expected, in reply"]);
    }
}

#[test]
fn a_referee_that_exits_fails_floods_or_never_ends_is_told_of() {
    is_void(&["!raise KeyError('deck')"], "", &["exited with status 1: KeyError: 'deck'"]);
    is_void(&["!exit()"], "", &["exited with status 0", "game after game"]);
    is_void(&[r#"{"error":"the deck is empty"}"#], "", &["the deck is empty"]);
    is_void(&["!print('x' * 40_000_000, end='', flush=True)"], "", &["more than 32 MiB"]);
    let told = asks([ask(0, "x", json!({ "lines": 0 }))]);
    is_void(&[&*told; 30], "--max-turns 20", &["never ends"]);
}

#[test]
fn a_referee_that_hangs_is_cut_off() {
    is_void(&["!print('{\"ask', end='', flush=True)"], "", &["no reply in 10 s", "no line break"]);
}

#[test]
fn a_referee_and_its_children_end_with_a_killed_host() {
    let child =
        "!open(script + '.pid', 'w').write(str(os.spawnlp(os.P_NOWAIT, 'sleep', 'sleep', '600')))";
    let sandbox = scripted(&[child.into(), "!time.sleep(600)".into()]);
    let host = sandbox.spawn(&play(&sandbox, "echo.sh --games 1"));
    until("it starts", || {
        sandbox.path("script.pid").exists() && !sandbox.read("script.pid").is_empty()
    });
    host.signal(rustix::process::Signal::KILL);
    let pids = [heard(&sandbox)[0]["pid"].to_string(), sandbox.read("script.pid")];
    until("both are gone", || !pids.iter().any(|pid| is_alive(pid)));
}

#[test]
fn a_damaged_transcript_is_an_error() {
    let sandbox = scripted(&[asks([ask(0, "x\n", json!({}))]), end(json!([1]))]);
    let mut record = sandbox.record(&play(&sandbox, "echo.sh"));
    record["transcript"] = record["transcript"].as_str().unwrap()[..40].into();
    sandbox.write("r", record.to_string()).run("replay r").fails(1, &["transcript is damaged"]);
}
