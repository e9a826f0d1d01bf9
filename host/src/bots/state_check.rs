//! Finds out whether a strategy's `restore` takes back what its `save` gave.
//!
//! States are compared and actions are not, since a sound bot may use the clock or chance.

use rmpv::Value;
use turncoat_plugin_api::wire;

use super::seats::strategy_worker::{Checkpoint, StrategyWorker};
use super::{Build, play_one_seat};
use crate::base::msgpack::unordered;
use crate::base::{Error, Result};
use crate::contracts::{Action, Budget, Choice, Lines, Notes, Referee};
use crate::platform::Output;
use crate::worker::Failure;

/// Plays one seat for up to `turns` turns, and before each but the first hands the state to a new
/// worker, which must hold the same state and be able to play. Says how that went.
pub fn check_state(
    build: &Build,
    referee: &mut dyn Referee,
    seats: usize,
    budget: Budget,
    turns: usize,
) -> Result<&'static str> {
    let mut original = start(build)?;
    let mut saved = None;
    let mut verdict = "the game has no turn to try it in";
    let mut play_turn = |referee: &mut dyn Referee, seat: usize| {
        if referee.ask(seat).lines == Lines::NONE {
            return Ok(Choice::Pass);
        }
        let mut play = |worker: &mut StrategyWorker| act(worker, referee, seat, budget);
        let (action, has_shown) = match saved.take() {
            Some(saved) => hand_over(build, &mut original, &saved, &mut play)?,
            None => (play(&mut original)?, false),
        };
        saved = match original.save(&mut Output::default()) {
            Err(Failure::Unsupported) => None,
            state => Some(state.map_err(unsaved)?),
        };
        verdict = match saved {
            None => "it keeps no state",
            Some(_) if has_shown || verdict == "ok" => "ok",
            Some(_) => "no error, but its states did not show what `restore` does",
        };
        Ok(if saved.is_some() { Choice::Act(action) } else { Choice::Stop })
    };
    play_one_seat(referee, seats, turns, &mut play_turn, &mut |_, _| Ok(Choice::Pass))?;
    Ok(verdict)
}

/// Restores `saved` in a new worker, and has both workers `play`. Gives the original's action, and
/// whether the states showed that `restore` works.
fn hand_over(
    build: &Build,
    original: &mut StrategyWorker,
    saved: &Checkpoint,
    play: &mut dyn FnMut(&mut StrategyWorker) -> Result<Action>,
) -> Result<(Action, bool)> {
    let mut successor = start(build)?;
    // A game never asks for a save before the first turn, so a strategy need not be ready for one.
    let before = state(&mut successor).ok();
    if before.is_none() {
        successor = start(build)?;
    }
    restore(&mut successor, saved)?;
    let after = before.as_ref().and_then(|_| state(&mut successor).ok());
    if before.is_some() && after.is_none() {
        successor = start(build)?;
        restore(&mut successor, saved)?;
    }
    let again = state(original)?;
    let action = play(original)?;
    play(&mut successor)?;
    let inherited = state(&mut successor)?;

    let Some((before, after)) = before.zip(after) else { return Ok((action, false)) };
    let saved = decode(saved);
    match lost([&saved, &again, &before, &after]) {
        None => Ok((action, !alike(&saved, &before))),
        // A `restore` may put the state aside for the next `act` to take up.
        Some(_) if alike(&before, &after) => {
            let mut fresh = start(build)?;
            play(&mut fresh)?;
            if !alike(&inherited, &state(original)?) || alike(&inherited, &state(&mut fresh)?) {
                return Err(Error::new("`restore` does nothing: the state stays as new"));
            }
            Ok((action, true))
        }
        Some(path) if path.is_empty() => Err(Error::new("`restore` loses a part of the state")),
        Some(path) => {
            Err(Error::new(format!("`restore` loses `{}`", path.trim_start_matches('.'))))
        }
    }
}

/// The path to a part of the state that was not taken back. `saved` and `again` are the original's
/// state, first and last; a part in which they differ comes from a clock or from chance. Between
/// them, `before` and `after` are a new instance's on either side of its `restore`.
fn lost([saved, again, before, after]: [&Value; 4]) -> Option<String> {
    if alike(saved, after) {
        return None;
    }
    let is_steady = alike(saved, again);
    match (saved, after) {
        (Value::Map(fields), Value::Map(_)) => fields.iter().find_map(|(key, saved)| {
            let [again, before, after] = [again, before, after].map(|state| {
                state.as_map()?.iter().find(|(other, _)| other == key).map(|(_, value)| value)
            });
            let rest = match after {
                Some(after) => lost([saved, again?, before.unwrap_or(&Value::Nil), after])?,
                None => again.map(|_| String::new())?,
            };
            Some(format!(".{}{rest}", key.as_str().map_or_else(|| key.to_string(), Into::into)))
        }),
        (Value::Array(items), Value::Array(kept))
            if items.len() == kept.len()
                && before.as_array().is_some_and(|fresh| fresh.len() == items.len()) =>
        {
            (0..items.len()).find_map(|index| {
                let rest = lost([saved, again, before, after].map(|state| &state[index]))?;
                Some(format!("[{index}]{rest}"))
            })
        }
        (Value::Array(items), Value::Array(kept)) if kept.len() < items.len() => {
            is_steady.then(String::new)
        }
        _ => (is_steady && alike(before, after)).then(String::new),
    }
}

/// Equal but for order, which a hash map or set does not keep.
fn alike(one: &Value, other: &Value) -> bool {
    one == other || unordered(one) == unordered(other)
}

/// The API saves MessagePack. Any other state is compared as a whole.
fn decode(checkpoint: &Checkpoint) -> Value {
    let bytes = wire::decode::<wire::Saved>(&checkpoint.0)
        .map_or_else(|_| checkpoint.0.clone(), |saved| saved.state);
    let mut rest = bytes.as_slice();
    let value = rmpv::decode::read_value(&mut rest).ok().filter(|_| rest.is_empty());
    value.unwrap_or(Value::Binary(bytes))
}

fn start(build: &Build) -> Result<StrategyWorker> {
    let output = &mut Output::default();
    let mut worker = StrategyWorker::spawn(&build.code, &build.settings, None)?;
    let started = worker.start(&build.start(0), output);
    started.map_err(|failure| Error::new(failure.while_("starting").text))?;
    Ok(worker)
}

fn act(
    worker: &mut StrategyWorker,
    referee: &mut dyn Referee,
    seat: usize,
    budget: Budget,
) -> Result<Action> {
    let answer = worker.act(&referee.view(seat), budget, &mut Notes::default());
    let action = answer.map_err(Error::new)?.action.map_err(|fault| Error::new(fault.text))?;
    worker.pause();
    referee.check(seat, &action)?.map_err(Error::new)?;
    Ok(action)
}

fn state(worker: &mut StrategyWorker) -> Result<Value> {
    Ok(decode(&worker.save(&mut Output::default()).map_err(unsaved)?))
}

fn restore(worker: &mut StrategyWorker, saved: &Checkpoint) -> Result<()> {
    worker.restore(saved, &mut Output::default()).map_err(|failure| {
        Error::new(format!("its state could not be restored: {}", failure.into_fault().text))
    })
}

fn unsaved(failure: Failure) -> Error {
    Error::new(format!("its state was not saved: {}", failure.into_fault().text))
}
