//! The turn loop. It plays a match's games one after another, and keeps the seats between them.

use std::time::{Duration, Instant, SystemTime};

use super::log::Log;
use super::seat_state::SeatState;
use super::{Match, MatchEvent};
use crate::base::rng::Rng;
use crate::base::{Result, short_hash};
use crate::contracts::{
    Action, Decision, Direction, Event, EventKind, FORMAT, Fault, Notes, Outcome, Record, Referee,
    Seat, SeatResult, Spectator,
};
use crate::games;

/// The seats, and so the workers, that wait for a later game.
const IDLE_SEATS: usize = 16;

pub struct GameRunner<'a> {
    matchup: &'a Match,
    spectator: Option<&'a dyn Spectator>,
    /// Whether to give the game up.
    cancelled: &'a dyn Fn() -> bool,
    emit: &'a dyn Fn(MatchEvent),
    /// Oldest first, each with its bot's place in the match's list.
    idle: Vec<(usize, Box<dyn Seat>)>,
}

pub struct FinishedGame {
    pub record: Record,
    /// See [`Outcome::receipt`].
    pub receipt: Option<Result<String>>,
}

/// One game in progress.
struct Game {
    index: u64,
    referee: Box<dyn Referee>,
    seats: Vec<SeatState>,
    /// Those that the record keeps.
    events: Vec<Event>,
}

/// What came of one turn.
#[derive(Default)]
struct Turn {
    number: u32,
    actions: Vec<Option<Action>>,
    events: Vec<Event>,
}

impl<'a> GameRunner<'a> {
    pub fn new(
        matchup: &'a Match,
        spectator: Option<&'a dyn Spectator>,
        cancelled: &'a dyn Fn() -> bool,
        emit: &'a dyn Fn(MatchEvent),
    ) -> Self {
        Self { matchup, spectator, cancelled, emit, idle: Vec::new() }
    }

    /// Plays game `index`. It gives `None` if it was given up, and an error if it is void.
    pub fn play(&mut self, index: u64) -> Result<Option<FinishedGame>> {
        match self.try_play(index) {
            // What a stop cuts off fails in all sorts of ways.
            Err(_) if (self.cancelled)() => Ok(None),
            played => played.map_err(|void| {
                let (index, _) = self.matchup.seating(index);
                void.under(format!("game {index} is void: it is not stored, and counts for no one"))
                    .or_hint("the same command plays it again, once that is mended")
                    .into_mendable()
            }),
        }
    }

    fn try_play(&mut self, number: u64) -> Result<Option<FinishedGame>> {
        let matchup = self.matchup;
        let match_id = matchup.id();
        let (index, entries) = matchup.seating(number);
        let entries = entries.into_iter().enumerate();
        let seats = entries.map(|(number, entry)| self.take_seat(index, number, entry)).collect();
        let round = matchup.round(index).index;
        let grid = matchup.boards.grid(round);
        let referee = matchup.boards.open(round)?;
        let mut game = Game { index, referee, seats, events: Vec::new() };
        if !self.play_turns(&mut game)? {
            return Ok(None);
        }
        let mut outcome = game.referee.outcome()?;
        // Only a game that says what an unfinished one counts as has a score without its end.
        let unfinished = !game.referee.to_act().is_empty() && outcome.counted.is_none();
        if unfinished {
            outcome.scores.fill(0.0);
        }
        let mut game = self.finish(game, match_id, outcome);
        game.record.unfinished = unfinished;
        game.record.board = Some(games::board_kind_with(&game.record, grid));
        matchup.ladder.iter().for_each(|it| it.complete(&mut game.record, &matchup.players));
        Ok(Some(game))
    }

    fn take_seat(&mut self, index: u64, number: usize, entry: usize) -> SeatState {
        let player = &self.matchup.players[entry];
        let waiting = self.idle.iter().position(|&(idle, _)| idle == entry);
        let seat = waiting.map_or_else(|| player.seat(), |at| self.idle.remove(at).1);
        let seed = Rng::new("seat", &[self.matchup.settings.seed, index, number as u64]).seed();
        SeatState::new(number, seat, player.name(), entry, seed)
    }

    /// Tells whether the game was played to its end.
    fn play_turns(&self, game: &mut Game) -> Result<bool> {
        let (mut turn, mut since, mut unplayed) = (Turn::default(), Instant::now(), 0);
        loop {
            self.show(game, &turn)?;
            self.keep_events(game, turn.events);
            let to_act = game.referee.to_act();
            let all_are_out = to_act.iter().all(|&seat| game.seats[seat].result.out);
            unplayed = if all_are_out { unplayed + 1 } else { 0 };
            if to_act.is_empty() || unplayed > game.referee.max_unplayed_turns() {
                return Ok(true);
            }

            turn = Turn { number: game.referee.turn(), ..Turn::default() };
            match self.direction(since) {
                Direction::Abandon => return Ok(false),
                Direction::Swap { seat, player } => {
                    let seat = game.seats.get_mut(seat);
                    turn.events.extend(seat.map(|seat| seat.swap(&player, turn.number)));
                }
                Direction::Play => {}
            }
            since = Instant::now();
            if !self.play_turn(game, &to_act, &mut turn)? {
                return Ok(false);
            }
        }
    }

