//! A CodinGame referee in a JVM, stepped through the kit's own protocol.
//!
//! A message in either direction is a line `[[NAME] n]`, and then n lines.

use std::sync::Arc;

use turncoat_plugin_api::wire::game::New;

use super::class_path::ClassPath;
use super::seat_clock::SeatClock;
use super::words::Words;
use crate::base::limits::REFEREE_LINE;
use crate::base::{Error, Result, text};
use crate::contracts::Lines;
use crate::games::external::process::RefereeProcess;
use crate::games::external::protocol::{End, ExternalReferee, SeatAnswer, SeatAsk, Step};

const GO_ON: &str = "[[GET_GAME_INFO] 0]\n";
/// What Java's `Scanner` takes for the end of a line, beside a line feed.
const OTHER_LINE_ENDS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];
/// The frames in a row in which the kit may ask nobody.
const MOST_IDLE_FRAMES: usize = 100_000;
const TRACE_LINES: usize = 5;

/// What every game of a match is started with.
pub struct Setup {
    pub class_path: ClassPath,
    pub league: u64,
    /// `KEY=VALUE`, as Java reads properties.
    pub parameters: Vec<String>,
}

pub struct KitReferee {
    process: RefereeProcess,
    setup: Arc<Setup>,
    /// The milliseconds that this kit adds to the time that it states.
    kit_grace: u64,
    /// Whether the kit wants each answer's time before it.
    wants_times: bool,
    clocks: Vec<SeatClock>,
    words: Words,
    /// The lines that the open ask is for.
    lines: u32,
    has_asked: bool,
}

impl KitReferee {
    /// Waits until the JVM has found the kit.
    pub fn new(mut process: RefereeProcess, setup: &Arc<Setup>) -> Result<Self> {
        process.send("");
        let mut referee = Self {
            process,
            setup: Arc::clone(setup),
            kit_grace: 0,
            wants_times: false,
            clocks: Vec::new(),
            words: Words::new(0),
            lines: 0,
            has_asked: false,
        };
        let hint = "a JDK of Java 11 or later, whose `java` can run a source file";
        let (_, lines) = referee.read_message().map_err(|error| error.or_hint(hint))?;
        [referee.kit_grace] = referee.numbers("READY", &lines)?;
        referee.process.end_reply();
        Ok(referee)
    }

    fn read_message(&mut self) -> Result<(String, Vec<String>)> {
        let header = self.read_line()?;
        let parts = header.strip_prefix("[[").and_then(|it| it.strip_suffix(']')?.split_once(']'));
        let parts = parts.and_then(|(name, count)| Some((name, count.trim().parse::<u32>().ok()?)));
        let Some((name, count)) = parts else {
            let header = text::clip(&header, 300);
            return Err(self
                .process
                .failure(format!("it printed: {header}\nexpected: [[NAME] LINES]")));
        };
        let mut lines = Vec::new();
        let mut bytes = 0;
        for _ in 0..count {
            lines.push(self.read_line()?);
            bytes += lines.last().map_or(0, String::len) + size_of::<String>();
            if bytes > REFEREE_LINE.0 {
                return Err(self.process.failure(format!("its {name} is over {REFEREE_LINE}")));
            }
        }
        if name == "FAIL" { Err(self.explain(&lines)) } else { Ok((name.to_owned(), lines)) }
    }

    fn read_line(&mut self) -> Result<String> {
        let line = self.process.read_line().map_err(|cause| self.process.failure(cause))?;
        Ok(line.trim_end_matches('\r').to_owned())
    }

