//! Where a match's games are played: in process, or against a server.

use std::sync::Arc;

use serde_json::{Value, json};
use turncoat_plugin_api::radio_spies::MAX_SIZE;

use super::client::Server;
use super::layouts::{Layouts, SIZE, SPIES};
use super::remote::{RemoteReferee, Source};
use super::rules;
use crate::base::settings::{Setting, Whole};
use crate::base::{Error, Result, notice};
use crate::contracts::{Boards, Referee};
use crate::games::settings::BoardRequest;

pub fn new(request: &BoardRequest) -> Result<Arc<dyn Boards>> {
    let BoardRequest { settings, origins, .. } = request;
    if request.seats.is_some_and(|seats| seats != 1) {
        return Err(origins.error("seats", "must be 1 in radio-spies, where each bot plays alone"));
    }
    let sides = request.sizes()?.iter().flat_map(|text| text.split(','));
    let sides = sides.map(|side| Ok(Whole::<2, { MAX_SIZE as u64 }>::parse(side)? as usize));
    let sides: Result<Vec<usize>, String> = sides.collect();
    let mut sides = sides.map_err(|complaint| origins.error("size", complaint))?;
    if sides.is_empty() {
        sides.push(SIZE);
    }
    let spies = settings.spies.map(|spies| spies as usize);
    let squares = sides.iter().map(|side| side * side).min().unwrap_or_default();
    if spies > Some(squares) {
        let board = if sides.len() > 1 { "the smallest board" } else { "this board" };
        return Err(origins.error("spies", format!("must be from 1 to {squares} on {board}")));
    }
    let Some(url) = &settings.url else {
        let layouts = |side: usize| {
            Layouts::new(side, spies.unwrap_or(SPIES.min(side * side)), request.seed)
                .map_err(Error::new)
        };
        return Ok(Arc::new(Local(sides.into_iter().map(layouts).collect::<Result<_>>()?)));
    };
    let address = Server::address(url.trim()).ok_or_else(|| {
        origins
            .error("url", format!("must be an address such as http://127.0.0.1:8080, not {url:?}"))
    })?;
    let token = settings.token.as_deref().filter(|token| !token.is_empty()).ok_or_else(|| {
        Error::usage("a game against a server needs your token")
            .hint("--token TOKEN, or set TURNCOAT_TOKEN")
    })?;
    if token.contains(char::is_control) {
        return Err(origins.error("token", "must be one line"));
    }
    if settings.size.is_some() || spies.is_some() {
        notice::warn("the server decides `size` and `spies`");
    }
    Ok(Arc::new(Server::new(address, token)))
}

/// The layouts of each size, which take turns.
struct Local(Vec<Layouts>);

impl Local {
    fn layouts(&self, round: u64) -> &Layouts {
        &self.0[(round % self.count()) as usize]
    }
}

impl Boards for Local {
    fn seats(&self) -> usize {
        1
    }

    fn identity(&self) -> Value {
        let identity = |layouts: &Layouts| json!([layouts.start.size(), layouts.start.spies()]);
        match self.0.as_slice() {
            [only] => identity(only),
            several => several.iter().map(identity).collect(),
        }
    }

    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn max_turns(&self) -> Option<u64> {
        self.0.iter().map(|layouts| layouts.start.size().pow(2) as u64).max()
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        rules::start(self.layouts(round), round)
    }
}

impl Boards for Server {
    fn seats(&self) -> usize {
        1
    }

    fn identity(&self) -> Value {
        json!(self.shown_address())
    }

    fn max_turns(&self) -> Option<u64> {
        None
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn open(&self, _round: u64) -> Result<Box<dyn Referee>> {
        let (session, view) = self.begin().map_err(|cause| {
            Error::new(format!("no game could be started at {}", self.shown_address()))
                .detail(cause)
        })?;
        Ok(Box::new(RemoteReferee::new(view, Source::Server(Box::new(session)))))
    }
}
