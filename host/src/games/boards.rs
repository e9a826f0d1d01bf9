//! The starts of a match of a user's own game: a seed for each round, and perhaps a map.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use turncoat_plugin_api::wire::game::Description;

use super::game::TestPosition;
use super::map_files::{self, MapFile};
use super::plugin::same_game::RulesInPlay;
use super::rules::{Details, Rules, Start, Started};
use super::settings::BoardRequest;
use crate::base::rng::Rng;
use crate::base::{Error, Result, text};
use crate::builds::Library;
use crate::contracts::{Boards, Params, Referee};

/// A referee program's seeds fit the `int` of any language.
const EXTERNAL_SEEDS: u64 = 1 << 31;
/// For each number of seats, `check` tries a bot in this many games.
const TEST_GAMES: u64 = 3;

#[derive(Clone)]
pub enum RulesCode {
    Plugin(Library),
    /// The hash of an external referee. It is never started on a game that is not to be played,
    /// since only a new process could leave that game.
    External(String),
}

impl RulesCode {
    fn hash(&self) -> &String {
        match self {
            Self::Plugin(library) => &library.hash,
            Self::External(hash) => hash,
        }
    }

    fn is_plugin(&self) -> bool {
        matches!(self, Self::Plugin(_))
    }
}

pub struct SeededBoards {
    rules: Arc<Rules>,
    code: RulesCode,
    /// An earlier build of the rules that is the same game, and whose match this continues.
    same_rules_as: Option<String>,
    seats: usize,
    seed: u64,
    settings: Params,
    maps: Vec<MapFile>,
    max_turns: u32,
    /// Set once the rules have given no grid, after which they are not asked for one.
    lacks_grid: AtomicBool,
}

impl SeededBoards {
    /// With no settings and no maps.
    fn plain(rules: &Arc<Rules>, code: RulesCode, seats: usize, seed: u64) -> Self {
        Self {
            rules: Arc::clone(rules),
            lacks_grid: AtomicBool::new(!code.is_plugin()),
            code,
            same_rules_as: None,
            seats,
            seed,
            settings: Params::new(),
            maps: Vec::new(),
            max_turns: rules.description.max_turns,
        }
    }

    /// A few plain starts for each number of `seats`.
    pub fn test_positions(
        rules: &Arc<Rules>,
        code: &RulesCode,
        seats: &[usize],
    ) -> Result<Vec<TestPosition>> {
        let position = |(seats, seed)| {
            let boards = Self::plain(rules, code.clone(), seats, seed);
            let name = format!("{}, seed {seed}", text::count(seats, "seat"));
            Ok(TestPosition { name, seats, referee: boards.open(0)? })
        };
        let games = seats.iter().flat_map(|&seats| (0..TEST_GAMES).map(move |seed| (seats, seed)));
        games.map(position).collect()
    }

    pub fn new(rules: &Arc<Rules>, code: RulesCode, request: &BoardRequest) -> Result<Self> {
        let game = &rules.description;
        let BoardRequest { settings, origins, .. } = request;
        let mut maps = Vec::new();
        for name in request.maps()? {
            let files = map_files::read_all(&origins.path("map", name));
            maps.extend(files.map_err(|it| it.at(origins.location("map")))?);
        }
        map_files::tell_apart(&mut maps, |_| false);
        let boards = Self {
            settings: request.table.clone(),
            maps,
            max_turns: settings.max_turns.map_or(game.max_turns, |turns| turns as u32),
            ..Self::plain(rules, code, seats(game, request)?, request.seed)
        };
        let same_rules_as = match boards.in_play() {
            Some(rules) => {
                boards.try_each(request)?;
                rules.earlier_build(request.earlier_rules)?
            }
            None => None,
        };
        Ok(Self { same_rules_as, ..boards })
    }

    /// A wrong setting or map should stop the match before its first game.
    fn try_each(&self, request: &BoardRequest) -> Result<()> {
        let game = &self.rules.description;
        for round in 0..self.count() {
            let (known, refusal) = match self.rules.try_start(self.start(round))? {
                Started::Ready(referee) => (referee.known_settings(), None),
                // Rules that gave up before reading their settings tell nothing of them.
                Started::Refused(refusal) => {
                    (refusal.known.filter(|it| !it.is_empty()), Some(refusal.text))
                }
            };
            check_names(game, request, known)?;
            if let Some(refusal) = refusal {
                let on = self.map(round).map(|map| format!(" on {}", map.path.display()));
                return Err(Error::new(format!(
                    "{} cannot start{}",
                    game.id,
                    on.unwrap_or_default()
                ))
                .detail(refusal));
            }
        }
        Ok(())
    }

