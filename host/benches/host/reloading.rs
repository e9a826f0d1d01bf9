//! How soon new code plays, and what reloads leave behind.

use std::path::Path;
use std::time::Instant;

use crate::harness::{Running, Sandbox, flavour};
use crate::{millis, quantile, with_bot};

/// One endless game, with a turn every 5 ms.
const ENDLESS: &str = "--map open --games 1 --max-turns 1000000 --delay-ms 5 --watch --logs=false";

fn swapping() -> (Sandbox, Running) {
    let sandbox = with_bot("");
    sandbox.write("libother.so", flavour('C'));
    let mut host = sandbox.spawn(&format!("play khiva bot libother.so {ENDLESS}"));
    host.says("bot: C");
    (sandbox, host)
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
    let (sandbox, mut host) = swapping();
    let times: Vec<f64> = (0..100).map(|count| reload(&sandbox, &mut host, count)).collect();
    println!(
        "library to first action: median {:.0} ms, worst {:.0} ms",
        quantile(times.clone(), 0.5),
        quantile(times, 1.0)
    );
}

pub fn leaks() {
    let (sandbox, mut host) = swapping();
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
    sandbox.run("new mine --game khiva").ok();
    let starter = sandbox.read("mine/src/lib.rs");
    let edit = |count: usize| {
        let action = ["Clockwise", "AntiClockwise"][count % 2];
        let source = starter.replace(
            "        best\n",
            &format!("        turn.note(({count}, best).0);\n        Action::{action}\n"),
        );
        let began = Instant::now();
        sandbox.save("mine/src/lib.rs", source);
        began
    };
    let cargo = |count| {
        let began = edit(count);
        sandbox.shell("cd mine; cargo build --release");
        millis(began)
    };
    cargo(0);
    let alone = quantile((1..=20).map(cargo), 0.5);
    let mut host = sandbox.spawn(&format!("play khiva mine bot {ENDLESS}"));
    host.says("mine: C");
    let watched = |count: usize| {
        let began = edit(count);
        host.says(["mine: C", "mine: A"][count % 2]);
        millis(began)
    };
    let watched = quantile((21..=40).map(watched), 0.5);
    println!(
        "save to first action: median {watched:.0} ms, of which cargo alone takes {alone:.0} ms: {:+.0} ms",
        watched - alone
    );
}
