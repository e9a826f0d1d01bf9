//! The settings that every bot is built and run under.

use std::time::Duration;

use crate::base::limits::DAY_MS;
use crate::base::settings::{Switch, Whole, Words, settings};
use crate::contracts::{Ask, Budget, Timing};

settings! {
    /// A bot's limits and surroundings, in a match or on its own.
    BotSettings from GivenBotSettings, "Bot settings" {
        /// Time per turn, 0 for no limit [default: the game's]
        budget_ms: Whole<0, DAY_MS>,
        /// Time for a seat's first turn, 0 for no limit [default: the game's]
        first_budget_ms: Whole<0, DAY_MS>,
        /// Grace on top of the budget, which bots are not told of
        margin_ms: Whole<0, DAY_MS> = "0",
        /// A bot's memory, its children's included
        memory_mb: Whole<16, { 1 << 24 }> = "1024",
        /// Time for each load, start, save and restore [default: 5000, or no limit if turns have none]
        setup_ms: Whole<1, DAY_MS>,
        /// Time for building or compiling a bot
        build_seconds: Whole<1, { DAY_MS / 1000 }> = "600",
        /// Run every program behind this command; {dir} is its folder
        wrap: Words = "",
        /// Build with symbols, wait for a debugger, and lift time limits
        debug: Switch = "false",
    }
}

impl Default for BotSettings {
    fn default() -> Self {
        GivenBotSettings::default().with_defaults()
    }
}

impl BotSettings {
    pub fn timing(&self) -> Timing {
        let budget_ms = if self.debug { Some(0) } else { self.budget_ms };
        Timing {
            time: budget_ms.map(Duration::from_millis),
            first_time: self.first_budget_ms.map(Duration::from_millis),
            margin: Duration::from_millis(self.margin_ms),
        }
    }

    /// The budget of an ordinary turn, for which the game states the time `usual`.
    pub fn budget(&self, usual: Option<Duration>) -> Budget {
        self.timing().budget(&Ask { time: usual, ..Ask::default() })
    }

    /// The time for each of loading, starting, saving and restoring.
    pub fn setup_time(&self) -> Option<Duration> {
        self.setup_ms.or(self.usual_setup_ms()).map(Duration::from_millis)
    }

    pub fn usual_setup_ms(&self) -> Option<u64> {
        (self.budget_ms != Some(0)).then_some(5000)
    }

    pub fn build_time(&self) -> Duration {
        Duration::from_secs(self.build_seconds)
    }
}
