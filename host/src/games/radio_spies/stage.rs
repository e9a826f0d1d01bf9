//! Where a match's games are played: in process, or against a server.

use serde_json::{Value, json};
use turncoat_plugin_api::radio_spies::MAX_SIZE;

use super::client::Server;
use super::hunt::Hunt;
use super::{Layouts, SIZE, SPIES};
use crate::base::{Problem, Result, notice};
use crate::contracts::{Referee, Settings, Stage};

pub fn new(settings: &Settings, seed: u64) -> Result<Box<dyn Stage>> {
    let size = settings.number("size", 2..=MAX_SIZE as u64)?.map_or(SIZE, |size| size as usize);
    let spies = settings.number("spies", 1..=(size * size) as u64)?.map(|spies| spies as usize);
    if settings.text("url").is_none() {
        let layouts = Layouts::new(size, spies.unwrap_or(SPIES.min(size * size)), seed);
        return Ok(Box::new(layouts.map_err(Problem::new)?));
    }
    let address =
        settings.parse("url", "an address such as http://127.0.0.1:8080", Server::address)?;
    let token = settings.text("token").map(str::trim).filter(|token| !token.is_empty());
    let token = token.ok_or_else(|| {
        Problem::usage("a game against a server needs your token")
            .hint("--token TOKEN, or set TURNCOAT_TOKEN")
    })?;
    if token.contains(char::is_control) {
        return Err(settings.refuse("token", "must be one line"));
    }
    if settings.text("size").or(settings.text("spies")).is_some() {
        notice::warn("the server decides `size` and `spies`");
    }
    Ok(Box::new(Server::new(address.unwrap_or_default(), token)))
}

impl Stage for Layouts {
    fn seats(&self) -> usize {
        1
    }

    fn identity(&self) -> Value {
        json!([self.start.size(), self.start.spies()])
    }

    fn longest(&self) -> u64 {
        self.start.size().pow(2) as u64
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        Ok(Box::new(Hunt::local(self.start.clone(), self.of_round(round))))
    }
}

impl Stage for Server {
    fn seats(&self) -> usize {
        1
    }

    fn identity(&self) -> Value {
        json!(self.shown_address())
    }

    fn longest(&self) -> u64 {
        SIZE.pow(2) as u64
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn open(&self, _round: u64) -> Result<Box<dyn Referee>> {
        let (session, view) = self.begin().map_err(|cause| {
            Problem::new(format!("no game could be started at {}", self.shown_address()))
                .detail(cause)
        })?;
        Ok(Box::new(Hunt::remote(view, session)))
    }
}
