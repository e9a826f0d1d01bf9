//! Finds the one action that a new bot plays, since `new` knows nothing of a game's types.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::{Error, Result};
use crate::contracts::{Action, Referee};
use crate::games::Game;

const CANDIDATES: u64 = 16;
const TURNS: u64 = 100;

/// Of some opening actions, the one that stays legal most often in a few random games, as JSON.
pub fn find(game: &dyn Game) -> Result<String> {
    let none = || Error::new("no legal action was found").hint("list them, with `legal_actions`");
    let mut positions = game.test_positions()?;
    let first = &mut positions.first_mut().ok_or_else(none)?.referee;
    let seat = *first.to_act().first().ok_or_else(none)?;
    let mut refusals = BTreeMap::new();
    for seed in 0..CANDIDATES {
        refusals.extend(first.random_action(seat, seed)?.map(|action| (action, 0)));
    }
    for position in &mut positions {
        count_refusals(&mut *position.referee, position.seats, &mut refusals)?;
    }
    let (action, _) = refusals.into_iter().min_by_key(|&(_, count)| count).ok_or_else(none)?;
    // A person reads a string without its quotes.
    let text = positions[0].referee.action_text(&action)?;
    let is_string = rmpv::decode::read_value(&mut &action[..]).is_ok_and(|value| value.is_str());
    let is_json = !is_string && serde_json::from_str::<serde_json::Value>(&text).is_ok();
    Ok(if is_json { text } else { serde_json::Value::from(text).to_string() })
}

fn count_refusals(
    referee: &mut dyn Referee,
    seats: usize,
    refusals: &mut BTreeMap<Action, u32>,
) -> Result<()> {
    for seed in 0..TURNS {
        let (to_act, mut actions) = (referee.to_act(), vec![None; seats]);
        if to_act.is_empty() {
            break;
        }
        for seat in to_act {
            for (action, count) in &mut *refusals {
                *count += u32::from(referee.check(seat, action)?.is_err());
            }
            actions[seat] = referee.random_action(seat, seed)?;
        }
        referee.advance(&actions, Duration::ZERO)?;
    }
    Ok(())
}
