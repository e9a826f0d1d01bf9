//! What a new bot has to know of its game's crate.

use std::path::{Path, PathBuf};

use cargo_metadata::{Dependency, DependencyKind};
use toml_edit::InlineTable;

use super::{crates, game_type};
use crate::base::{Error, Result, limits};
use crate::builds::BotSource;
use crate::commands::workspace::{self, API, Workspace};
use crate::platform::files;

pub struct RulesCrate {
    pub folder: PathBuf,
    pub package: String,
    /// What Rust source calls the crate.
    pub library: String,
    /// The path of the type that implements `Game`, as another crate writes it.
    pub game_type: String,
    api: Dependency,
    workspace: PathBuf,
}

impl RulesCrate {
    pub fn read(path: &Path) -> Result<Self> {
        Self::inspect(path)
            .map_err(|error| error.under(format!("no bot can be made for {}", path.display())))
    }

    fn inspect(path: &Path) -> Result<Self> {
        path.metadata().map_err(|error| Error::file("read", path, error))?;
        let folder = match BotSource::at(path.to_owned()) {
            BotSource::Crate(folder) => folder,
            BotSource::Library(_) => {
                return Err(Error::new(
                    "it is a built library, and a bot is compiled against the game's source",
                )
                .hint("give the folder of the game's crate, or write the bot as a program"));
            }
            _ => return Err(Error::new("it is no crate: there is no Cargo.toml in it")),
        };
        let folder = folder.canonicalize().map_err(|error| Error::file("read", path, error))?;
        let metadata = workspace::metadata(&folder)?;
        let manifest = folder.join("Cargo.toml");
        let Some(package) = metadata.packages.iter().find(|it| it.manifest_path == manifest) else {
            let games = metadata
                .packages
                .iter()
                .flat_map(|it| it.targets.iter().map(move |target| (it, target)));
            let games =
                games.filter(|(_, target)| game_type::find(target.src_path.as_ref()).is_ok());
            let folders =
                games.filter_map(|(it, _)| it.manifest_path.parent()?.strip_prefix(&folder).ok());
            let folders = folders.map(|it| path.join(it).display().to_string());
            return Err(Error::new("it is a workspace, and not the crate of the rules")
                .suggest("", folders));
        };
        let is_api = |it: &&Dependency| it.name == API && it.kind == DependencyKind::Normal;
        let api = package.dependencies.iter().find(is_api);
        let api = api.ok_or_else(|| Error::new(format!("it does not depend on {API}")))?;
        let target =
            package.targets.iter().find(|it| it.is_cdylib() || it.is_rlib() || it.is_lib());
        let target = target.ok_or_else(|| Error::new("the crate has no library"))?;
        let game_type = game_type::find(target.src_path.as_ref())?;
        if !target.is_cdylib() || !(target.is_rlib() || target.is_lib()) {
            return Err(Error::new(
                "a game must be both a cdylib, to be loaded, and an rlib, for bots",
            )
            .hint("`crate-type = [\"cdylib\", \"rlib\"]` under `[lib]`"));
        }
        Ok(Self {
            package: package.name.to_string(),
            library: target.name.clone(),
            game_type: format!("{}::{game_type}", target.name),
            api: api.clone(),
            workspace: metadata.workspace_root.clone().into(),
            folder,
        })
    }

    /// The manifest's line that gives the crate in `folder` the very API that the game has. With
    /// any other, the game's type would not implement the bot's `Game`.
    pub fn api_dependency(&self, folder: &Path, joined: Option<&Workspace>) -> Result<String> {
        let refuse = |cause: String| {
            Error::new(format!("the bot could not use the same {API} as its game"))
                .detail(cause)
                .hint(format!("a folder inside {}", self.workspace.display()))
        };
        let Some(path) = &self.api.path else {
            if joined.is_none_or(|it| it.root != self.workspace) && self.is_api_patched()? {
                return Err(refuse("the game's workspace has a `[patch]` for it".into()));
            }
            return Ok(format!("{API} = {}\n", remote(&self.api)));
        };
        if let Some(Workspace { root, api: Some(other) }) = joined
            && other != path
        {
            return Err(refuse(format!(
                "the game has {path}, the workspace at {} has {}, and cargo allows only one",
                root.display(),
                other.display()
            )));
        }
        // An absolute path stays so, since it may have to hold in a checkout for `@REV`.
        let manifests =
            [&self.folder, &self.workspace].map(|it| read_manifest(it).unwrap_or_default());
        let quoted = ['"', '\''].map(|quote| format!("{quote}{path}"));
        let is_absolute = manifests.iter().any(|text| quoted.iter().any(|it| text.contains(it)));
        Ok(crates::api_dependency(path.as_ref(), if is_absolute { Path::new("") } else { folder }))
    }

    fn is_api_patched(&self) -> Result<bool> {
        let path = self.workspace.join("Cargo.toml");
        let manifest = workspace::parse(&path, &read_manifest(&self.workspace)?)?;
        let sources = manifest.get("patch").and_then(|it| it.as_table_like());
        Ok(sources.is_some_and(|it| it.iter().any(|(_, patches)| patches.get(API).is_some())))
    }
}

fn read_manifest(folder: &Path) -> Result<String> {
    files::read_text(&folder.join("Cargo.toml"), limits::CONFIG_FILE)
}

/// A dependency on a registry or a git repository, as a manifest gives it.
fn remote(dependency: &Dependency) -> InlineTable {
    let source = dependency.source.as_ref().map_or("", |source| &source.repr);
    let mut table = InlineTable::new();
    if let Some(address) = source.strip_prefix("git+") {
        let (repository, query) = address.split_once('?').unwrap_or((address, ""));
        table.insert("git", repository.into());
        table.extend(form_urlencoded::parse(query.as_bytes()).into_owned());
    } else {
        table.insert("version", dependency.req.to_string().into());
        table.extend(dependency.registry.as_ref().map(|index| ("registry-index", index)));
    }
    table
}
