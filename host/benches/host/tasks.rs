//! Tasks: what a case costs beside a shell loop, and the host's memory.

use std::time::Instant;

use crate::harness::Sandbox;
use crate::{millis, quantile};

const CASES: usize = 1000;

/// Spins `work` million times, and then prints `size` kilobytes that do not compress.
const SOLVER: &str = r#"
#include <stdio.h>
int main(void) {
    long work, size;
    unsigned chance = 1;
    if (scanf("%ld %ld", &work, &size) != 2) return 1;
    for (volatile long step = 0; step < work * 1000000; step++) {}
    for (long byte = 0; byte < size * 1000; byte++) {
        chance = chance * 1664525 + 1013904223;
        putchar('0' + (chance >> 26));
    }
    puts("0");
}"#;

const SCORER: &str = r#"
#include <stdio.h>
int main(int count, char **paths) {
    FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "r");
    printf("Score = %d\n", fgetc(input) + fgetc(output));
}"#;

fn task(cases: usize, case: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("solver.c", SOLVER).write("scorer.c", SCORER);
    sandbox.write("config.toml", "games.t.scorer = ['./scorer', '{input}', '{output}']");
    sandbox.shell("cc -O2 -o solver solver.c; cc -O2 -o scorer scorer.c");
    for number in 0..cases {
        sandbox.write(&format!("in/{number:04}.txt"), format!("{case} {number}\n"));
    }
    sandbox
}

fn time(sandbox: &Sandbox, script: &str) -> f64 {
    let began = Instant::now();
    sandbox.shell(script);
    millis(began)
}

pub fn cost_per_case() {
    let sandbox = task(CASES, "0 0");
    sandbox.write("loop.sh", "for case in in/*; do ./solver <$case >out; ./scorer $case out; done");
    let pair = |_| {
        let ours = time(&sandbox, "taskset -c 0 $TURNCOAT play t ./solver --map in");
        (ours, time(&sandbox, "taskset -c 0 bash loop.sh"))
    };
    let (ours, shells): (Vec<f64>, Vec<f64>) = (0..3).map(pair).unzip();
    let [ours, shells] = [ours, shells].map(|times| quantile(times, 0.5) / CASES as f64);
    println!("a case takes {ours:.2} ms, {:.2} times a shell loop's {shells:.2} ms", ours / shells);
}

pub fn two_jobs() {
    let sandbox = task(100, "20 0");
    let run = |jobs| time(&sandbox, &format!("$TURNCOAT play t ./solver --map in --jobs {jobs}"));
    let ratio = quantile((0..3).map(|_| run(1) / run(2)), 0.5);
    println!("two jobs play {ratio:.2} times the cases of one");
}

pub fn memory() {
    let peak = |cases: usize, kilobytes: usize| {
        let sandbox = task(cases, &format!("0 {kilobytes}"));
        // Watched, so that the host is still there to be measured after its last game.
        let mut host = sandbox.spawn("play t ./solver --map in --jobs 1 --watch");
        host.prints("has a total of");
        format!("{:.1} MB for {cases} of {kilobytes} kB", host.status("VmHWM") as f64 / 1024.0)
    };
    let peaks = [peak(50, 100), peak(500, 100), peak(4, 16_000), peak(12, 16_000)];
    println!("by its answers, the host peaks at {}", peaks.join(", "));
}
