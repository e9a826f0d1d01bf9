//! Makes a new crate a member of the cargo workspace around it. Cargo alone judges what is one.

use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use toml_edit::{Array, DocumentMut};

use super::changes::Changes;
use crate::base::{Error, Result, limits, members};
use crate::builds::Tool;
use crate::platform::files;

pub const API: &str = "turncoat-plugin-api";

pub struct Workspace {
    pub root: PathBuf,
    /// The plugin API that it has already. Cargo allows no second one.
    pub api: Option<PathBuf>,
}

/// The manifest of a workspace.
struct Root {
    folder: PathBuf,
    text: String,
}

/// Adds the crate in `folder` to the workspace around it, unless there is none or it is excluded.
/// `made` is the folder that the user asked for: `folder`, or one above it.
pub fn join(folder: &Path, made: &Path, changes: &mut Changes) -> Result<Option<Workspace>> {
    let Some(mut root) = Root::above(folder)? else { return Ok(None) };

    // A pattern in `members` may fit a folder on the way to the crate, which cargo then takes for
    // a broken crate unless it is excluded. The crate must then be named in full.
    let on_the_way = folder.ancestors().skip(1).take_while(|above| *above != root.folder);
    let on_the_way: Vec<&Path> = on_the_way.filter(|above| !is_crate(above)).collect();
    let claimed_above = on_the_way.iter().copied().rfind(|above| root.claims(above));
    let needs_its_name = claimed_above.is_some() || !root.claims(folder);
    if needs_its_name && root.claims(&folder.join("src")) {
        // Nothing can be excluded from under a member that is named in full, so it stands alone.
        root.add("exclude", claimed_above.unwrap_or(made), changes)?;
    }
    root.exclude_new_folders(folder, changes)?;

    let exclusions = on_the_way.into_iter().map(|above| ("exclude", above));
    let edits = [("members", folder)].into_iter().chain(exclusions);
    // Such an exclusion must not keep a later crate from joining those beside it.
    let has_sibling = root.lists_beside(folder);

    let mut answer = load(folder);
    for (key, entry) in edits {
        if answer.as_ref().is_ok_and(|it| it.workspace_root != *folder || !has_sibling) {
            break;
        }
        root.add(key, entry, changes)?;
        answer = load(folder);
    }
    let metadata = answer?;
    let is_alone = metadata.workspace_root == *folder;
    Ok((!is_alone).then(|| Workspace { api: api(&metadata), root: metadata.workspace_root.into() }))
}

/// Checks that cargo can load the workspace that the crate in `folder` has joined, now that all of
/// it is written.
pub fn finish(folder: &Path, changes: &mut Changes) -> Result<()> {
    if let Some(mut root) = Root::above(folder)? {
        root.exclude_new_folders(folder, changes)?;
    }
    load(folder).map(drop)
}

impl Root {
    /// The nearest manifest above `folder` that has a `[workspace]`.
    fn above(folder: &Path) -> Result<Option<Self>> {
        for folder in folder.ancestors().skip(1).filter(|above| is_crate(above)) {
            let path = folder.join("Cargo.toml");
            let text = files::read_text(&path, limits::CONFIG_FILE)?;
            if parse(&path, &text)?.get("workspace").is_some_and(|it| it.is_table_like()) {
                return Ok(Some(Self { folder: folder.to_owned(), text }));
            }
        }
        Ok(None)
    }

    fn claims(&self, folder: &Path) -> bool {
        folder.strip_prefix(&self.folder).is_ok_and(|inside| members::claims(&self.text, inside))
    }

    /// Whether `members` names a crate in the same folder as `member`, and `exclude` that folder.
    fn lists_beside(&self, member: &Path) -> bool {
        let parent = member.strip_prefix(&self.folder).ok().and_then(Path::parent);
        members::entries(&self.text, "exclude").iter().any(|it| Some(it.as_path()) == parent)
            && members::entries(&self.text, "members").iter().any(|it| it.parent() == parent)
    }

    /// Excludes what a pattern would take for a crate: folders that were made along with `member`,
    /// and those that building it will make.
    fn exclude_new_folders(&mut self, member: &Path, changes: &mut Changes) -> Result<()> {
        let built = ["target", "target/release"].map(|it| self.folder.join(it));
        let folders: Vec<PathBuf> = changes.new_folders().cloned().chain(built).collect();
        for folder in folders.iter().filter(|it| !is_crate(it) && !member.starts_with(it)) {
            if self.claims(folder) {
                // One entry serves for all of a `src` or a `target`.
                let mut above = folder.ancestors().take_while(|it| !member.starts_with(it));
                let outermost = above.find(|it| it.parent().is_some_and(is_crate));
                self.add("exclude", outermost.unwrap_or(folder), changes)?;
            }
        }
        Ok(())
    }

    /// Adds `folder` to the list `key`, and saves the manifest.
    fn add(&mut self, key: &str, folder: &Path, changes: &mut Changes) -> Result<()> {
        let path = self.folder.join("Cargo.toml");
        let mut manifest = parse(&path, &self.text)?;
        let list = manifest["workspace"][key].or_insert(toml_edit::value(Array::new()));
        list.as_array_mut()
            .ok_or_else(|| Error::file("read", &path, format!("`{key}` is not an array")))?
            .push(folder.strip_prefix(&self.folder).unwrap_or(folder).to_string_lossy().as_ref());
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.text = manifest.to_string().replace("\r\n", "\n").replace('\n', line_end);
        changes.write(&path, &self.text)
    }
}

fn is_crate(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}

/// The workspace of the crate in `folder`, if cargo can load all of it.
fn load(folder: &Path) -> Result<Metadata> {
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

fn api(metadata: &Metadata) -> Option<PathBuf> {
    let member = metadata.packages.iter().find(|package| package.name.as_str() == API);
    let mut dependencies = metadata.packages.iter().flat_map(|package| &package.dependencies);
    member
        .and_then(|package| package.manifest_path.parent())
        .or_else(|| dependencies.find_map(|it| it.path.as_deref().filter(|_| it.name == API)))
        .map(Into::into)
}

pub fn parse(path: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::file("read", path, error))
}
