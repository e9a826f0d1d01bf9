//! The folder in which cargo compiles for the host, and in which every crate gets its own code.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

use cargo_metadata::{Artifact, Message};
use walkdir::WalkDir;

use super::freshness::{CompileHistory, Entry};
use super::inputs::{self, Inputs};
use super::layout::Package;
use super::{Cargo, Layout};
use crate::base::{Error, Result, interrupt, limits, notice};
use crate::builds::cache;
use crate::builds::compile_errors::CompileErrors;
use crate::platform::files;

/// One for the packages that only cargo knows of, one for those in doubt, one to see that they are
/// not any more, and one to spare.
const MOST_RUNS: usize = 4;

/// No other host builds in it while this lives.
pub struct BuildFolder {
    path: PathBuf,
    profile: &'static str,
    /// What every command here takes.
    options: Vec<OsString>,
    limit: Duration,
    _lock: File,
}

/// A crate, compiled from its sources as they are now.
pub struct Compiled {
    pub messages: Vec<Message>,
    /// The files that cargo made of the crate's library.
    pub outputs: Vec<PathBuf>,
    pub inputs: Inputs,
    /// When cargo began, by the clock that dates files.
    pub began: SystemTime,
}

impl BuildFolder {
    /// Waits for the folder of this `purpose` and `compiler`, for builds in `profile` that take
    /// `options` and at most `limit`. Builds that cargo would lay out differently have different
    /// folders, since it cleans only the layout at hand.
    pub fn hold(
        purpose: &str,
        cargo: &Cargo,
        compiler: &str,
        profile: &'static str,
        options: &[String],
        limit: Duration,
    ) -> Result<Self> {
        let mut key = cargo.configured(&["build.target", "build.rustc", "include", "unstable"]);
        for (name, value) in inputs::environment() {
            if name == "CARGO_BUILD_TARGET" || name.starts_with("CARGO_UNSTABLE_") {
                key.push(format!("{name}={value:?}"));
            }
        }
        let (path, _lock) = cache::build_folder(purpose, &format!("{compiler}{key:?}"))?;
        static ONCE: Once = Once::new();
        ONCE.call_once(|| empty_if_too_large(&path));

        let quoted = toml::Value::from(path.to_string_lossy().as_ref());
        let own = [
            format!("--profile={profile}").into(),
            format!("--config=build.build-dir={quoted}").into(),
            "--target-dir".into(),
            path.clone().into(),
        ];
        let options = own.into_iter().chain(options.iter().map(OsString::from)).collect();
        Ok(Self { path, profile, options, limit, _lock })
    }

    /// Runs `cargo COMMAND --lib OPTIONS`, after cleaning what cargo would wrongly take as fresh.
    pub fn compile(
        &self,
        cargo: &Cargo,
        layout: &mut Layout,
        command: &str,
        options: &[&str],
    ) -> Result<Compiled> {
        let history = self.path.join("turncoat").join(self.profile);
        let history = CompileHistory::open(history, &layout.workspace)?;
        let options = [&["--lib", "--config=build.dep-info-basedir='/'"], options].concat();
        if let Some(tree) = &cargo.checkout {
            history
                .backdate_api(layout.packages.iter().filter(|it| it.folder.starts_with(tree)))?;
        }
        let mut unproven = Vec::new();
        for _ in 0..MOST_RUNS {
            let began = history.now()?;
            let entries = self.take_or_clean(cargo, &layout.packages, &history)?;
            let compiled = self
                .run(cargo, command, &options, &show)
                .and_then(|messages| self.read(messages, cargo, layout, began));
            let inputs = compiled.as_ref().ok().map(|compiled| &compiled.inputs);
            let mut proven = Vec::new();
            for (package, entry) in entries {
                if history.put_back(package, entry, inputs, began)? {
                    proven.push(package.folder.clone());
                }
            }
            let compiled = compiled?;
            unproven = artifacts(&compiled.messages).filter_map(folder_of).collect();
            unproven.retain(|folder| !proven.contains(folder));
            // One more run shows that a lock file that cargo has just written is the one it used.
            let is_locked = inputs::is_untouched_since(&layout.workspace.join("Cargo.lock"), began);
            if unproven.is_empty() && is_locked {
                return Ok(compiled);
            }
            for folder in &unproven {
                layout.add(cargo, folder.clone());
            }
        }
        let subject = unproven.first().unwrap_or(&cargo.folder).display();
        Err(Error::new(format!("cargo will not compile {subject} from its sources as they are"))
            .hint("stop whatever keeps writing to it, or to its Cargo.lock"))
    }

