//! Radio-spies' referee. It is the same whether the readings come from a layout, a server or a record.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::radio_spies::{MAX_ATTEMPTS, Probe, Square, View, contradicts};
use turncoat_plugin_api::{Scene, wire};

use super::client::Session;
use super::puzzle::TIME_LIMIT;
use super::reply::{Heard, is_answer};
use super::scene;
use crate::base::{Error, Result};
use crate::contracts::{Action, Illegal, Outcome, Record, Referee};
use crate::games::game::Reopened;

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
    /// What a server gave for winning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    answer: Option<String>,
    /// Why a server gave nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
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
type ServerVerdict = Result<String, String>;

enum Readings {
    Layout(Vec<Square>),
    Server(Box<Session>),
    Record { entries: Vec<Entry>, verdict: Option<ServerVerdict> },
}

pub struct SpiesReferee {
    view: View,
    readings: Readings,
    entries: Vec<Entry>,
    /// In process, only thinking counts against the time limit: watching a game must not lose it.
    thought: Duration,
    verdict: Option<ServerVerdict>,
}

impl SpiesReferee {
    fn new(view: View, readings: Readings) -> Self {
        Self { view, readings, entries: Vec::new(), thought: Duration::ZERO, verdict: None }
    }

    pub fn local(view: View, layout: Vec<Square>) -> Self {
        Self::new(view, Readings::Layout(layout))
    }

    pub fn remote(view: View, session: Session) -> Self {
        Self::new(view, Readings::Server(Box::new(session)))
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
    pub(super) fn hear(&mut self, square: Square, heard: Heard) -> Option<ServerVerdict> {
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
        match &self.readings {
            Readings::Layout(layout) => Some(layout.clone()),
            _ => (self.view.hidden() == 0).then(|| self.view.found().collect()),
        }
    }

    /// A recorded verdict holds once all the recorded probes have been played.
    fn verdict(&self) -> Option<&ServerVerdict> {
        match &self.readings {
            Readings::Record { entries, verdict } => {
                verdict.as_ref().filter(|_| self.entries.len() >= entries.len())
            }
            _ => self.verdict.as_ref(),
        }
    }

    fn legal_square(&self, action: &[u8]) -> Result<Square, String> {
        let square =
            wire::decode(action).map_err(|error| format!("its answer is no square: {error}"))?;
        self.view.check(square).map(|()| square).map_err(|error| error.to_string())
    }
}

impl Referee for SpiesReferee {
    fn turn(&self) -> u32 {
        self.view.turn()
    }

    fn to_act(&self) -> Vec<usize> {
        if self.verdict().is_some() || self.view.hidden() == 0 { vec![] } else { vec![0] }
    }

    fn max_unplayed_turns(&self) -> u32 {
        0
    }

    fn view(&self, _seat: usize) -> Vec<u8> {
        wire::encode(&self.view)
    }

    /// An equal share for each probe that a game still won could need.
    fn allowance(&self) -> Option<Duration> {
        let probes =
            (MAX_ATTEMPTS.saturating_sub(self.view.attempts()) + self.view.hidden() as u32).max(1);
        let left = match &self.readings {
            Readings::Server(session) => session.time_left(probes).saturating_sub(RESERVE),
            _ => TIME_LIMIT.saturating_sub(self.thought),
        };
        Some((left / probes).max(LEAST_ALLOWANCE))
    }

    fn check(&mut self, _seat: usize, action: &[u8]) -> Result<Result<(), String>> {
        Ok(self.legal_square(action).map(drop))
    }

    /// Without a legal square the turn is not played, and is asked again.
    fn advance(&mut self, actions: &[Option<Action>], thought: Duration) -> Result<Vec<Illegal>> {
        self.thought += thought;
        let square = match actions[0].as_deref().map(|action| self.legal_square(action)) {
            None => return Ok(Vec::new()),
            Some(Err(cause)) => return Ok(vec![Illegal { seat: 0, cause }]),
            Some(Ok(square)) => square,
        };
        match &mut self.readings {
            Readings::Layout(layout) => {
                let probe = Probe::of(square, layout);
                self.add(probe, None);
            }
            Readings::Server(session) => {
                let heard = session.probe(square, self.view.hidden() == 1)?;
                self.verdict =
                    heard.map_or_else(|cause| Some(Err(cause)), |heard| self.hear(square, heard));
            }
            Readings::Record { entries, .. } => {
                if let Some(Entry { here, stations, attempts, .. }) =
                    entries.get(self.entries.len()).cloned()
                {
                    self.add(Probe { square, here: here == 1, stations }, attempts);
                }
            }
        }
        Ok(Vec::new())
    }

