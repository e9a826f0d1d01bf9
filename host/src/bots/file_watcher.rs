//! Notices when the content of a bot's or a game's files changes.
//!
//! File events only say when to look, and a poll stands in where there are none. What counts is a
//! hash of the content, so reading, touching and saving the same text change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::DirEntry;

use super::cargo::inputs::{self, Inputs, hash};
use super::cargo::{Cargo, Layout};
use super::{BotSource, Library, ProgramSpec, program};
use crate::base::interrupt;
use crate::platform::files;

const POLL: Duration = Duration::from_millis(200);
/// A save is several operations. Unless an event tells of its end, the files must hold still this
/// long before they are read.
const SETTLE: Duration = Duration::from_millis(8);
/// Events beyond this many are dropped; the poll finds what they told of.
const BACKLOG: usize = 1024;

type Stamps = BTreeMap<PathBuf, [i64; 4]>;

/// A file that an event has named.
struct Hint {
    path: PathBuf,
    /// Whether its writer has closed it, or renamed it into place.
    is_whole: bool,
}

pub struct FileWatcher {
    files: BTreeSet<PathBuf>,
    crates: BTreeSet<PathBuf>,
    inputs: Inputs,
    program: Option<ProgramSpec>,
    stamps: Stamps,
    hashes: BTreeMap<PathBuf, blake3::Hash>,
    watcher: Option<RecommendedWatcher>,
    hints: Receiver<Hint>,
    /// The files that were whole by their last hint since the last look.
    whole: BTreeSet<PathBuf>,
}

