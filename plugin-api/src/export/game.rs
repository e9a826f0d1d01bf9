//! A game's rules behind the ABI. This is the one place where their types become bytes.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::io::{BufRead, Read};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use serde_bytes::ByteBuf;

use super::protocol_check::{check_action, check_view, whole_lines};
use super::random_action::random_action;
use super::{Output, catch_panics};
use crate::wire::game::{self as payload, Position, Terms, operation};
use crate::wire::lossless::{from_bytes, to_bytes, to_json};
use crate::wire::{Refusal, decode, encode};
use crate::{Controls, Error, Game, Rules, Start};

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
    /// In a bot that runs as a program, the opening that came before its first view.
    static OPENING: RefCell<String> = const { RefCell::new(String::new()) };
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

/// Rules that are linked into their caller, behind the same operations. A panic is not caught.
pub trait LinkedRules {
    /// `None` if the operation is not supported.
    fn call(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>, Refusal>;

    /// The operation of every turn, with payloads that need no encoding.
    fn advance(&mut self, turn: payload::Advance) -> Result<Position, Refusal>;
}

struct Linked<G, R>(Option<Box<R>>, PhantomData<G>);

pub fn link<G: Game, R: Rules<G>>() -> Box<dyn LinkedRules> {
    Box::new(Linked::<G, R>(None, PhantomData))
}

impl<G: Game, R: Rules<G>> LinkedRules for Linked<G, R> {
    fn call(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>, Refusal> {
        perform::<G, R>(&mut self.0, operation, input).map_err(|error| error.0)
    }

    fn advance(&mut self, turn: payload::Advance) -> Result<Position, Refusal> {
        let rules = self.0.as_deref_mut().ok_or_else(|| Error::new("no game has been started"));
        rules.and_then(|rules| advance(rules, turn)).map_err(|error| error.0)
    }
}

fn perform<G: Game, R: Rules<G>>(
    game: &mut Option<Box<R>>,
    operation: u32,
    input: &[u8],
) -> Output {
    let bytes = match (operation, game.as_deref_mut()) {
        (operation::DESCRIBE, _) => encode(&describe::<G, R>()),
        (operation::NEW, _) => {
            *game = None;
            let start = Start::from_wire(decode(input)?);
            let (rules, known) = (R::new(&start), start.into_known());
            let rules = match rules {
                Ok(rules) => game.insert(Box::new(rules)),
                Err(Error(refusal)) => return Err(Error(Refusal { known, ..refusal })),
            };
            encode(&Position { known, ..position(&**rules)? })
        }
        (operation::READ_ACTION, _) => {
            let payload::ReadAction { text, protocol } = decode(input)?;
            to_bytes(&if protocol { G::read_action(&text)? } else { serde_json::from_str(&text)? })?
        }
        (operation::WRITE_ACTION, _) => encode(&action_json(&from_bytes::<G::Action>(input)?)),
        (operation::READ_VIEW, _) => read_next_view::<G>()?,
        (operation::TERMS_OF_VIEW, _) => {
            encode(&Terms { lines: G::answer_lines(&from_bytes(input)?), ..Terms::default() })
        }
        (operation::WRITE_LINE, _) => encode(&G::write_action(&decode(input)?)?),
        (operation::ADVANCE, Some(rules)) => encode(&advance(rules, decode(input)?)?),
        (operation::SCORES, Some(rules)) => encode(&rules.scores()),
        (operation::SCENE, Some(rules)) => encode(&rules.scene(decode(input)?)),
        (operation::VIEW, Some(rules)) => {
            // Only a seat that is to act is owed a view, so a panic for another spoils no game.
            let seat = decode(input)?;
            let view = catch_unwind(AssertUnwindSafe(|| to_bytes(&rules.view(seat))));
            view.map_err(|_| Error::new("the seat has no view now"))??
        }
        (operation::RANDOM_ACTION, Some(rules)) => {
            let (seat, seed) = decode(input)?;
            encode(&random_action(rules, seat, seed).map(ByteBuf::from))
        }
        (operation::WRITE_VIEW, Some(rules)) => {
            let payload::WriteView { seat, protocol } = decode(input)?;
            let view = rules.view(seat);
            encode(&if protocol { G::write_view(&view)? } else { G::show_view(&view)? })
        }
        (operation::WRITE_OPENING, Some(rules)) => {
            encode(&whole_lines(G::write_opening(&rules.view(decode(input)?))?))
        }
        (operation::LEGAL_ACTIONS, Some(rules)) => {
            let actions = rules.legal_actions(decode(input)?);
            encode(&actions.iter().map(action_json).collect::<Vec<_>>())
        }
        (operation::CHECK, Some(rules)) => {
            let payload::Check { seat, action } = decode(input)?;
            legal_action(rules, seat, &action)?;
            Vec::new()
        }
        (operation::CHECK_PROTOCOL, Some(rules)) => {
            let payload::Check { seat, action } = decode(input)?;
            check_view::<G>(&rules.view(seat))?;
            check_action::<G>(&from_bytes(&action)?)?;
            Vec::new()
        }
        _ => return Ok(None),
    };
    Ok(Some(bytes))
}

/// The next view on standard input; no bytes at its end.
fn read_next_view<G: Game>() -> Result<Vec<u8>, Error> {
    let mut input = std::io::stdin().lock();
    if input.fill_buf()?.is_empty() {
        return Ok(Vec::new());
    }
    let view = G::read_view(&mut OPENING.take().as_bytes().chain(input))?;
    OPENING.set(whole_lines(G::write_opening(&view)?));
    to_bytes(&view)
}

fn describe<G: Game, R: Rules<G>>() -> payload::Description {
    let keys = if let Controls::Keys(keys) = R::CONTROLS { keys } else { &[] };
    payload::Description {
        id: G::ID.into(),
        min_seats: *R::SEATS.start(),
        max_seats: *R::SEATS.end(),
        budget_ms: R::BUDGET_MS,
        max_turns: R::MAX_TURNS,
        score_name: R::SCORE_NAME.into(),
        lower_is_better: R::LOWER_IS_BETTER,
        asks_again: R::ASKS_AGAIN,
        game_budget_ms: R::GAME_BUDGET_MS,
        has_secrets: R::HAS_SECRETS,
        keys: keys.iter().map(|&(action, key, label)| (action.into(), key, label.into())).collect(),
        has_cursor: R::CONTROLS == Controls::Cursor,
        pace_ms: R::PACE_MS,
        first_budget_ms: R::FIRST_BUDGET_MS,
        grace_ms: R::GRACE_MS,
        needs_line_break: G::NEEDS_LINE_BREAK,
    }
}

fn position<G: Game, R: Rules<G>>(rules: &R) -> Result<Position, Error> {
    let mut position = Position {
        won: rules.won(),
        unfinished_score: rules.unfinished_score(),
        turns_left: R::GAME_BUDGET_MS.map(|_| rules.turns_left()),
        ..Position::default()
    };
    for seat in rules.to_act() {
        let view = rules.view(seat);
        let micros = rules.budget_ms(seat).map(|millis| millis.saturating_mul(1000));
        let terms = Terms { micros, grace_micros: None, lines: G::answer_lines(&view) };
        position.terms.extend((terms != Terms::default()).then_some((seat, terms)));
        position.to_act.push((seat, to_bytes(&view)?.into()));
    }
    Ok(position)
}

fn legal_action<G: Game, R: Rules<G>>(
    rules: &R,
    seat: usize,
    bytes: &[u8],
) -> Result<G::Action, Error> {
    let action = from_bytes(bytes)
        .map_err(|error| Error::new(format_args!("its answer is no action: {error}")))?;
    rules.check(seat, &action).map(|()| action)
}

fn advance<G: Game, R: Rules<G>>(rules: &mut R, turn: payload::Advance) -> Result<Position, Error> {
    let mut actions = Vec::new();
    let mut illegal = Vec::new();
    for (seat, bytes) in turn.actions.iter().enumerate() {
        let checked = bytes.as_ref().map(|bytes| legal_action(rules, seat, bytes)).transpose();
        actions.push(checked.unwrap_or_else(|error| {
            illegal.push((seat, error.to_string()));
            None
        }));
    }
    let played: Vec<_> = actions.iter().map(|action| action.as_ref().map(action_json)).collect();
    let is_inexact = |&seat: &usize| {
        let (Some(action), Some(json)) = (&actions[seat], &played[seat]) else { return false };
        let Ok(read) = serde_json::from_str::<G::Action>(json) else { return true };
        let read = encode(&read);
        turn.actions[seat].as_deref() != Some(&read) && read != encode(action)
    };
    let inexact = (0..actions.len()).filter(is_inexact).collect();
    if !R::ASKS_AGAIN || actions.iter().any(Option::is_some) {
        rules.advance(&actions);
    }
    Ok(Position { played, inexact, illegal, ..position(rules)? })
}

/// The action as JSON or, where JSON has no form for it, as a JSON string that shows it.
fn action_json<A: Serialize>(action: &A) -> String {
    to_json(action).unwrap_or_else(|_| shown_as_string(&encode(action)))
}

#[inline(never)]
fn shown_as_string(mut bytes: &[u8]) -> String {
    let value = rmpv::decode::read_value(&mut bytes).unwrap_or(rmpv::Value::Nil);
    serde_json::Value::from(value.to_string()).to_string()
}
