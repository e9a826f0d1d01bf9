//! The turn loop: asks the seats that are to act, plays their actions, and goes on until the end.

use super::{Action, Illegal, Referee};
use crate::base::Result;

/// What comes of asking a seat.
pub enum Choice {
    Act(Action),
    /// It has no action: it has faulted, or is out.
    Pass,
    /// Give the game up.
    Stop,
}

#[derive(PartialEq)]
pub enum Ending {
    Over,
    /// The rules kept waiting for seats that are out.
    CutOff,
    Stopped,
}

/// Those who play a game. A closure that chooses for a seat will do, where nothing is recorded.
pub trait Seats {
    fn ask(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Choice>;

    fn is_out(&self, _seat: usize) -> bool {
        false
    }

    /// Returns when `to_act` may be asked, and tells whether to go on at all.
    fn begin_turn(&mut self, _turn: u32, _to_act: &[usize]) -> bool {
        true
    }

    /// The turn has been played with `actions`, but for the `illegal` ones.
    fn end_turn(
        &mut self,
        _referee: &mut dyn Referee,
        _actions: Vec<Option<Action>>,
        _illegal: Vec<Illegal>,
    ) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&mut dyn Referee, usize) -> Result<Choice>> Seats for F {
    fn ask(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Choice> {
        self(referee, seat)
    }
}

impl From<Option<Action>> for Choice {
    fn from(action: Option<Action>) -> Self {
        action.map_or(Self::Pass, Self::Act)
    }
}

/// Plays on from the position that `referee` has, in a game of `count` seats.
pub fn play_turns(
    referee: &mut dyn Referee,
    count: usize,
    seats: &mut impl Seats,
) -> Result<Ending> {
    let mut unplayed = 0;
    loop {
        let to_act = referee.to_act();
        if to_act.is_empty() {
            return Ok(Ending::Over);
        }
        let all_are_out = to_act.iter().all(|&seat| seats.is_out(seat));
        unplayed = if all_are_out { unplayed + 1 } else { 0 };
        if unplayed > referee.max_unplayed_turns() {
            return Ok(Ending::CutOff);
        }
        if !seats.begin_turn(referee.turn(), &to_act) {
            return Ok(Ending::Stopped);
        }
        let mut actions = vec![None; count];
        for seat in to_act {
            match seats.ask(referee, seat)? {
                Choice::Act(action) => actions[seat] = Some(action),
                Choice::Pass => {}
                Choice::Stop => return Ok(Ending::Stopped),
            }
        }
        let illegal = referee.advance(&actions)?;
        seats.end_turn(referee, actions, illegal)?;
    }
}
