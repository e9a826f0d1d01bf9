//! The REV of `BOT@REV`: an earlier build, or a git revision.

use std::path::{Path, PathBuf};

use super::cache;
use super::git::Commit;
use crate::base::{Error, Result, limits, text};

/// Fewer digits could as well be a branch's name.
const SHORTEST_HASH: usize = 4;

/// It is looked up once, so that a bot's config and its code are of one commit.
#[derive(Debug, Clone, PartialEq)]
pub struct Revision {
    /// As it was typed.
    pub name: String,
    pub(super) content: Content,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    /// A library in the cache.
    KeptBuild(PathBuf),
    Commit(Commit),
}

impl Revision {
    /// The revision `name` of the bot at `path`.
    pub fn find(path: &Path, name: &str) -> Result<Self> {
        let kept = cache::kept_builds(path);
        let is_named = |hash: &str| name.len() >= SHORTEST_HASH && hash.starts_with(name);
        let named: Vec<_> = kept.iter().filter(|(hash, _)| is_named(hash)).collect();
        let either = |one: &str, other: String| {
            Error::new(format!("{name} could be build {one} or {other}")).hint("give more digits")
        };
        let content = match (named.as_slice(), Commit::find(path, name)) {
            ([], Ok(commit)) => Content::Commit(commit),
            ([], Err(error)) if kept.is_empty() => return Err(error),
            ([], Err(error)) => {
                let hashes: Vec<&str> = kept.iter().take(8).map(|(hash, _)| &**hash).collect();
                return Err(
                    error.detail(format!("builds kept, newest first: {}", hashes.join(" ")))
                );
            }
            ([(_, library)], Err(_)) => Content::KeptBuild(library.clone()),
            ([(one, _)], Ok(commit)) => return Err(either(one, format!("commit {}", commit.id))),
            ([(one, _), (other, _), ..], _) => return Err(either(one, format!("build {other}"))),
        };
        Ok(Self { name: name.to_owned(), content })
    }

    pub fn commit(&self) -> Option<&Commit> {
        match &self.content {
            Content::Commit(commit) => Some(commit),
            Content::KeptBuild(_) => None,
        }
    }

    /// The text that the config at `path` had, if the revision has that file.
    pub fn read(&self, path: &Path) -> Result<Option<String>> {
        let Some(commit) = self.commit() else { return Ok(None) };
        let Some(file) = commit.within(path).filter(|file| commit.has(file)) else {
            return Ok(None);
        };
        let bytes = commit.read(&file)?;
        let limit = limits::CONFIG_FILE;
        if bytes.len() > limit.0 {
            let cause = format!("at {}, it is larger than the limit of {limit}", self.name);
            return Err(Error::file("read", path, cause));
        }
        Ok(Some(text::decode(&bytes)))
    }
}
