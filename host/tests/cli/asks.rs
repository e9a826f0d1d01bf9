//! The time and the lines that a game states for each ask.

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, events, library};
use crate::referees::{answers, ask, asks, end, heard, play, scripted};

/// The turns in which a bot is late that sleeps before it reads, and again in its second turn.
fn late_turns(first: Value, second: Value, flags: &str) -> Vec<u64> {
    let sandbox = scripted(&[
        asks([ask(0, "told\n", json!({ "lines": 0, "ms": 1 }))]),
        asks([ask(0, "x\n", first)]),
        asks([ask(0, "x\n", second)]),
        end(json!([1])),
    ]);
    sandbox
        .write("slow.sh", "sleep 0.3; read -r _; read -r _; echo 1; read -r _; sleep 0.3; echo 2");
    let record = sandbox.record(&play(&sandbox, &format!("slow.sh {flags}")));
    events(&record, "timeout").into_iter().map(|(turn, _)| turn).collect()
}

#[test]
fn start_up_counts_towards_the_first_answer_and_each_setting_replaces_its_own_asks() {
    let (short, long) = (|| json!({ "ms": 100 }), || json!({}));
    assert_eq!(late_turns(short(), long(), ""), [1]);
    assert_eq!(late_turns(short(), long(), "--budget-ms 60000"), [1]);
    assert_eq!(late_turns(short(), short(), "--first-budget-ms 60000"), [2]);
    assert_eq!(late_turns(long(), long(), "--budget-ms 100"), [2]);
    assert_eq!(late_turns(short(), short(), "--budget-ms 0"), [0; 0]);
    assert_eq!(late_turns(long(), json!({ "ms": 0, "grace_ms": 60000 }), ""), [0; 0]);
}

#[test]
fn the_referee_hears_the_time_that_an_answer_took_and_why_one_is_missing() {
    let short = json!({ "ms": 300, "lines": 3 });
    let script = [asks([ask(0, "x\n", json!({}))]), asks([ask(0, "y\n", short)]), end(json!([1]))];
    let sandbox = scripted(&script);
    sandbox.write("slow.sh", "while read -r line; do [ $line = x ] && sleep 0.2; echo 1; done");
    let record = sandbox.record(&play(&sandbox, "slow.sh"));
    assert_eq!(answers(&sandbox), json!([[0, "1\n"], [0, "timeout"]]));
    let micros = record["seats"][0]["think_us"][0].as_f64().unwrap();
    assert_eq!(heard(&sandbox)[2]["answers"][0]["ms"], micros / 1000.0);
    assert!(micros > 150_000.0);
    assert_has(&events(&record, "timeout")[0].1, &["1 of the 3 lines"]);
}

#[test]
fn tron_has_its_first_turn_and_takes_a_move_without_a_line_break() {
    let sandbox = Sandbox::new();
    sandbox.write("tron.so", library("tron")).write("m", "5 1\n1   2\n");
    let bot = "sleep 0.3; while read -r _ && read -r _; do printf 2; done";
    sandbox.write("east.sh", bot);
    let faults = |flags: &str| {
        let record = sandbox.record(&format!("play tron.so east.sh random --map m {flags}"));
        events(&record, "fault").into_iter().map(|event| event.1).collect::<Vec<_>>()
    };
    assert_eq!(faults("--budget-ms 250"), [""; 0]);
    assert_eq!(sandbox.run("replay --output").ok().stdout, "2\n2\n");
    assert_eq!(faults("--first-budget-ms 100"), ["no answer in 100 ms, its start-up included"]);
}

#[test]
fn rules_can_open_each_process_ask_for_several_lines_and_only_tell() {
    let sandbox = Sandbox::new();
    sandbox.write("relay.so", library("relay"));
    let log = sandbox.path("log");
    let bot = format!(
        "keep() {{ read -r line && echo $line >>{log:?}; }}; keep
        while keep; do [ $line = 3 ] && exit 1; seq $line; done"
    );
    let record = sandbox.write("bot.sh", bot).record("play relay.so bot.sh");
    assert_eq!(record["actions"], json!([[null], [[1]], [[1, 2]], [null], [[1, 2, 3, 4]]]));
    assert_eq!(sandbox.read("log"), "relay\n0\n1\n2\n3\nrelay\n4\n");
    assert_eq!(sandbox.run("replay --input").ok().stdout, sandbox.read("log"));
    assert_eq!(sandbox.run("replay --output --turn 2").ok().stdout, "1\n1\n2\n");
    assert_has(&sandbox.run("check --game relay.so").ok().stdout, &["no faults"]);
}
