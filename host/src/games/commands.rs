//! The commands that belong to one game.

use clap::Subcommand;

use super::game::FindBot;
use super::{khiva, radio_spies};
use crate::base::Result;
use crate::platform::Timestamp;

#[derive(Subcommand)]
pub enum GameCommand {
    /// Khiva's own commands
    #[command(subcommand, after_help = "Example:\n  turncoat khiva map caves")]
    Khiva(khiva::Command),
    /// Radio-spies' own commands
    #[command(subcommand, after_help = "Example:\n  turncoat radio-spies serve")]
    RadioSpies(radio_spies::Command),
}

impl GameCommand {
    /// `began` is when the process started.
    pub fn run(self, find_bot: FindBot, began: Timestamp) -> Result<()> {
        match self {
            Self::Khiva(command) => command.run(find_bot, began),
            Self::RadioSpies(command) => command.run(),
        }
    }
}
