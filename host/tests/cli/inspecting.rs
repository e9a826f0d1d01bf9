//! `check`, `replay --ask` and the debugger: finding out what is wrong with a bot.

use crate::harness::{Running, Sandbox, assert_has, events, flavour, library};
use crate::{CALM, unruly_config, with_unruly};

#[test]
fn check_passes_sound_bots_and_finds_their_game() {
    let sandbox = with_unruly("");
    sandbox.write("libsweeper.so", library("sweeper")).write("libwalker.so", library("walker"));
    let shown = sandbox.run(&format!("check libsweeper.so libwalker.so {CALM}")).ok().stdout;
    assert_has(
        &shown,
        &[
            "playing radio-spies",
            "playing khiva",
            "boxed in",
            "8 players",
            "last turn",
            "of budget",
        ],
    );
    assert_has(&shown, &["save and restore: ok", "it keeps no state", "walker: no faults"]);
}

#[test]
fn check_exits_with_1_on_a_fault_or_a_state_that_cannot_be_restored() {
    let sandbox = with_unruly("mischief = 'panic', turns = [5]");
    assert_has(
        &sandbox.run(&format!("check bot --game khiva {CALM}")).fails(1, &[]).stdout,
        &["turn 5: panic: the plan has a hole"],
    );
    sandbox.write("libstill.so", flavour('S'));
    assert_has(
        &sandbox.run(&format!("check still --game khiva {CALM}")).fails(1, &[]).stdout,
        &["could not be restored", "1 fault"],
    );
}

#[test]
fn check_tells_a_restore_that_loses_state_from_one_that_meets_clocks_and_chance() {
    let sandbox = Sandbox::new();
    sandbox.write("libforgetful.so", library("forgetful"));
    for (restore, status, verdict) in [
        ("sound", 0, "ok"),
        ("later", 0, "ok"),
        ("unready", 0, "no error, but"),
        ("nothing", 1, "`restore` does nothing"),
        ("part", 1, "`restore` loses `last_turn`"),
        ("clipped", 1, "`restore` loses `history`"),
    ] {
        let bot = format!("[bots.b]\nplugin = 'libforgetful.so'\nparams.restore = '{restore}'");
        let checked = sandbox.write("config.toml", bot).run(&format!("check b {CALM}"));
        assert_has(&checked.stdout, &[&format!("save and restore: {verdict}")]);
        assert_eq!(checked.status, Some(status), "{restore}");
    }
}

#[test]
fn check_tries_every_position_of_each_game() {
    for (game, positions) in [("khiva", 9), ("radio-spies", 7)] {
        let shown = Sandbox::new().run(&format!("check random --game {game} {CALM}")).ok().stdout;
        let rows = shown.lines().filter(|line| line.contains('%') && line.ends_with(" ok"));
        assert_eq!(rows.count(), positions, "{shown}");
    }
}

#[test]
fn ask_gives_a_bot_the_seats_seed_parameters_and_past() {
    let sandbox = with_unruly("chatty = true");
    let record =
        sandbox.record(&format!("play khiva still bot --map m --max-turns 6 --out r {CALM}"));
    sandbox.write("config.toml", unruly_config(""));
    let mut host = sandbox.spawn("replay r --turn 3 --seat 1 --ask bot --watch");
    assert_has(&host.prints("recorded: "), &["played C"]);
    assert_has(&host.prints("asked: "), &["plays C"]);
    assert_has(&host.prints("|"), &[&format!("count 4 seed {}", record["seats"][1]["seed"])]);
    sandbox.save("libunruly.so", flavour('A'));
    assert_has(&host.prints("asked: "), &["plays A"]);
    host.interrupt().ok();
    sandbox.run("replay r --turn 7").fails(2, &["ended after 6 turns"]);
    sandbox.run("replay r --turn 1 --seat 2 --ask bot").fails(2, &["0 to 1"]);
    sandbox.run("replay r --index 4").fails(1, &["no such game"]);
}

#[test]
fn a_printed_position_parses_as_the_view() {
    use turncoat_plugin_api::{khiva, radio_spies};
    let sandbox = Sandbox::new();
    sandbox.record(&format!("play khiva random random --map open --max-turns 9 {CALM}"));
    let view: khiva::View =
        sandbox.run("replay --turn 5 --seat 1 --position").ok().stdout.parse().unwrap();
    assert_eq!((view.turn(), view.max_turns(), view.me()), (5, 9, 1));
    let record = sandbox.record(&format!("play radio-spies greedy {CALM}"));
    let view: radio_spies::View =
        sandbox.run("replay --turn 4 --position").ok().stdout.parse().unwrap();
    assert_eq!(
        (view.turn(), view.probes()[3].square.to_string()),
        (4, record["probes"][3]["square"].as_str().unwrap().into())
    );
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_in_a_plugin_before_its_first_turn() {
    let sandbox = with_unruly("");
    let mut host = sandbox.spawn("play khiva bot greedy --map m --max-turns 2 --debug --json");
    let pid = host.says("gdb -p ").rsplit(' ').next().unwrap().to_owned();
    let source = include_str!("../plugins/unruly/src/lib.rs");
    let line = 1 + source.lines().position(|line| line.contains("self.count += 1")).unwrap();
    let stop = format!("break unruly/src/lib.rs:{line}");
    let orders =
        [stop.as_str(), "continue", "backtrace", "detach"].map(|order| ["-ex", order]).concat();
    let stopped = Running::new(sandbox.program("gdb").args(["-batch", "-p", &pid]).args(orders))
        .finish()
        .ok();
    assert_has(&stopped.stdout, &["Breakpoint 1, ", "unruly/src/lib.rs:"]);
    assert_eq!(events(&host.record(), "fault"), []);
}

#[test]
fn asking_with_no_turn_lists_the_turns_that_a_bot_plays_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write("nim.so", library("nim")).write("bots.so", library("nim_bots"));
    sandbox
        .run(&format!("play nim.so bots.so:perfect bots.so:one --set stones=11 --games 1 {CALM}"))
        .ok();
    let asked = |flags: &str| sandbox.run(&format!("replay --ask {flags} {CALM}")).ok().stdout;
    assert_has(&asked("bots.so:one"), &["plays as bots:one", "seat 1) in all of its 2 turns"]);
    // `one` only ever meets multiples of four, from which `perfect` takes one too.
    assert_has(&asked("bots.so:perfect --seat 1"), &["plays as bots:one"]);
    let listed = asked("bots.so:one --seat 0");
    let rows: Vec<Vec<&str>> =
        listed.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_has(&listed, &["differs from bots:perfect", "in 3 of 3 turns"]);
    assert_eq!(rows[3..6], [["0", "3", "1"], ["2", "3", "1"], ["4", "3", "1"]]);
}
