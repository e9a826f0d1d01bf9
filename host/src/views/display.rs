//! How one match is followed, and what is said of it. It hears the runner's events.

use std::sync::Arc;
use std::time::Duration;

use super::progress::Progress;
use super::terminal::{self, Live, LiveSetup};
use super::{announcement, plain, results, verdict};
use crate::base::notice::{self, Level};
use crate::base::{Result, interrupt};
use crate::contracts::{Event, Record, Spectator};
use crate::matches::{Match, MatchEvent, Summary};
use crate::records::Replay;

/// After this many, faults are left to the standings and the records.
const FAULTS_SHOWN: u64 = 20;

/// The two that follow a game turn by turn have the time per turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Live(Duration),
    Lines(Duration),
    Bar,
}

pub struct MatchDisplay {
    pub mode: Mode,
    /// Whether standard output is for JSON alone.
    json: bool,
    prints_records: bool,
    live: Option<Arc<Live>>,
    progress: Option<Progress>,
    faults: u64,
    /// The last finished run, in a line.
    previous: Option<String>,
    /// What is held back while the live view has the terminal.
    report: Option<String>,
    server_answers: Vec<String>,
}

impl MatchDisplay {
    pub fn new(matchup: &Match, json: bool, debug: bool) -> Self {
        let (has_human, is_single) = (matchup.has_human(), matchup.share() == 1);
        let usual =
            if matchup.is_unrepeatable() { Duration::ZERO } else { matchup.game.info().pace };
        let delay = matchup.settings.delay();
        let (pace, is_slowed) = (delay.unwrap_or(usual), delay.is_some_and(|it| !it.is_zero()));
        let mode = match terminal::is_available() && !json && !debug {
            true if is_single || has_human || is_slowed => Mode::Live(pace),
            false if has_human || is_single && (matchup.settings.watch || is_slowed) => {
                Mode::Lines(pace)
            }
            _ => Mode::Bar,
        };
        Self { mode, prints_records: json, ..Self::without_games(json) }
    }

    /// A display that shows only progress and the result.
    pub fn without_games(json: bool) -> Self {
        Self {
            mode: Mode::Bar,
            json,
            prints_records: false,
            live: None,
            progress: None,
            faults: 0,
            previous: None,
            report: None,
            server_answers: Vec::new(),
        }
    }

    /// Goes over to the match under other rules, and forgets the results under the old ones.
    pub fn renew(
        &mut self,
        matchup: &Match,
        debug: bool,
        setup: impl FnOnce(Duration) -> LiveSetup,
    ) {
        let old = std::mem::replace(self, Self::new(matchup, self.json, debug));
        if let (Mode::Live(pace), Some(live)) = (self.mode, old.live) {
            live.renew(setup(pace));
            self.live = Some(live);
        }
    }

    /// Opens the live view if this match has one, and gives whoever follows its turns.
    pub fn open(
        &mut self,
        matchup: &Match,
        setup: impl FnOnce(Duration) -> LiveSetup,
    ) -> Result<Option<Arc<dyn Spectator>>> {
        Ok(match (self.mode, &self.live) {
            (Mode::Bar, _) => None,
            (Mode::Lines(pace), _) => {
                let (boards, stop) = (matchup.has_human(), matchup.stop.clone());
                Some(Arc::new(plain::Lines { pace, boards, stop }))
            }
            (Mode::Live(_), Some(live)) => Some(live.clone()),
            (Mode::Live(pace), None) => {
                Some(self.live.insert(Arc::new(Live::open(setup(pace))?)).clone())
            }
        })
    }

    pub fn live(&self) -> Option<&Arc<Live>> {
        self.live.as_ref()
    }

    /// Gives the terminal back, and prints what was held back.
    pub fn close(&mut self) {
        self.live = None;
        for text in self.report.take().into_iter().chain(self.server_answers.drain(..)) {
            if self.json { notice::say(text) } else { notice::print(text) }
        }
    }

    pub fn show(&mut self, matchup: &Match, event: MatchEvent) {
        match event {
            MatchEvent::Started { resumed, planned } => self.show_start(matchup, resumed, planned),
            MatchEvent::Incident { index, bot, event } => self.show_incident(index, bot, event),
            MatchEvent::Finished { record, line, server_answer, llr } => {
                self.progress.iter_mut().for_each(|progress| progress.add(record, llr));
                self.show_game(record, line, server_answer);
            }
        }
    }

