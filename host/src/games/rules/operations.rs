//! Calls a game's rules, wherever they run.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use turncoat_plugin_api::export::LinkedRules;
use turncoat_plugin_api::khiva::Khiva;
use turncoat_plugin_api::radio_spies::RadioSpies;
use turncoat_plugin_api::wire::game::{Advance, Description, Position, operation};
use turncoat_plugin_api::wire::{self, Refusal};
use turncoat_plugin_api::{self as api, Game as _};

use super::declared;
use super::details::RecordLayout;
use crate::base::{Error, Result, text};
use crate::contracts::{Heard, Outcome};

/// The output of an operation, or the rules' refusal.
pub type Reply = Result<Vec<u8>, Refusal>;

/// Rules that are lent to one game, behind the operations of the game ABI.
pub trait Operations {
    /// `None` if the rules do not have the operation.
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>>;

    /// The operation of every turn. Rules in this process can spare it the encoding.
    fn advance(&mut self, turn: Advance, source: &Source) -> Result<Position> {
        let reply = self.perform(operation::ADVANCE, &wire::encode(&turn))?;
        let output = source.supported(reply, operation::ADVANCE)?;
        source.decode(&output.map_err(|refusal| source.failure(refusal.text))?)
    }

    /// Whether views and actions are nothing but the text of the game's protocol.
    fn speaks_text(&self) -> bool {
        false
    }

    /// An external referee's last words, if it has drawn no scene.
    fn narration(&self) -> Option<String> {
        None
    }

    /// Only rules whose games are never played again from their actions may go by this.
    fn hear(&mut self, _seat: usize, _heard: Heard) {}

    /// Adds what the ABI has no word for.
    fn complete(&mut self, _outcome: &mut Outcome) {}
}

impl Operations for LinkedRules {
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>> {
        Ok(self.call(operation, input).transpose())
    }

    fn advance(&mut self, turn: Advance, source: &Source) -> Result<Position> {
        LinkedRules::advance(self, turn).map_err(|refusal| source.failure(refusal.text))
    }
}

/// Where rules are from, as errors say it.
#[derive(Clone)]
pub struct Source {
    /// The GAME that a command names them by.
    pub path: PathBuf,
    /// What stands before that in a sentence.
    noun: &'static str,
}

impl Source {
    pub fn of_rules(path: &Path) -> Self {
        Self { path: path.to_owned(), noun: "the rules in" }
    }

    pub fn of_referee(path: &Path) -> Self {
        Self { path: path.to_owned(), noun: "the referee" }
    }

    pub fn of_scorer(task: &str) -> Self {
        Self { path: task.into(), noun: "the scorer of" }
    }

    /// The error for rules that panic, hang or break their contract.
    pub fn failure(&self, cause: impl Display) -> Error {
        let headline = format!("{} {} failed", self.noun, self.path.display());
        Error::new(headline).detail(cause).into_code_error()
    }

    fn supported(&self, reply: Option<Reply>, operation: u32) -> Result<Reply> {
        reply.ok_or_else(|| self.failure(format!("they do not support operation {operation}")))
    }

    pub fn decode<T: DeserializeOwned>(&self, output: &[u8]) -> Result<T> {
        wire::decode(output).map_err(|it| self.failure(format!("their reply is garbled: {it}")))
    }
}

type Lend = Box<dyn Fn() -> Result<Box<dyn Operations>> + Send + Sync>;

pub struct Rules {
    pub description: Description,
    pub source: Source,
    pub layout: RecordLayout,
    lend: Lend,
}

impl Rules {
    /// Asks the rules for their description.
    pub fn new(source: Source, layout: RecordLayout, lend: Lend) -> Result<Arc<Self>> {
        let mut calls = Calls { source: source.clone(), operations: lend()? };
        Self::described(calls.call(operation::DESCRIBE, &())?, source, layout, lend)
    }

    pub fn described(
        description: Description,
        source: Source,
        layout: RecordLayout,
        lend: Lend,
    ) -> Result<Arc<Self>> {
        let description = declared::check(description).map_err(|cause| source.failure(cause))?;
        Ok(Arc::new(Self { description, source, layout, lend }))
    }

    pub fn linked<G: api::Game, R: api::Rules<G>>(layout: RecordLayout) -> Arc<Self> {
        let lend = || Ok(Box::new(LinkedRules::new::<G, R>()) as Box<dyn Operations>);
        let source = Source::of_rules(Path::new(G::ID));
        Self::new(source, layout, Box::new(lend)).expect("built-in rules are sound")
    }

    /// The seven smallest numbers of seats, and the largest.
    pub fn seats_to_check(&self) -> Vec<usize> {
        let Description { min_seats, max_seats, .. } = self.description;
        (min_seats..max_seats).take(7).chain([max_seats]).collect()
    }

    /// A record's `game` alone says whether it is of a built-in game.
    pub fn refuse_built_in_id(&self) -> Result<()> {
        let id = &self.description.id;
        match [Khiva::ID, RadioSpies::ID].contains(&&*text::canonical(id)) {
            true => {
                Err(self.source.failure(format!("`ID` is {id:?}, the name of a built-in game")))
            }
            false => Ok(()),
        }
    }

    pub(super) fn calls(&self) -> Result<Calls> {
        Ok(Calls { source: self.source.clone(), operations: (self.lend)()? })
    }
}

/// [`Operations`] with typed payloads.
pub(super) struct Calls {
    pub(super) source: Source,
    pub(super) operations: Box<dyn Operations>,
}

impl Calls {
    /// Calls the rules, which must not refuse.
    pub(super) fn call<T: DeserializeOwned>(
        &mut self,
        operation: u32,
        input: &impl Serialize,
    ) -> Result<T> {
        let reply = self.try_call(operation, &wire::encode(input))?;
        self.source.decode(&reply.map_err(|refusal| self.source.failure(refusal.text))?)
    }

    pub(super) fn try_call(&mut self, operation: u32, input: &[u8]) -> Result<Reply> {
        let reply = self.operations.perform(operation, input)?;
        self.source.supported(reply, operation)
    }

    pub(super) fn advance(&mut self, turn: Advance) -> Result<Position> {
        self.operations.advance(turn, &self.source)
    }
}
