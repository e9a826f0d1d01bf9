//! Radio-spies' rules, as they are linked into the host.

use std::sync::{Arc, LazyLock};

use turncoat_plugin_api::radio_spies::{Position, RadioSpies};

use super::layouts::Layouts;
use super::record;
use crate::base::Result;
use crate::contracts::{GameInfo, Referee};
use crate::games::rules::{self, Rules, Start};

pub static RULES: LazyLock<Arc<Rules>> =
    LazyLock::new(|| Rules::linked::<RadioSpies, Position>(record::LAYOUT));

pub static INFO: LazyLock<GameInfo> = LazyLock::new(|| GameInfo {
    bundled: turncoat_bundled::radio_spies::EXPORTS,
    programs: None,
    ..rules::game_info(&RULES.description)
});

pub fn start(layouts: &Layouts, round: u64) -> Result<Box<dyn Referee>> {
    let details = record::start(layouts.start.size(), &layouts.of_round(round));
    Ok(RULES.start(Start::new(details, 1))?)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turncoat_plugin_api::wire;

    use super::super::puzzle::TIME_LIMIT;
    use super::*;
    use crate::contracts::Heard;

    /// Plays 24 misses and then every find, each in `more` than it is allowed.
    fn play(more: Duration) -> (Duration, Option<bool>) {
        let layouts = Layouts::new(20, 60, 0).unwrap();
        let layout = layouts.of_round(0);
        let misses = layouts.start.squares().filter(|square| !layout.contains(square)).take(24);
        let mut referee = start(&layouts, 0).unwrap();
        let mut thought = Duration::ZERO;
        for square in misses.chain(layout.iter().copied()) {
            let allowed = referee.ask(0).allowance.unwrap();
            assert!(allowed < Duration::from_secs(5));
            referee.hear(0, Heard { thought: allowed + more, ..Heard::default() });
            referee.advance(&[Some(wire::encode(&square))]).unwrap();
            thought += allowed + more;
        }
        (thought, referee.outcome().unwrap().won)
    }

    #[test]
    fn a_bot_that_takes_all_it_is_allowed_still_wins_in_time() {
        let (thought, won) = play(Duration::ZERO);
        assert!(thought > TIME_LIMIT * 9 / 10);
        assert_eq!(won, Some(true));
    }

    #[test]
    fn a_game_that_runs_over_its_time_is_not_won() {
        assert_eq!(play(Duration::from_secs(1)).1, Some(false));
    }
}
