//! Plays games one after another, and keeps the seats between them.

use std::time::{Duration, Instant, SystemTime};

use super::Match;
use super::sitter::Sitter;
use crate::base::seed::Dice;
use crate::base::{Problem, Result, interrupt, short_hash};
use crate::contracts::{
    Budget, Decision, Direction, Event, EventKind, FORMAT, Record, Referee, Seat, SeatResult,
    SeatTurn, Spectator, Void,
};

/// The seats, and so the workers, that wait for a later game.
const IDLE_SEATS: usize = 16;

pub struct Table<'a> {
    matchup: &'a Match,
    spectator: Option<&'a dyn Spectator>,
    /// Hears of each fault and reload: the game's index, the bot, and the event.
    incident: &'a dyn Fn(u64, &str, &Event),
    /// Oldest first, each with its bot's place in the match's list.
    idle: Vec<(usize, Box<dyn Seat>)>,
}

impl<'a> Table<'a> {
    pub fn new(
        matchup: &'a Match,
        spectator: Option<&'a dyn Spectator>,
        incident: &'a dyn Fn(u64, &str, &Event),
    ) -> Self {
        Self { matchup, spectator, incident, idle: Vec::new() }
    }

    /// The record of game `index`, or `None` if it was given up because `stop` said so.
    /// A void game is an error.
    pub fn play(&mut self, index: u64, stop: &dyn Fn() -> bool) -> Result<Option<Record>> {
        let matchup = self.matchup;
        let (match_id, round) = (matchup.id(), matchup.round(index));
        let entries = matchup.schedule().entries(index).into_iter().enumerate();
        let mut sitters: Vec<Sitter> =
            entries.map(|(number, entry)| self.sit(index, number, entry)).collect();
        let mut referee = matchup.stage.open(round.index)?;
        let events = match self.run(index, &mut *referee, &mut sitters, stop) {
            Ok(Some(events)) => events,
            Err(void) if !stop() => {
                return Err(Problem::from(void)
                    .under(format!("game {index} is void: it is not stored, and counts for no one"))
                    .hint("the same command plays it again, once that is mended"));
            }
            Ok(None) | Err(_) => return Ok(None),
        };

        let outcome =
            referee.outcome(&sitters.iter().map(|sitter| sitter.result.out).collect::<Vec<_>>());
        let mut seats = Vec::new();
        for Sitter { number, mut seat, swapped, result, .. } in sitters {
            seat.end();
            self.idle.extend((!swapped).then_some((result.entry, seat)));
            let (score, rank) = (outcome.scores[number], outcome.ranks[number]);
            seats.push(SeatResult { score, rank, counted: outcome.counted, ..result });
        }
        self.idle.drain(..self.idle.len().saturating_sub(IDLE_SEATS));
        let ticket =
            || short_hash(format!("{:?} {}", SystemTime::now(), std::process::id()).as_bytes());
        Ok(Some(Record {
            format: FORMAT,
            game: matchup.game.profile().id.into(),
            match_id,
            index,
            seed: matchup.terms.seed,
            name: matchup.terms.name.clone(),
            round: Some(round),
            budget_ms: matchup.terms.budget.millis(),
            sprt: matchup.terms.sprt,
            higher_is_better: false,
            ticket: matchup.unrepeatable.then(ticket),
            seats,
            won: outcome.won,
            answer: outcome.answer,
            error: outcome.error,
            events,
            details: outcome.details,
        }))
    }

    fn sit(&mut self, index: u64, number: usize, entry: usize) -> Sitter {
        let entrant = &self.matchup.entrants[entry];
        let waiting = self.idle.iter().position(|&(idle, _)| idle == entry);
        let seat = waiting.map_or_else(|| entrant.seat(), |at| self.idle.remove(at).1);
        let seed = Dice::new("seat", &[self.matchup.terms.seed, index, number as u64]).seed();
        Sitter::new(number, seat, entrant.name(), entry, seed)
    }

    /// Plays the turns, and gives their events.
    fn run(
        &self,
        index: u64,
        referee: &mut dyn Referee,
        sitters: &mut [Sitter],
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<Event>>, Void> {
        let terms = &self.matchup.terms;
        let (mut kept, mut events) = (Vec::new(), Vec::new());
        let mut actions = vec![None; sitters.len()];
        let mut since = Instant::now();
        loop {
            self.show(index, referee, sitters, &actions, &events);
            for event in events.drain(..) {
                let sitter = &mut sitters[event.seat];
                if event.kind != EventKind::Log {
                    (self.incident)(index, &sitter.bot, &event);
                    kept.push(event);
                } else if terms.logs {
                    kept.extend(sitter.log.admit(event));
                }
            }
            if referee.is_over()
                || !referee.plays_on_without_a_seat() && sitters.iter().any(|it| it.result.out)
            {
                return Ok(Some(kept));
            }

            let turn = referee.turn();
            match self.spectator.map(|spectator| spectator.direct(since)) {
                Some(Direction::Abandon) => return Ok(None),
                Some(Direction::Swap { seat, entrant }) => {
                    events.extend(sitters.get_mut(seat).map(|sitter| sitter.swap(&entrant, turn)));
                }
                Some(Direction::Play) => {}
                None if terms.delay.is_zero() => {}
                None => interrupt::sleep(terms.delay.saturating_sub(since.elapsed())),
            }
            since = Instant::now();
            let limited = terms.budget.millis().is_some();
            let budget = if limited {
                Budget { time: terms.budget.time.min(referee.allowance()), ..terms.budget }
            } else {
                terms.budget
            };
            let mut thought = Duration::ZERO;
            for (sitter, action) in sitters.iter_mut().zip(&mut actions) {
                events.extend(sitter.refresh(turn));
                *action = None;
                if !sitter.result.out && !stop() {
                    let reply = sitter.ask(referee, budget, &mut events)?;
                    thought += if limited { reply.thought } else { Duration::ZERO };
                    *action = sitter.judge(reply, turn, terms.max_faults, &mut events);
                }
            }
            // A bot that was cut off by the stop has not faulted.
            if stop() {
                return Ok(None);
            }
            referee.advance(&actions, thought)?;
        }
    }

    fn show(
        &self,
        index: u64,
        referee: &dyn Referee,
        sitters: &[Sitter],
        actions: &[Option<Vec<u8>>],
        events: &[Event],
    ) {
        let Some(spectator) = self.spectator else { return };
        let seat = |(sitter, action): (&Sitter, &Option<Vec<u8>>)| SeatTurn {
            bot: sitter.bot.clone(),
            build: sitter.build.clone(),
            action: action.as_deref().map(|action| self.matchup.game.describe(action)),
            think_us: sitter.result.think_us.last().copied().flatten(),
            out: sitter.result.out,
        };
        let decision = Decision {
            seats: sitters.iter().zip(actions).map(seat).collect(),
            events: events.to_vec(),
        };
        spectator.show(index, referee.turn(), referee.picture(), decision);
    }
}
