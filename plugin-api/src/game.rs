//! What a game's bots and its rules have in common.

use std::io::BufRead;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{Codec, lossless};
use crate::{Error, Lines};

/// A game that strategies can be written for.
///
/// The `write` and `read` methods are the text protocol of programs in other languages. By default a view and an
/// action are each one line of JSON. A game that follows a contest's protocol overrides them: the
/// host calls `write_view` and `read_action`, and a bot that runs as a program calls the other two.
pub trait Game: 'static {
    /// The game's name in commands, config files and records.
    const ID: &'static str;
    /// All that the rules let a player know at one turn.
    type View: Serialize + DeserializeOwned;
    /// What a player does in one turn.
    type Action: Serialize + DeserializeOwned;

    /// Whether a program must end its answer with a line break. If not, what it has printed counts
    /// once it waits for more input.
    const NEEDS_LINE_BREAK: bool = true;

    /// What each new process of a program is sent before its first view, such as the board's size.
    /// It must be the same for all views that a seat has in one game.
    fn write_opening(view: &Self::View) -> Result<String, Error> {
        let _ = view;
        Ok(String::new())
    }

    /// What a program is sent at its turn. It may be several lines; the last line break is optional.
    fn write_view(view: &Self::View) -> Result<String, Error> {
        lossless::to_json(view)
    }

    /// Reads what [`write_view`](Self::write_view) wrote, and no further. If the game has an
    /// [opening](Self::write_opening), that comes first in `input` at every turn.
    fn read_view(input: &mut dyn BufRead) -> Result<Self::View, Error> {
        let mut line = String::new();
        input.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }

    /// The lines that a program answers `view` with. With none, no bot is asked for an action.
    fn answer_lines(view: &Self::View) -> Lines {
        let _ = view;
        Lines::ONE
    }

    /// What a program answers with, without its last line break.
    fn write_action(action: &Self::Action) -> Result<String, Error> {
        lossless::to_json(action)
    }

    /// Reads a program's answer, which comes without surrounding white space.
    fn read_action(line: &str) -> Result<Self::Action, Error> {
        Ok(serde_json::from_str(line)?)
    }

    /// What `turncoat replay --position` prints, for a unit test to parse. By default it is JSON.
    fn show_view(view: &Self::View) -> Result<String, Error> {
        lossless::to_json(view)
    }

    /// A built-in game overrides this with the same body, so that the code is compiled in its crate
    /// and not in every bot's.
    #[doc(hidden)]
    fn codec() -> Codec<Self::View, Self::Action> {
        Codec::default()
    }
}