    fn in_play(&self) -> Option<RulesInPlay<'_>> {
        let RulesCode::Plugin(library) = &self.code else { return None };
        let start = Box::new(|round| self.details(round));
        Some(RulesInPlay { rules: &self.rules, library, seats: self.seats, start })
    }

    fn map(&self, round: u64) -> Option<&MapFile> {
        self.maps.get((round % self.count()) as usize)
    }

    fn start(&self, round: u64) -> Start {
        Start {
            max_turns: Some(self.max_turns),
            saves_failures: self.code.is_plugin(),
            ..Start::new(self.details(round), self.seats)
        }
    }

    fn details(&self, round: u64) -> Details {
        let Description { score_name, lower_is_better, .. } = &self.rules.description;
        let seed = Rng::new("round", &[self.seed, round]).seed();
        Details {
            rules: self.code.hash().clone(),
            score_name: Some(score_name.clone()).filter(|name| name != "score"),
            lower_is_better: *lower_is_better,
            settings: self.settings.clone(),
            round_seed: if self.code.is_plugin() { seed } else { seed % EXTERNAL_SEEDS },
            map: self.map(round).map(|map| map.text.clone()),
            map_name: self.map(round).map(|map| map.name.clone()),
            same_rules_as: self.same_rules_as.clone(),
            ..Details::default()
        }
    }
}

fn seats(game: &Description, request: &BoardRequest) -> Result<usize> {
    let (id, min, max) = (&game.id, game.min_seats, game.max_seats);
    let allowed = if min == max { min.to_string() } else { format!("from {min} to {max}") };
    match request.seats {
        Some(seats) if (min..=max).contains(&seats) => Ok(seats),
        Some(_) => Err(request.origins.error("seats", format!("must be {allowed} in {id}"))),
        None if request.bots > max => Ok(2.clamp(min, max)),
        None if request.bots >= min || request.bots > 1 => Ok(request.bots.max(min)),
        None => Err(Error::new(format!("{id} needs at least {}", text::count(min, "seat")))
            .hint(format!("add an opponent, or --seats {min} to let the bot play itself"))),
    }
}

/// Refuses a setting that the rules did not read.
fn check_names(
    game: &Description,
    request: &BoardRequest,
    known: Option<Vec<String>>,
) -> Result<()> {
    let Some(known) = known else { return Ok(()) };
    match request.table.keys().find(|name| !known.contains(name)) {
        Some(name) => Err(Error::new(format!("{} has no setting `{name}`", game.id))
            .at(request.origins.location("settings"))
            .suggest(name, &known)),
        None => Ok(()),
    }
}

impl Boards for SeededBoards {
    fn seats(&self) -> usize {
        self.seats
    }

    fn identity(&self) -> Value {
        let mut settings = Value::Object(self.settings.clone());
        settings.sort_all_objects();
        let maps: Vec<&str> = self.maps.iter().map(|map| map.text.as_str()).collect();
        json!([self.same_rules_as.as_ref().unwrap_or(self.code.hash()), settings, maps])
    }

    fn count(&self) -> u64 {
        self.maps.len().max(1) as u64
    }

    fn is_generated(&self, _round: u64) -> bool {
        self.maps.is_empty()
    }

    /// A start of its own is drawn, so that rules that fail to draw void no game.
    fn grid(&self, round: u64) -> Option<(usize, usize)> {
        if self.lacks_grid.load(Ordering::Relaxed) {
            return None;
        }
        let referee = self.rules.start(Start::new(self.details(round), self.seats));
        let grid = referee.ok().and_then(|mut referee| referee.grid());
        self.lacks_grid.fetch_or(grid.is_none(), Ordering::Relaxed);
        grid
    }

    /// The limit is for endless games, and says nothing of how long sound ones take.
    fn max_turns(&self) -> Option<u64> {
        None
    }

    fn other_rules_in(&self, library: &Path) -> Result<Option<String>> {
        self.in_play().map_or(Ok(None), |rules| rules.difference_in(library))
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        Ok(self.rules.start(self.start(round))?)
    }
}
