//! Moves a game on around one bot that is being checked.

use std::time::Duration;

use crate::base::Result;
use crate::contracts::{Action, Referee};

/// The game is left if the bot is not asked again within this many turns.
const MOST_TURNS: u64 = 1000;

/// Plays `action` for `seat`, and goes on until that seat is to act again. The other seats play at
/// random if the game can do that, and else stand still. Tells whether the seat is to act.
pub fn play_until_asked(
    referee: &mut dyn Referee,
    seats: usize,
    seat: usize,
    action: Action,
) -> Result<bool> {
    let mut action = Some(action);
    for _ in 0..MOST_TURNS {
        let mut actions = vec![None; seats];
        for other in referee.to_act().into_iter().filter(|&other| other != seat) {
            let seed = u64::from(referee.turn()) << 8 | other as u64;
            actions[other] = referee.random_action(other, seed)?;
        }
        actions[seat] = action.take();
        referee.advance(&actions, Duration::ZERO)?;
        let to_act = referee.to_act();
        if to_act.is_empty() || to_act.contains(&seat) {
            return Ok(!to_act.is_empty());
        }
    }
    Ok(false)
}