    fn scene(&mut self, viewer: Option<usize>) -> Result<Scene> {
        let layout = self.layout().filter(|_| viewer.is_none()).unwrap_or_default();
        let mut scene = scene::draw(&self.view, &layout);
        // A live game's verdict is told as its receipt.
        if let (Readings::Record { .. }, Some(verdict)) = (&self.readings, self.verdict()) {
            scene.lines.push(verdict.as_ref().map_or_else(Clone::clone, |it| answer_line(it)));
        }
        Ok(scene)
    }

    fn position(&mut self, _seat: usize) -> Result<String> {
        Ok(self.view.to_string())
    }

    fn action_text(&mut self, action: &[u8]) -> Result<String> {
        Ok(wire::decode::<Square>(action).map_or_else(|_| "?".into(), |square| square.to_string()))
    }

    fn parse_action(&mut self, text: &str) -> Result<Result<Action, String>> {
        Ok(text.parse::<Square>().map(|it| wire::encode(&it)).map_err(|error| error.to_string()))
    }

    fn outcome(&mut self) -> Result<Outcome> {
        let (view, late) = (&self.view, self.thought > TIME_LIMIT);
        let won = match self.readings {
            Readings::Layout(_) => view.hidden() == 0 && view.attempts() <= MAX_ATTEMPTS && !late,
            _ => self.verdict().is_some_and(Result::is_ok),
        };
        let details = Details {
            size: view.size(),
            spies: view.spies(),
            probes: self.entries.clone(),
            attempts: view.attempts(),
            layout: self.layout().map(|layout| layout.iter().map(Square::to_string).collect()),
            late,
            answer: self.verdict().cloned().and_then(Result::ok),
            error: self.verdict().cloned().and_then(Result::err),
        };
        let every_miss = (view.size().pow(2) - view.spies()) as u32;
        let receipt = || match self.verdict() {
            Some(Ok(answer)) => Ok(answer_line(answer)),
            _ => Err(Error::new("it brought no answer token")
                .detail(details.error.as_deref().unwrap_or("the bot is out"))),
        };
        Ok(Outcome {
            counted: (view.hidden() > 0 && !won).then(|| every_miss.max(view.attempts()).into()),
            won: Some(won),
            receipt: matches!(self.readings, Readings::Server(_)).then(receipt),
            ..Outcome::new(vec![view.attempts().into()], &details)
        })
    }
}

/// Scripts look for this line on standard output.
fn answer_line(answer: &str) -> String {
    format!("answer: {answer}")
}

pub fn reopen(record: &Record) -> Result<Reopened> {
    let details: Details = record.details()?;
    if !record.is_solo() {
        return Err(Error::new(format!("it has {} seats instead of one", record.seats.len())));
    }
    let square = |name: &String| name.parse::<Square>().map_err(Error::new);
    let action = |entry: &Entry| Ok(vec![Some(wire::encode(&square(&entry.square)?))]);
    let actions = details.probes.iter().map(action).collect::<Result<_>>()?;
    let verdict = details.answer.map(Ok).or(details.error.map(Err));
    let readings = match details.layout {
        Some(layout) if verdict.is_none() => {
            Readings::Layout(layout.iter().map(square).collect::<Result<_, _>>()?)
        }
        _ => Readings::Record { entries: details.probes, verdict },
    };
    let view = View::new(details.size, details.spies).map_err(Error::new)?;
    let thought = if details.late { 2 * TIME_LIMIT } else { Duration::ZERO };
    Ok(Reopened {
        referee: Box::new(SpiesReferee { thought, ..SpiesReferee::new(view, readings) }),
        actions,
    })
}

#[cfg(test)]
mod tests {
    use super::super::layouts::Layouts;
    use super::*;

    #[test]
    fn a_bot_that_takes_all_it_is_allowed_still_wins_in_time() {
        let layouts = Layouts::new(20, 60, 0).unwrap();
        let layout = layouts.of_round(0);
        let misses = layouts.start.squares().filter(|square| !layout.contains(square)).take(24);
        let mut referee = SpiesReferee::local(layouts.start.clone(), layout.clone());
        for square in misses.chain(layout.iter().copied()) {
            assert!(referee.allowance().unwrap() < Duration::from_secs(5));
            referee.advance(&[Some(wire::encode(&square))], referee.allowance().unwrap()).unwrap();
        }
        assert!(referee.thought > TIME_LIMIT * 9 / 10);
        assert_eq!(referee.outcome().unwrap().won, Some(true));
    }
}
