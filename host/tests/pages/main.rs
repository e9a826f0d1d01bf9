//! The pages, written by the real binary and used in headless Chromium and Firefox.
//! Run them with `cargo test -p turncoat --test pages -- --ignored`.

#[path = "../harness/mod.rs"]
mod harness;

mod browser;
mod leagues;
mod replay;
mod report;
mod site;
mod text_games;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use browser::{Browser, Chromium, Driver, Firefox};
use harness::Sandbox;
use serde_json::Value;

/// A check's name, and the check.
type Check = (&'static str, fn(&mut Browser, &Sandbox));

macro_rules! checks {
    ($($name:ident),* $(,)?) => {
        pub const CHECKS: &[$crate::Check] = &[$((stringify!($name), $name)),*];
    };
}
use checks;

#[test]
#[ignore = "needs Chromium"]
fn in_chromium() {
    check_all(&mut Chromium::start());
}

#[test]
#[ignore = "needs Firefox"]
fn in_firefox() {
    check_all(&mut Firefox::start());
}

/// The checks share a browser, which takes longer to start than most of them take to run.
/// `PAGE_CHECK` picks those whose names contain it.
fn check_all(driver: &mut dyn Driver) {
    let wanted = std::env::var("PAGE_CHECK").unwrap_or_default();
    let mut checks =
        [replay::CHECKS, text_games::CHECKS, report::CHECKS, leagues::CHECKS, site::CHECKS]
            .concat();
    checks.retain(|(name, _)| name.contains(&wanted));
    assert!(!checks.is_empty(), "no check has {wanted:?} in its name");
    checks.retain(|(_, check)| {
        let run = || {
            let mut browser = Browser::new(driver);
            check(&mut browser, &Sandbox::new());
            browser.assert_quiet();
        };
        catch_unwind(AssertUnwindSafe(run)).is_err()
    });
    let failed: Vec<_> = checks.iter().map(|(name, _)| name).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

/// The records of a match in which no bot is late, however busy the machine.
fn play(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    sandbox.records(&format!("play {arguments} --seed 1 --budget-ms 60000 --setup-ms 60000"))
}

/// What `command` prints about `records`.
fn print(sandbox: &Sandbox, command: &str, records: &[Value]) -> String {
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    sandbox.write("games.jsonl", lines).run(&format!("{command} games.jsonl")).ok().stdout
}

/// The page that `command` makes of `records`.
fn page(sandbox: &Sandbox, command: &str, records: &[Value]) -> PathBuf {
    print(sandbox, &format!("{command} --html page.html"), records);
    sandbox.path("page.html")
}

/// A league in which three bots fault, each in its own way, and one entry does not build.
fn troubled_league(sandbox: &Sandbox) -> Vec<Value> {
    let on_turn_1 = |mischief: &str, name: &str| {
        let turn = "{ read -r _; read -r turn _; } < map.in";
        format!("{turn}\nif [ $turn = 1 ]; then {mischief}; fi\necho C > {name}.out\n")
    };
    sandbox.write("mute.sh", "true").write("quits.sh", "echo one; echo two; exit 3");
    sandbox.write("once.sh", on_turn_1("echo \"KeyError: 'north'\" >&2; exit 1", "once"));
    sandbox.write("dud.c", "<b>oops");
    let bots = "greedy mute.sh quits.sh once.sh dud.c";
    play(sandbox, &format!("khiva {bots} --seats 2 --skip-broken --size 6 --max-turns 4"))
}
