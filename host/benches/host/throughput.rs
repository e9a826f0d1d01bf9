//! Many games: the cost of a move, the gain from a second job, and the host's memory.

use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::time::Instant;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::harness::{Running, Sandbox, TURNCOAT, library, parse_records};
use crate::{millis, quantile, with_bot};

/// The argument that makes this program the far end of a bare round trip.
pub const ECHO: &str = "--echo";

pub fn echo() {
    let mut socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned().unwrap());
    let mut byte = [0];
    while socket.read(&mut byte).unwrap() == 1 {
        socket.write_all(&byte).unwrap();
    }
}

/// Microseconds to send one byte to another process and get it back.
fn round_trip() -> f64 {
    const TRIPS: u32 = 200_000;
    let (mut near, far) = UnixStream::pair().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .arg(ECHO)
        .stdin(OwnedFd::from(far))
        .spawn()
        .unwrap();
    let began = Instant::now();
    for _ in 0..TRIPS {
        near.write_all(&[1]).and_then(|()| near.read_exact(&mut [0])).unwrap();
    }
    let micros = 1e3 * millis(began) / f64::from(TRIPS);
    drop(near);
    child.wait().unwrap();
    micros
}

/// Runs `measure` with this process and its children on one core.
fn on_one_core<T>(measure: impl FnOnce() -> T) -> T {
    let all_cores = sched_getaffinity(None).unwrap();
    let mut one_core = CpuSet::new();
    one_core.set(rustix::thread::sched_getcpu());
    sched_setaffinity(None, &one_core).unwrap();
    let measured = measure();
    sched_setaffinity(None, &all_cores).unwrap();
    measured
}

/// The microseconds per move of a whole command, its start and its records included.
fn move_cost(sandbox: &Sandbox, description: &str) -> f64 {
    move_cost_of(TURNCOAT, sandbox, description)
}

fn move_cost_of(binary: &str, sandbox: &Sandbox, description: &str) -> f64 {
    let arguments = format!("play {description} --out moves.jsonl");
    let began = Instant::now();
    Running::new(sandbox.program(binary).args(arguments.split(' '))).finish().ok();
    let micros = 1e3 * millis(began);
    let records = parse_records(&sandbox.read("moves.jsonl"));
    std::fs::remove_file(sandbox.path("moves.jsonl")).unwrap();
    let seats = records.iter().flat_map(|record| record["seats"].as_array().unwrap());
    let times = seats.flat_map(|seat| seat["think_us"].as_array().unwrap());
    micros / times.filter(|time| !time.is_null()).count() as f64
}

/// Prints each match's cost per move, beside a round trip in the same run. Medians of five runs.
/// If `TURNCOAT_BASELINE` names another build of the host, that plays the same matches.
pub fn compare_with_round_trip(sandbox: &Sandbox, matches: &[(&str, &str)]) {
    let run = |_| {
        let costs = matches.iter().map(|(_, description)| move_cost(sandbox, description));
        [round_trip()].into_iter().chain(costs).collect()
    };
    let runs: Vec<Vec<f64>> = on_one_core(|| (0..5).map(run).collect());
    let median = |of: &dyn Fn(&Vec<f64>) -> f64| quantile(runs.iter().map(of), 0.5);
    print!("round trip {:.2} µs", median(&|run| run[0]));
    for (column, (name, _)) in (1..).zip(matches) {
        let (cost, ratio) = (median(&|run| run[column]), median(&|run| run[column] / run[0]));
        print!("; {name} {cost:.2} µs, ratio {ratio:.2}");
    }
    for baseline in std::env::var("TURNCOAT_BASELINE").iter() {
        for (name, description) in matches {
            let ratio =
                |_| move_cost(sandbox, description) / move_cost_of(baseline, sandbox, description);
            let ratio = on_one_core(|| quantile((0..5).map(ratio), 0.5));
            print!("; {name} {ratio:.2} of the baseline's");
        }
    }
    println!();
}

