//! A game's rules with their types erased. This is the one place where those types become bytes.

use std::cell::RefCell;
use std::io::{BufRead, Read};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;

use super::protocol_check::{check_action, check_view, whole_lines};
use super::random_action::random_action;
use crate::wire::encode;
use crate::wire::game::{self as payload, Position, Terms};
use crate::wire::lossless::{from_bytes, to_bytes, to_json};
use crate::{Controls, Error, Game, Rules, Scene, Start};

type Bytes = Result<Vec<u8>, Error>;
type Started = Result<Box<dyn AnyPosition>, Error>;

thread_local! {
    /// In a bot that runs as a program, the opening that came before its first view.
    static OPENING: RefCell<String> = const { RefCell::new(String::new()) };
}

/// What needs no game in progress. An action is in the text protocol, or else in JSON.
#[derive(Clone, Copy)]
pub struct AnyGame {
    pub describe: fn() -> payload::Description,
    pub new: fn(&Start) -> Started,
    pub read_action: fn(text: &str, protocol: bool) -> Bytes,
    pub write_action: fn(action: &[u8], protocol: bool) -> Result<String, Error>,
    pub read_next_view: fn() -> Bytes,
    pub terms_of_view: fn(&[u8]) -> Result<Terms, Error>,
}

/// A game in progress.
pub trait AnyPosition {
    fn position(&self) -> Result<Position, Error>;
    fn advance(&mut self, turn: &payload::Advance) -> Result<Position, Error>;
    fn scores(&self) -> Vec<f64>;
    fn scene(&self, viewer: Option<usize>) -> Option<Scene>;
    fn view(&self, seat: usize) -> Bytes;
    fn random_action(&self, seat: usize, seed: u64) -> Option<Vec<u8>>;
    fn write_view(&self, seat: usize, protocol: bool) -> Result<String, Error>;
    fn write_opening(&self, seat: usize) -> Result<String, Error>;
    fn legal_actions(&self, seat: usize) -> Vec<String>;
    fn check(&self, seat: usize, action: &[u8]) -> Result<(), Error>;
    fn check_protocol(&self, seat: usize, action: &[u8]) -> Result<(), Error>;
}

impl AnyGame {
    pub fn of<G: Game, R: Rules<G>>() -> Self {
        Self {
            describe: describe::<G, R>,
            new: |start| Ok(Box::new(Typed(R::new(start)?, PhantomData::<G>))),
            read_action: |text, protocol| {
                to_bytes(&if protocol {
                    G::read_action(text)?
                } else {
                    serde_json::from_str(text)?
                })
            },
            write_action: |action, protocol| {
                let action = from_bytes(action)?;
                if protocol { G::write_action(&action) } else { Ok(action_json(&action)) }
            },
            read_next_view: read_next_view::<G>,
            terms_of_view: |view| {
                Ok(Terms { lines: G::answer_lines(&from_bytes(view)?), ..Terms::default() })
            },
        }
    }
}

struct Typed<R, G>(R, PhantomData<G>);

impl<G: Game, R: Rules<G>> AnyPosition for Typed<R, G> {
    fn position(&self) -> Result<Position, Error> {
        position(&self.0)
    }

    fn advance(&mut self, turn: &payload::Advance) -> Result<Position, Error> {
        advance(&mut self.0, turn)
    }

    fn scores(&self) -> Vec<f64> {
        self.0.scores()
    }

    fn scene(&self, viewer: Option<usize>) -> Option<Scene> {
        self.0.scene(viewer)
    }

    /// Only a seat that is to act is owed a view, so a panic for another spoils no game.
    fn view(&self, seat: usize) -> Bytes {
        let view = catch_unwind(AssertUnwindSafe(|| to_bytes(&self.0.view(seat))));
        view.map_err(|_| Error::new("the seat has no view now"))?
    }

    fn random_action(&self, seat: usize, seed: u64) -> Option<Vec<u8>> {
        random_action(&self.0, seat, seed)
    }

    fn write_view(&self, seat: usize, protocol: bool) -> Result<String, Error> {
        let view = self.0.view(seat);
        if protocol { G::write_view(&view) } else { G::show_view(&view) }
    }

    fn write_opening(&self, seat: usize) -> Result<String, Error> {
        G::write_opening(&self.0.view(seat)).map(whole_lines)
    }

    fn legal_actions(&self, seat: usize) -> Vec<String> {
        self.0.legal_actions(seat).iter().map(action_json).collect()
    }

    fn check(&self, seat: usize, action: &[u8]) -> Result<(), Error> {
        legal_action(&self.0, seat, action).map(drop)
    }

    fn check_protocol(&self, seat: usize, action: &[u8]) -> Result<(), Error> {
        check_view::<G>(&self.0.view(seat))?;
        check_action::<G>(&from_bytes(action)?)
    }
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

fn advance<G: Game, R: Rules<G>>(
    rules: &mut R,
    turn: &payload::Advance,
) -> Result<Position, Error> {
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
