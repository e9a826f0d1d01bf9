//! A referee program, which talks JSON lines.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use turncoat_plugin_api::wire::game::New;

use super::process::{Command, RefereeProcess};
use super::protocol::{Described, ExternalReferee, SeatAnswer, Step};
use crate::base::{Error, Result, text};
use crate::builds::program::Program;
use crate::contracts::Params;
use crate::platform::{Exit, SpawnError, scratch, shortage};

const PROTOCOL: u32 = 1;
const DESCRIPTION: &str = r#"{"game": "NAME", "seats": [FEWEST, MOST]}"#;
const STEP: &str = r#"{"ask": [{"seat": 0, "input": "..."}]} or {"end": {"scores": [...]}}"#;
const ONE_LINE: &str =
    "one flushed line of JSON for each message on standard output, and all else on standard error";

pub struct RefereeProgram {
    process: RefereeProcess,
    /// Of the game in progress.
    seats: usize,
}

/// What any reply may be in place of itself.
#[derive(Deserialize)]
struct Refusal {
    error: Option<Value>,
}

impl RefereeProgram {
    /// Starts `program` in a folder of its own, which is also given.
    pub fn launch(
        program: &Program,
        command: &Arc<Command>,
        settings: &Params,
    ) -> Result<(Self, Described, Arc<scratch::Folder>)> {
        let folder = scratch::Folder::new().and_then(|it| program.install(it.path()).map(|()| it));
        let folder = Arc::new(folder.map_err(|it| shortage::cannot("copy the referee", &it))?);
        let process = RefereeProcess::spawn(command, Arc::clone(&folder));
        let process = process.map_err(|error| match error {
            SpawnError::Host(cause) => {
                Error::of_the_host(format!("cannot start a referee: {cause}"))
            }
            SpawnError::Program(cause) => {
                command.source.failure(format!("it cannot start: {cause}"))
            }
        })?;
        let mut referee = Self { process, seats: 0 };
        let describe = json!({ "describe": { "protocol": PROTOCOL, "settings": settings } });
        let described =
            referee.exchange("describe", describe.to_string(), DESCRIPTION, |_| Ok(()))?;
        Ok((referee, described, folder))
    }

    /// Sends the message `name`, and reads a reply that looks like `expected` and passes `check`.
    fn exchange<T: DeserializeOwned>(
        &mut self,
        name: &str,
        message: String,
        expected: &str,
        check: impl FnOnce(&mut T) -> Result<(), String>,
    ) -> Result<T> {
        self.process.send(&(message + "\n"));
        let line = self.next_line().map_err(|cause| {
            let cause = format!("{cause}\nexpected, in reply to `{name}`: {expected}");
            let error = self.process.failure(cause);
            match self.process.exit() {
                None => error.hint(ONE_LINE),
                Some(Exit::Status(0)) => error.hint("a loop: one process plays game after game"),
                Some(_) => error,
            }
        })?;
        // Most replies have no need of the second reading.
        if line.contains("\"error\"")
            && let Ok(Refusal { error: Some(error) }) = serde_json::from_str(&line)
        {
            let words = error.as_str().map_or_else(|| error.to_string(), str::to_owned);
            let words = text::clip(&words, 4000);
            return Err(self.process.failure(format!("it replies to `{name}`: {words}")));
        }
        let reply = serde_json::from_str(&line).map_err(|error| error.to_string());
        let reply = reply.and_then(|mut reply| check(&mut reply).map(|()| reply));
        let reply = reply.and_then(|reply| match self.process.unread().as_str() {
            "" => Ok(reply),
            more => Err(format!("it is followed by {:?}", text::clip(more, 200))),
        });
        let reply = reply.map_err(|cause| {
            let (line, cause) = (text::clip(&line, 300), text::clip(&cause, 300));
            let cause = format!("it printed: {line}\n{cause}");
            let error = self
                .process
                .failure(format!("{cause}\nexpected, in reply to `{name}`: {expected}"));
            if line.starts_with('{') { error } else { error.hint(ONE_LINE) }
        })?;
        self.process.end_reply();
        Ok(reply)
    }

    /// Blank lines and a byte-order mark are passed over.
    fn next_line(&mut self) -> Result<String, String> {
        loop {
            let line = self.process.read_line()?;
            let line = line.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() {
                return Ok(line.to_owned());
            }
        }
    }

    fn step(&mut self, name: &str, message: String) -> Result<Step> {
        let seats = self.seats;
        self.exchange(name, message, STEP, |step: &mut Step| step.check(seats))
    }
}

impl ExternalReferee for RefereeProgram {
    fn start(&mut self, New { seed, seats, map, .. }: &New) -> Result<Step> {
        self.seats = *seats;
        let start = json!({ "start": { "seed": seed, "seats": seats, "map": map } });
        self.step("start", start.to_string())
    }

    fn answer(&mut self, answers: &[SeatAnswer]) -> Result<Step> {
        let mut answers = answers.to_vec();
        let outputs = answers.iter_mut().filter_map(|answer| answer.output.as_mut());
        outputs.filter(|it| !it.is_empty() && !it.ends_with('\n')).for_each(|it| it.push('\n'));
        let answers = serde_json::to_string(&answers).unwrap_or_default();
        self.step("answers", format!("{{\"answers\":{answers}}}"))
    }
}
