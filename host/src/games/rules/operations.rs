//! Calls a game's rules, wherever they run.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use turncoat_plugin_api as api;
use turncoat_plugin_api::export::{LinkedRules, link};
use turncoat_plugin_api::wire::game::{Advance, Description, Position, operation};
use turncoat_plugin_api::wire::{self, Refusal};

use super::declared;
use super::details::RecordLayout;
use crate::base::{Error, Result};

/// The output of an operation, or the rules' refusal.
pub type Reply = Result<Vec<u8>, Refusal>;

/// Rules that are lent to one game, behind the operations of the game ABI.
pub trait Operations {
    /// `None` if the rules do not have the operation.
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>>;

    /// The operation of every turn. Rules in this process can spare it the encoding.
    fn advance(&mut self, turn: Advance, source: &Path) -> Result<Position> {
        let reply = self.perform(operation::ADVANCE, &wire::encode(&turn))?;
        let output = supported(reply, operation::ADVANCE, source)?;
        decode(&output.map_err(|refusal| failure(source, refusal.text))?, source)
    }
}

impl Operations for Box<dyn LinkedRules> {
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>> {
        Ok(self.call(operation, input).transpose())
    }

    fn advance(&mut self, turn: Advance, source: &Path) -> Result<Position> {
        LinkedRules::advance(&mut **self, turn).map_err(|refusal| failure(source, refusal.text))
    }
}

type Lend = Box<dyn Fn() -> Result<Box<dyn Operations>> + Send + Sync>;

pub struct Rules {
    pub description: Description,
    /// The GAME that a command names them by.
    pub source: PathBuf,
    pub layout: RecordLayout,
    lend: Lend,
}

impl Rules {
    pub fn new(source: &Path, layout: RecordLayout, lend: Lend) -> Result<Arc<Self>> {
        let description = Calls::new(source, lend()?).call(operation::DESCRIBE, &())?;
        let description = declared::check(description).map_err(|cause| failure(source, cause))?;
        Ok(Arc::new(Self { description, source: source.to_owned(), layout, lend }))
    }

    pub fn linked<G: api::Game, R: api::Rules<G>>(layout: RecordLayout) -> Arc<Self> {
        let lend = || Ok(Box::new(link::<G, R>()) as Box<dyn Operations>);
        Self::new(Path::new(G::ID), layout, Box::new(lend)).expect("built-in rules are sound")
    }

    pub(super) fn calls(&self) -> Result<Calls> {
        Ok(Calls::new(&self.source, (self.lend)()?))
    }
}

/// The error for rules that panic, hang or break their contract.
pub fn failure(source: &Path, cause: impl Display) -> Error {
    Error::new(format!("the rules in {} failed", source.display())).detail(cause).into_code_error()
}

fn supported(reply: Option<Reply>, operation: u32, source: &Path) -> Result<Reply> {
    reply.ok_or_else(|| failure(source, format!("they do not support operation {operation}")))
}

fn decode<T: DeserializeOwned>(output: &[u8], source: &Path) -> Result<T> {
    wire::decode(output).map_err(|it| failure(source, format!("their reply is garbled: {it}")))
}

/// [`Operations`] with typed payloads.
pub(super) struct Calls {
    source: PathBuf,
    pub(super) operations: Box<dyn Operations>,
}

impl Calls {
    fn new(source: &Path, operations: Box<dyn Operations>) -> Self {
        Self { source: source.to_owned(), operations }
    }

    /// Calls the rules, which must not refuse.
    pub(super) fn call<T: DeserializeOwned>(
        &mut self,
        operation: u32,
        input: &impl Serialize,
    ) -> Result<T> {
        let reply = self.try_call(operation, &wire::encode(input))?;
        self.decode(&reply.map_err(|refusal| self.failure(refusal.text))?)
    }

    pub(super) fn try_call(&mut self, operation: u32, input: &[u8]) -> Result<Reply> {
        let reply = self.operations.perform(operation, input)?;
        supported(reply, operation, &self.source)
    }

    pub(super) fn advance(&mut self, turn: Advance) -> Result<Position> {
        self.operations.advance(turn, &self.source)
    }

    pub(super) fn decode<T: DeserializeOwned>(&self, output: &[u8]) -> Result<T> {
        decode(output, &self.source)
    }

    pub(super) fn failure(&self, cause: impl Display) -> Error {
        failure(&self.source, cause)
    }
}