    /// Waits until the next turn may start. The last one started at `since`.
    fn direction(&self, since: Instant) -> Direction {
        if let Some(spectator) = self.spectator {
            return spectator.direct(since);
        }
        if let Some(delay) = self.matchup.settings.delay() {
            self.matchup.stop.sleep(delay.saturating_sub(since.elapsed()));
        }
        Direction::Play
    }

    /// Tells whether the turn was played.
    fn play_turn(&self, game: &mut Game, to_act: &[usize], turn: &mut Turn) -> Result<bool> {
        let Game { referee, seats, .. } = game;
        let max_faults = self.matchup.settings.max_faults;
        let budget = self.matchup.budget.at_most(referee.allowance());
        let mut thought = Duration::ZERO;
        turn.actions = vec![None; seats.len()];
        for state in seats.iter_mut() {
            turn.events.extend(state.refresh(turn.number));
            if to_act.contains(&state.number) && !state.result.out && !(self.cancelled)() {
                let mut notes = Notes::default();
                let answer = state.seat.act(&mut **referee, state.number, budget, &mut notes)?;
                state.add_metrics(&mut notes, turn.number);
                turn.events.extend(Log::event(&notes, turn.number, state.number));
                thought += budget.time.map_or(Duration::ZERO, |_| answer.thought);
                match state.add_answer(answer, turn.number) {
                    Ok(action) => turn.actions[state.number] = Some(action),
                    Err(fault) => turn.events.push(state.add_fault(fault, turn.number, max_faults)),
                }
            }
        }
        // A bot that was cut off by the stop has not faulted.
        if (self.cancelled)() {
            return Ok(false);
        }
        for illegal in referee.advance(&turn.actions, thought)? {
            let (state, fault) =
                (&mut seats[illegal.seat], Fault::new(EventKind::Illegal, illegal.cause));
            if let Some(action) = turn.actions[illegal.seat].take() {
                state.seat.check_rules(&mut **referee, &action)?;
            }
            state.seat.undo();
            turn.events.push(state.add_fault(fault, turn.number, max_faults));
        }
        let played = seats.iter_mut().zip(&turn.actions).filter(|(_, action)| action.is_some());
        played.for_each(|(state, _)| state.add_legal_action());
        turn.events.sort_by_key(|event| event.seat);
        Ok(true)
    }

    fn show(&self, game: &mut Game, turn: &Turn) -> Result<()> {
        let Some(spectator) = self.spectator else { return Ok(()) };
        let Game { index, referee, seats, .. } = game;
        let mut decision = Decision { seats: Vec::new(), events: turn.events.clone() };
        for state in seats.iter() {
            let action = turn.actions.get(state.number).and_then(Option::as_deref);
            let action = action.map(|action| referee.action_text(action)).transpose()?;
            decision.seats.push(state.summary(turn.number, action));
        }
        // Where people share the keyboard, it is the turn of the first that is to act.
        let mut in_order = referee.to_act().into_iter().chain(0..seats.len());
        let viewer = in_order.find(|&number| seats[number].seat.is_human());
        if let Some(viewer) = viewer.filter(|_| referee.may_have_secrets()) {
            decision.hide_from(viewer);
        }
        spectator.show(*index, referee.turn(), referee.scene(viewer)?, decision);
        Ok(())
    }

    fn keep_events(&self, game: &mut Game, events: Vec<Event>) {
        let seats = game.seats.len();
        for event in events {
            let state = &mut game.seats[event.seat];
            if event.kind != EventKind::Log {
                (self.emit)(MatchEvent::Incident {
                    index: game.index,
                    bot: &state.bot,
                    event: &event,
                });
                game.events.push(event);
            } else if self.matchup.settings.logs {
                game.events.extend(state.log.admit(event, seats));
            }
        }
    }

    fn finish(&mut self, game: Game, match_id: String, outcome: Outcome) -> FinishedGame {
        let Match { name, settings, .. } = self.matchup;
        let ranks = outcome.ranks(&game.seats.iter().map(|it| it.result.out).collect::<Vec<_>>());
        let mut seats = Vec::new();
        for SeatState { number, mut seat, swapped, result, .. } in game.seats {
            seat.end();
            self.idle.extend((!swapped).then_some((result.entry, seat)));
            let (score, rank) = (outcome.scores[number], ranks[number]);
            seats.push(SeatResult { score, rank, counted: outcome.counted, ..result });
        }
        self.idle.drain(..self.idle.len().saturating_sub(IDLE_SEATS));
        let ticket =
            || short_hash(format!("{:?} {}", SystemTime::now(), std::process::id()).as_bytes());
        let record = Record {
            format: FORMAT,
            game: self.matchup.game.info().id.to_string(),
            match_id,
            conditions: Some(self.matchup.conditions.clone()),
            lineup: None,
            board: None,
            index: game.index,
            seed: settings.seed,
            name: name.clone(),
            round: Some(self.matchup.round(game.index)),
            budget_ms: self.matchup.budget.millis(),
            setup_ms: Some(self.matchup.setup_ms),
            margin_ms: self
                .matchup
                .budget
                .time
                .map(|_| self.matchup.budget.margin.as_millis() as u64),
            unfinished: false,
            skipped: Vec::new(),
            sprt: settings.sprt,
            higher_is_better: seats.len() == 1 && self.matchup.game.info().higher_is_better,
            ticket: self.matchup.is_unrepeatable().then(ticket),
            tuning: None,
            seats,
            won: outcome.won,
            events: game.events,
            file: None,
            details: outcome.details,
        };
        FinishedGame { record, receipt: outcome.receipt }
    }
}
