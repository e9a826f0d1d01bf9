//! A verdict says what the games show, and no more.

use super::{Game, report};
use crate::harness::Sandbox;

for_every_game!(
    the_test_ends_in_one_sentence_whatever_the_jobs,
    a_twin_is_not_better_and_nor_is_a_bot_that_drops_out,
    rounds_that_only_repeat_bring_no_verdict,
);

fn last_line(sandbox: &Sandbox, command: &str) -> String {
    sandbox.run(command).ok().stdout.lines().last().unwrap().to_owned()
}

fn the_test_ends_in_one_sentence_whatever_the_jobs(game: &Game) {
    let sandbox = game.sandbox();
    let Game { strong, sprt, .. } = game;
    let verdict = |arguments: String| last_line(&sandbox, &game.play(&arguments));
    let name = strong.replace(".so", "");
    let better = verdict(format!("{strong} random --sprt {sprt} --jobs 1 --require-better"));
    assert!(better.starts_with(&format!("{name} is better than random")), "{better}");
    assert_eq!(better, verdict(format!("{strong} random --sprt {sprt} --jobs 2")));
    let worse = verdict(format!("random {strong} --sprt -1,1"));
    assert!(worse.starts_with(&format!("random is worse than {name}")), "{worse}");
    let open = verdict(format!("{strong} random --sprt 0,1 --games 4"));
    assert!(open.starts_with("It is not yet clear"), "{open}");
}

fn a_twin_is_not_better_and_nor_is_a_bot_that_drops_out(game: &Game) {
    let sandbox = game.with_unruly("");
    let flags = format!("--sprt {} --require-better --max-faults 1", game.sprt);
    sandbox.run(&game.play(&format!("random random {flags} --games 220"))).fails(3, &[]);
    let quitter = format!("unruly.so,mischief=exit,turns=[{}]", game.mischief_turn());
    // In a task it never makes a move, which is an error.
    let status = if game.cases > 0 { 1 } else { 3 };
    sandbox
        .run(&game.play(&format!("{quitter} random {flags} --games 20 --out r")))
        .fails(status, &[]);
    assert_eq!(report(&sandbox, "r")["bots"][0]["bot"], "random");
}

fn rounds_that_only_repeat_bring_no_verdict(game: &Game) {
    let Some(board) = game.without_chance else { return };
    let sandbox = game.with_unruly("");
    sandbox.write("m", ">...\n...<\n");
    let command = format!("play {} bot,choice=2 bot {board} --sprt 0,20 --out r", game.name);
    sandbox.run(&format!("{command} --require-better {}", crate::CALM)).fails(3, &[]);
    let standings = report(&sandbox, "r");
    assert_eq!(standings["warnings"][0]["kind"], "repeated", "{standings}");
    assert_eq!(standings["sprt"]["verdict"], "undecided");
}
