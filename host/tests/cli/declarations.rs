//! A user's game can declare all that a built-in game does.

use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Running, Sandbox, assert_has, events, library};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("golf.so", library("golf"));
    for (name, answer) in [("putter", "P"), ("driver", "D"), ("lost", "X")] {
        sandbox.write(&format!("{name}.sh"), format!("while read -r _; do echo {answer}; done"));
    }
    sandbox
}

#[test]
fn the_lower_score_wins_with_one_seat_and_with_two() {
    for seats in [1, 2] {
        let sandbox = sandbox();
        sandbox.run(&format!("play golf.so putter.sh driver.sh --seats {seats} {CALM}")).ok();
        let report: Value =
            serde_json::from_str(&sandbox.run("report --json").ok().stdout).unwrap();
        assert_eq!(report["matches"][0]["bots"][0]["bot"], "driver", "{report}");
        assert_eq!(report["matches"][0]["bots"][0]["share"], Value::Null);
        assert_eq!(report["matches"][0]["score_name"], "strokes");
        if seats == 1 {
            let phrases = ["the lowest mean strokes", "difference in strokes"];
            assert_has(&sandbox.run("report").ok().stdout, &phrases);
            sandbox.run("report --html page.html").ok();
            assert_has(&sandbox.read("page.html"), &phrases[..1]);
        }
        assert_eq!(sandbox.run("replay").ok().stderr, "");
    }
}

#[test]
fn a_turn_without_an_action_is_asked_again_and_an_unfinished_game_counts_as_declared() {
    let sandbox = sandbox();
    let lost = sandbox.record(&format!("play golf.so lost.sh {CALM}"));
    assert_eq!(events(&lost, "illegal").iter().map(|it| it.0).collect::<Vec<_>>(), [0, 0, 0]);
    assert_eq!([&lost["actions"], &lost["won"]], [&json!([]), &json!(false)]);
    assert_eq!(lost["seats"][0]["counted"], 10.0);
    assert_eq!(sandbox.run("replay").ok().stderr, "");

    let won = sandbox.record(&format!("play golf.so driver.sh {CALM}"));
    assert_eq!([&won["won"], &won["seats"][0]["counted"]], [&json!(true), &json!(null)]);
}

#[test]
fn a_person_plays_by_the_games_own_keys() {
    let sandbox = sandbox();
    sandbox.write("typed", "d\np\np\n");
    let mut command = sandbox.command(&format!("play golf.so human --json {CALM}"));
    let typed = std::fs::File::open(sandbox.path("typed")).unwrap();
    let played = Running::new(command.stdin(typed)).finish().ok();
    assert_eq!(played.records()[0]["actions"], json!([[2], [1], [1]]));
    assert_has(
        &sandbox.run("replay --turn 0 --ask putter.sh").ok().stdout,
        &["played D", "plays P"],
    );
}
