//! A failure never ends with status 0.

use crate::harness::{Finished, Running, Sandbox, flavour};
use crate::{CALM, with_unruly};

/// Runs a command whose standard output has lost its reader, as it soon does before `| head -1`.
fn unread(sandbox: &Sandbox, arguments: &str) -> Finished {
    let script = format!("exec 3> >(:); wait $!; turncoat {arguments} >&3");
    Running::new(&mut sandbox.typed(&script)).finish()
}

#[test]
fn a_required_verdict_is_played_for_after_the_reader_has_left() {
    let sandbox = Sandbox::new();
    let test = format!("--sprt 0,100 --require-better --json --out r {CALM}");
    let piped = format!("turncoat play khiva random greedy {test} | head -1");
    Running::new(&mut sandbox.typed(&piped)).finish().fails(3, &[]);
    unread(&sandbox, "report r --require-better").fails(3, &[]);
    unread(&sandbox, &format!("play khiva greedy random {test}")).ok();
}

#[test]
fn a_reader_that_leaves_hides_no_other_failure() {
    let sandbox = with_unruly("mischief = 'panic', turns = [0]");
    unread(&sandbox, &format!("check greedy bot --game khiva {CALM}")).fails(1, &[]);
    unread(&sandbox, &format!("check greedy --game khiva {CALM}")).ok();
    let endless = format!("play khiva random random --games 10000000 --json --out r {CALM}");
    unread(&sandbox, &endless).fails(130, &["stopped after"]);
    unread(&sandbox, &format!("replay r --turn 0 --ask bot {CALM}")).fails(1, &[]);
}

#[test]
fn a_required_verdict_is_missing_if_its_match_was_never_played() {
    let sandbox = with_unruly("");
    let matches = "[matches.first]\ngame = 'khiva'\nbots = ['libstill.so', 'random']\nwatch = true\n\
                   games = 10000000\n[matches.test]\ngame = 'khiva'\nbots = ['greedy', 'random']\n\
                   sprt = [0, 20]\nrequire_better = true";
    let mut host =
        sandbox.write("config.toml", matches).spawn(&format!("run first test --json {CALM}"));
    host.record();
    host.interrupt().fails(3, &[]);
}

#[test]
fn a_test_is_not_passed_by_the_next_bot_in_place_of_a_broken_one() {
    let sandbox = Sandbox::new();
    sandbox.write("libbroken.so", &flavour('C')[..100]);
    for flags in ["--sprt 0,100 --require-better", "--schedule gauntlet"] {
        sandbox
            .run(&format!("play khiva libbroken.so greedy random --skip-broken {flags} {CALM}"))
            .fails(1, &["bot \"broken\" cannot be skipped"]);
    }
}
