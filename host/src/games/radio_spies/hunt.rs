//! Radio-spies' referee. It is the same whether the readings come from a layout, a server or a record.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use turncoat_plugin_api::radio_spies::{MAX_ATTEMPTS, Probe, Square, View, contradicts};
use turncoat_plugin_api::wire;

use super::TIME_LIMIT;
use super::client::Session;
use super::reply::{Heard, is_answer};
use crate::contracts::{
    Axes, Cell, Outcome, Picture, Record, Referee, Reopened, Token, TokenKind, Void,
};

/// Kept back from the game's clock for retries.
const RESERVE: Duration = Duration::from_secs(10);
/// What a turn gets even when the clock has run out, so that the game can be finished.
const LEAST_ALLOWANCE: Duration = Duration::from_millis(250);
/// For looking for a contradiction after each of a server's readings.
const PROOF_TIME: Duration = Duration::from_millis(50);

/// Radio-spies' own fields of a record.
#[derive(Serialize, Deserialize)]
struct Details {
    size: usize,
    spies: usize,
    probes: Vec<Entry>,
    attempts: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    layout: Option<Vec<String>>,
    /// Whether a game in process ran over the time limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    late: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    square: String,
    here: u8,
    stations: u8,
    /// A server's count, where it is not the one before plus this miss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attempts: Option<u32>,
}

/// How a game against a server ended: its answer token, or why there is none.
type Ending = Result<String, String>;

enum Source {
    Layout(Vec<Square>),
    Server(Session),
    Record { entries: Vec<Entry>, ending: Option<Ending> },
}

pub struct Hunt {
    view: View,
    source: Source,
    entries: Vec<Entry>,
    /// In process, only thinking counts against the time limit: watching a game must not lose it.
    thought: Duration,
    ending: Option<Ending>,
}

impl Hunt {
    fn new(view: View, source: Source) -> Self {
        Self { view, source, entries: Vec::new(), thought: Duration::ZERO, ending: None }
    }

    pub fn local(view: View, layout: Vec<Square>) -> Self {
        Self::new(view, Source::Layout(layout))
    }

    pub fn remote(view: View, session: Session) -> Self {
        Self::new(view, Source::Server(session))
    }

    fn add(&mut self, probe: Probe, attempts: Option<u32>) {
        // The square has been checked.
        let _ = self.view.push(probe);
        let attempts = attempts.filter(|&attempts| attempts != self.view.attempts());
        self.view.set_attempts(attempts.unwrap_or(self.view.attempts()));
        let (square, here, stations) =
            (probe.square.to_string(), probe.here.into(), probe.stations);
        self.entries.push(Entry { square, here, stations, attempts });
    }

    /// Takes in a server's reply, and tells whether it ends the game.
    fn hear(&mut self, square: Square, heard: Heard) -> Option<Ending> {
        // These two are the puzzle's replies to the last find. Any other `end` proves no hit.
        let follows_find = |end: &str| is_answer(end) || end.eq_ignore_ascii_case("game is lost");
        let last_find = (heard.end.as_ref().is_some_and(|(end, _)| follows_find(end))
            && self.view.hidden() == 1)
            .then(|| Probe::of(square, &self.view.found().chain([square]).collect::<Vec<_>>()));
        if let Some(probe) = heard.probe.or(last_find) {
            self.add(probe, heard.attempts);
        }
        let (found, spies) = (self.view.found().count(), self.view.spies());
        let attempts = self.view.attempts();
        match heard.end {
            Some((end, _)) if is_answer(&end) && found == spies && attempts <= MAX_ATTEMPTS => {
                Some(Ok(end))
            }
            Some((end, message)) => {
                let message = message.map(|message| format!(" ({message})")).unwrap_or_default();
                Some(Err(format!(
                    "the server says: {end}{message}; {found} of {spies} found, attempts: {attempts}"
                )))
            }
            None if contradicts(&self.view, PROOF_TIME) => Some(Err(format!(
                "the server's readings contradict each other: no layout fits them after the probe at {square}"
            ))),
            None if self.view.hidden() == 0 || self.view.unprobed().next().is_none() => {
                Some(Err("nothing is left to find, but the server sent no `end`".into()))
            }
            None => None,
        }
    }

