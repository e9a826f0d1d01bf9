//! What a ladder's records say of each build that enters it: its name, the date and its revision.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::base::{lock, notice, text};
use crate::contracts::{Entered, Player, Version};

#[derive(Default)]
pub struct LadderEntries(Mutex<HashMap<Version, (String, Entered)>>);

impl LadderEntries {
    /// Leaves one of any `players` that are the same build with the same parameters.
    pub fn new(players: &mut Vec<Arc<dyn Player>>) -> Self {
        let entries = Self::default();
        let mut names = HashMap::new();
        players.retain(|player| {
            let version = player.version();
            // Asked now, while the files are still those that were built.
            entries.get(&version, &**player);
            let name = player.name();
            let Some(earlier) = names.insert(version, name.to_owned()) else { return true };
            notice::say(format_args!("{name} is the same as {earlier}, and enters once"));
            false
        });
        entries
    }

    pub fn get(&self, version: &Version, player: &dyn Player) -> (String, Entered) {
        let enter = || {
            let date = text::date(SystemTime::now());
            let origin = player.origin();
            (origin.name, Entered { date, revision: origin.revision, dirty: origin.dirty })
        };
        lock(&self.0).entry(version.clone()).or_insert_with(enter).clone()
    }
}
