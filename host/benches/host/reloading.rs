//! How soon new code plays, and what reloads leave behind.

use std::path::Path;
use std::time::Instant;

use crate::first_release::Host;
use crate::harness::{Running, Sandbox, flavour, letters};
use crate::{millis, quantile, with_bot};

/// One endless game, with a turn every 5 ms.
const ENDLESS: &str = "--map open --games 1 --max-turns 1000000 --delay-ms 5 --watch --logs=false";

fn swapping(host: &Host) -> Running {
    host.sandbox.write("libother.so", flavour('C'));
    let mut running = host.spawn(&format!("play khiva bot libother.so {ENDLESS}"));
    running.says("bot: C");
    running
}

/// Prints the medians of the first release's and today's `times`, in milliseconds.
fn compare(what: &str, times: [Vec<f64>; 2]) {
    let [first, today] = times.map(|times| quantile(times, 0.5));
    println!("{what}: {today:.1} ms, {:.2} of the first release's {first:.1} ms", today / first);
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
    let times = Host::both(|| with_bot("")).map(|host| {
        let mut running = swapping(&host);
        (0..100).map(|count| reload(&host.sandbox, &mut running, count)).collect()
    });
    compare("library to first action", times);
}

pub fn leaks() {
    let today = Host::today(with_bot(""));
    let (mut host, sandbox) = (swapping(&today), today.sandbox);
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
    let hosts = Host::both(|| with_bot(""));
    for host in &hosts {
        host.spawn("new mine --game khiva").finish().ok();
    }
    compare("a turn of the starter at depth 7", search_times(&hosts));
    compare("      save to first action", hosts.each_ref().map(save_times));
}

/// The mean thinking time in each of five runs of the same games.
fn search_times(hosts: &[Host; 2]) -> [Vec<f64>; 2] {
    let play = |host: &Host| {
        host.sandbox.write("deep.toml", "[bots.deep]\nplugin = 'mine'\nparams = { depth = 7 }");
        let flags = "--config deep.toml --games 2 --max-turns 40 --budget-ms 10000 --jobs 1 --json";
        let records = host.spawn(&format!("play khiva deep deep {flags}")).finish().ok().records();
        let seats = records.iter().flat_map(|record| record["seats"].as_array().unwrap());
        let times = seats.flat_map(|seat| seat["think_us"].as_array().unwrap());
        let times: Vec<f64> = times.filter_map(|time| time.as_f64()).collect();
        (letters(&records[0], 0), times.iter().sum::<f64>() / times.len() as f64 / 1e3)
    };
    let run = |_| {
        let [first, today] = hosts.each_ref().map(play);
        assert_eq!(first.0, today.0, "the starters must do the same work");
        (first.1, today.1)
    };
    <(Vec<f64>, Vec<f64>)>::into((0..5).map(run).unzip())
}

/// Each edit changes the action, and adds a line at the top.
fn save_times(host: &Host) -> Vec<f64> {
    let starter = host.sandbox.read("mine/src/lib.rs");
    let mut running = host.spawn(&format!("play khiva mine bot {ENDLESS}"));
    running.says("mine: ");
    let edit = |count: usize| {
        let action = ["Clockwise", "AntiClockwise"][count % 2];
        let ending = format!("        turn.note(({count}, best).0);\n        Action::{action}\n");
        let source = "//! A line.\n".repeat(count) + &starter.replace("        best\n", &ending);
        let began = Instant::now();
        host.sandbox.save("mine/src/lib.rs", source);
        running.says("is ready");
        running.says(["mine: C", "mine: A"][count % 2]);
        millis(began)
    };
    (1..=20).map(edit).collect()
}
