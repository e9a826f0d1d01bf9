//! Notices when the content of a bot's or a game's files changes.
//!
//! File events only say when to look, and a poll stands in where there are none. What counts is a
//! hash of the content, so reading, touching and saving the same text change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, SystemTime};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::DirEntry;

use super::cargo::inputs::{self, Inputs, hash};
use super::cargo::{Cargo, Layout};
use super::{BotSource, ProgramSpec, program};
use crate::base::interrupt;
use crate::platform::files;

/// A save is several operations. Unless an event tells of its end, the files must hold still this
/// long before they are read.
pub const SETTLE: Duration = Duration::from_millis(8);
/// Events beyond this many are dropped; the poll finds what they told of.
pub const BACKLOG: usize = 1024;

/// Tells of each event, with the file if the event says that it is whole.
pub type Wake = SyncSender<Option<PathBuf>>;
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
}

impl FileWatcher {
    /// Starts from the files of `source` as they are now.
    pub fn of_source(source: &BotSource, wake: &Wake) -> Self {
        let mut watcher = Self::new(wake.clone());
        watcher.add(source);
        watcher.start()
    }

    pub fn of_file(path: Option<&Path>, wake: &Wake) -> Self {
        let mut watcher = Self::new(wake.clone());
        watcher.files.extend(path.map(absolute));
        watcher.start()
    }

    fn new(wake: Wake) -> Self {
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
                let _ = sender.try_send(Hint { path: path.clone(), is_whole });
                let _ = wake.try_send(is_whole.then_some(path));
            }
        });
        Self {
            files: BTreeSet::new(),
            crates: BTreeSet::new(),
            inputs: Inputs::default(),
            program: None,
            stamps: Stamps::new(),
            hashes: BTreeMap::new(),
            watcher: watcher.ok(),
            hints,
        }
    }

    fn start(mut self) -> Self {
        let stamps = self.scan();
        self.update_stamps(stamps);
        self
    }

    fn add(&mut self, source: &BotSource) {
        match source {
            BotSource::Human | BotSource::Bundled => {}
            BotSource::Library(path) => drop(self.files.insert(absolute(path))),
            BotSource::Program(spec) => {
                self.program = Some(ProgramSpec { path: absolute(&spec.path), ..spec.clone() })
            }
            BotSource::Crate(folder) => {
                let layout = Cargo::of(folder).as_ref().map(Layout::of).unwrap_or_default();
                self.crates.extend(layout.folders);
                self.inputs.settings.extend(layout.files);
            }
        }
    }

    /// Takes in files that belong to `source` and were not known. Only those that have been touched
    /// `since` then count as changed.
    pub fn follow(&mut self, source: &BotSource, since: SystemTime) {
        let known = self.scan();
        self.add(source);
        self.adopt(&known, since);
    }

    /// The same for the files that a library has been built from.
    pub fn include(&mut self, inputs: &Inputs, since: SystemTime) {
        let known = self.scan();
        self.inputs.extend(inputs);
        self.adopt(&known, since);
    }

    fn adopt(&mut self, known: &Stamps, since: SystemTime) {
        for (path, stamp) in self.scan().into_iter().filter(|(path, _)| !known.contains_key(path)) {
            if let Ok(hash) = hash(&path)
                && inputs::is_untouched_since(&path, since)
            {
                self.hashes.entry(path.clone()).or_insert(hash);
                self.stamps.entry(path).or_insert(stamp);
            }
        }
    }

    /// Whether `file` is one that may be read as soon as it is whole. A program's files are copied
    /// at once, so all of them must hold still.
    pub fn follows(&self, file: &Path) -> bool {
        self.program.is_none() && self.hashes.contains_key(file)
    }

    /// Whether any file has changed since the last look. Waits until they hold still.
    pub fn has_changed(&mut self) -> bool {
        let mut stamps = self.scan();
        // After the scan, so that a writer who has begun again is seen to have.
        let mut last_hints = BTreeMap::new();
        for Hint { path, is_whole } in self.hints.try_iter().take(BACKLOG) {
            // Where time stamps are coarse, only the event tells of a second write.
            self.stamps.remove(&path);
            last_hints.insert(path, is_whole && self.program.is_none());
        }
        let is_whole = |path: &PathBuf| {
            let (old, new) = (self.stamps.get(path), stamps.get(path));
            new.is_some() && (old == new || last_hints.get(path) == Some(&true))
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

    /// Tells whether any content differs.
    fn update_stamps(&mut self, stamps: Stamps) -> bool {
        let mut has_changed = self.hashes.keys().any(|path| !stamps.contains_key(path));
        self.hashes.retain(|path, _| stamps.contains_key(path));
        for (path, stamp) in &stamps {
            if self.stamps.get(path) != Some(stamp)
                && let Ok(hash) = hash(path)
            {
                has_changed |= self.hashes.insert(path.clone(), hash) != Some(hash);
            }
        }
        self.stamps = stamps;
        has_changed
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

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Whether an entry under a crate's folder is Rust source, a manifest, or a folder that may hold them.
fn is_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    (entry.file_type().is_dir() || name.ends_with(".rs") || name == "Cargo.toml")
        && inputs::is_in_package(entry)
}
