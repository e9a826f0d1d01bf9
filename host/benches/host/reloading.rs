//! How soon a new library plays, and what reloads leave behind.

use std::path::Path;
use std::time::Instant;

use crate::harness::{Running, Sandbox, flavour};
use crate::{millis, quantile, with_bot};

/// One endless game, with a turn every 5 ms.
pub const ENDLESS: &str =
    "--map open --games 1 --max-turns 1000000 --delay-ms 5 --watch --logs=false";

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
