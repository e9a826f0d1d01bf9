//! Where a crate's sources are and where cargo builds it, as far as its manifests can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata};

use super::Tool;

const SETTINGS: [&str; 3] = [".cargo/config.toml", "rust-toolchain.toml", "rust-toolchain"];

#[derive(Default)]
pub struct Layout {
    /// The crate's folder and those of its path dependencies.
    pub folders: BTreeSet<PathBuf>,
    /// The package in each of those folders whose manifest can be read.
    pub names: BTreeMap<PathBuf, String>,
    /// The manifests and lock files of their workspaces, and the places of cargo's settings.
    pub files: BTreeSet<PathBuf>,
    /// Cargo's target folder, and the one for its intermediate files, which is often the same.
    pub outputs: Option<[PathBuf; 2]>,
}

impl Layout {
    /// `variables` are set for cargo.
    pub fn of(folder: &Path, variables: &[(&str, &OsStr)]) -> Self {
        let mut layout = Self::default();
        let Ok(root) = folder.canonicalize() else { return layout };
        layout.files.extend(SETTINGS.map(|name| root.join(name)));
        let mut packages: Vec<cargo_metadata::Package> = Vec::new();
        let mut pending = vec![root.clone()];
        while let Some(folder) = pending.pop() {
            if !layout.folders.insert(folder.clone()) {
                continue;
            }
            let manifest = folder.join("Cargo.toml");
            let ask = ["cargo", "metadata", "--no-deps", "--format-version=1"];
            if !packages.iter().any(|package| package.manifest_path == manifest)
                && let Ok(json) = Tool::new(&folder, ask).variables(variables).run()
                && let Ok(workspace) = serde_json::from_str::<Metadata>(&json)
            {
                let top = workspace.workspace_root.as_std_path();
                layout.files.extend(["Cargo.toml", "Cargo.lock"].map(|name| top.join(name)));
                if folder == root {
                    let target = workspace.target_directory;
                    let build = workspace.build_directory.unwrap_or_else(|| target.clone());
                    layout.outputs = Some([target.into(), build.into()]);
                    layout.files.extend(SETTINGS.map(|name| top.join(name)));
                    pending.extend(patches(top).into_iter().flatten());
                }
                packages.extend(workspace.packages);
            }
            let Some(package) = packages.iter().find(|it| it.manifest_path == manifest) else {
                continue;
            };
            layout.names.insert(folder, package.name.to_string());
            let built =
                package.dependencies.iter().filter(|it| it.kind != DependencyKind::Development);
            pending.extend(built.filter_map(|it| it.path.as_ref()?.canonicalize().ok()));
        }
        layout
    }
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
