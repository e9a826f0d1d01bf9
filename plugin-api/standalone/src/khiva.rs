//! One turn of Khiva under a strict judge: `map.in`, `NAME.out` and `NAME.private`.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use turncoat_plugin_api::khiva::{Action, Khiva, MapIn, Position, View};
use turncoat_plugin_api::wire::{self, operation};
use turncoat_plugin_api::{ParseError, Rules};

use crate::Plugin;

/// The file that a program reads the game from.
pub const MAP_IN: &str = "map.in";
/// A turn's usual budget, which `map.in` also gives when there is none.
pub const BUDGET_MS: u64 = <Position as Rules<Khiva>>::BUDGET_MS;

/// Played if the strategy gives nothing better. It can do no harm.
const FALLBACK: Action = Action::Clockwise;
const LONGEST_MAP_IN: u64 = 64 << 10;
const LONGEST_PRIVATE: u64 = 17 << 20;

/// The file that the program `name` writes its letter to.
pub fn out_file(name: &str) -> String {
    format!("{name}.out")
}

/// The file that the program `name` may keep state in.
pub fn private_file(name: &str) -> String {
    format!("{name}.private")
}

/// The content of `NAME.private`, as MessagePack after a hash of it.
#[derive(Serialize, Deserialize)]
struct Private {
    /// The turn after which it was saved. A state from a later turn is an earlier game's.
    turn: u32,
    /// What the strategy answered to a save.
    checkpoint: ByteBuf,
}

/// A turn in the current folder, for which the judge will find a valid letter whatever happens.
pub struct Turn {
    name: String,
    out: File,
    text: String,
    parsed: Result<MapIn, ParseError>,
    stop_by: Instant,
}

/// A `map.in` that neither the strategy's parser nor Turncoat's can read.
pub struct Unreadable {
    /// The file's content.
    pub text: String,
    /// What Turncoat's parser says.
    pub error: ParseError,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MAP_IN} cannot be used: {}", self.error)
    }
}

impl Turn {
    /// Writes a safe letter, and reads `map.in`. The process started at `began`, and `budget_ms`
    /// wins over the file's.
    pub fn begin(name: &str, began: Instant, budget_ms: Option<u64>) -> Result<Self, String> {
        let path = out_file(name);
        // A stale file may be a link or a pipe.
        let _ = fs::remove_file(&path);
        let out =
            File::create_new(&path).and_then(|out| write_letter(&out, FALLBACK).map(|()| out));
        let out = out.map_err(|error| format!("cannot write {path}: {error}"))?;
        let bytes = read(MAP_IN, LONGEST_MAP_IN)
            .map_err(|error| format!("cannot read {MAP_IN}: {error}"))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let parsed = text.parse::<MapIn>();
        let budget_ms = budget_ms.or(parsed.as_ref().ok().map(|input| input.budget_ms));
        let whole = Duration::from_millis(budget_ms.filter(|&it| it > 0).unwrap_or(BUDGET_MS));
        // The judge's clock started before this process did, and stops only when it has exited.
        let usable = whole - (whole / 8 + Duration::from_millis(4)).min(whole / 2);
        Ok(Self { name: name.to_owned(), out, text, parsed, stop_by: began + usable })
    }

    /// When the process must end, for the judge to find it in time.
    pub fn stop_by(&self) -> Instant {
        self.stop_by
    }

