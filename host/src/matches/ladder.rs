//! A ladder: a match that any bots may enter, run after run, and whose games depend only on who
//! sits in them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::base::{lock, notice};
use crate::contracts::{Entered, Player, Record};
use crate::records::Entrant;

pub struct Ladder {
    /// The rounds that its file has reached.
    depth: AtomicU64,
    /// What the records say of each entrant of this run: its name, date and revision.
    entries: Mutex<HashMap<Entrant, (String, Entered)>>,
}

impl Ladder {
    /// Leaves one of any `players` that are the same build with the same parameters.
    pub fn new(players: &mut Vec<Arc<dyn Player>>) -> Self {
        let ladder = Self { depth: AtomicU64::default(), entries: Mutex::default() };
        let mut names = HashMap::new();
        players.retain(|player| {
            let (entrant, name) = (Entrant::of_version(&player.version()), player.name());
            // Asked now, while the files are still those that were built.
            ladder.entry(&entrant, &**player);
            let earlier = names.insert(entrant, name.to_owned());
            earlier
                .inspect(|it| {
                    notice::say(format_args!("{name} is the same as {it}, and enters once"))
                })
                .is_none()
        });
        ladder
    }

    pub fn depth(&self) -> u64 {
        self.depth.load(Ordering::Relaxed)
    }

    pub fn deepen(&self, rounds: u64) {
        self.depth.fetch_max(rounds, Ordering::Relaxed);
    }

    /// Adds what a ladder's records have beyond those of other matches.
    pub fn complete(&self, record: &mut Record, players: &[Arc<dyn Player>]) {
        let lineup = Entrant::lineup(record);
        for (seat, entrant) in record.seats.iter_mut().zip(&lineup) {
            let (name, entered) = self.entry(entrant, &*players[seat.entry]);
            (seat.bot, seat.entered) = (name, Some(entered));
        }
        record.lineup = Some(Entrant::hash_of(&lineup));
    }

    fn entry(&self, entrant: &Entrant, player: &dyn Player) -> (String, Entered) {
        let enter = || {
            let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
            let origin = player.origin();
            (origin.name, Entered { date, revision: origin.revision, dirty: origin.dirty })
        };
        lock(&self.entries).entry(entrant.clone()).or_insert_with(enter).clone()
    }
}

/// The games that a ladder's file has, each by its index and its group. An earlier release may have
/// seated that group in another order.
#[derive(Default)]
pub struct LadderGames(HashSet<(u64, String)>);

impl LadderGames {
    /// Tells whether the game is new. One with a reload counts for no one, and always is.
    pub fn insert(&mut self, record: &Record) -> bool {
        record.reloads().next().is_some()
            || self.0.insert((record.index, Entrant::hash_of(&Entrant::group(record))))
    }

    pub fn contains(&self, index: u64, lineup: &[Entrant]) -> bool {
        let group = Vec::from_iter(BTreeSet::from_iter(lineup.iter().cloned()));
        self.0.contains(&(index, Entrant::hash_of(&group)))
    }
}