impl FileWatcher {
    /// Starts from the files of `source` and the `config` as they are now.
    pub fn new(source: &BotSource, config: Option<&Path>) -> Self {
        let (sender, hints) = sync_channel(BACKLOG);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(notify::Event { kind, paths, .. }) = event else { return };
            let is_whole = match kind {
                EventKind::Access(AccessKind::Close(AccessMode::Write))
                | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => true,
                // Each end of a rename has had an event of its own.
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => {
                    return;
                }
                _ => false,
            };
            for path in paths {
                // An editor may close an empty file first.
                let is_whole = is_whole && fs::metadata(&path).is_ok_and(|file| file.len() > 0);
                let _ = sender.try_send(Hint { path, is_whole });
            }
        });
        let (files, crates, inputs, stamps, hashes, whole) = Default::default();
        let mut sources = Self {
            files,
            crates,
            inputs,
            program: None,
            stamps,
            hashes,
            watcher: watcher.ok(),
            hints,
            whole,
        };
        sources.files.extend(config.map(absolute));
        sources.follow(source);
        sources
    }

    /// Takes in files that belong to `source` and were not known, without calling that a change.
    pub fn follow(&mut self, source: &BotSource) {
        let known = self.scan();
        match source {
            BotSource::Bundled => {}
            BotSource::Library(path) => drop(self.files.insert(absolute(path))),
            BotSource::Program(spec) => {
                self.program = Some(ProgramSpec { path: absolute(&spec.path), ..spec.clone() })
            }
            BotSource::Crate(folder) => {
                let layout = Cargo::of(folder).as_ref().map(Layout::of).unwrap_or_default();
                self.crates.extend(layout.folders);
                self.files.extend(layout.files);
            }
        }
        self.adopt(&known);
    }

    /// The same for the files that `library` has just been built from.
    pub fn include(&mut self, library: Option<&Library>) {
        let Some(Library { inputs, .. }) = library else { return };
        let known = self.scan();
        self.inputs.extend(inputs);
        self.adopt(&known);
    }

    fn adopt(&mut self, known: &Stamps) {
        for (path, stamp) in self.scan().into_iter().filter(|(path, _)| !known.contains_key(path)) {
            if let Ok(hash) = hash(&path) {
                self.hashes.entry(path.clone()).or_insert(hash);
                self.stamps.entry(path).or_insert(stamp);
            }
        }
    }

    /// Waits for a change, and gives the files that changed; `None` when interrupted or unwanted.
    pub fn await_change(&mut self, is_unwanted: &dyn Fn() -> bool) -> Option<Vec<PathBuf>> {
        while !interrupt::is_raised() && !is_unwanted() {
            let changed = self.changes();
            if !changed.is_empty() {
                return Some(changed);
            }
            self.await_hint();
        }
        None
    }

    /// The files that have changed since the last look, once they hold still.
    pub fn changes(&mut self) -> Vec<PathBuf> {
        let mut stamps = self.scan();
        // After the scan, so that a writer who has begun again is seen to have.
        for hint in Vec::from_iter(self.hints.try_iter().take(BACKLOG)) {
            self.take_hint(hint);
        }
        let whole = std::mem::take(&mut self.whole);
        let is_whole = |path: &PathBuf| {
            let (old, new) = (self.stamps.get(path), stamps.get(path));
            new.is_some() && (old == new || whole.contains(path))
        };
        let mut is_settled =
            stamps.keys().chain(self.stamps.keys()).chain(self.hashes.keys()).all(is_whole);
        while !is_settled {
            interrupt::sleep(SETTLE);
            let again = self.scan();
            is_settled = again == stamps || interrupt::is_raised();
            stamps = again;
        }
        self.update_stamps(stamps)
    }

    /// Waits for a hint, and then for more until one of the files is whole. That also bounds the
    /// scans that a stream of unrelated events can cause.
    fn await_hint(&mut self) {
        if self.watcher.is_none() {
            return interrupt::sleep(POLL);
        }
        let mut hint = self.hints.recv_timeout(POLL).ok();
        let began = Instant::now();
        while let Some(next) = hint.take() {
            let ends_a_save = self.hashes.contains_key(&next.path) & self.take_hint(next);
            let left = SETTLE.checked_sub(began.elapsed()).filter(|_| !ends_a_save);
            hint = left.and_then(|left| self.hints.recv_timeout(left).ok());
        }
    }

    /// Tells whether the file may be read at once.
    fn take_hint(&mut self, Hint { path, is_whole }: Hint) -> bool {
        // Where time stamps are coarse, only the event tells of a second write.
        self.stamps.remove(&path);
        // A program's files are copied at once, so all of them must hold still.
        let is_whole = is_whole && self.program.is_none();
        self.whole.remove(&path);
        self.whole.extend(is_whole.then_some(path));
        is_whole
    }

    fn update_stamps(&mut self, stamps: Stamps) -> Vec<PathBuf> {
        let mut changed: Vec<PathBuf> = self
            .hashes
            .extract_if(.., |path, _| !stamps.contains_key(path))
            .map(|(path, _)| path)
            .collect();
        for (path, _) in stamps.iter().filter(|&(path, stamp)| self.stamps.get(path) != Some(stamp))
        {
            if let Ok(hash) = hash(path)
                && self.hashes.insert(path.clone(), hash) != Some(hash)
            {
                changed.push(path.clone());
            }
        }
        self.stamps = stamps;
        changed
    }

    /// Lists the files, and watches their folders anew: a watch dies with its folder.
    fn scan(&mut self) -> Stamps {
        let mut paths: Vec<PathBuf> = self.files.iter().cloned().collect();
        paths.extend(self.inputs.files());
        paths.extend(self.crates.iter().flat_map(|folder| inputs::walk(folder, is_source)));
        if let Some(spec) = &self.program {
            let (root, files) = program::listing(spec).unwrap_or_default();
            paths.extend(files.iter().map(|file| root.join(file)).chain([spec.path.clone()]));
        }
        let folders: BTreeSet<&Path> = paths.iter().filter_map(|path| path.parent()).collect();
        if let Some(watcher) = &mut self.watcher {
            let watched = watcher.watched_paths().unwrap_or_default();
            for folder in
                folders.into_iter().filter(|&folder| !watched.iter().any(|it| it.path == folder))
            {
                let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        let stamp = |path: PathBuf| {
            let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
            Some((path, files::stamp(&metadata)))
        };
        paths.into_iter().filter_map(stamp).collect()
    }
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Whether an entry under a crate's folder is Rust source, a manifest, or a folder that may hold them.
fn is_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    (entry.file_type().is_dir() || name.ends_with(".rs") || name == "Cargo.toml")
        && inputs::is_in_package(entry)
}
