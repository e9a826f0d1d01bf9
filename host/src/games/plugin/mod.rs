//! A game whose rules are a plugin. They run in a worker, and never in the host.

mod boards;
mod details;
pub mod kept;
mod library;
mod referee;
mod same_game;
mod scene;
mod view_text;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::Game as _;
use turncoat_plugin_api::khiva::Khiva;
use turncoat_plugin_api::radio_spies::RadioSpies;
use turncoat_plugin_api::wire::game::{Description, operation};

use self::boards::PluginBoards;
use self::library::RulesLibrary;
use super::game::{Game, Reopened, TestPosition};
use super::settings::BoardRequest;
use crate::base::{Error, Result, limits, text};
use crate::bots::{BotSettings, Library};
use crate::contracts::{Boards, Controls, GameInfo, ProgramProtocol, Record};

pub const KEYS: &[&str] = &["map", "max_turns", "settings"];
pub const SCORE_NAME: &str = "score";
/// `check` tries the smallest numbers of seats and the largest, this many in all.
const MOST_SEAT_COUNTS: usize = 8;

pub struct PluginGame {
    info: GameInfo,
    description: Description,
    library: Arc<RulesLibrary>,
}

impl PluginGame {
    /// Builds the crate at `path`, or copies the library there.
    pub fn build(path: &Path, settings: &BotSettings) -> Result<Self> {
        Self::of_library(&Library::of_rules(path, settings)?, path, settings)
    }

    /// The game in `library`, which has been made from `path`.
    pub fn of_library(library: &Library, path: &Path, settings: &BotSettings) -> Result<Self> {
        let game = Self::load(library.clone(), path, settings.debug)?;
        kept::keep_in_cache(&game.info.id, library);
        Ok(game)
    }

    /// The kept build of the rules that `record` was played under.
    pub fn of_record(record: &Record) -> Result<Self> {
        let (id, Some(hash)) = (&record.game, record.rules()) else {
            return Err(Error::new(format!("there is no game named {:?}", record.game)));
        };
        let library = kept::find(hash, record.file.as_deref()).ok_or_else(|| {
            Error::new(format!("the rules of {id} are gone: build {hash} is not in the cache"))
                .detail(format!("nor does {} lie beside the records", kept::file_name(hash)))
                .hint("turncoat replay --game PATH, with the crate or library of those rules")
        })??;
        let path = library.origin.clone();
        Self::load(library, &path, false)
    }

    fn load(library: Library, source: &Path, debug: bool) -> Result<Self> {
        let library = RulesLibrary::new(library, source, debug);
        let mut description: Description = library.worker()?.call(operation::DESCRIBE, &())?;
        check(&description).map_err(|cause| library.failure(cause))?;
        description.max_seats = description.max_seats.min(limits::SEATS);
        let info = GameInfo {
            id: description.id.clone().into(),
            budget: Some(Duration::from_millis(description.budget_ms)).filter(|it| !it.is_zero()),
            pace: Duration::from_millis(250),
            score_name: SCORE_NAME,
            higher_is_better: true,
            bundled: &[],
            controls: Controls::Line,
            programs: Some(ProgramProtocol::Lines),
            rules_check: None,
        };
        Ok(Self { info, description, library })
    }
}

fn check(game: &Description) -> Result<(), String> {
    let Description { id, min_seats, max_seats, .. } = game;
    if id.trim().is_empty() || id.len() > 64 || id.contains(char::is_control) {
        Err("`ID` must be one line of 1 to 64 bytes".into())
    } else if [Khiva::ID, RadioSpies::ID].contains(&&*text::canonical(id)) {
        Err(format!("`ID` is {id:?}, the name of a built-in game"))
    } else if !(1 <= *min_seats && min_seats <= max_seats && *min_seats <= limits::SEATS) {
        Err(format!(
            "`SEATS` is {min_seats}..={max_seats}, and allows no game of 1 to {} seats",
            limits::SEATS
        ))
    } else {
        Ok(())
    }
}

impl Game for PluginGame {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn library(&self) -> Option<&Library> {
        Some(&self.library.library)
    }

    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>> {
        Ok(Arc::new(PluginBoards::new(&self.library, &self.description, request)?))
    }

    fn reopen(&self, record: &Record) -> Result<Reopened> {
        referee::reopen(&self.library, &self.description, record)
    }

    fn seats_to_check(&self) -> Vec<usize> {
        let Description { min_seats, max_seats, .. } = self.description;
        (min_seats..max_seats).take(MOST_SEAT_COUNTS - 1).chain([max_seats]).collect()
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        let Description { min_seats, max_seats, max_turns, .. } = self.description;
        let mut counts = vec![min_seats, max_seats];
        counts.dedup();
        let position = |(seats, seed)| {
            let (library, (settings, maps)) = (Arc::clone(&self.library), Default::default());
            let boards = PluginBoards {
                id: self.description.id.clone(),
                library,
                seats,
                seed,
                settings,
                maps,
                max_turns,
                lacks_grid: false.into(),
                same_rules_as: None,
            };
            let name = format!("{}, seed {seed}", text::count(seats, "seat"));
            Ok(TestPosition { name, seats, referee: boards.open(0)? })
        };
        counts
            .into_iter()
            .flat_map(|seats| (0..3).map(move |seed| (seats, seed)))
            .map(position)
            .collect()
    }
}
