//! The names of what `new` makes.

use std::path::Path;

use super::crates::BUNDLED;
use crate::commands::vendor;
use crate::contracts::HUMAN;
use crate::games;

/// Names that cargo refuses, or that a crate's own dependencies have.
const RESERVED: &[&str] = &[
    "test",
    "std",
    "core",
    "alloc",
    "self",
    "crate",
    "super",
    "serde",
    "serde-json",
    "turncoat-abi",
    BUNDLED,
    "turncoat-plugin-api",
    vendor::FOLDER,
    HUMAN,
];
/// With a prefix, this is still short enough for a game's `ID`.
const LONGEST: usize = 60;

/// A bot's name, after its folder's. It is none of `taken`.
pub fn bot(folder: &Path, taken: &[&str]) -> String {
    like(&folder.file_name().unwrap_or_default().to_string_lossy(), "bot", taken)
}

/// A game's name, like `text`. It is no built-in game's.
pub fn game(text: &str) -> String {
    like(text, "game", &Vec::from_iter(games::BUILT_IN.iter().map(|game| &*game.info.id)))
}

/// A name that serves as a crate's and as a TOML key. It is `my-{kind}` if `text` has none to offer.
fn like(text: &str, kind: &str, taken: &[&str]) -> String {
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_lowercase();
    name.truncate(LONGEST);
    let is_taken = RESERVED.iter().chain(taken).any(|it| library(it) == library(&name));
    match name.chars().next() {
        None => format!("my-{kind}"),
        Some(first) if first.is_ascii_digit() || is_taken => format!("my-{name}"),
        Some(_) => name,
    }
}

/// What Rust source calls the package `name`.
pub fn library(name: &str) -> String {
    name.replace('-', "_")
}