    /// The entry of each package whose outputs are its own, or are gone.
    fn take_or_clean<'a>(
        &self,
        cargo: &Cargo,
        packages: &'a [Package],
        history: &CompileHistory,
    ) -> Result<BTreeMap<&'a Package, Entry>> {
        let mut entries = BTreeMap::new();
        let mut doubted = Vec::new();
        for package in packages {
            match history.take(package)? {
                Some(entry) => drop(entries.insert(package, entry)),
                None => doubted.push(package),
            }
        }
        if !doubted.is_empty() && !self.clean(cargo, &doubted) {
            // A `[patch]` that nothing uses is no package to cargo, and spoils the whole command.
            doubted.retain(|&package| !interrupt::is_raised() && self.clean(cargo, &[package]));
        }
        entries.extend(doubted.into_iter().map(|package| (package, history.blank(package))));
        Ok(entries)
    }

    /// Tells whether it worked. What keeps it from working, the build says too.
    fn clean(&self, cargo: &Cargo, packages: &[&Package]) -> bool {
        let names = packages.iter().map(|package| format!("--package={}", package.name).into());
        let options: Vec<OsString> = names.chain(self.options.iter().cloned()).collect();
        let downloads = |line: &str| {
            if line.trim_start().starts_with("Download") {
                notice::say(line);
            }
        };
        cargo.run("clean", &options, |tool| tool.limit(self.limit).stream(downloads).1.is_ok())
    }

    /// Runs a command that compiles, and leaves it to cargo to tell what is fresh.
    pub fn run(
        &self,
        cargo: &Cargo,
        command: &str,
        options: &[&str],
        show: &dyn Fn(&str),
    ) -> Result<Vec<Message>> {
        let mut all = self.options.clone();
        all.push("--message-format=json-render-diagnostics".into());
        all.extend(options.iter().map(OsString::from));
        let mut errors = CompileErrors::default();
        let (json, outcome) = cargo.run(command, &all, |tool| {
            tool.limit(self.limit).stream(|line| {
                errors.push(line);
                show(line);
            })
        });
        outcome.map_err(|failure| errors.explain_briefly(failure))?;
        Ok(Message::parse_stream(json.as_bytes()).flatten().collect())
    }

    fn read(
        &self,
        messages: Vec<Message>,
        cargo: &Cargo,
        layout: &Layout,
        began: SystemTime,
    ) -> Result<Compiled> {
        let own = artifacts(&messages).filter(|artifact| {
            !artifact.target.is_custom_build()
                && folder_of(artifact).as_ref() == Some(&cargo.folder)
        });
        let outputs: Vec<PathBuf> = own.flat_map(|it| &it.filenames).map(Into::into).collect();
        let library = outputs.first().ok_or_else(|| Error::new("cargo names no library"))?;
        let mut inputs = Inputs::listed_beside(library, &self.path)
            .map_err(|error| Error::file("read", &library.with_extension("d"), error))?;
        let scripted = layout.packages.iter().filter(|package| package.has_build_script);
        inputs.packages.extend(scripted.map(|package| package.folder.clone()));
        Ok(Compiled { messages, outputs, inputs, began })
    }
}

/// Passes on a line of cargo's.
pub fn show(line: &str) {
    if !line.trim_start().starts_with("Finished") {
        notice::say(line);
    }
}

pub fn artifacts(messages: &[Message]) -> impl Iterator<Item = &Artifact> {
    messages.iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    })
}

/// The folder of the artifact's package, if that is built from a path.
fn folder_of(artifact: &Artifact) -> Option<PathBuf> {
    let folder = artifact.manifest_path.parent()?;
    artifact.package_id.repr.starts_with("path+").then(|| folder.canonicalize().ok())?
}

/// Cargo never removes what it compiled for other crates, versions or flags.
fn empty_if_too_large(folder: &Path) {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let bytes: u64 = entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum();
    if bytes > limits::BUILD_FOLDER.0 as u64 {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let _ = files::remove(&entry.path());
        }
    }
}
