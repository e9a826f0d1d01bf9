//! The types and traits through which the other parts meet.

mod game;
mod picture;
mod record;
mod seat;
mod settings;
mod spectator;
mod void;

pub use game::{
    Controls, FileProtocol, Game, Outcome, Profile, Referee, Reopened, Stage, Starter, Trial,
};
pub use picture::{Axes, Cell, Picture, Token, TokenKind};
pub use record::{Bounds, Event, EventKind, FORMAT, Params, Record, Round, SeatResult, Values};
pub use seat::{Budget, Edition, Entrant, Fault, Notes, Reload, Reply, Seat};
pub use settings::{Given, Kind, Setting, Settings};
pub use spectator::{Decision, Direction, SeatTurn, Spectator};
pub use void::Void;
