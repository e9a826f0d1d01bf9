//! Moves a game on around one bot that is being checked.

use crate::base::Result;
use crate::contracts::{Action, Choice, Illegal, Referee, Seats, play_turns};

/// The game is left if the others are asked this often in a row.
const MOST_OTHER_ASKS: u32 = 10_000;

type Choose<'a> = &'a mut dyn FnMut(&mut dyn Referee, usize) -> Result<Choice>;

struct Solo<'a> {
    own: Option<usize>,
    act: Choose<'a>,
    stand_in: Choose<'a>,
    turns_left: usize,
    other_asks: u32,
    /// Why the referee refused an action of the own seat.
    refusal: Option<String>,
}

/// Lets `act` play up to `turns` turns for the seat that is first to act. The other seats play at
/// random if the game can do that, and else `stand_in` plays for them. If the referee refuses an
/// action of `act`, that ends the game, and the cause is given.
pub fn play_one_seat(
    referee: &mut dyn Referee,
    seats: usize,
    turns: usize,
    act: Choose,
    stand_in: Choose,
) -> Result<Option<String>> {
    let own = referee.to_act().first().copied();
    let act = &mut |referee: &mut dyn Referee, seat| act(referee, seat);
    let stand_in = &mut |referee: &mut dyn Referee, seat| stand_in(referee, seat);
    let mut solo = Solo { own, act, stand_in, turns_left: turns, other_asks: 0, refusal: None };
    play_turns(referee, seats, &mut solo)?;
    Ok(solo.refusal)
}

impl Seats for Solo<'_> {
    fn ask(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Choice> {
        if self.turns_left == 0 || self.other_asks == MOST_OTHER_ASKS || self.refusal.is_some() {
            return Ok(Choice::Stop);
        } else if Some(seat) == self.own {
            self.turns_left -= 1;
            self.other_asks = 0;
            return (self.act)(referee, seat);
        }
        self.other_asks += 1;
        let seed = u64::from(referee.turn()) << 8 | seat as u64;
        match referee.random_action(seat, seed)? {
            Some(action) => Ok(Choice::Act(action)),
            None => (self.stand_in)(referee, seat),
        }
    }

    fn end_turn(
        &mut self,
        _referee: &mut dyn Referee,
        _actions: Vec<Option<Action>>,
        illegal: Vec<Illegal>,
    ) -> Result<()> {
        let own = illegal.into_iter().find(|illegal| Some(illegal.seat) == self.own);
        self.refusal = own.map(|illegal| illegal.cause);
        Ok(())
    }
}
