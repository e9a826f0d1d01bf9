//! One match of a command: its bots, its runs, and the display that follows them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::builder::Builder;
use super::exit_status::Status;
use crate::base::{Error, Result, interrupt, notice};
use crate::bots::BuildSignal;
use crate::config::{Config, MatchPlan};
use crate::contracts::Version;
use crate::matches::{Match, MatchRunner, Summary};
use crate::platform::own_files;
use crate::records::Store;
use crate::stats::{UndecidedReason, Verdict};
use crate::views::announcement;
use crate::views::display::{MatchDisplay, Mode};
use crate::views::terminal::LiveSetup;

pub struct Session {
    matchup: Match,
    builder: Builder,
    out: Option<PathBuf>,
    pub display: MatchDisplay,
    /// What was played last, to tell when there is something new.
    played: Vec<Version>,
}

impl Session {
    /// Builds the game and the bots.
    pub fn new(
        plan: &MatchPlan,
        config: &Config,
        builds: &BuildSignal,
        json: bool,
    ) -> Result<Self> {
        let (game, watch) =
            (plan.game.load(&plan.bot_settings)?, plan.settings.watch.then(|| builds.clone()));
        let builder = Builder::new(game, config.clone(), plan.bot_settings.clone(), watch);
        // A record file inside a program's folder is no part of the program.
        plan.out().inspect(|out| own_files::declare(out));
        let mut matchup = builder.matchup(plan)?;
        let display = MatchDisplay::new(&matchup, json, plan.bot_settings.debug);
        if display.mode != Mode::Bar {
            matchup.jobs = 1;
        }
        Ok(Self { played: matchup.versions(), matchup, builder, out: plan.out(), display })
    }

    pub fn is_watched(&self) -> bool {
        self.matchup.settings.watch
    }

    /// Whether a new build, or the restart key, asks for another run. A server is played again
    /// only by the key.
    pub fn is_due(&self) -> bool {
        let is_new = !self.matchup.boards.is_remote() && self.matchup.versions() != self.played;
        is_new || self.restart_wanted()
    }

    fn restart_wanted(&self) -> bool {
        self.display.live().is_some_and(|live| live.restart_wanted())
    }

    /// Plays the match. With `keep_open`, a live view stays for the next run.
    pub fn play(&mut self, recent: &mut Store, keep_open: bool) -> Result<Status> {
        let status = self.play_to_the_end(recent);
        if !keep_open || status.is_err() || self.display.live().is_none() {
            self.display.close();
        }
        status
    }

    fn play_to_the_end(&mut self, recent: &mut Store) -> Result<Status> {
        let mut named = self.out.as_deref().map(Store::named).transpose()?;
        let store = named.as_mut().unwrap_or(recent);
        let mut summary = self.run(store)?;
        while !interrupt::is_raised() && self.restart_wanted() {
            summary = self.run(store)?;
        }
        store.mark_as_latest(&self.builder.config.home);
        self.display.show_summary(&self.matchup, &summary)?;
        self.status(summary)
    }

    fn run(&mut self, store: &mut Store) -> Result<Summary> {
        let Self { matchup, builder, display, played, .. } = self;
        let versions = matchup.versions();
        let retests = matchup.settings.watch
            && matchup.settings.sprt.is_some()
            && !matchup.boards.is_remote();
        if retests && versions != *played {
            notice::say("a new build restarts the test");
        }
        *played = versions;
        let spectator = display.open(matchup, |pace| live_setup(matchup, builder, pace))?;
        let live = display.live().cloned();
        let runner = MatchRunner {
            matchup,
            spectator: spectator.as_deref(),
            play_stored_games: live.as_ref().is_some_and(|live| live.take_restart()),
            cancelled: &|| {
                live.as_ref().is_some_and(|live| live.restart_wanted())
                    || retests && matchup.versions() != *played
            },
        };
        runner.run(store, &mut |event| display.show(matchup, event))
    }

    fn status(&self, summary: Summary) -> Result<Status> {
        summary.failure.map_or(Ok(()), Err)?;
        let verdict = summary.standings.sprt.filter(|_| summary.is_complete);
        if let Some(Verdict {
            obstacle: Some(UndecidedReason::NeverMoved { bot, reason }), ..
        }) = &verdict
        {
            let error = Error::new(format!("{bot} never made a move, so there is nothing to test"));
            // A watched bot may yet be mended.
            match self.is_watched() {
                true => notice::error(&error.detail(reason)),
                false => return Err(error.detail(reason)),
            }
        }
        let is_better = verdict.as_ref().is_some_and(Verdict::is_better);
        Ok(match summary.lacks_a_receipt {
            true => Status::Failure,
            false if self.matchup.settings.require_better && !is_better => Status::NotBetter,
            false => Status::Success,
        })
    }
}

fn live_setup(matchup: &Match, builder: &Builder, pace: Duration) -> LiveSetup {
    let (builder, players) = (builder.clone(), matchup.players.clone());
    LiveSetup {
        game: matchup.game.info().clone(),
        title: announcement::title(matchup),
        budget: matchup.budget,
        pace,
        human: builder.human.clone(),
        substitutes: builder.names(&players),
        can_restart: !matchup.boards.is_remote() || matchup.settings.watch,
        build_player: Box::new(move |name| {
            let playing = players.iter().find(|player| player.name() == name);
            playing.map_or_else(|| builder.build_by_name(name), |player| Ok(Arc::clone(player)))
        }),
    }
}
