//! One seat's account during a game: who sits there, and its faults, times and log.

use std::sync::Arc;

use super::log::Log;
use crate::contracts::{
    Budget, Edition, Entrant, Event, EventKind, Fault, Notes, Referee, Reply, Seat, SeatResult,
    Void,
};

/// A seat during one game.
pub struct Sitter {
    pub number: usize,
    pub seat: Box<dyn Seat>,
    /// Who sits there now, which a reload or a swap may have changed.
    pub bot: String,
    pub build: String,
    pub swapped: bool,
    faults_in_a_row: u32,
    pub log: Log,
    pub result: SeatResult,
}

impl Sitter {
    pub fn new(number: usize, mut seat: Box<dyn Seat>, bot: &str, entry: usize, seed: u64) -> Self {
        let Edition { build, strategy, params } = seat.begin(seed);
        let result = SeatResult {
            bot: bot.into(),
            build: build.clone(),
            entry,
            strategy,
            params,
            seed,
            ..Default::default()
        };
        Self {
            number,
            seat,
            bot: bot.into(),
            build,
            swapped: false,
            faults_in_a_row: 0,
            log: Log::default(),
            result,
        }
    }

    pub fn refresh(&mut self, turn: u32) -> Option<Event> {
        let reload = self.seat.refresh()?;
        let change = match reload.edition.build == self.build {
            true => format!("build {} with new settings", self.build),
            false => format!("build {} takes over from {}", reload.edition.build, self.build),
        };
        let text =
            reload.state_lost.iter().fold(change, |change, lost| format!("{change}; {lost}"));
        Some(self.renew(reload.edition, turn, text))
    }

    pub fn swap(&mut self, entrant: &Arc<dyn Entrant>, turn: u32) -> Event {
        (self.seat, self.swapped) = (entrant.seat(), true);
        let edition = self.seat.begin(self.result.seed);
        let text = format!("{} takes over from {}", entrant.name(), self.bot);
        self.bot = entrant.name().to_owned();
        Event { bot: Some(self.bot.clone()), ..self.renew(edition, turn, text) }
    }

    /// A new build gets a clean slate, even in a seat that was out.
    fn renew(&mut self, edition: Edition, turn: u32, text: String) -> Event {
        (self.build, self.faults_in_a_row, self.result.out) = (edition.build, 0, false);
        Event {
            build: Some(self.build.clone()),
            ..Event::new(turn, self.number, EventKind::Reload, text)
        }
    }

    pub fn ask(
        &mut self,
        referee: &dyn Referee,
        budget: Budget,
        events: &mut Vec<Event>,
    ) -> Result<Reply, Void> {
        let mut notes = Notes::default();
        let reply = self.seat.play(referee, self.number, budget, &mut notes);
        events.extend(Log::event(&notes, referee.turn(), self.number));
        reply
    }

    /// Books the reply's time and any fault, and gives the action to play.
    pub fn judge(
        &mut self,
        reply: Reply,
        turn: u32,
        max_faults: u32,
        events: &mut Vec<Event>,
    ) -> Option<Vec<u8>> {
        // A turn that is asked again keeps its longest time.
        let times = &mut self.result.think_us;
        times.resize(turn as usize + 1, None);
        times[turn as usize] = times[turn as usize]
            .max(Some(reply.thought.as_micros().try_into().unwrap_or(u32::MAX)));
        let Err(Fault { kind, mut text }) = reply.action else {
            self.faults_in_a_row = 0;
            return reply.action.ok();
        };
        self.result.faults += 1;
        self.faults_in_a_row += 1;
        self.result.out = self.faults_in_a_row >= max_faults;
        if self.result.out {
            text += &format!("; out after {max_faults} in a row");
        }
        events.push(Event::new(turn, self.number, kind, text));
        None
    }
}
