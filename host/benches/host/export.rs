//! The size of the exported starter, and the time that one turn of it takes.

use std::process::Stdio;
use std::time::Instant;

use crate::harness::{Sandbox, workspace};
use crate::{millis, quantile};

const TURNS: usize = 1000;

pub fn export() {
    let sandbox = Sandbox::new();
    sandbox.run("new mine --game khiva").ok();
    sandbox.run("export ./mine --out entry").ok();
    sandbox.shell(&format!("cc -O2 -o mason {:?}", workspace().join("plugins/programs/mason.c")));
    // A program that keeps the positions of a real game.
    let kept = sandbox.path("");
    sandbox.write(
        "keeper.sh",
        format!("cp map.in {kept:?}/map.$(sed -n '2s/ .*//p' map.in); echo C > keeper.out"),
    );
    sandbox.run("play khiva keeper.sh greedy --games 1 --max-turns 50").ok();

    let turn = |program: &str, number: usize| {
        sandbox.write("map.in", sandbox.read(&format!("map.{}", number % 50)));
        // As a judge does.
        let _ = std::fs::remove_file(sandbox.path(&format!("{program}.out")));
        let mut command = sandbox.program(sandbox.path(program));
        let began = Instant::now();
        assert!(command.stderr(Stdio::null()).status().unwrap().success());
        millis(began)
    };
    let (ours, theirs): (Vec<f64>, Vec<f64>) =
        (0..TURNS).map(|it| (turn("entry", it), turn("mason", it))).unzip();
    let (ours, theirs) = (quantile(ours, 0.5), quantile(theirs, 0.5));
    println!(
        "the starter takes {:.2} MB; a turn takes {ours:.2} ms, {:.2} times the C program's {theirs:.2} ms",
        sandbox.path("entry").metadata().unwrap().len() as f64 / 1e6,
        ours / theirs
    );
}
