//! Moves a game on around one bot that is being checked.

use crate::base::Result;
use crate::contracts::{Action, Choice, Referee, play_turns};

/// The game is left if the others are asked this often in a row.
const MOST_OTHER_ASKS: u32 = 10_000;

/// Lets `act` play up to `turns` turns for the seat that is first to act, or until it gives no
/// action. The other seats play at random if the game can do that, and else stand still.
pub fn play_one_seat(
    referee: &mut dyn Referee,
    seats: usize,
    turns: usize,
    mut act: impl FnMut(&mut dyn Referee, usize) -> Result<Option<Action>>,
) -> Result<()> {
    let own = referee.to_act().first().copied();
    let mut own_asks = 0;
    let mut other_asks = 0;
    let mut choose = |referee: &mut dyn Referee, seat: usize| {
        if own_asks == turns || other_asks == MOST_OTHER_ASKS {
            Ok(Choice::Stop)
        } else if Some(seat) == own {
            own_asks += 1;
            other_asks = 0;
            Ok(act(referee, seat)?.map_or(Choice::Stop, Choice::Act))
        } else {
            other_asks += 1;
            let seed = u64::from(referee.turn()) << 8 | seat as u64;
            Ok(referee.random_action(seat, seed)?.into())
        }
    };
    play_turns(referee, seats, &mut choose).map(drop)
}