    /// Starts the strategy, and writes its letter and its state. What goes wrong in the strategy is
    /// only warned of, since the safe letter stands.
    pub fn play(
        self,
        plugin: &mut dyn Plugin,
        start: &wire::Start,
        warn: &dyn Fn(&str),
    ) -> Result<(), Unreadable> {
        let start = wire::encode(start);
        if let Err(cause) = plugin.call(operation::START, &start) {
            warn(&format!("while starting: {cause}"));
            return Ok(());
        }
        let own = plugin.call(operation::PARSE_INPUT, &wire::encode(&self.text));
        let own = own.and_then(|view| {
            view.map(|view| wire::decode::<View>(&view)).transpose().map_err(|it| it.to_string())
        });
        let (view, is_own) = match (own, &self.parsed) {
            (Ok(Some(view)), _) => (view, true),
            (_, Ok(input)) => (input.view.clone(), false),
            (own, Err(error)) => {
                own.err()
                    .inspect(|cause| warn(&format!("the strategy's `parse_input` says: {cause}")));
                return Err(Unreadable { error: error.clone(), text: self.text });
            }
        };
        // Another judge may not count the turns, and its views are then all of turn 0.
        let is_of_this_game =
            |private: &Private| private.turn < view.turn() || is_own && private.turn == view.turn();
        let private = read_private(&private_file(&self.name), warn).filter(is_of_this_game);
        let restored = private.map_or(Ok(()), |private| restore(plugin, &start, &private, warn));
        if let Err(cause) = restored.and_then(|()| self.think(plugin, &view)) {
            warn(&format!("turn {}: {cause}", view.turn()));
        }
        Ok(())
    }

    fn think(&self, plugin: &mut dyn Plugin, view: &View) -> Result<(), String> {
        // A tenth of what is left is kept for saving.
        let time = self.stop_by.saturating_duration_since(Instant::now()) * 9 / 10;
        let action = plugin.act(&wire::encode(view), Some(time))?;
        let action =
            wire::decode(&action).map_err(|error| format!("its answer is no action: {error}"))?;
        write_letter(&self.out, action)
            .map_err(|error| format!("cannot write {}: {error}", out_file(&self.name)))?;
        let saved =
            plugin.call(operation::SAVE, &[]).map_err(|cause| format!("while saving: {cause}"))?;
        let Some(checkpoint) = saved else { return Ok(()) };
        let path = private_file(&self.name);
        write_private(&path, &Private { turn: view.turn(), checkpoint: checkpoint.into() })
            .map_err(|error| format!("cannot write {path}: {error}"))
    }
}

fn restore(
    plugin: &mut dyn Plugin,
    start: &[u8],
    private: &Private,
    warn: &dyn Fn(&str),
) -> Result<(), String> {
    let Err(cause) = plugin.call(operation::RESTORE, &private.checkpoint) else { return Ok(()) };
    warn(&format!("it starts fresh, since its state could not be restored: {cause}"));
    // A restore that failed may have done half its work.
    plugin.call(operation::START, start).map(drop)
}

/// One write of two bytes, so the file never holds less than a letter.
fn write_letter(mut out: &File, action: Action) -> io::Result<()> {
    out.rewind()?;
    out.write_all(&[action.letter() as u8, b'\n'])
}

fn read(path: &str, limit: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let (data, mut bytes) = (fs::metadata(path)?, Vec::new());
    if !data.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if data.len() > limit {
        return Err(io::Error::other(format!("it is over the limit of {} KiB", limit >> 10)));
    }
    File::open(path)?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}

fn read_private(path: &str, warn: &dyn Fn(&str)) -> Option<Private> {
    let bytes =
        Path::new(path).exists().then(|| read(path, LONGEST_PRIVATE).unwrap_or_default())?;
    let intact =
        bytes.split_first_chunk().filter(|(hash, rest)| blake3::hash(rest).as_bytes() == *hash);
    let private = intact.and_then(|(_, rest)| wire::decode(rest).ok());
    if private.is_none() {
        warn(&format!("{path} is damaged, so the bot starts fresh"));
    }
    private
}

/// Whole or not at all. The unfinished file has one name, so that kills leave no more than one.
fn write_private(path: &str, private: &Private) -> io::Result<()> {
    let (private, unfinished) = (wire::encode(private), format!("{path}.new"));
    fs::write(&unfinished, [blake3::hash(&private).as_bytes(), private.as_slice()].concat())?;
    fs::rename(unfinished, path)
}
