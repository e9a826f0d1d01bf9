//! A task: a solver reads one case and prints one answer, and the contest's tool scores that.

mod cases;
mod scorer;
mod scorer_output;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::wire::game::Description;

use self::cases::Cases;
use self::scorer::{Scorer, TaskReferee};
use super::game::{ExternalGame, TASK_BUDGET_MS, description};
use super::protocol::Better;
use crate::base::{Error, Location, Result};
use crate::contracts::{Boards, GameInfo, Record};
use crate::games::game::{Game, TestPosition};
use crate::games::map_files;
use crate::games::rules::{Reopened, Rules, Source};
use crate::games::settings::BoardRequest;

/// `check` tries a solver on so many cases.
const TEST_CASES: u64 = 3;

/// A task as the config describes it.
#[derive(Clone)]
pub struct TaskSpec {
    pub name: String,
    pub scorer: Vec<String>,
    pub scorer_time: Duration,
    pub better: Better,
    /// The files and folders to play, where no `map` is given.
    pub cases: Vec<PathBuf>,
    /// Where the paths in `scorer` start.
    pub home: PathBuf,
    pub location: Location,
}

pub struct Task {
    game: ExternalGame,
    usual_cases: Vec<PathBuf>,
}

impl TaskSpec {
    /// Its table in a config, whose paths `way` gives.
    pub fn config_keys(
        &self,
        way: &dyn Fn(&Path) -> String,
    ) -> Vec<(&'static str, Option<toml::Value>)> {
        let word = |word: &String| match scorer::file_named_by(word, &self.home) {
            Some(file) => way(&file),
            None => word.clone(),
        };
        let better = if self.better == Better::Lower { "lower" } else { "higher" };
        let cases = Vec::from_iter(self.cases.iter().map(|path| way(path)));
        let seconds = self.scorer_time.as_secs() as i64;
        vec![
            ("scorer", Some(Vec::from_iter(self.scorer.iter().map(word)).into())),
            ("scorer_seconds", Some(seconds.into())),
            ("better", Some(better.into())),
            ("cases", (!cases.is_empty()).then(|| cases.into())),
        ]
    }

    pub fn load(&self) -> Result<Task> {
        let scorer = Scorer::new(&self.name, &self.scorer, &self.home, self.scorer_time);
        let scorer = Arc::new(scorer.map_err(|error| error.at(&self.location))?);
        let description = Description {
            budget_ms: TASK_BUDGET_MS,
            lower_is_better: self.better == Better::Lower,
            has_secrets: false,
            ..description(&self.name, (1, 1))
        };
        let (source, build) = (Source::of_scorer(&self.name), scorer.hash.clone());
        let launch = move || Ok(Box::new(TaskReferee::new(Arc::clone(&scorer))) as _);
        let game = ExternalGame::new(description, source, &build, None, launch)?;
        Ok(Task { game, usual_cases: self.cases.clone() })
    }
}

impl Task {
    fn cases(&self, places: &[PathBuf]) -> Result<Cases> {
        let mut files = Vec::new();
        for place in places {
            files.extend(map_files::list(place)?);
        }
        if files.is_empty() {
            return Err(Error::new(format!("the task {} needs cases", self.info().id))
                .hint("`map = \"in\"` in the match, or --map FOLDER"));
        }
        Cases::new(self.game.rules(), self.game.build(), files)
    }
}

impl Game for Task {
    fn info(&self) -> &GameInfo {
        self.game.info()
    }

    fn rules(&self) -> &Arc<Rules> {
        self.game.rules()
    }

    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>> {
        let origins = request.origins;
        if request.seats.is_some_and(|seats| seats != 1) {
            return Err(origins.error("seats", "must be 1 in a task"));
        }
        let given = Vec::from_iter(request.maps()?.iter().map(|name| origins.path("map", name)));
        let cases = self.cases(if given.is_empty() { &self.usual_cases } else { &given });
        Ok(Arc::new(cases.map_err(|error| error.at(origins.location("map")))?))
    }

    fn reopen(&self, record: &Record) -> Result<Reopened> {
        self.game.reopen(record)
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        let cases = self.cases(&self.usual_cases)?;
        let position = |round| {
            Ok(TestPosition {
                name: cases.name(round).into(),
                seats: 1,
                referee: cases.open(round)?,
            })
        };
        (0..cases.count().min(TEST_CASES)).map(position).collect()
    }
}
