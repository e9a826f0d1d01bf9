//! The figures that bots give for their turns.

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, events, library, parse_records};
use crate::{CALM, script};

fn means(sandbox: &Sandbox, bot: &str) -> Value {
    let report: Value = sandbox.run("report r --json").ok().stdout.parse().unwrap();
    let rows = report["matches"][0]["bots"].as_array().unwrap();
    rows.iter().find(|row| row["bot"] == bot).unwrap()["metrics"].clone()
}

#[test]
fn a_plugins_metric_is_recorded_by_turn_and_its_mean_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("bluff.so", library("bluff"));
    let played =
        sandbox.run(&format!("play bluff.so bluff.so --games 2 --logs=false --out r {CALM}"));
    assert_has(&played.ok().stdout, &["mean per turn", "2.5"]);
    let record = parse_records(&sandbox.read("r")).remove(0);
    assert_eq!(record["seats"][0]["metrics"], json!({ "turn": [0, 1, 2, 3, 4, 5] }));
    assert_eq!(means(&sandbox, "bluff"), json!({ "turn": 2.5 }));
    assert_has(&sandbox.run("replay r --turn 4").ok().stdout, &["bluff | turn 4"]);
}

#[test]
fn a_program_prints_its_metrics_and_is_told_of_those_left_out() {
    let sandbox = Sandbox::new();
    let lines = "echo metric nodes seen 1e-7; echo metric odd NaN; echo metric of no use";
    script(&sandbox, "few", 1, lines);
    script(&sandbox, "many", 0, "for n in $(seq 17); do echo metric m$n $n; done");
    sandbox.run(&format!("play khiva few.sh many.sh --games 1 --max-turns 3 --out r {CALM}")).ok();
    let record = parse_records(&sandbox.read("r")).remove(0);
    assert_eq!(record["seats"][0]["metrics"], json!({ "nodes seen": [null, 1e-7] }));
    assert_eq!(means(&sandbox, "many").as_object().unwrap().len(), 16);
    let logs = events(&record, "log");
    assert_has(&logs[0].1, &["left out: m17 is one more than the 16 names"]);
    assert_has(&logs[1].1, &["left out: odd is NaN"]);
}
