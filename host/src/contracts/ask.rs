//! What a game asks of a seat, and what it hears back beside the action.

use std::time::Duration;

use turncoat_plugin_api::Lines;

use super::{Budget, EventKind};

/// The terms that the game states for one answer.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ask {
    /// `None` for no limit.
    pub time: Option<Duration>,
    /// Time on top, which the bot is not told of.
    pub grace: Duration,
    pub lines: Lines,
    /// Whether it is the first that the seat must answer.
    pub is_first: bool,
    /// Whether `time` is stated for a first turn in particular.
    pub is_first_turns_time: bool,
    /// The time that can be spared, where the whole game has a clock.
    pub allowance: Option<Duration>,
}

/// How an ask went.
#[derive(Debug, Clone, Copy, Default)]
pub struct Heard {
    /// What counts against a clock for the whole game.
    pub thought: Duration,
    /// The same as measured against the game's own time, which the match may have replaced.
    pub on_own_clock: Duration,
    pub fault: Option<EventKind>,
}

/// What a match makes of the times that its game states.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timing {
    /// `budget_ms`, where 0 lifts every limit.
    pub time: Option<Duration>,
    /// `first_budget_ms`, where 0 lifts that limit.
    pub first_time: Option<Duration>,
    pub margin: Duration,
}

impl Timing {
    pub fn budget(&self, ask: &Ask) -> Budget {
        let given = match self.time {
            Some(Duration::ZERO) => self.time,
            _ if ask.is_first_turns_time => self.first_time,
            _ if ask.is_first => self.first_time.or(self.time),
            time => time,
        };
        let time = match given {
            Some(Duration::ZERO) => None,
            given => given.or(ask.time),
        };
        Budget {
            time: time.map(|time| time.min(ask.allowance.unwrap_or(time))),
            margin: self.margin + ask.grace,
            includes_start_up: ask.is_first_turns_time || ask.is_first && ask.lines == Lines::All,
        }
    }

    /// What the game is told of an answer that took `thought`. A referee with a clock of its own
    /// must find the answer in time if the match does, and in its grace only if the match does.
    pub fn heard(&self, ask: &Ask, thought: Duration, fault: Option<EventKind>) -> Heard {
        let allowed = self.budget(ask).time.map(|time| time + self.margin);
        let stated = ask.time.unwrap_or(Duration::MAX);
        let on_own_clock = match allowed.and_then(|allowed| thought.checked_sub(allowed)) {
            Some(grace_used) => stated.saturating_add(grace_used),
            None => thought.min(stated),
        };
        Heard { thought: allowed.map_or(Duration::ZERO, |_| thought), on_own_clock, fault }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn timing(time: Option<u64>, first_time: Option<u64>) -> Timing {
        Timing { time: time.map(ms), first_time: first_time.map(ms), margin: Duration::ZERO }
    }

    #[test]
    fn each_setting_replaces_its_own_asks() {
        let later = Ask { time: Some(ms(50)), ..Ask::default() };
        let plain_first = Ask { is_first: true, ..later };
        let long_first = Ask { time: Some(ms(1000)), is_first_turns_time: true, ..plain_first };
        for (time, first_time, expected) in [
            (None, None, [Some(1000), Some(50), Some(50)]),
            (Some(10), None, [Some(1000), Some(10), Some(10)]),
            (None, Some(200), [Some(200), Some(200), Some(50)]),
            (Some(10), Some(0), [None, None, Some(10)]),
            (Some(0), Some(200), [None, None, None]),
        ] {
            let millis = |ask| timing(time, first_time).budget(&ask).millis();
            assert_eq!([long_first, plain_first, later].map(millis), expected);
        }
    }

    #[test]
    fn a_referee_finds_an_answer_in_its_grace_only_if_the_match_does() {
        let ask = Ask { time: Some(ms(50)), grace: ms(50), ..Ask::default() };
        for (time, thought, told) in
            [(None, 70, 70), (Some(200), 30, 30), (Some(200), 150, 50), (Some(200), 220, 70)]
        {
            assert_eq!(timing(time, None).heard(&ask, ms(thought), None).on_own_clock, ms(told));
        }
        assert_eq!(timing(Some(0), None).heard(&ask, ms(9000), None).on_own_clock, ms(50));
    }
}
