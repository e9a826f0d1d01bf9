//! What a step of a large replay costs a browser, and how large a site's first page is.

#[path = "../../tests/pages/browser/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
mod browser;

use std::time::Instant;

use browser::{Browser, Chromium, Driver};
use serde_json::json;

use crate::harness::Sandbox;
use crate::millis;

const STEPS: u32 = 400;

pub fn pages() {
    step();
    site();
}

/// The CPU time of all of the browser's processes, which also draw and composite without a GPU.
fn cpu_millis(chromium: &mut Chromium) -> f64 {
    let info = chromium.call("SystemInfo.getProcessInfo", json!({}));
    let processes = info["processInfo"].as_array().unwrap().iter();
    processes.map(|process| process["cpuTime"].as_f64().unwrap() * 1e3).sum()
}

fn step() {
    let sandbox = Sandbox::new();
    let clock = "--budget-ms 10 --margin-ms 5000";
    sandbox
        .run(&format!(
            "play khiva search greedy --size 64 --games 1 --seed 1 --max-turns 600 {clock}"
        ))
        .ok();
    sandbox.run("replay --html page.html").ok();
    let mut chromium = Chromium::start();
    Browser::new(&mut chromium).open(&sandbox.path("page.html"), "");
    let mut advance = |steps: u32| {
        let before = cpu_millis(&mut chromium);
        let shaded = chromium.evaluate(&format!(
            "(async () => {{
                let shaded = 0;
                for (let step = 0; step < {steps}; step++) {{
                    const {{ value, max }} = document.querySelector('[type=range]');
                    document.querySelector(max - value > 1 ? '[title=Forward]' : '[title=Start]').click();
                    shaded += document.querySelector('.scale .swatch') !== null;
                    await new Promise(requestAnimationFrame);
                }}
                return shaded;
            }})()"
        ));
        assert_eq!(shaded, steps, "every step must have a heat map");
        (cpu_millis(&mut chromium) - before) / f64::from(steps)
    };
    // The first steps share the CPU with the end of the browser's own start.
    advance(100);
    println!("a step of a 64 × 64 replay with its heat map takes {:.1} ms of CPU", advance(STEPS));
}

fn site() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..30).map(|number| format!("entrant-{number}")).collect();
    let entry = |(number, name)| {
        format!(
            "[bots.{name}]\nstrategy = '{}'\n",
            if number % 2 == 0 { "greedy" } else { "random" }
        )
    };
    sandbox.write("config.toml", names.iter().enumerate().map(entry).collect::<String>());
    sandbox
        .run(&format!(
            "play khiva {} --seats 2 --games 5000 --size 9 --max-turns 40 --seed 1 --out r",
            names.join(" ")
        ))
        .ok();
    let began = Instant::now();
    sandbox.run("report r --site site").ok();
    let seconds = millis(began) / 1e3;
    assert_eq!(sandbox.path("site/games").read_dir().unwrap().count(), 5000);
    let first_page = ["index.html", "turncoat.js", "turncoat.css"];
    let bytes: usize =
        first_page.iter().map(|name| sandbox.read(&format!("site/{name}")).len()).sum();
    println!(
        "  a site of 30 entrants and 5,000 games is written in {seconds:.1} s; its first page is {} kB with its script and style",
        bytes / 1000
    );
}
