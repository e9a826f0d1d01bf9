//! Finds out whether a strategy's `restore` takes back what its `save` gave.
//!
//! States are compared and actions are not, since a sound bot may use the clock or chance.

use rmpv::Value;
use turncoat_plugin_api::wire;

use super::strategy_worker::StrategyWorker;
use super::{Build, Checkpoint, play_one_seat};
use crate::base::Error;
use crate::base::msgpack::unordered;
use crate::contracts::{Action, Budget, Notes, Referee};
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
) -> Result<&'static str, String> {
    if referee.to_act().is_empty() {
        return Ok("the game has no turn to try it in");
    }
    let mut check = Check { build, budget, original: start(build)?, saved: None, compared: false };
    let mut last_turn = Ok(None);
    let played = play_one_seat(referee, seats, turns, |referee, seat| {
        last_turn = check.play_turn(referee, seat);
        Ok(last_turn.clone().unwrap_or_default())
    });
    played.map_err(could_not_check)?;
    Ok(match last_turn? {
        None => "it keeps no state",
        Some(_) if check.compared => "ok",
        Some(_) => "no error, but its states did not show what `restore` does",
    })
}

struct Check<'a> {
    build: &'a Build,
    budget: Budget,
    original: StrategyWorker,
    /// Its state after its last turn.
    saved: Option<Checkpoint>,
    /// Whether any state has shown what `restore` does.
    compared: bool,
}

impl Check<'_> {
    /// The action to play, unless the strategy keeps no state.
    fn play_turn(
        &mut self,
        referee: &mut dyn Referee,
        seat: usize,
    ) -> Result<Option<Action>, String> {
        let Self { build, budget, .. } = *self;
        let original = &mut self.original;
        let saved = self.saved.take();
        let successor = saved.map(|it| restore_in_new_worker(build, original, &it)).transpose()?;
        let action = act(original, referee, seat, budget)?;
        let state = match original.save(&mut Output::default()) {
            Err(Failure::Unsupported) => return Ok(None),
            state => state.map_err(unsaved)?,
        };
        if let Some((mut successor, finding)) = successor {
            act(&mut successor, referee, seat, budget)?;
            let inherited = save(&mut successor)?;
            match finding {
                Finding::Unknown => {}
                Finding::Kept => self.compared = true,
                Finding::Lost(part) => return Err(format!("`restore` loses {part}")),
                // A `restore` may put the state aside for the next `act` to take up.
                Finding::Ignored => {
                    let mut fresh_worker = start(build)?;
                    act(&mut fresh_worker, referee, seat, budget)?;
                    let [inherited, state, fresh] =
                        [&inherited, &state, &save(&mut fresh_worker)?].map(decode);
                    if !alike(&inherited, &state) || alike(&inherited, &fresh) {
                        return Err("`restore` does nothing: the state stays as new".into());
                    }
                    self.compared = true;
                }
            }
        }
        self.saved = Some(state);
        Ok(Some(action))
    }
}

enum Finding {
    Kept,
    /// The state was like a new one anyway, or cannot be saved before the first turn.
    Unknown,
    Ignored,
    Lost(String),
}

/// A new worker that has been given `saved`, and what became of the state.
fn restore_in_new_worker(
    build: &Build,
    original: &mut StrategyWorker,
    saved: &Checkpoint,
) -> Result<(StrategyWorker, Finding), String> {
    let restore = |worker: &mut StrategyWorker| {
        worker.restore(saved, &mut Output::default()).map_err(|failure| {
            format!("its state could not be restored: {}", failure.into_fault().text)
        })
    };
    let mut successor = start(build)?;
    if let Ok(before) = save(&mut successor) {
        restore(&mut successor)?;
        if let Ok(after) = save(&mut successor) {
            let states = [saved, &save(original)?, &before, &after].map(decode);
            let [saved, _, before, after] = &states;
            let finding = match lost(states.each_ref()) {
                Some(_) if alike(before, after) => Finding::Ignored,
                Some(path) if path.is_empty() => Finding::Lost("a part of the state".into()),
                Some(path) => Finding::Lost(format!("`{}`", path.trim_start_matches('.'))),
                None if alike(saved, before) => Finding::Unknown,
                None => Finding::Kept,
            };
            return Ok((successor, finding));
        }
    }
    // A game never asks for a save before the first turn, so a strategy need not be ready for one.
    let mut successor = start(build)?;
    restore(&mut successor)?;
    Ok((successor, Finding::Unknown))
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

fn start(build: &Build) -> Result<StrategyWorker, String> {
    let output = &mut Output::default();
    let mut worker =
        StrategyWorker::spawn(&build.code, &build.settings, None).map_err(could_not_check)?;
    worker.load(output).map_err(|failure| failure.while_("loading").text)?;
    worker.start(&build.start(0), output).map_err(|failure| failure.while_("starting").text)?;
    Ok(worker)
}

fn act(
    worker: &mut StrategyWorker,
    referee: &mut dyn Referee,
    seat: usize,
    budget: Budget,
) -> Result<Vec<u8>, String> {
    let reply = worker.act(&referee.view(seat), budget, &mut Notes::default());
    let action = reply?.action.map_err(|fault| fault.text)?;
    worker.pause();
    referee.check(seat, &action).map_err(could_not_check)??;
    Ok(action)
}

fn save(worker: &mut StrategyWorker) -> Result<Checkpoint, String> {
    worker.save(&mut Output::default()).map_err(unsaved)
}

fn could_not_check(error: Error) -> String {
    format!("not tried: {error}")
}

fn unsaved(failure: Failure) -> String {
    format!("its state was not saved: {}", failure.into_fault().text)
}
