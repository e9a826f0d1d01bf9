//! Which packages a crate is built from, as far as their manifests can be read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata};

use super::Cargo;

/// A package that cargo builds from a path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub name: String,
    /// The name of its library.
    pub crate_name: String,
    pub version: String,
    pub folder: PathBuf,
    pub has_build_script: bool,
}

#[derive(Default)]
pub struct Layout {
    /// The crate's folder and those of its path dependencies.
    pub folders: BTreeSet<PathBuf>,
    /// The package in each of those folders whose manifest can be read.
    pub(super) packages: Vec<Package>,
    /// The root of the crate's workspace.
    pub(super) workspace: PathBuf,
    /// What says how they are built, such as manifests and configs. The files need not exist.
    pub files: BTreeSet<PathBuf>,
}

impl Layout {
    pub fn of(cargo: &Cargo) -> Self {
        let mut layout = Self::default();
        layout.files.extend(cargo.settings_files());
        layout.add(cargo, cargo.folder.clone());
        layout
    }

    /// Adds the package in `folder`, with its path dependencies.
    pub(super) fn add(&mut self, cargo: &Cargo, folder: PathBuf) {
        let mut known: Vec<cargo_metadata::Package> = Vec::new();
        let mut pending = vec![folder];
        while let Some(folder) = pending.pop() {
            if !self.folders.insert(folder.clone()) {
                continue;
            }
            // Any manifest above may be, or become, that of its workspace.
            self.files.extend(folder.ancestors().map(|above| above.join("Cargo.toml")));
            self.files.insert(folder.join("build.rs"));
            let manifest = folder.join("Cargo.toml");
            if !known.iter().any(|package| package.manifest_path == manifest)
                && let Some(metadata) = metadata(&cargo.for_crate(&folder))
            {
                if folder == cargo.folder {
                    self.workspace = metadata.workspace_root.into();
                    let files = ["Cargo.toml", "Cargo.lock"].map(|name| self.workspace.join(name));
                    self.files.extend(files);
                    pending.extend(patches(&self.workspace).into_iter().flatten());
                }
                known.extend(metadata.packages);
            }
            let Some(package) = known.iter().find(|it| it.manifest_path == manifest) else {
                continue;
            };
            let built =
                package.dependencies.iter().filter(|it| it.kind != DependencyKind::Development);
            pending.extend(built.filter_map(|it| it.path.as_ref()?.canonicalize().ok()));
            self.packages.push(Package::new(package, folder));
        }
    }
}

impl Package {
    fn new(package: &cargo_metadata::Package, folder: PathBuf) -> Self {
        let is_library = |target: &&cargo_metadata::Target| {
            target.is_lib() || target.is_rlib() || target.is_cdylib() || target.is_dylib()
        };
        let library = package.targets.iter().find(is_library);
        Self {
            name: package.name.to_string(),
            crate_name: library.map_or(package.name.as_str(), |it| &it.name).replace('-', "_"),
            version: package.version.to_string(),
            folder,
            has_build_script: package.targets.iter().any(|target| target.is_custom_build()),
        }
    }
}

fn metadata(cargo: &Cargo) -> Option<Metadata> {
    let json = cargo.run("metadata", &["--no-deps", "--format-version=1"], |tool| tool.run());
    serde_json::from_str(&json.ok()?).ok()
}

/// The folders under `[patch]`, which cargo reports only after resolving every dependency.
fn patches(workspace: &Path) -> Option<Vec<PathBuf>> {
    let text = std::fs::read_to_string(workspace.join("Cargo.toml")).ok()?;
    let manifest: toml::Table = text.parse().ok()?;
    let registries = manifest.get("patch")?.as_table()?.values().filter_map(toml::Value::as_table);
    let folder =
        |patch: &toml::Value| workspace.join(patch.get("path")?.as_str()?).canonicalize().ok();
    Some(registries.flat_map(|patches| patches.values()).filter_map(folder).collect())
}