    fn show_start(&mut self, matchup: &Match, resumed: u64, planned: u64) {
        match &self.live {
            Some(live) => live.set_result(""),
            None => notice::say(announcement::prospect(matchup, resumed, planned)),
        }
        announcement::warnings(matchup).into_iter().for_each(notice::warn);
        let total = matchup.settings.sprt.is_none().then_some(planned);
        let has_bar = self.mode == Mode::Bar && planned > 1;
        (self.progress, self.faults) = (has_bar.then(|| Progress::new(resumed, total)), 0);
    }

    fn show_incident(&mut self, index: u64, bot: &str, event: &Event) {
        let is_counted = event.kind.is_fault() && self.mode == Mode::Bar;
        self.faults += u64::from(is_counted);
        if !is_counted || self.faults <= FAULTS_SHOWN {
            let level = if event.kind.is_fault() { Level::Bad } else { Level::Good };
            notice::tell(level, format_args!("game {index}, {}", event.describe(bot)));
        } else if self.faults == FAULTS_SHOWN + 1 {
            notice::say("further faults are counted in the standings and kept in the records");
        }
    }

    fn show_game(&mut self, record: &Record, line: &str, server_answer: Option<&Result<String>>) {
        let past_the_bar = |print: &dyn Fn()| {
            self.progress.as_ref().map_or_else(print, |progress| progress.suspend(print))
        };
        if self.prints_records {
            past_the_bar(&|| notice::print_exactly(line.as_bytes()));
        }
        if record.unfinished && self.faults <= FAULTS_SHOWN {
            notice::tell(Level::Bad, format_args!("game {} {}", record.index, results::UNFINISHED));
        }
        match server_answer {
            Some(Err(error)) => {
                notice::error(&error.clone().under(format!("game {} was not won", record.index)));
            }
            Some(Ok(server_answer)) if self.live.is_some() => {
                self.server_answers.push(server_answer.clone())
            }
            Some(Ok(server_answer)) if !self.json => past_the_bar(&|| notice::print(server_answer)),
            _ => {}
        }
    }

    /// Tells how a run of the match ended.
    pub fn show_summary(&mut self, matchup: &Match, summary: &Summary) -> Result<()> {
        self.progress = None;
        let was_stopped = interrupt::is_raised();
        if !summary.is_complete && summary.failure.is_none() {
            let why =
                if matchup.stop.is_raised() { "stopped" } else { "a new build restarts the test" };
            notice::say(format_args!("{why} after {} of {} games", summary.games, summary.planned));
        }
        let (mut report, line) = describe(matchup, summary)?;
        if matchup.settings.watch && summary.is_complete {
            let builds: Vec<&str> = summary.versions.iter().take(4).map(|it| &*it.build).collect();
            let now = format!("{line}  [{}]", builds.join(" "));
            let before = self.previous.replace(now.clone()).map(|it| format!("\nbefore: {it}"));
            let comparison = format!("now:    {now}{}", before.as_deref().unwrap_or_default());
            report.extend(before.map(|_| format!("\n\n{comparison}")));
            let result = self.server_answers.last().unwrap_or(&comparison);
            self.live.iter().for_each(|live| live.set_result(result));
        }
        if summary.games > 0 && (summary.is_complete || was_stopped || summary.failure.is_some()) {
            self.report = Some(report);
        }
        Ok(())
    }
}

/// A run's result in full, and in a line.
fn describe(matchup: &Match, summary: &Summary) -> Result<(String, String)> {
    let standings = &summary.standings;
    let (report, line) = match &summary.only_game {
        Some(record) => {
            let swapped =
                if record.reloads().next().is_some() { " (swapped in mid-game)" } else { "" };
            let replay = Replay::new(Arc::clone(&matchup.game), record.clone())?;
            (results::game(&replay), results::game_line(record) + swapped)
        }
        None => {
            let mut parts = announcement::new_names(matchup, standings);
            parts.push(results::standings(standings));
            (parts.join("\n"), results::standings_line(standings))
        }
    };
    Ok(match verdict::sentence(standings) {
        Some(sentence) => (format!("{report}\n\n{sentence}"), sentence),
        None => (report, line),
    })
}
