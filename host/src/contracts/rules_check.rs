//! Keeps out of a match a bot that was built against another game than the one in play.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::Boards;
use crate::base::{Error, Result, lock};

pub struct RulesCheck {
    boards: Arc<dyn Boards>,
    /// The rules' crate, if bots that link it are always built from the files that are in play.
    pub crate_in_step: Option<PathBuf>,
    /// How the rules differ in each build that has been compared.
    compared: Mutex<HashMap<String, Option<String>>>,
}

impl RulesCheck {
    pub fn new(boards: Arc<dyn Boards>, crate_in_step: Option<PathBuf>) -> Self {
        Self { boards, crate_in_step, compared: Mutex::default() }
    }

    /// Fails if the `library` of `bot`, whose hash is `build`, has rules that play otherwise.
    pub fn admit(&self, bot: &str, build: &str, library: &Path) -> Result<()> {
        let mut compared = lock(&self.compared);
        if !compared.contains_key(build) {
            compared.insert(build.to_owned(), self.boards.other_rules_in(library)?);
        }
        let Some(difference) = &compared[build] else { return Ok(()) };
        Err(Error::new(format!("bot {bot:?} was built against other rules than those in play"))
            .detail(difference)
            .detail("it would plan by those, so its games would not show how good it is")
            .hint("rebuild it against these rules")
            .into_code_error())
    }
}
