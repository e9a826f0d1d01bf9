//! How soon new code plays, and what reloads leave behind.

use std::path::Path;
use std::time::Instant;

use crate::harness::{Running, Sandbox, flavour};
use crate::{millis, quantile, with_bot};

/// One endless game, with a turn every 5 ms.
const ENDLESS: &str = "--map open --games 1 --max-turns 1000000 --delay-ms 5 --watch --logs=false";

fn swapping(sandbox: &Sandbox) -> Running {
    sandbox.write("libother.so", flavour('C'));
    let mut running = sandbox.spawn(&format!("play khiva bot libother.so {ENDLESS}"));
    running.says("bot: C");
    running
}

/// Milliseconds from replacing the library to the new code's first action.
fn reload(sandbox: &Sandbox, host: &mut Running, count: usize) -> f64 {
    let letter = ['A', 'C'][count % 2];
    // Bytes after its end give each build a hash of its own.
    let library = [flavour(letter), count.to_le_bytes().into()].concat();
    let began = Instant::now();
    sandbox.save("libbot.so", library);
    host.says(&format!("bot: {letter}"));
    millis(began)
}

pub fn swap() {
    let sandbox = with_bot("");
    let mut host = swapping(&sandbox);
    let times = (0..100).map(|count| reload(&sandbox, &mut host, count));
    println!("library to first action: {:.1} ms", quantile(times, 0.5));
}

pub fn leaks() {
    let sandbox = with_bot("");
    let mut host = swapping(&sandbox);
    let process = Path::new("/proc").join(host.id().to_string());
    let entries = |folder: &str| std::fs::read_dir(process.join(folder)).unwrap().flatten();
    println!();
    for count in 0..500 {
        reload(&sandbox, &mut host, count);
        if [10, 100, 250, 500].contains(&(count + 1)) {
            let children = entries("task")
                .filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok());
            let children: usize = children.map(|pids| pids.split_whitespace().count()).sum();
            let (memory, descriptors) =
                (host.status("VmRSS") as f64 / 1024.0, entries("fd").count());
            println!(
                "  after {} reloads: {memory:.1} MB, {descriptors} descriptors, {children} children",
                count + 1
            );
        }
    }
}

pub fn save() {
    let sandbox = with_bot("");
    sandbox.shell(
        "$TURNCOAT new mine --game khiva; cp -r mine plain; cd plain; cargo build -q --release",
    );
    let starter = sandbox.read("mine/src/lib.rs");
    let mut host = sandbox.spawn(&format!("play khiva mine bot {ENDLESS}"));
    host.says("mine: ");
    let edit = |count: usize| {
        let source = edited(&starter, count);
        let began = Instant::now();
        sandbox.save("mine/src/lib.rs", &source);
        host.says("is ready");
        host.says(["mine: C", "mine: A"][count % 2]);
        let played = millis(began);
        let began = Instant::now();
        sandbox.save("plain/src/lib.rs", source);
        sandbox.shell("cd plain; cargo build -q --release");
        (played, millis(began))
    };
    let times: Vec<(f64, f64)> = (1..=20).map(edit).collect();
    let played = quantile(times.iter().map(|time| time.0), 0.5);
    let built = quantile(times.iter().map(|time| time.1), 0.5);
    println!(
        "save to first action: {played:.0} ms, {:.2} of cargo's {built:.0} ms",
        played / built
    );
}

/// Each edit changes the action, and adds a line at the top.
fn edited(starter: &str, count: usize) -> String {
    let action = ["Clockwise", "AntiClockwise"][count % 2];
    let ending = format!("        turn.note(({count}, best).0);\n        Action::{action}\n");
    "//! A line.\n".repeat(count) + &starter.replace("        best\n", &ending)
}
