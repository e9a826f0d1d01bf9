//! Gives a new target folder the registry's packages that an earlier build has compiled.
//!
//! Only downloaded packages are shared, since a version of one never changes. Cargo still judges
//! each copy by its fingerprint, and compiles it again for another compiler, flags or features.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use cargo_metadata::{Artifact, BuildScript, PackageId};
use walkdir::WalkDir;

use super::lock;
use crate::platform::{cache, files};

const FINGERPRINTS: &str = ".fingerprint";

/// The compiled packages of a registry in one build.
#[derive(Default)]
pub struct Dependencies {
    /// Each file or folder that cargo made. Its name ends in the hash of its unit.
    outputs: Vec<(PackageId, PathBuf)>,
    any_compiled: bool,
}

impl Dependencies {
    pub fn add(&mut self, artifact: &Artifact) {
        // A vendored package has a registry's id too, and may have been edited.
        let registry = artifact.manifest_path.ancestors().nth(3);
        if artifact.package_id.repr.starts_with("registry+")
            && registry.is_some_and(|folder| folder.ends_with("registry/src"))
        {
            self.any_compiled |= !artifact.fresh;
            for file in &artifact.filenames {
                let unit = file.parent().filter(|_| artifact.target.is_custom_build());
                self.outputs.push((artifact.package_id.clone(), unit.unwrap_or(file).into()));
            }
        }
    }

    pub fn add_run(&mut self, run: &BuildScript) {
        // One that links to a library may depend on what is installed, so it runs again.
        let is_shared = self.outputs.iter().any(|(package, _)| *package == run.package_id);
        if let Some(unit) = run.out_dir.parent().filter(|_| is_shared && run.linked_libs.is_empty())
        {
            self.outputs.push((run.package_id.clone(), unit.into()));
        }
    }

    /// Puts them in the cache, in place of those there, if any is new. A failure only costs time.
    pub fn keep(&self, build_folder: &Path, profile: &str) {
        static HAS_FAILED: AtomicBool = AtomicBool::new(false);
        let keep = || {
            let store = store(profile)?;
            if self.outputs.is_empty() || !self.any_compiled && store.exists() {
                return Ok(());
            }
            let _locks = hold(&store, &build_folder.join(profile))?;
            let unfinished = store.with_extension("new");
            files::remove(&unfinished)?;
            files::remove(&store)?;
            copy_all(self.paths()?, build_folder, &unfinished)
                .and_then(|()| fs::rename(&unfinished, &store))
                .or_else(|error| files::remove(&unfinished).and(Err(error)))
        };
        if !HAS_FAILED.load(Ordering::Relaxed) && keep().is_err() {
            HAS_FAILED.store(true, Ordering::Relaxed);
        }
    }

    /// All that belongs to their units.
    fn paths(&self) -> io::Result<Vec<PathBuf>> {
        let hash = |path: &Path| Some(path.file_stem()?.to_str()?.rsplit_once('-')?.1.to_owned());
        let hashes: BTreeSet<String> = self.outputs.iter().filter_map(|it| hash(&it.1)).collect();
        let profiles: BTreeSet<&Path> =
            self.outputs.iter().filter_map(|it| it.1.ancestors().nth(2)).collect();
        let mut paths = Vec::new();
        for profile in profiles {
            for kind in ["deps", "build", FINGERPRINTS] {
                for entry in fs::read_dir(profile.join(kind))? {
                    let path = entry?.path();
                    paths.extend(hash(&path).filter(|it| hashes.contains(it)).map(|_| path));
                }
            }
        }
        Ok(paths)
    }
}

/// Copies what the cache has into `build_folder`, unless something has been built there.
pub fn provide(build_folder: &Path, profile: &str) {
    let own = build_folder.join(profile);
    let provide = || {
        let store = store(profile)?;
        if own.join(FINGERPRINTS).exists() || !store.exists() {
            return Ok(());
        }
        let _locks = hold(&store, &own)?;
        copy_all(vec![store.clone()], &store, build_folder)
    };
    // Cargo compiles whatever is missing.
    let _ = provide();
}

fn store(profile: &str) -> io::Result<PathBuf> {
    Ok(cache::folder()?.join("dependencies").join(profile))
}

/// Keeps other hosts from the store, and cargo from the folder of a profile.
fn hold(store: &Path, profile: &Path) -> io::Result<[File; 2]> {
    let stores = store.parent().unwrap_or(store);
    fs::create_dir_all(stores).and_then(|()| fs::create_dir_all(profile))?;
    let hosts = lock::hold(stores).map_err(|error| io::Error::other(error.to_string()))?;
    let cargos = File::options().append(true).create(true).open(profile.join(".cargo-lock"))?;
    cargos.try_lock()?;
    Ok([hosts, cargos])
}

/// Copies `paths`, which are under `from`, with their dates, which cargo compares.
fn copy_all(paths: Vec<PathBuf>, from: &Path, to: &Path) -> io::Result<()> {
    let mut entries = paths.iter().flat_map(WalkDir::new).collect::<Result<Vec<_>, _>>()?;
    // A copy that is cut short must leave no fingerprint without its outputs.
    entries.sort_by_key(|entry| entry.path().iter().any(|name| name == FINGERPRINTS));
    for entry in entries {
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            files::copy(entry.path(), &copy)?;
            File::open(copy)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}
