//! The types and traits through which the other parts meet.

mod ask;
mod budget;
mod fault;
mod file_protocol;
mod game_info;
mod record;
mod referee;
mod rules_check;
mod scoring;
mod seat;
mod spectator;
mod tuning;
mod turn_loop;
mod values;
mod version;

pub use ask::{Ask, Heard, Timing};
pub use budget::Budget;
pub use fault::Fault;
pub use file_protocol::FileProtocol;
pub use game_info::{GameInfo, ProgramProtocol};
pub use record::{
    BoardKind, Bounds, Entered, Event, EventKind, FORMAT, Metrics, Params, Record, Round,
    SeatResult, Skipped,
};
pub use referee::{Action, Boards, Illegal, Outcome, Referee, fields_of, share_of_game};
pub use rules_check::RulesCheck;
pub use scoring::{Case, Scoring};
pub use seat::{Answer, HUMAN, Notes, Origin, Player, Reload, Seat};
pub use spectator::{Decision, Direction, SeatTurn, Spectator};
pub use tuning::{Range, Tuning};
pub use turn_loop::{Choice, Ending, Seats, play_turns};
pub use turncoat_plugin_api::wire::text::Exchange;
pub use turncoat_plugin_api::{Controls, Lines};
pub use values::{ValueChanges, ValueGrid, Values};
pub use version::Version;
