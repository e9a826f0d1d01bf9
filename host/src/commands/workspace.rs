//! Makes a new crate a member of the cargo workspace around it. Cargo alone judges what is one.

use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use toml_edit::{Array, DocumentMut};

use super::changes::Changes;
use crate::base::{Error, Result, limits};
use crate::bots::Tool;
use crate::platform::files;

pub const API: &str = "turncoat-plugin-api";

pub struct Workspace {
    pub root: PathBuf,
    /// The plugin API that it has already. Cargo allows no second one.
    pub api: Option<PathBuf>,
}

/// Adds the crate in `folder` to the workspace around it, unless there is none or it is excluded.
pub fn join(folder: &Path, changes: &mut Changes) -> Result<Option<Workspace>> {
    let Some((root, text)) = nearest_root(folder)? else { return Ok(None) };
    let path = root.join("Cargo.toml");
    let mut manifest = parse(&path, &text)?;
    // A pattern in `members` may fit a folder on the way to the crate, which cargo then takes for
    // a broken crate unless it is excluded.
    let on_the_way = folder.ancestors().skip(1).take_while(|above| *above != root);
    let exclusions = on_the_way.filter(|above| !above.join("Cargo.toml").exists());
    let edits = [("members", folder)].into_iter().chain(exclusions.map(|it| ("exclude", it)));

    // Such an exclusion must not keep a later crate from joining those beside it.
    let has_sibling = listed_beside(&manifest, folder.strip_prefix(&root).unwrap_or(folder));

    let mut answer = load(folder);
    for (key, entry) in edits {
        if answer.as_ref().is_ok_and(|it| it.workspace_root != *folder || !has_sibling) {
            break;
        }
        let list = manifest["workspace"][key].or_insert(toml_edit::value(Array::new()));
        list.as_array_mut()
            .ok_or_else(|| Error::file("read", &path, format!("`{key}` is not an array")))?
            .push(entry.strip_prefix(&root).unwrap_or(entry).to_string_lossy().as_ref());
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        changes
            .write(&path, &manifest.to_string().replace("\r\n", "\n").replace('\n', line_end))?;
        answer = load(folder);
    }
    let metadata = answer?;
    let is_alone = metadata.workspace_root == *folder;
    Ok((!is_alone).then(|| Workspace { api: api(&metadata), root: metadata.workspace_root.into() }))
}

/// The workspace of the crate in `folder`, if cargo can load all of it.
pub fn load(folder: &Path) -> Result<Metadata> {
    metadata(folder).map_err(|error| {
        error
            .under("cargo cannot load the workspace with the new crate, so nothing was changed")
            .hint("mend what cargo names, or choose another name or a folder outside the workspace")
    })
}

/// What cargo says of the workspace at `folder`. It resolves nothing, and so writes nothing.
pub fn metadata(folder: &Path) -> Result<Metadata> {
    let command = ["cargo", "metadata", "--no-deps", "--format-version=1", "--color=never"];
    let json = Tool::new(folder, command).run()?;
    serde_json::from_str(&json)
        .map_err(|error| Error::new(format!("cannot read cargo's metadata: {error}")))
}

/// Whether `members` names a crate in the same folder as `member`, and `exclude` names that folder.
fn listed_beside(manifest: &DocumentMut, member: &Path) -> bool {
    let entries = |key| {
        let list = manifest["workspace"].get(key).and_then(|list| list.as_array());
        list.into_iter().flatten().filter_map(|entry| entry.as_str()).map(Path::new)
    };
    entries("exclude").any(|excluded| Some(excluded) == member.parent())
        && entries("members").any(|other| other.parent() == member.parent())
}

fn api(metadata: &Metadata) -> Option<PathBuf> {
    let member = metadata.packages.iter().find(|package| package.name.as_str() == API);
    let mut dependencies = metadata.packages.iter().flat_map(|package| &package.dependencies);
    member
        .and_then(|package| package.manifest_path.parent())
        .or_else(|| dependencies.find_map(|it| it.path.as_deref().filter(|_| it.name == API)))
        .map(Into::into)
}

/// The nearest folder above whose manifest has a `[workspace]`, and that manifest.
fn nearest_root(folder: &Path) -> Result<Option<(PathBuf, String)>> {
    for root in folder.ancestors().skip(1).filter(|root| root.join("Cargo.toml").is_file()) {
        let path = root.join("Cargo.toml");
        let text = files::read_text(&path, limits::CONFIG_FILE)?;
        if parse(&path, &text)?.get("workspace").is_some_and(|it| it.is_table_like()) {
            return Ok(Some((root.to_owned(), text)));
        }
    }
    Ok(None)
}

pub fn parse(path: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::file("read", path, error))
}
