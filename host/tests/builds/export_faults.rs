//! `export` of a bot that faults.

use crate::CALM;
use crate::harness::{Sandbox, workspace};

#[test]
fn a_bot_that_panics_fails_its_export_and_the_clock_is_not_blamed() {
    let sandbox = Sandbox::warm();
    let bot = workspace().join("host/tests/plugins/unruly");
    for (turns, headline) in [("[0,1,2]", "never made a move"), ("[1]", "faulted in 6 turns")] {
        let script = format!(
            "turncoat export '{},mischief=panic,turns={turns}' --game khiva --max-turns 3 --out entry {CALM}",
            bot.display()
        );
        let ended = sandbox.start(&script).finish();
        let ended = ended.fails(1, &[headline, "panic: the plan has a hole"]);
        assert!(!ended.stdout.contains("clock"), "{ended:?}");
    }
}
