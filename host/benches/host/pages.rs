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
    steps();
    site();
}

/// The CPU time of all of the browser's processes, which also draw and composite without a GPU.
fn cpu_millis(chromium: &mut Chromium) -> f64 {
    let info = chromium.call("SystemInfo.getProcessInfo", json!({}));
    let processes = info["processInfo"].as_array().unwrap().iter();
    processes.map(|process| process["cpuTime"].as_f64().unwrap() * 1e3).sum()
}

/// Draws `shapes` circles that all move in every turn.
const REFEREE: &str = r#"
import json, sys
settings = json.loads(input())["describe"]["settings"]
print('{"game": "swarm", "seats": [1, 1]}', flush=True)
while sys.stdin.readline():
    for turn in range(settings["turns"]):
        place = lambda it: f"{(it * 37 + turn) % 100} {(it * it + turn) % 97}"
        shapes = [f"circle {place(it)} 1 id={it} seat=0" for it in range(settings["shapes"])]
        ask = {"seat": 0, "input": f"{turn}\n", "legal": [f"GO {turn}"]}
        print(json.dumps({"ask": [ask], "scene": {"shapes": shapes}}), flush=True)
        input()
    print('{"end": {"scores": [1]}}', flush=True)
"#;

fn steps() {
    let sandbox = Sandbox::new();
    sandbox.write("swarm.py", REFEREE);
    let mut chromium = Chromium::start();
    let mut step_of = |game: &str, shown: &str, from: u32| {
        sandbox.run(&format!("play {game} --games 1 --seed 1")).ok();
        sandbox.run("replay --html page.html").ok();
        Browser::new(&mut chromium).open(&sandbox.path("page.html"), &format!("#turn={from}"));
        step(&mut chromium, shown)
    };
    let khiva = "khiva search greedy --size 64 --max-turns 600 --budget-ms 10 --margin-ms 5000";
    let board = step_of(khiva, ".scale .swatch", 0);
    let mut swarm = |shapes: u32, turns: u32| {
        let game = format!("swarm.py random --set shapes={shapes} --set turns={turns}");
        step_of(&game, "canvas.shapes", turns.saturating_sub(600))
    };
    let (shapes, short, long) = (swarm(500, 600), swarm(10, 100), swarm(10, 10_000));
    println!("a step of a 64 × 64 replay with its heat map takes {board:.1} ms of CPU");
    println!("  one with 500 shapes takes {:.2} of that", shapes / board);
    println!(
        "  one in 10,000 turns takes {:.2} times the {short:.1} ms of one in 100",
        long / short
    );
}

/// The milliseconds of processor time for a step of the open page, which must have what `shown` selects.
fn step(chromium: &mut Chromium, shown: &str) -> f64 {
    let mut advance = |steps: u32| {
        let before = cpu_millis(chromium);
        let sound = chromium.evaluate(&format!(
            "(async () => {{
                let sound = 0;
                for (let step = 0; step < {steps}; step++) {{
                    const {{ value, max }} = document.querySelector('[type=range]');
                    document.querySelector(max - value > 1 ? '[title=Forward]' : '[title=Start]').click();
                    sound += document.querySelector('{shown}') !== null;
                    await new Promise(requestAnimationFrame);
                }}
                return sound;
            }})()"
        ));
        assert_eq!(sound, steps, "every step must have {shown}");
        (cpu_millis(chromium) - before) / f64::from(steps)
    };
    // The first steps share the CPU with the end of the browser's own start.
    advance(100);
    advance(STEPS)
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
