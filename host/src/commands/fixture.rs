//! One match of a command: how it is followed, where it is stored, and what is said of it.

use std::path::PathBuf;
use std::time::Duration;

use super::lineup::Recruiter;
use crate::arena::stats::{Obstacle, Verdict};
use crate::arena::store::Store;
use crate::arena::{Match, Pass, Replay, Summary};
use crate::base::{Problem, Result, interrupt, notice};
use crate::config::{Config, Entry, Plan};
use crate::contracts::{Edition, Record, Spectator};
use crate::views::progress::Progress;
use crate::views::terminal::{self, Human, Live, LiveSetup};
use crate::views::{announcement, plain, results, verdict};

pub struct Fixture {
    matchup: Match,
    recruiter: Recruiter,
    out: Option<PathBuf>,
    json: bool,
    human: Human,
    has_human: bool,
    view: View,
    /// Open from the first pass on, and between passes if nothing else needs the terminal.
    live: Option<Live>,
    stays_open: bool,
    /// What was played last, to tell when there is something new.
    played: Vec<Edition>,
    /// The last finished pass, in a line.
    previous: Option<String>,
    /// That of the last pass.
    verdict: Option<Verdict>,
    /// Results held back while the live view has the terminal.
    unprinted: Vec<String>,
}

/// How the games are followed. The two that follow them have the time per turn.
#[derive(Clone, Copy, PartialEq)]
enum View {
    Live(Duration),
    Lines(Duration),
    Bar,
}

impl Fixture {
    /// Builds the bots. `alone` is whether this is the command's only match.
    pub fn new(plan: Plan, config: &Config, json: bool, alone: bool) -> Result<Self> {
        let game = plan.request.game;
        let recruiter = Recruiter {
            game,
            config: config.clone(),
            conditions: plan.conditions.clone(),
            watch: plan.watch,
        };
        let human = Human::new(game);
        // A wrong map should not wait for a long build, but skipped bots may change the seats.
        let stage = (!plan.skip_broken).then(|| plan.stage(plan.entries.len())).transpose()?;
        let entrants = recruiter.lineup(&plan, &human)?;
        let stage = stage.map_or_else(|| plan.stage(entrants.len()), Ok)?;
        let has_human = plan.entries.iter().any(|entry| matches!(entry, Entry::Human));
        let (remote, debug) = (stage.is_remote(), plan.conditions.debug);
        let mut matchup = Match::new(game, stage, entrants, plan.terms);
        matchup.unrepeatable |= has_human;
        matchup.terms.games = matchup.terms.games.or((has_human || debug).then_some(1));

        let single = matchup.share() == 1;
        let usual =
            Duration::from_millis(if remote || has_human { 0 } else { game.profile().pace_ms });
        let (pace, slowed) =
            (plan.delay.unwrap_or(usual), plan.delay.is_some_and(|delay| !delay.is_zero()));
        let view = match terminal::is_available() && !json && !debug {
            true if single || has_human || slowed => View::Live(pace),
            false if has_human || single && (plan.watch || slowed) => View::Lines(pace),
            _ => View::Bar,
        };
        if view != View::Bar || remote || debug {
            matchup.terms.jobs = 1;
        }
        let (played, stays_open) = (matchup.editions(), alone && plan.watch);
        let (live, previous, unprinted) = Default::default();
        Ok(Self {
            matchup,
            recruiter,
            out: plan.out,
            json,
            human,
            has_human,
            view,
            live,
            stays_open,
            played,
            previous,
            verdict: None,
            unprinted,
        })
    }

    pub fn is_watched(&self) -> bool {
        self.recruiter.watch
    }

    /// Whether a verdict of "better" is required, and the last pass did not bring it.
    pub fn falls_short(&self) -> bool {
        self.matchup.terms.require_better && !self.verdict.as_ref().is_some_and(Verdict::is_better)
    }

    pub fn was_live(&self) -> bool {
        matches!(self.view, View::Live(_))
    }

    /// Whether a new build, or the restart key, asks for another pass. A server is played again
    /// only by the key.
    pub fn is_due(&self) -> bool {
        let renewed = !self.matchup.stage.is_remote() && self.matchup.editions() != self.played;
        renewed || self.live.as_ref().is_some_and(Live::restart_wanted)
    }

    /// Plays the match, and tells whether every game against a server brought its answer token.
    pub fn play(&mut self, recent: &mut Store) -> Result<bool> {
        let mut named = self.out.as_deref().map(Store::named).transpose()?;
        let store = named.as_mut().unwrap_or(recent);
        if let (View::Live(pace), None) = (self.view, &self.live) {
            self.live = Some(Live::open(self.live_setup(pace))?);
        }
        let mut answered = true;
        let summary = loop {
            let summary = self.pass(store, &mut answered);
            if interrupt::is_raised() || !self.live.as_ref().is_some_and(Live::restart_wanted) {
                break summary;
            }
        };

        if summary.is_ok() {
            store.announce(&self.recruiter.config.home);
        }
        let failure = summary.and_then(|summary| self.conclude(summary));
        if !self.stays_open || failure.is_err() {
            self.close();
        }
        failure.map(|()| answered)
    }

    /// Gives the terminal back, and prints what was held back.
    pub fn close(&mut self) {
        self.live = None;
        for text in self.unprinted.drain(..) {
            if self.json { notice::say(text) } else { notice::print(text) }
        }
    }