    fn layout(&self) -> Option<Vec<Square>> {
        match &self.source {
            Source::Layout(layout) => Some(layout.clone()),
            _ => (self.view.hidden() == 0).then(|| self.view.found().collect()),
        }
    }

    fn ending(&self) -> Option<&Ending> {
        match &self.source {
            Source::Record { ending, .. } => ending.as_ref(),
            _ => self.ending.as_ref(),
        }
    }
}

impl Referee for Hunt {
    fn turn(&self) -> u32 {
        self.view.turn()
    }

    fn is_over(&self) -> bool {
        self.ending.is_some() || self.view.hidden() == 0
    }

    fn plays_on_without_a_seat(&self) -> bool {
        false
    }

    fn view(&self, _seat: usize) -> Vec<u8> {
        wire::encode(&self.view)
    }

    fn position(&self, _seat: usize) -> String {
        self.view.to_string()
    }

    /// An equal share for each probe that a game still won could need.
    fn allowance(&self) -> Duration {
        let probes =
            (MAX_ATTEMPTS.saturating_sub(self.view.attempts()) + self.view.hidden() as u32).max(1);
        let left = match &self.source {
            Source::Server(session) => session.time_left(probes).saturating_sub(RESERVE),
            _ => TIME_LIMIT.saturating_sub(self.thought),
        };
        (left / probes).max(LEAST_ALLOWANCE)
    }

    fn check(&self, action: &[u8]) -> Result<(), String> {
        let square =
            wire::decode(action).map_err(|error| format!("its answer is no square: {error}"))?;
        self.view.check(square).map_err(|error| error.to_string())
    }

    fn advance(&mut self, actions: &[Option<Vec<u8>>], thought: Duration) -> Result<(), Void> {
        self.thought += thought;
        let Some(square) = actions[0].as_deref().and_then(|action| wire::decode(action).ok())
        else {
            return Ok(());
        };
        match &mut self.source {
            Source::Layout(layout) => {
                let probe = Probe::of(square, layout);
                self.add(probe, None);
            }
            Source::Server(session) => {
                let heard = session.probe(square, self.view.hidden() == 1)?;
                self.ending =
                    heard.map_or_else(|cause| Some(Err(cause)), |heard| self.hear(square, heard));
            }
            Source::Record { entries, .. } => {
                if let Some(Entry { here, stations, attempts, .. }) =
                    entries.get(self.entries.len()).cloned()
                {
                    self.add(Probe { square, here: here == 1, stations }, attempts);
                }
            }
        }
        Ok(())
    }

    fn picture(&self) -> Picture {
        let view = &self.view;
        let explained = |probe: &&Probe| {
            view.found().filter(|&spy| probe.square.hears(spy)).count() >= probe.stations.into()
        };
        let silent: Vec<Square> =
            view.probes().iter().filter(explained).map(|probe| probe.square).collect();
        let cell = |square| {
            if silent.iter().any(|at| at.hears(square)) { Cell::Spent } else { Cell::Open }
        };
        let token = |Square { x, y }, kind| Token { x, y, kind };
        let reading = |probe: &Probe| {
            let latest = view.probes().last() == Some(probe);
            token(
                probe.square,
                TokenKind::Reading { count: probe.stations, found: probe.here, latest },
            )
        };
        let hidden = self.layout().into_iter().flatten().filter(|&spy| !view.is_probed(spy));
        let (found, attempts) = (view.found().count(), view.attempts());
        let left = match MAX_ATTEMPTS.checked_sub(attempts) {
            Some(left) => format!("{left} left"),
            None => format!("over the limit of {MAX_ATTEMPTS}"),
        };
        Picture {
            width: view.size(),
            height: view.size(),
            axes: Axes::Chess,
            cells: view.squares().map(cell).collect(),
            tokens: view
                .probes()
                .iter()
                .map(reading)
                .chain(hidden.map(|spy| token(spy, TokenKind::Hidden)))
                .collect(),
            scores: vec![attempts.into()],
            trends: vec![found as f64],
            status: format!("{found} of {} found; attempts: {attempts}, {left}", view.spies()),
            milestone: view.probes().last().filter(|probe| probe.here).map(|_| "find"),
        }
    }

