//! `replay --ask` with bots that keep their own picture of the game.

use crate::harness::{Sandbox, assert_has, library};
use crate::{CALM, with_lab};

fn rows(listed: &str) -> usize {
    listed
        .lines()
        .filter(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit()))
        .count()
}

#[test]
fn a_program_that_is_not_told_of_its_own_moves_is_followed_to_its_first_difference() {
    let sandbox = with_lab();
    let adds = |step: &str| format!("sum=0; while read -r turn; do echo $((sum += {step})); done");
    sandbox.write("old.sh", adds("1")).write("new.sh", adds("1 + turn / 3"));
    sandbox.write("forgetful.sh", "while read -r turn; do echo $((turn % 2 + 1)); done");
    sandbox.run(&format!("play lab old.sh old.sh --set turns=8 --games 1 {CALM}")).ok();
    let ask = |flags: &str| sandbox.run(&format!("replay --ask {flags} {CALM}"));

    let listed = ask("new.sh").ok().stdout;
    assert_has(&listed, &["first differs from old", "in turn 3", "its input does not tell it"]);
    assert_eq!(rows(&listed), 1, "{listed}");
    assert_has(&ask("new.sh --turn 3").ok().stdout, &["plays 5.0 in"]);
    let late = ask("new.sh --turn 5").fails(1, &[]).stdout;
    assert_has(&late, &["cannot be brought to this position: it plays otherwise in turn 3"]);
    assert_has(&ask("old.sh --turn 5").ok().stdout, &["plays 6.0 in"]);
    assert_eq!(rows(&ask("forgetful.sh").ok().stdout), 6);
}

#[test]
fn where_the_input_shows_its_move_only_a_program_with_a_memory_is_in_doubt() {
    let sandbox = Sandbox::new();
    sandbox
        .write("nim.so", library("nim"))
        .write("one.sh", "while read -r _; do echo 1; done")
        .write("two.sh", "while read -r _; do echo 2; done")
        .write("counts.sh", "while read -r _; do echo $(((turns += 1) % 2 + 1)); done");
    sandbox.run(&format!("play nim.so one.sh one.sh --set stones=10 --games 1 {CALM}")).ok();
    let ask = |flags: &str| sandbox.run(&format!("replay --ask {flags} {CALM}")).ok().stdout;
    assert_has(&ask("two.sh"), &["in 5 of 5 turns"]);
    assert_has(&ask("counts.sh"), &["first differs", "its input may not tell it"]);
    assert_has(&ask("counts.sh --turn 2"), &["plays 1 in", "it plays otherwise in turn 0"]);
}
