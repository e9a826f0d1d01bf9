//! Games for one seat: forfeits, rare disasters, scores of any size, and tuning on them.

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, parse_records};
use crate::statistics::invented;
use crate::tournaments::report;
use crate::verdicts::edited;
use crate::{CALM, with_lab};

/// It adds `add` and a little chance, and exits in place of its second move if `die` is set.
const PROGRAM: &str = "while read -r turn; do
    [ $turn -gt 0 ] && [ -n \"$TURNCOAT_PARAM_DIE\" ] && exit 1
    echo ${TURNCOAT_PARAM_ADD:-0}.$((TURNCOAT_SEED % 10))
done";

fn with_program() -> Sandbox {
    let sandbox = with_lab();
    sandbox.write("p.sh", PROGRAM);
    sandbox
}

fn noise(round: usize) -> f64 {
    (round * 7 % 10) as f64 / 10.0
}

#[test]
fn a_bot_that_drops_out_ranks_last_and_is_not_better() {
    let sandbox = with_program();
    let bots = "p.sh,add=-5,die=1 p.sh,add=-3 --seats 1 --set turns=5";
    let play = format!("play lab {bots} --sprt 0,1 --require-better --out r {CALM}");
    assert_has(&sandbox.run(&play).fails(3, &[]).stdout, &["is worse than", "rests on faults"]);
    let standings = &report(&sandbox, "r --by seat")[0];
    assert_eq!(standings["bots"][1]["bot"], "p,add=-5,die=1");
    assert_eq!(standings["pairs"][0]["wins"], standings["samples"]);
    assert_eq!(standings["breakdown"]["rows"][1]["mean"]["value"], -19.5);

    sandbox.run(&format!("play lab {bots} --schedule ladder --rounds 1 --out l {CALM}")).ok();
    let last = &report(&sandbox, "l")[0]["bots"][1];
    assert_eq!(json!([last["bot"], last["place"]]), json!(["p,add=-5,die=1", 2]));
}

#[test]
fn dropping_out_gains_nothing_whichever_way_the_scores_run() {
    let sandbox = Sandbox::new();
    // The first bot is a little ahead, but drops out of some games with a score of 0.
    for (sign, every, low) in [(1.0, 1, -50), (-1.0, 1, -50), (1.0, 20, 0), (-1.0, 20, 0)] {
        let scores = (0..400).map(|round| [noise(round) - 29.0, noise(round / 3) - 30.0]);
        let scores = scores.map(|scores| scores.map(|score| sign * score));
        let drop_out = |index: usize, record: &mut Value| {
            record["higher_is_better"] = (sign > 0.0).into();
            if index.is_multiple_of(2 * every) {
                record["seats"][0]["out"] = true.into();
                record["seats"][0]["score"] = 0.into();
            }
        };
        let records = invented(true, scores, json!({ "low": low, "high": 0.5 }));
        sandbox.write("r", edited(&records, drop_out));
        let shown = sandbox.run("report r --require-better").fails(3, &[]).stdout;
        assert_has(&shown, &["a is not better than b: it drops out of games"]);
        let bots = &report(&sandbox, "r")[0]["bots"];
        assert_eq!(bots[0]["bot"], if every == 1 { "b" } else { "a" });
        assert!(sign * bots[0]["mean"]["value"].as_f64().unwrap() < -28.0, "{bots}");
    }
}

#[test]
fn a_bot_that_fails_its_only_turn_has_dropped_out() {
    let sandbox = with_program();
    sandbox.write("mute.sh", "exit 1");
    sandbox.run(&format!("play lab mute.sh p.sh,add=-3 --seats 1 --rounds 3 --out r {CALM}")).ok();
    assert_eq!(report(&sandbox, "r")[0]["bots"][1]["bot"], "mute");
}

#[test]
fn a_test_goes_on_until_it_could_have_seen_a_rare_disaster() {
    let sandbox = Sandbox::new();
    let shown = |rounds: usize| {
        // The first disaster is as late as it comes in one test of 50.
        let loss = |round: usize| if round >= 76 && round % 20 == 16 { 40.0 } else { 0.0 };
        let scores = (0..rounds).map(|round| [1.0 + noise(round) - loss(round), noise(round / 3)]);
        sandbox.write("r", invented(true, scores, json!({ "low": 0, "high": 0.5 })));
        sandbox.run("report r --require-better").fails(3, &[]).stdout
    };
    assert_has(&shown(70), &["not yet clear", "could miss a rare disaster"]);
    assert_has(&shown(3000), &["a is not better than b"]);
}

#[test]
fn figures_and_places_suit_the_scale_of_the_scores() {
    let sandbox = Sandbox::new();
    for (origin, unit, spread, [first, second]) in [
        (0.0, 1e-5, 0.0, ["0.00002", "0.00001"]),
        (0.0, 1e-5, 1.0, ["0.0000245 ± 0.0000006", "0.0000145"]),
        (1e9, 1.0, 1.0, ["1000000002.45 ± 0.06", "1000000001.45"]),
    ] {
        let score = |lead: f64, round| origin + unit * (lead + spread * noise(round));
        let scores = (0..100).map(|round| [score(2.0, round), score(1.0, round * 3)]);
        let with_metric = |_, record: &mut Value| {
            record["seats"][0]["metrics"] = json!({ "size": [origin + 12.0 * unit] });
        };
        let records = invented(true, scores, json!({ "low": 0, "high": unit / 2.0 }));
        sandbox.write("r", edited(&records, with_metric));
        let table = sandbox.run("report r --require-better").ok().stdout;
        let metric = if origin > 0.0 { "1000000012" } else { "0.00012" };
        assert_has(&table, &[first, second, metric, "a is better than b"]);
        assert!(!table.contains(" 0.00 ") && !table.contains("a 0,"), "{table}");
        sandbox.run("report r --html page.html").ok();
        assert_has(&sandbox.read("page.html"), &[first, second]);
        assert_has(&sandbox.run("report r --csv").ok().stdout, &[&format!(",{second},")]);

        let bots = &report(&sandbox, "r")[0]["bots"];
        assert_eq!(json!([bots[0]["place"], bots[1]["place"]]), json!([1, 2]));
        let scores = bots[0]["distribution"].as_object().unwrap().len();
        assert_eq!(scores, if spread > 0.0 { 10 } else { 1 });
    }
}

#[test]
fn bounds_may_be_as_large_as_the_scores() {
    let sandbox = with_program();
    let play = format!("play lab p.sh,add=110000 p.sh,add=100000 --sprt 0,5000 {CALM}");
    sandbox.run(&format!("{play} --seats 1 --require-better")).ok();
    sandbox.run(&play).fails(2, &["Elo", "-1000 to 1000"]);
}

#[test]
fn the_two_sides_of_a_step_differ_even_at_the_end_of_a_narrow_range() {
    let sandbox = with_program();
    let tune = format!("tune lab p.sh,add=0 --seats 1 --range add=0..1 --games 200 --out r {CALM}");
    assert_has(&sandbox.run(&tune).ok().stdout, &["params = { add = 1 }", "(tuned) is better"]);
    let mut records = parse_records(&sandbox.read("r"));
    records.retain(|record| record["tuning"].is_object());
    assert_eq!(records.len(), 200);
    for step in records.chunks(2) {
        assert_ne!(step[0]["seats"][0]["params"], step[1]["seats"][0]["params"]);
    }
}

#[test]
fn tuning_says_when_no_step_showed_any_difference() {
    let sandbox = with_program();
    for bot in ["p.sh", "p.sh,unread=2"] {
        let tune = format!("tune lab {bot} --seats 1 --range unread=0..9 --games 8 {CALM}");
        let shown = sandbox.run(&tune).ok().stdout;
        assert_has(&shown, &["no step showed any difference", "reads unread", "nothing to test"]);
        assert_has(&sandbox.run("report").ok().stdout, &["no step showed any difference"]);
    }
}

#[test]
fn tuning_moves_away_from_values_that_drop_out() {
    let sandbox = with_program();
    let tune =
        format!("tune lab p.sh,add=-5 --seats 1 --range add=-9..-1 --games 40 --out r {CALM}");
    sandbox.run(&tune).ok();
    // The same games, had the higher value of each step timed out with a score of 0.
    let mut games = parse_records(&sandbox.read("r"));
    games.retain(|record| record["tuning"].is_object());
    let value = |index: usize| games[index]["seats"][0]["params"]["add"].as_i64();
    let time_out = |index: usize, record: &mut Value| {
        if value(index) > value(index ^ 1) {
            record["seats"][0]["out"] = true.into();
            record["seats"][0]["score"] = 0.into();
        }
    };
    let records: String = games.iter().map(|game| format!("{game}\n")).collect();
    sandbox.write("late", edited(&records, time_out));
    let tuned = |file: &str| {
        let shown = sandbox.run(&format!("report {file} --json")).ok().stdout;
        shown.parse::<Value>().unwrap()["tunings"][0]["parameters"][0]["value"].as_i64().unwrap()
    };
    assert!(tuned("late") < -5 && tuned("r") > -5);
}
