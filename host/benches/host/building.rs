//! What a build costs once another crate has been built.

use crate::harness::Sandbox;

/// Seconds of processor time, those of cargo and the compiler included.
fn cpu_time(sandbox: &Sandbox, bot: &str) -> f64 {
    // Whoever is not waited for is missing from a process's own count, so the machine's is used.
    let busy = || {
        let stat = std::fs::read_to_string("/proc/stat").unwrap();
        let ticks = stat.split_whitespace().skip(1).take(3).map(|it| it.parse::<f64>().unwrap());
        ticks.sum::<f64>() / 100.0
    };
    let before = busy();
    sandbox.run(&format!("play khiva {bot} random --games 1 --max-turns 1")).ok();
    busy() - before
}

pub fn second_crate() {
    let sandbox = Sandbox::new();
    let make = "for name in one two; do turncoat new $name --game khiva; done
        cd one; cargo generate-lockfile; git init -q; git add -A; git commit -qm first";
    assert!(sandbox.typed(make).output().unwrap().status.success());
    let [first, second, head] = ["./one", "./two", "./one@HEAD"].map(|it| cpu_time(&sandbox, it));
    println!(
        "a first build takes {first:.1} s of CPU; a second crate {second:.1} s, ratio {:.2}; \
         the first @HEAD {head:.1} s, ratio {:.2}",
        second / first,
        head / first
    );
}