    fn outcome(&self, _out: &[bool]) -> Outcome {
        let (view, late) = (&self.view, self.thought > TIME_LIMIT);
        let won = match self.source {
            Source::Layout(_) => view.hidden() == 0 && view.attempts() <= MAX_ATTEMPTS && !late,
            _ => self.ending().is_some_and(Result::is_ok),
        };
        let details = Details {
            size: view.size(),
            spies: view.spies(),
            probes: self.entries.clone(),
            attempts: view.attempts(),
            layout: self.layout().map(|layout| layout.iter().map(Square::to_string).collect()),
            late,
        };
        let every_miss = (view.size().pow(2) - view.spies()) as u32;
        Outcome {
            scores: vec![view.attempts().into()],
            ranks: vec![1],
            counted: (view.hidden() > 0 && !won).then(|| every_miss.max(view.attempts()).into()),
            won: Some(won),
            answer: self.ending().cloned().and_then(Result::ok),
            error: self.ending().cloned().and_then(Result::err),
            ..Outcome::with_details(&details)
        }
    }
}

pub fn reopen(record: &Record) -> Result<Reopened, String> {
    let details = Details::deserialize(Value::Object(record.details.clone()))
        .map_err(|error| error.to_string())?;
    if !record.is_solo() {
        return Err(format!("it has {} seats instead of one", record.seats.len()));
    }
    let square = |name: &String| name.parse::<Square>().map_err(|error| error.to_string());
    let action = |entry: &Entry| Ok(vec![Some(wire::encode(&square(&entry.square)?))]);
    let actions = details.probes.iter().map(action).collect::<Result<_, String>>()?;
    let ending = record.answer.clone().map(Ok).or(record.error.clone().map(Err));
    let source = match details.layout {
        Some(layout) if ending.is_none() => {
            Source::Layout(layout.iter().map(square).collect::<Result<_, _>>()?)
        }
        _ => Source::Record { entries: details.probes, ending },
    };
    let view = View::new(details.size, details.spies).map_err(|error| error.to_string())?;
    let thought = if details.late { 2 * TIME_LIMIT } else { Duration::ZERO };
    Ok(Reopened { referee: Box::new(Hunt { thought, ..Hunt::new(view, source) }), actions })
}

#[cfg(test)]
mod tests {
    use super::super::Layouts;
    use super::*;

    #[test]
    fn a_bot_that_takes_all_it_is_allowed_still_wins_in_time() {
        let layouts = Layouts::new(20, 60, 0).unwrap();
        let layout = layouts.of_round(0);
        let misses = layouts.start.squares().filter(|square| !layout.contains(square)).take(24);
        let mut hunt = Hunt::local(layouts.start.clone(), layout.clone());
        for square in misses.chain(layout.iter().copied()) {
            assert!(hunt.allowance() < Duration::from_secs(5));
            hunt.advance(&[Some(wire::encode(&square))], hunt.allowance()).unwrap();
        }
        assert!(hunt.thought > TIME_LIMIT * 9 / 10);
        assert_eq!(hunt.outcome(&[false]).won, Some(true));
    }

    #[test]
    fn fuzz_replies() {
        use super::super::reply::Response;
        let samples: [&[u8]; 4] = [
            b"size: 4\r\nspies: 2\r\nattempts: 0\r\nhere: 0\nstations: 1",
            b"{\"size\": 3, \"spies\": 1, \"here\": 1, \"stations\": 1, \"attempts\": 7}",
            b"size: 2\nspies: 1\nend: game is lost\nmessage: s3cret",
            b"<html>s3cret",
        ];
        crate::base::fuzz::run(&samples, |bytes| {
            let response = Response { status: 200, body: crate::base::text::decode(bytes) };
            let heard = response.opening("s3cret").and_then(|view| {
                let (mut hunt, square) = (Hunt::local(view, Vec::new()), Square::new(1, 1));
                let ending = hunt.hear(square, response.heard(square, "s3cret")?);
                Ok((ending, hunt.picture().status, hunt.outcome(&[false]).won, hunt.allowance()))
            });
            let description = format!("{heard:?}");
            assert!(!description.contains("s3cret"));
            description
        });
    }
}
