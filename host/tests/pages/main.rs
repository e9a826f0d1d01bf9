//! The replay and report pages, written by the real binary and used in headless Chromium.
//! Run them with `cargo test -p turncoat --test pages -- --ignored`.

#[path = "../harness/mod.rs"]
mod harness;

mod browser;
mod replay;
mod report;

use std::path::PathBuf;

use harness::Sandbox;
use serde_json::Value;

/// The records of a match in which no bot is late, however busy the machine.
fn play(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    sandbox.records(&format!("play {arguments} --seed 1 --budget-ms 60000 --setup-ms 60000"))
}

/// What `command` prints about `records`.
fn print(sandbox: &Sandbox, command: &str, records: &[Value]) -> String {
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    sandbox.write("games.jsonl", lines).run(&format!("{command} games.jsonl")).stdout
}

/// The page that `command` makes of `records`.
fn page(sandbox: &Sandbox, command: &str, records: &[Value]) -> PathBuf {
    print(sandbox, &format!("{command} --html {command}.html"), records);
    let path = sandbox.path(&format!("{command}.html"));
    assert!(path.exists(), "`{command}` wrote no page");
    path
}
