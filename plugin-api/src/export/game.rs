//! A game's rules behind the ABI: its operations and their payloads.
//!
//! Little here is generic, so it is compiled once with the API, and not on every save of a game.

use std::cell::Cell;

use serde_bytes::ByteBuf;

use super::typed_game::{AnyGame, AnyPosition};
use super::{Output, catch_panics};
use crate::wire::game::{self as payload, Position, operation};
use crate::wire::{Refusal, decode, encode};
use crate::{Error, Game, Rules, Start};

/// Exports a game's rules from its crate, as `export_game!(TheGame => ItsRules)`.
///
/// Make the crate both a `cdylib`, which the host loads, and an `rlib`, which bots depend on.
/// [`Rules`](crate::Rules) has an example.
#[macro_export]
macro_rules! export_game {
    ($game:ty => $rules:ty $(,)?) => {
        const _: () = {
            struct TurncoatEntry;

            impl $crate::export::Entry for TurncoatEntry {
                fn call(operation: u32, input: &[u8]) -> (u32, ::std::vec::Vec<u8>) {
                    $crate::export::dispatch_game::<$game, $rules>(operation, input)
                }
            }

            #[unsafe(export_name = "turncoat_game_v1")]
            static HEADER: $crate::export::LibHeader = $crate::export::header::<TurncoatEntry>();
        };
    };
}

thread_local! {
    static IN_PROGRESS: Cell<Option<Box<dyn AnyPosition>>> = const { Cell::new(None) };
}

/// Performs one operation on the library's one game in progress.
pub fn dispatch_game<G: Game, R: Rules<G>>(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
    dispatch_any(AnyGame::of::<G, R>(), operation, input)
}

fn dispatch_any(game: AnyGame, operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
    // The position is out of its cell during the call, so a panic leaves none behind.
    catch_panics(&mut || {
        let mut linked = LinkedRules { game, position: IN_PROGRESS.take() };
        let output = linked.perform(operation, input);
        IN_PROGRESS.set(linked.position);
        output
    })
}

/// Rules that are linked into their caller, behind the same operations. A panic is not caught.
pub struct LinkedRules {
    game: AnyGame,
    position: Option<Box<dyn AnyPosition>>,
}

impl LinkedRules {
    pub fn new<G: Game, R: Rules<G>>() -> Self {
        Self { game: AnyGame::of::<G, R>(), position: None }
    }

    /// `None` if the operation is not supported.
    pub fn call(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>, Refusal> {
        self.perform(operation, input).map_err(|error| error.0)
    }

    /// The operation of every turn, with payloads that need no encoding.
    pub fn advance(&mut self, turn: payload::Advance) -> Result<Position, Refusal> {
        let rules = self.position.as_mut().ok_or_else(|| Error::new("no game has been started"));
        rules.and_then(|rules| rules.advance(&turn)).map_err(|error| error.0)
    }

    fn start(&mut self, new: payload::New) -> Result<Position, Error> {
        self.position = None;
        let start = Start::from_wire(new);
        let (rules, known) = ((self.game.new)(&start), start.into_known());
        match rules {
            Ok(rules) => Ok(Position { known, ..self.position.insert(rules).position()? }),
            Err(Error(refusal)) => Err(Error(Refusal { known, ..refusal })),
        }
    }

    fn perform(&mut self, operation: u32, input: &[u8]) -> Output {
        let game = self.game;
        let bytes = match (operation, &mut self.position) {
            (operation::DESCRIBE, _) => encode(&(game.describe)()),
            (operation::NEW, _) => encode(&self.start(decode(input)?)?),
            (operation::READ_ACTION, _) => {
                let payload::ReadAction { text, protocol } = decode(input)?;
                (game.read_action)(&text, protocol)?
            }
            (operation::WRITE_ACTION, _) => encode(&(game.write_action)(input, false)?),
            (operation::WRITE_LINE, _) => encode(&(game.write_action)(input, true)?),
            (operation::READ_VIEW, _) => (game.read_next_view)()?,
            (operation::TERMS_OF_VIEW, _) => encode(&(game.terms_of_view)(input)?),
            (operation::ADVANCE, Some(rules)) => encode(&rules.advance(&decode(input)?)?),
            (operation::SCORES, Some(rules)) => encode(&rules.scores()),
            (operation::SCENE, Some(rules)) => encode(&rules.scene(decode(input)?)),
            (operation::VIEW, Some(rules)) => rules.view(decode(input)?)?,
            (operation::RANDOM_ACTION, Some(rules)) => {
                let (seat, seed) = decode(input)?;
                encode(&rules.random_action(seat, seed).map(ByteBuf::from))
            }
            (operation::WRITE_VIEW, Some(rules)) => {
                let payload::WriteView { seat, protocol } = decode(input)?;
                encode(&rules.write_view(seat, protocol)?)
            }
            (operation::WRITE_OPENING, Some(rules)) => {
                encode(&rules.write_opening(decode(input)?)?)
            }
            (operation::LEGAL_ACTIONS, Some(rules)) => encode(&rules.legal_actions(decode(input)?)),
            (operation::CHECK, Some(rules)) => {
                let payload::Check { seat, action } = decode(input)?;
                rules.check(seat, &action).map(|()| Vec::new())?
            }
            (operation::CHECK_PROTOCOL, Some(rules)) => {
                let payload::Check { seat, action } = decode(input)?;
                rules.check_protocol(seat, &action).map(|()| Vec::new())?
            }
            _ => return Ok(None),
        };
        Ok(Some(bytes))
    }
}
