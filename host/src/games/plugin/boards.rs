//! The starts of a match of a plugin game: a seed for each round, and perhaps a map.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use turncoat_plugin_api::wire::game::Description;

use super::details::Details;
use super::library::RulesLibrary;
use super::referee::PluginReferee;
use super::same_game::RulesInPlay;
use crate::base::rng::Rng;
use crate::base::{Error, Result, text};
use crate::contracts::{Boards, Params, Referee};
use crate::games::map_files::{self, MapFile};
use crate::games::settings::BoardRequest;

pub struct PluginBoards {
    pub id: String,
    pub library: Arc<RulesLibrary>,
    /// An earlier build of the rules that is the same game, and whose match this continues.
    pub same_rules_as: Option<String>,
    pub seats: usize,
    pub seed: u64,
    pub settings: Params,
    pub maps: Vec<MapFile>,
    pub max_turns: u32,
    /// Set once the rules have given no grid, after which they are not asked for one.
    pub lacks_grid: AtomicBool,
}

impl PluginBoards {
    pub fn new(
        library: &Arc<RulesLibrary>,
        game: &Description,
        request: &BoardRequest,
    ) -> Result<Self> {
        let BoardRequest { settings, origins, .. } = request;
        let mut maps = Vec::new();
        for name in request.maps()? {
            let files = map_files::read_all(&origins.path("map", name));
            maps.extend(files.map_err(|it| it.at(origins.location("map")))?);
        }
        map_files::tell_apart(&mut maps, |_| false);
        let boards = Self {
            id: game.id.clone(),
            library: Arc::clone(library),
            seats: seats(game, request)?,
            seed: request.seed,
            lacks_grid: AtomicBool::default(),
            same_rules_as: None,
            settings: request.table.clone(),
            maps,
            max_turns: settings.max_turns.map_or(game.max_turns, |turns| turns as u32),
        };
        // A wrong setting or map should stop the match before its first game.
        for round in 0..boards.count() {
            let (known, refusal) = match boards.referee(round)?.start()? {
                Ok(known) => (known, None),
                // Rules that gave up before reading their settings tell nothing of them.
                Err(refusal) => (refusal.known.filter(|it| !it.is_empty()), Some(refusal.text)),
            };
            check_names(game, request, known)?;
            if let Some(refusal) = refusal {
                let on = boards.map(round).map(|map| format!(" on {}", map.path.display()));
                return Err(Error::new(format!(
                    "{} cannot start{}",
                    game.id,
                    on.unwrap_or_default()
                ))
                .detail(refusal));
            }
        }
        let same_rules_as = boards.in_play().earlier_build(game, request.earlier_rules)?;
        Ok(Self { same_rules_as, ..boards })
    }

    fn in_play(&self) -> RulesInPlay<'_> {
        let start = Box::new(|round| self.start(round));
        RulesInPlay { game: &self.id, rules: &self.library, seats: self.seats, start }
    }

    fn map(&self, round: u64) -> Option<&MapFile> {
        self.maps.get((round % self.count()) as usize)
    }

    fn referee(&self, round: u64) -> Result<PluginReferee> {
        let rules = self.library.worker()?;
        let id = Some(self.id.clone());
        Ok(PluginReferee::new(rules, self.start(round), self.seats, self.max_turns, id))
    }

    /// What the rules are started with in `round`.
    fn start(&self, round: u64) -> Details {
        Details {
            rules: self.library.hash().to_owned(),
            settings: self.settings.clone(),
            round_seed: Rng::new("round", &[self.seed, round]).seed(),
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

impl Boards for PluginBoards {
    fn seats(&self) -> usize {
        self.seats
    }

    fn identity(&self) -> Value {
        let mut settings = Value::Object(self.settings.clone());
        settings.sort_all_objects();
        let maps: Vec<&str> = self.maps.iter().map(|map| map.text.as_str()).collect();
        json!([self.same_rules_as.as_deref().unwrap_or(self.library.hash()), settings, maps])
    }

    fn count(&self) -> u64 {
        self.maps.len().max(1) as u64
    }

    fn is_drawn(&self, _round: u64) -> bool {
        self.maps.is_empty()
    }

    /// A start of its own is drawn, so that rules that fail to draw void no game.
    fn grid(&self, round: u64) -> Option<(usize, usize)> {
        if self.lacks_grid.load(Ordering::Relaxed) {
            return None;
        }
        let grid = self.referee(round).ok().and_then(PluginReferee::first_grid);
        self.lacks_grid.fetch_or(grid.is_none(), Ordering::Relaxed);
        grid
    }

    /// The limit is for endless games, and says nothing of how long sound ones take.
    fn max_turns(&self) -> Option<u64> {
        None
    }

    fn other_rules_in(&self, library: &Path) -> Result<Option<String>> {
        self.in_play().difference_in(library)
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        let mut referee = self.referee(round)?;
        match referee.start()? {
            Ok(_) => Ok(Box::new(referee)),
            Err(refusal) => Err(referee.failure(format!("`new` gave: {}", refusal.text))),
        }
    }
}
