//! The seats of a game that is being played for a record: their clocks, faults, reloads and logs,
//! and what a spectator sees of them.

use std::time::Instant;

use super::MatchEvent;
use super::log::Log;
use super::matchup::Match;
use super::seat_state::SeatState;
use crate::base::Result;
use crate::contracts::{
    Action, Choice, Decision, Direction, Event, EventKind, Fault, Illegal, Notes, Referee, Seats,
    Spectator,
};

/// What all games of a run are played under.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub matchup: &'a Match,
    pub spectator: Option<&'a dyn Spectator>,
    /// Whether to give the game up.
    pub cancelled: &'a dyn Fn() -> bool,
    pub emit: &'a dyn Fn(MatchEvent),
}

pub struct LiveGame<'a> {
    context: Context<'a>,
    index: u64,
    pub seats: Vec<SeatState>,
    /// Those that the record keeps.
    pub events: Vec<Event>,
    turn: Turn,
}

/// What has come of the turn in progress.
struct Turn {
    number: u32,
    began: Instant,
    events: Vec<Event>,
}

impl Turn {
    fn begin(number: u32) -> Self {
        Self { number, began: Instant::now(), events: Vec::new() }
    }
}

impl<'a> LiveGame<'a> {
    /// Shows the position before the first turn.
    pub fn begin(
        context: Context<'a>,
        index: u64,
        seats: Vec<SeatState>,
        referee: &mut dyn Referee,
    ) -> Result<Self> {
        let game = Self { context, index, seats, events: Vec::new(), turn: Turn::begin(0) };
        game.show(referee, &[])?;
        Ok(game)
    }

    /// Waits until the next turn may start.
    fn direction(&self) -> Direction {
        let Context { matchup, spectator, .. } = self.context;
        if let Some(spectator) = spectator {
            return spectator.direct(self.turn.began);
        }
        if let Some(delay) = matchup.settings.delay() {
            matchup.stop.sleep(delay.saturating_sub(self.turn.began.elapsed()));
        }
        Direction::Play
    }

    /// Books a fault of the last answer that `seat` gave.
    fn add_fault(&mut self, seat: usize, fault: Fault) {
        let state = &mut self.seats[seat];
        let turn = state.result.think_us.len().saturating_sub(1) as u32;
        self.turn.events.push(state.add_fault(fault, turn, self.context.matchup.max_faults));
    }

    /// Asks a seat that is not out, and books all that comes with its answer.
    fn action(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Option<Action>> {
        let timing = self.context.matchup.timing;
        let turn = self.turn.number;
        let state = &mut self.seats[seat];
        let mut notes = Notes::default();
        let Some(answer) = state.seat.ask(referee, seat, timing, &mut notes)? else {
            return Ok(None);
        };
        state.add_metrics(&mut notes, turn);
        self.turn.events.extend(Log::event(&notes, turn, seat));
        Ok(state.add_answer(answer, turn).map_err(|fault| self.add_fault(seat, fault)).ok())
    }

    fn show(&self, referee: &mut dyn Referee, actions: &[Option<Action>]) -> Result<()> {
        let Some(spectator) = self.context.spectator else { return Ok(()) };
        let mut decision = Decision { seats: Vec::new(), events: self.turn.events.clone() };
        for state in &self.seats {
            let action = actions.get(state.number).and_then(Option::as_deref);
            let action = action.map(|action| referee.action_text(action)).transpose()?;
            decision.seats.push(state.summary(self.turn.number, action));
        }
        // Where people share the keyboard, it is the turn of the first that is to act.
        let mut in_order = referee.to_act().into_iter().chain(0..self.seats.len());
        let viewer = in_order.find(|&number| self.seats[number].seat.is_human());
        if let Some(viewer) = viewer.filter(|_| referee.may_have_secrets()) {
            decision.hide_from(viewer);
        }
        spectator.show(self.index, referee.turn(), referee.scene(viewer)?, decision);
        Ok(())
    }

    fn keep_events(&mut self) {
        let Context { matchup, emit, .. } = self.context;
        let seats = self.seats.len();
        for event in self.turn.events.drain(..) {
            let state = &mut self.seats[event.seat];
            if event.kind != EventKind::Log {
                emit(MatchEvent::Incident { index: self.index, bot: &state.bot, event: &event });
                self.events.push(event);
            } else if matchup.settings.logs {
                self.events.extend(state.log.admit(event, seats));
            }
        }
    }
}

impl Seats for LiveGame<'_> {
    fn is_out(&self, seat: usize) -> bool {
        self.seats[seat].result.out
    }

    fn begin_turn(&mut self, turn: u32, to_act: &[usize]) -> bool {
        let direction = self.direction();
        self.turn = Turn::begin(turn);
        match direction {
            Direction::Abandon => return false,
            Direction::Swap { seat, player } => {
                let state = self.seats.get_mut(seat);
                self.turn.events.extend(state.and_then(|state| state.swap(&player, turn)));
            }
            Direction::Play => {}
        }
        // The others take up a new build as late as they can: when they are asked.
        let waiting = self.seats.iter_mut().filter(|state| !to_act.contains(&state.number));
        self.turn.events.extend(waiting.filter_map(|state| state.refresh(turn)));
        true
    }

    fn ask(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Choice> {
        let cancelled = self.context.cancelled;
        self.turn.events.extend(self.seats[seat].refresh(self.turn.number));
        let action =
            if self.is_out(seat) || cancelled() { None } else { self.action(referee, seat)? };
        // A bot that was cut off by the stop has not faulted.
        Ok(if cancelled() { Choice::Stop } else { action.into() })
    }

    fn end_turn(
        &mut self,
        referee: &mut dyn Referee,
        mut actions: Vec<Option<Action>>,
        illegal: Vec<Illegal>,
    ) -> Result<()> {
        for Illegal { seat, cause } in illegal {
            if let Some(action) = actions[seat].take() {
                self.seats[seat].seat.check_rules(referee, &action)?;
            }
            self.seats[seat].seat.undo();
            self.add_fault(seat, Fault::new(EventKind::Illegal, cause));
        }
        let played = self.seats.iter_mut().zip(&actions).filter(|(_, action)| action.is_some());
        played.for_each(|(state, _)| state.add_legal_action());
        self.turn.events.sort_by_key(|event| event.seat);
        self.show(referee, &actions)?;
        self.keep_events();
        Ok(())
    }
}
