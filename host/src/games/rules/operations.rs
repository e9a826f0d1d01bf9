//! Calls a game's rules, wherever they run.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use turncoat_plugin_api as api;
use turncoat_plugin_api::export::LinkedRules;
use turncoat_plugin_api::wire::game::{Description, operation};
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
}

impl Operations for LinkedRules {
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>> {
        Ok(self.call(operation, input).transpose())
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
        let lend = || Ok(Box::new(LinkedRules::new::<G, R>()) as Box<dyn Operations>);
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
        reply.ok_or_else(|| self.failure(format!("they do not support operation {operation}")))
    }

    pub(super) fn decode<T: DeserializeOwned>(&self, output: &[u8]) -> Result<T> {
        wire::decode(output)
            .map_err(|error| self.failure(format!("their reply is garbled: {error}")))
    }

    pub(super) fn failure(&self, cause: impl Display) -> Error {
        failure(&self.source, cause)
    }
}