    fn pass(&mut self, store: &mut Store, answered: &mut bool) -> Result<Summary> {
        if self.verdict.take().is_some() && self.played != self.matchup.editions() {
            notice::say("a new build restarts the test");
        }
        self.played = self.matchup.editions();
        let Self { matchup, live, played, unprinted, json, .. } = self;
        let again = live.as_ref().is_some_and(Live::take_restart);
        live.iter().for_each(|live| live.set_result(""));
        let pass = Pass::resume(matchup, store, again)?;
        if live.is_none() {
            notice::say(announcement::prospect(matchup, pass.resumed()));
        }
        announcement::warnings(matchup).into_iter().for_each(notice::warn);
        let lines = if let View::Lines(pace) = self.view {
            Some(plain::Lines { pace, boards: self.has_human })
        } else {
            None
        };
        let spectator = live
            .as_ref()
            .map(|live| live as &dyn Spectator)
            .or(lines.as_ref().map(|lines| lines as _));
        let mut progress = (self.view == View::Bar && matchup.share() > 1).then(|| {
            Progress::new(pass.resumed(), matchup.terms.sprt.is_none().then(|| matchup.share()))
        });
        let retests =
            self.recruiter.watch && matchup.terms.sprt.is_some() && !matchup.stage.is_remote();
        let abort = || {
            live.as_ref().is_some_and(Live::restart_wanted)
                || retests && matchup.editions() != *played
        };

        let mut finished = |record: &Record, line: &str, llr| {
            progress.iter_mut().for_each(|progress| progress.add(record, llr));
            let show = |print: &dyn Fn()| {
                progress.as_ref().map_or_else(print, |progress| progress.suspend(print))
            };
            if *json {
                show(&|| notice::print_exactly(line.as_bytes()));
            }
            match (&record.answer, &record.error) {
                (Some(_), _) if *json => {}
                (Some(answer), _) if live.is_some() => unprinted.push(format!("answer: {answer}")),
                (Some(answer), _) => show(&|| notice::print(format_args!("answer: {answer}"))),
                (None, cause) if matchup.stage.is_remote() => {
                    *answered = false;
                    let cause = cause.as_deref().unwrap_or("the bot is out");
                    notice::error(
                        &Problem::new(format!("game {} brought no answer token", record.index))
                            .detail(cause),
                    );
                }
                _ => {}
            }
        };
        Ok(pass.play(spectator, &abort, &mut finished))
    }

    fn conclude(&mut self, mut summary: Summary) -> Result<()> {
        let (game, games) = (self.matchup.game, self.matchup.share());
        let measure = game.profile().measures[0];
        let complete = summary.games >= games || summary.test_has_ended;
        self.verdict = summary.standings.sprt.clone().filter(|_| complete);
        if let Some(Verdict { obstacle: Some(Obstacle::NeverMoved { bot, reason }), .. }) =
            &self.verdict
        {
            let problem =
                Problem::new(format!("{bot} never made a move, so there is nothing to test"));
            // A watched bot may yet be mended.
            match self.is_watched() {
                true => notice::error(&problem.detail(reason)),
                false => summary.failure = summary.failure.or(Some(problem.detail(reason))),
            }
        }
        let (mut report, mut line) = match summary.last.filter(|_| games == 1) {
            Some(record) => {
                let reloaded =
                    if record.reloads().next().is_some() { " (swapped in mid-game)" } else { "" };
                let line = results::game_line(&record) + reloaded;
                (results::game(&Replay::new(game, record)?), line)
            }
            None => (
                results::standings(measure, &summary.standings),
                results::standings_line(&summary.standings),
            ),
        };
        if let Some(sentence) = verdict::sentence(measure, &summary.standings) {
            report += &format!("\n\n{sentence}");
            line = sentence;
        }
        if self.is_watched() && complete {
            let builds: Vec<&str> =
                self.played.iter().take(4).map(|edition| edition.build.as_str()).collect();
            let now = format!("{line}  [{}]", builds.join(" "));
            let before =
                self.previous.replace(now.clone()).map(|before| format!("\nbefore: {before}"));
            let comparison = format!("now:    {now}{}", before.as_deref().unwrap_or_default());
            report.extend(before.map(|_| format!("\n\n{comparison}")));
            let answers = self.unprinted.iter().rfind(|text| text.starts_with("answer: "));
            self.live.iter().for_each(|live| live.set_result(answers.unwrap_or(&comparison)));
        }
        if !complete && summary.failure.is_none() {
            let why =
                if interrupt::is_raised() { "stopped" } else { "a new build restarts the test" };
            notice::say(format_args!("{why} after {} of {games} games", summary.games));
        }
        if summary.games > 0 && (complete || interrupt::is_raised() || summary.failure.is_some()) {
            self.unprinted.retain(|text| text.starts_with("answer: "));
            self.unprinted.insert(0, report);
        }
        summary.failure.map_or(Ok(()), Err).inspect(|()| {
            if self.live.is_none() {
                self.close();
            }
        })
    }

    fn live_setup(&self, pace: Duration) -> LiveSetup {
        let (recruiter, human, entrants) =
            (self.recruiter.clone(), self.human.clone(), self.matchup.entrants.clone());
        let bench = recruiter.bench(&entrants);
        let summon = move |name: &str| recruiter.summon(name, &entrants, &human);
        let Match { game, terms, stage, .. } = &self.matchup;
        LiveSetup {
            game: *game,
            title: announcement::title(&self.matchup),
            budget: terms.budget,
            pace,
            human: self.human.clone(),
            bench,
            summon: Box::new(summon),
            can_restart: !stage.is_remote() || self.is_watched(),
        }
    }
}
