//! Remembers whose code each package's outputs in a build folder were compiled from.
//!
//! Cargo takes an output as fresh if no source has a later date, and gives packages of one name in
//! different workspaces the same outputs. So it would pass off one crate as another, or miss a file
//! that was replaced by an older one. The history tells when its judgement can be trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::inputs::{self, Inputs};
use super::layout::Package;
use crate::base::{Error, Result, interrupt};
use crate::platform::files;

/// Every user's workspace has a copy of these. They read no file outside their folders, so equal
/// copies can share their outputs.
const API_PACKAGES: [&str; 2] = ["turncoat-abi", "turncoat-plugin-api"];

/// Whoever opens one must hold the lock on its build folder.
pub struct CompileHistory {
    folder: PathBuf,
    /// That of the crate that is being built.
    workspace: PathBuf,
}

/// What is known of one package's outputs.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// Tells the package from all others that cargo may take for it.
    owner: String,
    /// Those of every build that it was in, since a package may include any other's files.
    inputs: Inputs,
    stamps: BTreeMap<PathBuf, [i64; 4]>,
    /// When cargo last finished with the package. It notices any source with a later date.
    checked: SystemTime,
    /// A build that fails does not say which files it has read.
    has_failed: bool,
}

impl CompileHistory {
    pub fn open(folder: PathBuf, workspace: &Path) -> Result<Self> {
        fs::create_dir_all(&folder).map_err(|error| Error::file("create", &folder, error))?;
        Ok(Self { folder, workspace: workspace.to_owned() })
    }

    /// The time by the clock that dates files, which lags behind the system's.
    pub fn now(&self) -> Result<SystemTime> {
        let path = self.folder.join("clock");
        let now = fs::write(&path, "-").and_then(|()| fs::metadata(&path)?.modified());
        now.map_err(|error| Error::file("write", &path, error))
    }

    /// A checkout's files are new whatever they hold, so cargo would compile the API again. Its
    /// content decides whose outputs it has, and so its dates need not.
    pub fn backdate_api<'a>(&self, packages: impl Iterator<Item = &'a Package>) -> Result<()> {
        for package in packages.filter(|package| is_api(package)) {
            let sources = inputs::walk(&package.folder, inputs::is_in_package);
            sources.for_each(|file| files::date_as_the_host(&file));
        }
        // That must not pass for a save during the build that follows.
        let backdated = self.now()?;
        while self.now()? == backdated && !interrupt::is_raised() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// The package's entry, if cargo can be left to decide whether to compile it. The entry is gone
    /// until it is put back, so that a host that is killed meanwhile vouches for nothing.
    pub fn take(&self, package: &Package) -> Result<Option<Entry>> {
        let mut texts = BTreeSet::new();
        for path in self.paths(package) {
            texts.insert(fs::read(&path).unwrap_or_default());
            files::remove(&path).map_err(|error| Error::file("remove", &path, error))?;
        }
        let text = texts.pop_first().filter(|_| texts.is_empty());
        let entry = text.and_then(|text| serde_json::from_slice::<Entry>(&text).ok());
        Ok(entry.filter(|entry| entry.owner == self.owner(package) && entry.shows_every_change()))
    }

    /// The entry of a package that has no outputs.
    pub fn blank(&self, package: &Package) -> Entry {
        Entry {
            owner: self.owner(package),
            inputs: Inputs::default(),
            stamps: BTreeMap::new(),
            checked: SystemTime::UNIX_EPOCH,
            has_failed: false,
        }
    }

    /// Notes a run of cargo that `began` then, with its `inputs` unless it failed. Tells whether
    /// the package's outputs are known to be of its sources.
    pub fn put_back(
        &self,
        package: &Package,
        mut entry: Entry,
        inputs: Option<&Inputs>,
        began: SystemTime,
    ) -> Result<bool> {
        if entry.owner != self.owner(package) {
            return Ok(false);
        }
        if !is_api(package) {
            inputs.inspect(|inputs| entry.inputs.extend(inputs));
            if entry.has_failed && inputs.is_some() && !entry.shows_every_new_file() {
                return Ok(false);
            }
            entry.update(inputs.is_none(), began);
        }
        for path in self.paths(package) {
            let json = serde_json::to_vec(&entry).map_err(std::io::Error::other);
            json.and_then(|json| fs::write(&path, json))
                .map_err(|error| Error::file("write", &path, error))?;
        }
        Ok(true)
    }

    /// Outputs are named after the package, and after its library.
    fn paths(&self, package: &Package) -> BTreeSet<PathBuf> {
        let names = [&package.name, &package.crate_name];
        names.map(|name| self.folder.join(name.replace('-', "_") + ".json")).into()
    }

    fn owner(&self, package: &Package) -> String {
        let Package { version, folder, .. } = package;
        match is_api(package) {
            true => inputs::digest(inputs::walk(folder, inputs::is_in_package).collect(), folder),
            false => format!("{:?}", (version, folder, &self.workspace)),
        }
    }
}

impl Entry {
    /// Whether each file is untouched, or has a date by which cargo sees that it is not.
    fn shows_every_change(&self) -> bool {
        let files = self.inputs.files();
        let is_untouched = |file: &PathBuf| self.stamps.get(file).copied() == stamp(file);
        self.stamps.keys().all(|file| files.contains(file))
            && files.iter().all(|file| is_untouched(file) || self.is_later(file))
    }

    /// The same for files that a failed build may have read, and that have only now become known.
    fn shows_every_new_file(&self) -> bool {
        let files = self.inputs.files();
        files.iter().all(|file| self.stamps.contains_key(file) || self.is_later(file))
    }

    fn is_later(&self, file: &Path) -> bool {
        date(file).is_some_and(|date| date > self.checked)
    }

    fn update(&mut self, has_failed: bool, began: SystemTime) {
        // Cargo notices a save that came while it ran, unless that brought an older file.
        let is_noticed =
            |file: &PathBuf| inputs::is_untouched_since(file, began) || date(file) >= Some(began);
        let files = self.inputs.files().into_iter().filter(is_noticed);
        self.stamps = files.filter_map(|file| Some((file.clone(), stamp(&file)?))).collect();
        self.checked = SystemTime::now();
        self.has_failed = has_failed;
    }
}

fn is_api(package: &Package) -> bool {
    API_PACKAGES.contains(&package.name.as_str())
}

fn stamp(file: &Path) -> Option<[i64; 4]> {
    fs::metadata(file).ok().as_ref().map(files::stamp)
}

fn date(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|metadata| metadata.modified()).ok()
}