    fn numbers<const N: usize>(&self, name: &str, lines: &[String]) -> Result<[u64; N]> {
        let numbers: Option<Vec<u64>> = lines.iter().map(|line| line.trim().parse().ok()).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| self.garbled(name, lines))
    }

    fn garbled(&self, name: &str, lines: &[String]) -> Error {
        let lines = text::clip(&lines.join(" / "), 300);
        self.process.failure(format!("its {name} cannot be read: {lines}"))
    }

    /// The error for a Java stack `trace`, with what most likely mends it.
    fn explain(&self, trace: &[String]) -> Error {
        let is_lacking = |line: &&String| {
            line.contains("NoClassDefFoundError") || line.contains("ClassNotFoundException")
        };
        if let Some(line) = trace.iter().rfind(is_lacking) {
            let class = line.rsplit(' ').next().unwrap_or_default().replace('/', ".");
            let cause = format!("its class path is incomplete: it lacks {class}");
            return self.process.failure(cause).hint(
                "run `mvn compile dependency:copy-dependencies` in the game's folder, and name \
                 'target/classes:target/dependency/*'",
            );
        }
        let start = trace.iter().rposition(|line| line.starts_with("Caused by")).unwrap_or(0);
        let shown = trace.iter().skip(start).take(TRACE_LINES).map(|it| text::clip(it.trim(), 300));
        self.in_this_league(&Vec::from_iter(shown).join("\n"))
    }

    fn in_this_league(&self, cause: &str) -> Error {
        let cause = format!("in league {}, with {}:\n{cause}", self.setup.league, self.seats());
        let hint = "--set league=N, with a league that the game has: its folders config/levelN";
        self.process.failure(cause).hint(hint)
    }

    fn seats(&self) -> String {
        text::count(self.clocks.len(), "seat")
    }

    /// Sends `message`, and reads on until a seat is sent something or the game ends.
    fn step(&mut self, message: String) -> Result<Step> {
        self.process.send(&(message + GO_ON));
        let mut input = String::new();
        let mut idle_frames = 0;
        let mut step = loop {
            let (name, lines) = self.read_message()?;
            match name.as_str() {
                "MONITORING" => self.wants_times = true,
                "SUMMARY" => self.words.add_summary(&lines),
                "TOOLTIP" => self.words.add_tooltips(&lines),
                "NEXT_PLAYER_INPUT" => {
                    input = lines.iter().map(|line| format!("{line}\n")).collect()
                }
                "NEXT_PLAYER_INFO" => match self.numbers(&name, &lines)? {
                    // The kit makes a frame in this way when a turn has asked nobody.
                    [_, 0, _] if input.is_empty() && idle_frames < MOST_IDLE_FRAMES => {
                        idle_frames += 1;
                        self.lines = 0;
                        self.process.send(&(self.output_message("", 0) + GO_ON));
                    }
                    [seat, lines, stated] => break self.ask(seat as usize, input, lines, stated),
                },
                "SCORES" => break self.end(&lines)?,
                _ => {}
            }
        };
        step.text = self.words.take_text();
        step.check(self.clocks.len()).map_err(|cause| self.in_this_league(&cause))?;
        self.process.end_reply();
        Ok(step)
    }

    fn ask(&mut self, seat: usize, input: String, lines: u64, stated: u64) -> Step {
        self.lines = lines.try_into().unwrap_or(u32::MAX);
        self.has_asked = true;
        let clock = self.clocks.get_mut(seat).filter(|_| lines > 0);
        let (time, grace) = clock.map_or((stated, 0), |it| it.terms(stated, self.kit_grace));
        let ask = SeatAsk {
            seat,
            input,
            ms: Some(time as f64),
            grace_ms: Some(grace as f64),
            lines: Lines::Exactly(self.lines),
            legal: None,
        };
        Step { ask: Some(vec![ask]), ..Step::default() }
    }

    fn end(&self, lines: &[String]) -> Result<Step> {
        if !self.has_asked {
            // A game that cannot set itself up prints why, and then calls that a draw.
            return Err(self.in_this_league("it ended the game before it asked any bot"));
        }
        let score = |(seat, line): (usize, &String)| {
            let score: i64 = line.trim().strip_prefix(&format!("{seat} "))?.parse().ok()?;
            Some(Some(score as f64))
        };
        let scores: Option<Vec<_>> = lines.iter().enumerate().map(score).collect();
        let scores = scores.ok_or_else(|| self.garbled("SCORES", lines))?;
        let illegal = Some(self.words.complaints(&scores)).filter(|it| !it.is_empty());
        Ok(Step { end: Some(End { scores }), illegal, ..Step::default() })
    }

    /// It has exactly the lines that were asked for, whatever a person or a plugin gave.
    fn output_message(&self, output: &str, millis: u64) -> String {
        let output = output.replace(OTHER_LINE_ENDS, " ");
        let answer = output.lines().chain(std::iter::repeat("")).take(self.lines as usize);
        let time = self.wants_times.then(|| millis.to_string());
        let lines: Vec<&str> = time.as_deref().into_iter().chain(answer).collect();
        message("SET_PLAYER_OUTPUT", &lines)
    }
}

fn message(name: &str, lines: &[&str]) -> String {
    let header = format!("[[{name}] {}]\n", lines.len());
    lines.iter().fold(header, |message, line| message + line + "\n")
}

impl ExternalReferee for KitReferee {
    fn start(&mut self, game: &New) -> Result<Step> {
        if self.setup.class_path.has_changed() {
            let cause = "its classes have changed since the match began";
            return Err(self.process.failure(cause).hint("run the command again"));
        }
        self.wants_times = false;
        self.has_asked = false;
        self.clocks = vec![SeatClock::default(); game.seats];
        self.words = Words::new(game.seats);
        let (seats, seed) = (game.seats.to_string(), format!("seed={}", game.seed));
        let parameters = self.setup.parameters.iter().map(String::as_str);
        let lines: Vec<&str> = [&*seats, &*seed].into_iter().chain(parameters).collect();
        self.step(message("NEW_GAME", &[]) + &message("INIT", &lines))
    }

    fn answer(&mut self, answers: &[SeatAnswer]) -> Result<Step> {
        let [SeatAnswer { seat, output: Some(output), ms, .. }] = answers else {
            return self.step(message("SET_PLAYER_TIMEOUT", &[]));
        };
        let millis = ms.unwrap_or(0.0) as u64;
        if self.lines > 0 {
            self.clocks[*seat].add_answer(millis);
            self.words.forget(*seat);
        }
        self.step(self.output_message(output, millis))
    }
}
