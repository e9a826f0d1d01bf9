//! What a first build costs, and a build once another crate has been built.

use crate::harness::{Sandbox, TURNCOAT};

/// Seconds of processor time, those of cargo and the compiler included.
fn cpu_time(sandbox: &Sandbox, script: &str) -> f64 {
    // Whoever is not waited for is missing from a process's own count, so the machine's is used.
    let busy = || {
        let stat = std::fs::read_to_string("/proc/stat").unwrap();
        let ticks = stat.split_whitespace().skip(1).take(3).map(|it| it.parse::<f64>().unwrap());
        ticks.sum::<f64>() / 100.0
    };
    let before = busy();
    sandbox.start(script).finish().ok();
    busy() - before
}

pub fn second_crate() {
    let sandbox = Sandbox::new();
    let play = |bot: &str| format!("turncoat play khiva {bot} random --games 1 --max-turns 1");
    let made = |name: &str| format!("turncoat new {name} --game khiva; {}", play(name));
    let first = cpu_time(&sandbox, &made("one"));
    let second = cpu_time(&sandbox, &made("two"));
    sandbox.start("cd one; git add -A; git commit -qm first").finish().ok();
    let head = cpu_time(&sandbox, &play("./one@HEAD"));
    println!(
        "a first build takes {first:.1} s of CPU; a second crate {second:.1} s, ratio {:.2}; \
         the first @HEAD {head:.1} s, ratio {:.2}",
        second / first,
        head / first
    );
}

/// With an empty cache.
pub fn first_game() {
    let cost = |host: &str| {
        let game = "play rules bot bot --games 1";
        cpu_time(&Sandbox::new(), &format!("{host:?} new g --new-game; cd g; {host:?} {game}"))
    };
    let own = cost(TURNCOAT);
    print!("from `new` to the end of a first game: {own:.1} s of CPU");
    for baseline in std::env::var("TURNCOAT_BASELINE").iter() {
        print!(", {:.2} of the baseline's", own / cost(baseline));
    }
    println!();
}
