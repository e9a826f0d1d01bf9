//! Games follow from the seed alone, so a run can be resumed or shared out.

use rustix::process::Signal;

use super::{Game, report, stored};
use crate::harness::{assert_has, events, flavour, untimed};

for_every_game!(
    play_follows_from_the_seed_alone,
    a_run_resumed_or_sharded_reports_the_same_and_finds_the_stronger_bot,
    shards_of_a_league_report_the_same_as_one_run,
    a_killed_run_resumes_to_the_same_records,
    a_file_cut_anywhere_ends_up_with_each_game_once,
    a_changed_build_is_named_and_played_beside_the_old_one,
);

fn play_follows_from_the_seed_alone(game: &Game) {
    let play = |flags: &str| -> Vec<_> {
        game.sandbox().records(&game.duel(flags)).into_iter().map(untimed).collect()
    };
    let twelve = play("--games 12 --seed 5 --jobs 2");
    assert_eq!(twelve[..7], play("--games 7 --seed 5 --jobs 1"));
    assert_ne!(twelve[0]["match"], play("--games 1 --seed 6")[0]["match"]);
    assert!(twelve.iter().all(|it| it["game"] == game.id && events(it, "fault").is_empty()));
}

fn a_run_resumed_or_sharded_reports_the_same_and_finds_the_stronger_bot(game: &Game) {
    let sandbox = game.sandbox();
    for flags in [
        "--games 24 --out whole",
        "--games 9 --out resumed",
        "--games 24 --out resumed",
        "--games 24 --shard 1/2 --out first",
        "--games 24 --shard 2/2 --out second",
    ] {
        sandbox.run(&game.duel(flags)).ok();
    }
    assert_eq!(stored(&sandbox, "resumed").len(), 24);
    let whole = report(&sandbox, "whole");
    assert_eq!(whole, report(&sandbox, "resumed"));
    assert_eq!(whole, report(&sandbox, "first second"));
    assert_eq!(whole["bots"][0]["bot"], game.strong.replace(".so", ""));
    assert_eq!(sandbox.run("report whole --csv").ok().stdout.lines().count(), 3);
}

fn shards_of_a_league_report_the_same_as_one_run(game: &Game) {
    let sandbox = game.with_unruly("");
    let seats = if game.seats > 1 { "--seats 2" } else { "" };
    let play = |flags: &str| {
        sandbox.records(&game.play(&format!("random bot random {seats} --games 50 {flags}"))).len()
    };
    let shards = (1..=3).map(|shard| play(&format!("--shard {shard}/3 --out {shard}")));
    assert_eq!(shards.sum::<usize>(), play("--out whole"));
    assert_eq!(report(&sandbox, "3 1 2"), report(&sandbox, "whole"));

    // Nor does it matter in which order the games ended.
    let whole = sandbox.read("whole");
    let lines = Vec::from_iter(whole.lines());
    let mixed = lines.iter().step_by(2).chain(lines.iter().skip(1).step_by(2));
    sandbox.write("mixed", String::from_iter(mixed.map(|line| format!("{line}\n"))));
    assert_eq!(report(&sandbox, "mixed"), report(&sandbox, "whole"));
}

fn a_killed_run_resumes_to_the_same_records(game: &Game) {
    let sandbox = game.sandbox();
    sandbox.run(&game.play("random random --games 60 --out whole")).ok();
    for _ in 0..3 {
        let mut host =
            sandbox.spawn(&game.play("random random --games 60 --delay-ms 2 --out broken --json"));
        (0..3).for_each(|_| drop(host.record()));
        host.signal(Signal::KILL);
    }
    let resumed = sandbox.run(&game.play("random random --games 60 --out broken")).ok();
    assert_has(&resumed.stderr, &["already recorded"]);
    assert_eq!(stored(&sandbox, "broken"), stored(&sandbox, "whole"));
}

fn a_file_cut_anywhere_ends_up_with_each_game_once(game: &Game) {
    let sandbox = game.sandbox();
    sandbox.run(&game.play("random random --games 3 --out whole")).ok();
    let whole = sandbox.read("whole");
    let line = whole.find('\n').unwrap();
    for cut in [0, 1, 12, line - 1, line, line + 1, line + 5, whole.len() - 2, whole.len() - 1] {
        sandbox
            .write("cut", &whole[..cut])
            .run(&game.play("random random --games 3 --out cut"))
            .ok();
        assert_eq!(stored(&sandbox, "cut"), stored(&sandbox, "whole"), "cut at {cut}");
    }
    assert_eq!(sandbox.records(&game.play("random random --games 5 --out whole")).len(), 2);
    assert!(sandbox.read("whole").starts_with(&whole));
}

fn a_changed_build_is_named_and_played_beside_the_old_one(game: &Game) {
    let sandbox = game.with_unruly("");
    let command = game.play("bot random --games 2 --out r");
    let old = sandbox.records(&command)[0]["seats"][0]["build"].as_str().unwrap().to_owned();
    sandbox.write("unruly.so", flavour('A'));
    assert_has(&sandbox.run(&command).ok().stderr, &[&format!("bot has changed from build {old}")]);
    // Alone, the other bot's game is the same as before.
    assert_eq!(stored(&sandbox, "r").len() as u64, 2 + game.seats);
    let bots = |flags| report(&sandbox, flags)["bots"].as_array().unwrap().len();
    assert_eq!((bots("r"), bots("r --pool")), (3, 2));
}
