//! Asks cargo to build a plugin's crate, and where its sources are.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Message, Metadata};

use super::{Conditions, Tool};
use crate::base::{Problem, Result, notice};

/// Builds the crate in `folder`, and gives its library. `target` overrides cargo's target folder.
pub fn build(folder: &Path, target: Option<&Path>, conditions: &Conditions) -> Result<PathBuf> {
    let manifest = folder.join("Cargo.toml");
    let manifest =
        manifest.canonicalize().map_err(|error| Problem::file("read", &manifest, error))?;
    let mut arguments: Vec<OsString> =
        ["cargo", "build", "--lib", "--color=never", "--message-format=json-render-diagnostics"]
            .map(Into::into)
            .into();
    arguments.extend(["--manifest-path".into(), manifest.clone().into()]);
    arguments.push(
        if conditions.debug { "--config=profile.dev.debug=true" } else { "--release" }.into(),
    );
    arguments.extend(target.into_iter().flat_map(|target| ["--target-dir".into(), target.into()]));
    let show = |line: &str| {
        if !line.trim_start().starts_with("Finished") {
            notice::say(line);
        }
    };
    // Run in the crate's folder, so that its `.cargo/config.toml` and toolchain file count.
    let messages = Tool::new(folder, arguments).limit(conditions.build_time).stream(show)?;

    let artifacts =
        Message::parse_stream(messages.as_bytes()).filter_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) if artifact.target.is_cdylib() => {
                Some(artifact)
            }
            _ => None,
        });
    let own = artifacts.filter(|artifact| {
        artifact.manifest_path.canonicalize().is_ok_and(|path| path == manifest)
    });
    let library =
        own.flat_map(|artifact| artifact.filenames).find(|file| file.extension() == Some("so"));
    library.map(Into::into).ok_or_else(|| {
        Problem::new(format!("{} builds no plugin library", manifest.display()))
            .hint("add `crate-type = [\"cdylib\"]` under `[lib]`")
    })
}

/// Where a crate's sources are, as far as its manifests can be read.
#[derive(Default)]
pub struct Layout {
    /// The crate's folder and those of its path dependencies.
    pub folders: BTreeSet<PathBuf>,
    /// The manifests and lock files of their workspaces.
    pub files: BTreeSet<PathBuf>,
}

pub fn layout(folder: &Path) -> Layout {
    let mut layout = Layout::default();
    let mut packages: Vec<cargo_metadata::Package> = Vec::new();
    let mut pending: Vec<PathBuf> = folder.canonicalize().into_iter().collect();
    while let Some(folder) = pending.pop() {
        if !layout.folders.insert(folder.clone()) {
            continue;
        }
        let manifest = folder.join("Cargo.toml");
        if !packages.iter().any(|package| package.manifest_path == manifest)
            && let Ok(json) =
                Tool::new(&folder, ["cargo", "metadata", "--no-deps", "--format-version=1"]).run()
            && let Ok(workspace) = serde_json::from_str::<Metadata>(&json)
        {
            layout.files.extend(
                ["Cargo.toml", "Cargo.lock"].map(|name| workspace.workspace_root.join(name).into()),
            );
            packages.extend(workspace.packages);
        }
        let package = packages.iter().find(|package| package.manifest_path == manifest);
        let built = package.into_iter().flat_map(|package| &package.dependencies);
        let built = built.filter(|dependency| dependency.kind != DependencyKind::Development);
        pending
            .extend(built.filter_map(|dependency| dependency.path.as_ref()?.canonicalize().ok()));
    }
    layout
}

/// The files that went into `library`, from the list that cargo writes beside it. It alone knows
/// of those that `include_str!` and `#[path]` bring in.
pub fn inputs(library: &Path) -> Vec<PathBuf> {
    let rule = std::fs::read_to_string(library.with_extension("d")).unwrap_or_default();
    let inputs =
        rule.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, inputs)| inputs);
    // What a build script generates is written anew by the build itself.
    let built = library.parent().unwrap_or(library);
    let words = inputs.replace("\\ ", "\0");
    let paths = words.split(' ').map(|word| PathBuf::from(word.replace('\0', " ")));
    paths.filter(|path| path.is_file() && !path.starts_with(built)).collect()
}
