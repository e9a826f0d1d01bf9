//! Where a match's games are played: in process, or against a server.

use std::sync::Arc;

use serde_json::{Value, json};
use turncoat_plugin_api::radio_spies::MAX_SIZE;

use super::client::Server;
use super::layouts::{Layouts, SIZE, SPIES};
use super::referee::SpiesReferee;
use crate::base::settings::{Setting, Whole};
use crate::base::{Error, Result, notice};
use crate::contracts::{Boards, Referee};
use crate::games::settings::BoardRequest;

pub fn new(request: &BoardRequest) -> Result<Arc<dyn Boards>> {
    let BoardRequest { settings, origins, .. } = request;
    if request.seats.is_some_and(|seats| seats != 1) {
        return Err(origins.error("seats", "must be 1 in radio-spies, where each bot plays alone"));
    }
    let size = settings.size.as_deref().map(Whole::<2, { MAX_SIZE as u64 }>::parse).transpose();
    let size = size.map_err(|complaint| origins.error("size", complaint))?;
    let size = size.map_or(SIZE, |size| size as usize);
    let (spies, squares) = (settings.spies.map(|spies| spies as usize), size * size);
    if spies > Some(squares) {
        return Err(origins.error("spies", format!("must be from 1 to {squares} on this board")));
    }
    let Some(url) = &settings.url else {
        let layouts = Layouts::new(size, spies.unwrap_or(SPIES.min(squares)), request.seed);
        return Ok(Arc::new(layouts.map_err(Error::new)?));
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

impl Boards for Layouts {
    fn seats(&self) -> usize {
        1
    }

    fn identity(&self) -> Value {
        json!([self.start.size(), self.start.spies()])
    }

    fn max_turns(&self) -> Option<u64> {
        Some(self.start.size().pow(2) as u64)
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        Ok(Box::new(SpiesReferee::local(self.start.clone(), self.of_round(round))))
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
        Ok(Box::new(SpiesReferee::remote(view, session)))
    }
}
