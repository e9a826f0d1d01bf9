//! Text bots: what catching up adds to a swap, and how fast an exported one searches.

use std::time::Instant;

use crate::harness::{Sandbox, code_blocks, events, flavour, workspace};
use crate::{millis, quantile};

/// Asks `past` turns at once, and then one every 5 ms for ever.
const REFEREE: &str = r#"
import itertools, json, time
past = json.loads(input())["describe"]["settings"]["past"]
print('{"game": "endless", "seats": [1, 1]}', flush=True)
for turn in itertools.count():
    input()
    time.sleep(0.005 * (turn >= past))
    print(json.dumps({"ask": [{"seat": 0, "input": "9" + " " * 500 + "\n"}]}), flush=True)
"#;

/// Milliseconds from replacing the library to the new code's first action, after `past` turns.
fn swap_after(past: usize) -> f64 {
    let sandbox = Sandbox::new();
    sandbox.write("referee.py", REFEREE).write("bot.so", flavour('C'));
    let flags = "--games 1 --watch --delay-ms 1 --logs=false";
    let mut host = sandbox.spawn(&format!("play referee.py bot.so --set past={past} {flags}"));
    host.says(&format!("turn {past}: "));
    let began = Instant::now();
    sandbox.save("bot.so", flavour('A'));
    host.says("takes over");
    host.says("bot: ");
    millis(began)
}

pub fn catching_up() {
    let (early, late): (Vec<f64>, Vec<f64>) =
        (0..21).map(|_| (swap_after(1), swap_after(200))).unzip();
    let (early, late) = (quantile(early, 0.5), quantile(late, 0.5));
    println!(
        "library to first action after 200 turns: {late:.1} ms, {:.2} times the {early:.1} ms after one",
        late / early
    );
}

/// The guide's bot, which makes the same playouts in both forms.
pub fn exported_speed() {
    let sandbox = Sandbox::new();
    let referee = workspace().join("plugins/referees/ultimate.py");
    sandbox.shell(&format!("$TURNCOAT new mine --game {referee:?}"));
    let blocks = |language| code_blocks("docs/guides/contest.md", language);
    for (file, source) in ["lib", "board", "search"].iter().zip(blocks("rust")) {
        sandbox.write(&format!("mine/src/{file}.rs"), source.replace("setup.seed() | 1", "1"));
    }
    blocks("diff").iter().for_each(|change| drop(sandbox.apply("mine/src/lib.rs", change)));
    sandbox.shell(
        "cd mine
        $TURNCOAT export mine,playouts=3000 --out entry.rs --budget-ms 10000
        rustc --edition 2021 -O entry.rs",
    );

    let flags = "--budget-ms 10000 --games 6 --jobs 1 --json";
    let thought = |bot: &str| {
        let played = sandbox.run(&format!("play {referee:?} {bot} random {flags}")).ok().records();
        assert!(played.iter().all(|record| events(record, "fault").is_empty()));
        let seats = played.iter().flat_map(|record| record["seats"].as_array().unwrap());
        let own = seats.filter(|seat| seat["bot"] != "random");
        let turns = own.flat_map(|seat| seat["think_us"].as_array().unwrap());
        turns.filter_map(|micros| micros.as_f64()).sum::<f64>()
    };
    let ratios = (0..5).map(|_| thought("./mine,playouts=3000") / thought("mine/entry"));
    println!("the exported file searches {:.2} times as fast as the plugin", quantile(ratios, 0.5));
}