pub fn cost_per_move() {
    let sandbox = with_bot("");
    sandbox.write("libwalker.so", library("walker"));
    let matches = [
        ("move", "khiva libwalker.so libwalker.so --games 600"),
        ("move with saved state", "khiva bot bot --games 600"),
    ];
    compare_with_round_trip(&sandbox, &matches);
}

pub fn unpinned() {
    let sandbox = with_bot("");
    sandbox.write("libwalker.so", library("walker"));
    let cost = || move_cost(&sandbox, "khiva libwalker.so libwalker.so --games 600 --jobs 1");
    let runs: Vec<(f64, f64)> = (0..5).map(|_| (cost(), on_one_core(cost))).collect();
    println!(
        "a move with one job takes {:.2} µs, {:.2} times its cost on one core",
        quantile(runs.iter().map(|run| run.0), 0.5),
        quantile(runs.iter().map(|(free, pinned)| free / pinned), 0.5)
    );
}

pub fn league() {
    const GAMES: u32 = 9900;
    let cost = |bots: u32| {
        let sandbox = Sandbox::new();
        let entry = |number| format!("[bots.b{number}]\nstrategy = 'random'\n");
        sandbox.write("config.toml", String::from_iter((0..bots).map(entry)));
        let names = String::from_iter((0..bots).map(|number| format!("b{number} ")));
        let began = Instant::now();
        sandbox.run(&format!("play khiva {names} --seats 2 --max-turns 4 --games {GAMES}")).ok();
        millis(began) / f64::from(GAMES)
    };
    let (two, hundred) = on_one_core(|| (cost(2), cost(100)));
    println!("a game of four turns takes {two:.2} ms among two bots, {hundred:.2} ms among 100");
}

/// The rules are a plugin too, so a move takes a second call.
pub fn cost_per_nim_move() {
    let sandbox = Sandbox::new();
    sandbox.write("libnim.so", library("nim")).write("libbots.so", library("nim_bots"));
    let matches = [
        (
            "move in games of 170 turns",
            "./libnim.so libbots.so:one libbots.so:one --set stones=170 --games 600",
        ),
        (
            "move in games of the usual length",
            "./libnim.so libbots.so:one libbots.so:one --games 5000",
        ),
    ];
    compare_with_round_trip(&sandbox, &matches);
}

pub fn two_jobs() {
    let sandbox = with_bot("");
    sandbox.write("config.toml", "[bots.bot]\nstrategy = 'search'\nparams = { nodes = 1000 }");
    let time = |jobs: u32, games: u64| {
        let began = Instant::now();
        sandbox
            .run(&format!("play khiva bot bot --max-turns 20 --games {games} --jobs {jobs}"))
            .ok();
        millis(began)
    };
    // Enough games for eleven seconds of one job; two jobs play twice as many.
    let games = (11_000.0 / (time(1, 40) / 40.0)) as u64;
    let runs: Vec<(f64, f64)> = (0..5).map(|_| (time(1, games), time(2, 2 * games))).collect();
    let shortest = quantile(runs.iter().flat_map(|&(one, two)| [one, two]), 0.0) / 1e3;
    let ratio = quantile(runs.iter().map(|(one, two)| 2.0 * one / two), 0.5);
    println!(
        "two jobs play {ratio:.2} times the games of one; the shortest run took {shortest:.1} s"
    );
}

pub fn memory() {
    let peak = |games: u32| {
        let sandbox = with_bot("");
        // Watched, so that the host is still there to be measured after its last game.
        let mut host = sandbox.spawn(&format!(
            "play khiva greedy random --games {games} --max-turns 20 --out r --watch"
        ));
        host.prints("greedy");
        host.status("VmHWM") as f64 / 1024.0
    };
    println!(
        "the host peaks at {:.1} MB in 10,000 games, and at {:.1} MB in 100,000",
        peak(10_000),
        peak(100_000)
    );
}
