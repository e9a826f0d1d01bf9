//! A game's rules behind the ABI. This is the one place where their types become bytes.

use std::any::Any;
use std::cell::Cell;
use std::io::BufRead;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_bytes::ByteBuf;

use super::random_action::random_action;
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
    static GAME: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// Performs one operation on the library's one game in progress.
pub fn dispatch_game<G: Game, R: Rules<G>>(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
    // The game is out of its cell during the call, so a panic leaves none behind.
    catch_panics(&mut || {
        let mut game = GAME.take().and_then(|game| game.downcast::<R>().ok());
        let output = perform::<G, R>(&mut game, operation, input);
        GAME.set(game.map(|game| game as Box<dyn Any>));
        output
    })
}

fn perform<G: Game, R: Rules<G>>(
    game: &mut Option<Box<R>>,
    operation: u32,
    input: &[u8],
) -> Output {
    let bytes = match (operation, game.as_deref_mut()) {
        (operation::DESCRIBE, _) => encode(&payload::Description {
            id: G::ID.into(),
            min_seats: *R::SEATS.start(),
            max_seats: *R::SEATS.end(),
            budget_ms: R::BUDGET_MS,
            max_turns: R::MAX_TURNS,
        }),
        (operation::NEW, _) => {
            *game = None;
            let start = Start::from_wire(decode(input)?);
            let (rules, known) = (R::new(&start), start.into_known());
            let rules = match rules {
                Ok(rules) => game.insert(Box::new(rules)),
                Err(Error(refusal)) => return Err(Error(Refusal { known, ..refusal })),
            };
            encode(&Position { known, ..position(&**rules) })
        }
        (operation::READ_ACTION, _) => {
            let payload::ReadAction { text, protocol } = decode(input)?;
            encode(&if protocol { G::read_action(&text)? } else { serde_json::from_str(&text)? })
        }
        (operation::WRITE_ACTION, _) => {
            encode(&serde_json::to_string(&decode::<G::Action>(input)?)?)
        }
        (operation::READ_VIEW, _) => {
            let mut input = std::io::stdin().lock();
            if input.fill_buf()?.is_empty() {
                Vec::new()
            } else {
                encode(&G::read_view(&mut input)?)
            }
        }
        (operation::WRITE_LINE, _) => encode(&G::write_action(&decode(input)?)?),
        (operation::ADVANCE, Some(rules)) => encode(&advance(rules, decode(input)?)?),
        (operation::SCORES, Some(rules)) => encode(&rules.scores()),
        (operation::SCENE, Some(rules)) => encode(&rules.scene(decode(input)?)),
        (operation::VIEW, Some(rules)) => {
            // Only a seat that is to act is owed a view, so a panic for another spoils no game.
            let seat = decode(input)?;
            let view = catch_unwind(AssertUnwindSafe(|| encode(&rules.view(seat))));
            view.map_err(|_| Error::new("the seat has no view now"))?
        }
        (operation::RANDOM_ACTION, Some(rules)) => {
            let (seat, seed) = decode(input)?;
            encode(&random_action(rules, seat, seed).map(ByteBuf::from))
        }
        (operation::WRITE_VIEW, Some(rules)) => {
            let payload::WriteView { seat, protocol } = decode(input)?;
            let view = rules.view(seat);
            encode(&if protocol { G::write_view(&view)? } else { serde_json::to_string(&view)? })
        }
        (operation::LEGAL_ACTIONS, Some(rules)) => {
            let actions = rules.legal_actions(decode(input)?);
            encode(&actions.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?)
        }
        (operation::CHECK, Some(rules)) => {
            let payload::Check { seat, action } = decode(input)?;
            legal_action(rules, seat, &action)?;
            Vec::new()
        }
        _ => return Ok(None),
    };
    Ok(Some(bytes))
}

fn position<G: Game, R: Rules<G>>(rules: &R) -> Position {
    let to_act = rules.to_act().into_iter().map(|seat| (seat, encode(&rules.view(seat)).into()));
    Position { to_act: to_act.collect(), ..Position::default() }
}

fn legal_action<G: Game, R: Rules<G>>(
    rules: &R,
    seat: usize,
    bytes: &[u8],
) -> Result<G::Action, Error> {
    let action = decode(bytes)
        .map_err(|error| Error::new(format_args!("its answer is no action: {error}")))?;
    rules.check(seat, &action).map(|()| action)
}

fn advance<G: Game, R: Rules<G>>(rules: &mut R, turn: payload::Advance) -> Result<Position, Error> {
    let (mut actions, mut played, mut illegal) = (Vec::new(), Vec::new(), Vec::new());
    for (seat, bytes) in turn.actions.iter().enumerate() {
        let mut accepted = None;
        match bytes.as_ref().map(|bytes| legal_action(rules, seat, bytes)) {
            None => {}
            Some(Err(error)) => illegal.push((seat, error.to_string())),
            // Played as its record will read, so that a replay cannot differ. NaN does not survive.
            Some(Ok(action)) => {
                let json = serde_json::to_string(&action).map_err(|error| {
                    Error::new(format_args!("an action cannot be recorded as JSON: {error}"))
                })?;
                match serde_json::from_str(&json) {
                    Ok(action) => accepted = Some((action, json)),
                    Err(error) => illegal.push((seat, format!("{json} is no action: {error}"))),
                }
            }
        }
        let (action, json) = accepted.unzip();
        actions.push(action);
        played.push(json);
    }
    rules.advance(&actions);
    Ok(Position { played, illegal, ..position(rules) })
}
