//! What makes a move cheap takes nothing from a bot.

use crate::harness::{events, letters};
use crate::{CALM, with_unruly};

#[test]
fn a_save_that_outlasts_the_budget_is_off_the_turns_clock() {
    let sandbox = with_unruly("mischief = 'slow-save', turns = [1]");
    let flags = "--max-turns 3 --budget-ms 2000 --margin-ms 0 --setup-ms 60000";
    let record = sandbox.record(&format!("play khiva bot random --map m {flags}"));
    assert_eq!((letters(&record, 0), events(&record, "fault")), ("CCC".into(), vec![]));
}

#[test]
fn a_bot_has_every_core_however_quick_its_turns_were() {
    let turns: Vec<u32> = (0..600).step_by(30).collect();
    let sandbox = with_unruly(&format!("mischief = 'cores', turns = {turns:?}"));
    let record = sandbox.record(&format!("play khiva bot bot --map m --max-turns 600 {CALM}"));
    let seen: Vec<String> = events(&record, "log").into_iter().map(|it| it.1).collect();
    let all = format!("{} cores", std::thread::available_parallelism().unwrap());
    assert_eq!(seen, vec![all; 2 * turns.len()]);
}
