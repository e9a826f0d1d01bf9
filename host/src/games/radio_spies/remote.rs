//! The referee of a game whose readings come from a server, or from the record of such a game.

use std::time::Duration;

use turncoat_plugin_api::radio_spies::{MAX_ATTEMPTS, Position, Probe, Square, View, contradicts};
use turncoat_plugin_api::{Rules, Scene, wire};

use super::client::Session;
use super::record::{Fields, Reading};
use super::reply::{Heard, is_answer};
use crate::base::{Error, Result};
use crate::contracts::{Action, Ask, Illegal, Outcome, Referee, fields_of, share_of_game};
use crate::games::rules::Reopened;

/// Kept back from the game's clock for retries.
const RESERVE: Duration = Duration::from_secs(10);
/// For looking for a contradiction after each of a server's readings.
const PROOF_TIME: Duration = Duration::from_millis(50);

/// How a game against a server ended: its answer token, or why there is none.
type ServerVerdict = Result<String, String>;

pub enum Source {
    Server(Box<Session>),
    Record { readings: Vec<Reading>, verdict: Option<ServerVerdict> },
}

pub struct RemoteReferee {
    view: View,
    source: Source,
    readings: Vec<Reading>,
    verdict: Option<ServerVerdict>,
}

impl RemoteReferee {
    pub fn new(view: View, source: Source) -> Self {
        Self { view, source, readings: Vec::new(), verdict: None }
    }

    pub fn reopen(fields: Fields) -> Result<Reopened> {
        let actions = fields.probed()?.iter().map(|it| vec![Some(wire::encode(it))]).collect();
        let view = View::new(fields.size, fields.spies).map_err(Error::new)?;
        let verdict = fields.answer.map(Ok).or(fields.error.map(Err));
        let source = Source::Record { readings: fields.probes, verdict };
        Ok(Reopened { referee: Box::new(Self::new(view, source)), actions })
    }

    /// The position under the rules, as far as the readings show it.
    fn known(&self) -> Position {
        Position::of(self.view.clone(), Vec::new())
    }

    fn add(&mut self, probe: Probe, attempts: Option<u32>) {
        // The square has been checked.
        let _ = self.view.push(probe);
        let attempts = attempts.filter(|&attempts| attempts != self.view.attempts());
        self.view.set_attempts(attempts.unwrap_or(self.view.attempts()));
        self.readings.push(Reading::new(probe, attempts));
    }

    /// Takes in a server's reply, and tells whether it ends the game.
    pub(super) fn take_reply(&mut self, square: Square, heard: Heard) -> Option<ServerVerdict> {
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

    /// A recorded verdict holds once all the recorded probes have been played.
    fn verdict(&self) -> Option<&ServerVerdict> {
        match &self.source {
            Source::Record { readings, verdict } => {
                verdict.as_ref().filter(|_| self.readings.len() >= readings.len())
            }
            Source::Server(_) => self.verdict.as_ref(),
        }
    }

    fn allowance(&self) -> Option<Duration> {
        let Source::Server(session) = &self.source else { return None };
        let probes = self.known().turns_left().max(1);
        Some(share_of_game(session.time_left(probes).saturating_sub(RESERVE), probes))
    }

    fn legal_square(&self, action: &[u8]) -> Result<Square, String> {
        let square =
            wire::decode(action).map_err(|error| format!("its answer is no action: {error}"))?;
        self.view.check(square).map(|()| square).map_err(|error| error.to_string())
    }
}

impl Referee for RemoteReferee {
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

    fn ask(&self, _seat: usize) -> Ask {
        let time = Some(Duration::from_millis(Position::BUDGET_MS));
        Ask { time, is_first: self.turn() == 0, allowance: self.allowance(), ..Ask::default() }
    }

    fn check(&mut self, _seat: usize, action: &[u8]) -> Result<Result<(), String>> {
        Ok(self.legal_square(action).map(drop))
    }

    /// Without a legal square the turn is not played, and is asked again.
    fn advance(&mut self, actions: &[Option<Action>]) -> Result<Vec<Illegal>> {
        let square = match actions[0].as_deref().map(|action| self.legal_square(action)) {
            None => return Ok(Vec::new()),
            Some(Err(cause)) => return Ok(vec![Illegal { seat: 0, cause }]),
            Some(Ok(square)) => square,
        };
        match &mut self.source {
            Source::Server(session) => {
                let heard = session.probe(square, self.view.hidden() == 1)?;
                self.verdict = heard
                    .map_or_else(|cause| Some(Err(cause)), |heard| self.take_reply(square, heard));
            }
            Source::Record { readings, .. } => {
                if let Some(&Reading { here, stations, attempts, .. }) =
                    readings.get(self.readings.len())
                {
                    self.add(Probe { square, here: here == 1, stations }, attempts);
                }
            }
        }
        Ok(Vec::new())
    }

    fn scene(&mut self, viewer: Option<usize>) -> Result<Scene> {
        let mut scene = self.known().scene(viewer).unwrap_or_default();
        // A live game's verdict is printed when it ends.
        if let (Source::Record { .. }, Some(verdict)) = (&self.source, self.verdict()) {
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
        let view = &self.view;
        let won = self.verdict().is_some_and(Result::is_ok);
        let fields = Fields {
            size: view.size(),
            spies: view.spies(),
            probes: self.readings.clone(),
            attempts: view.attempts(),
            layout: (view.hidden() == 0).then(|| view.found().map(|it| it.to_string()).collect()),
            late: false,
            answer: self.verdict().cloned().and_then(Result::ok),
            error: self.verdict().cloned().and_then(Result::err),
        };
        let server_answer = || match self.verdict() {
            Some(Ok(answer)) => Ok(answer_line(answer)),
            _ => Err(Error::new("it brought no answer token")
                .detail(fields.error.as_deref().unwrap_or("the bot is out"))),
        };
        Ok(Outcome {
            scores: self.known().scores(),
            forfeits: Vec::new(),
            lower_is_better: true,
            counted: self.known().unfinished_score().filter(|_| view.hidden() > 0 && !won),
            won: Some(won),
            server_answer: matches!(self.source, Source::Server(_)).then(server_answer),
            details: fields_of(&fields),
        })
    }
}

/// Scripts look for this line on standard output.
fn answer_line(answer: &str) -> String {
    format!("answer: {answer}")
}
