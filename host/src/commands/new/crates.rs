//! The parts of writing a crate that bots and games share.

use std::path::{Component, Path, PathBuf};

use crate::base::{Error, Result};
use crate::builds::Tool;
use crate::commands::changes::Changes;
use crate::commands::vendor;
use crate::commands::workspace::{self, API, Workspace};

pub const BOT_MANIFEST: &str = include_str!("../../../templates/plugin.toml");
pub const BUNDLED: &str = "turncoat-bundled";
const PROFILE: &str = include_str!("../../../templates/profile.toml");

/// What was written.
pub struct Made {
    /// In words, such as "the nim bot mine".
    pub what: String,
    /// The file to start with.
    pub source: &'static str,
    /// The root of the workspace that it has joined, if any.
    pub workspace: Option<PathBuf>,
}

/// `template` with each `{{key}}` replaced by its value. Keys within the values stay as they are.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split("{{");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (key, rest) in parts.filter_map(|part| part.split_once("}}")) {
        text.extend(values.iter().filter(|it| it.0 == key).map(|it| it.1).chain([rest]));
    }
    text
}

/// Writes an empty crate without its path dependencies, and joins the workspace around it.
/// Cargo needs that much to say where the crate belongs, which decides where the API is.
/// `made` is the folder that the user asked for.
pub fn begin(
    folder: &Path,
    made: &Path,
    manifest: &str,
    changes: &mut Changes,
) -> Result<Option<Workspace>> {
    changes.write(&folder.join("src/lib.rs"), "")?;
    changes.write(&folder.join("Cargo.toml"), manifest)?;
    workspace::join(folder, made, changes)
}

/// Writes Rust in the style of the folders around it, if rustfmt is installed.
pub fn write_source(path: &Path, source: &str, changes: &mut Changes) -> Result<()> {
    changes.write(path, source)?;
    let command = ["rustfmt".as_ref(), "--edition=2024".as_ref(), path.as_os_str()];
    let _ = Tool::new(path.parent().unwrap_or(path), command).run();
    Ok(())
}

/// The folder of the API that the workspace has. Failing that, it is written out: at the
/// workspace's root, or without one in `folder`. It will have the built-in games' `modules`.
pub fn api(
    workspace: Option<&Workspace>,
    folder: &Path,
    modules: &[String],
    changes: &mut Changes,
) -> Result<PathBuf> {
    let api = match workspace {
        Some(Workspace { api: Some(api), .. }) => api.clone(),
        Some(Workspace { root, .. }) => root.join(vendor::FOLDER),
        None => folder.join(vendor::FOLDER),
    };
    if vendor::can_grow(&api) {
        vendor::write(&api, modules, changes)?;
    }
    match modules.iter().find(|module| !vendor::has_module(&api, module)) {
        None => Ok(api),
        Some(module) => Err(Error::new(format!("{} has no module `{module}`", api.display()))
            .detail("it cannot be added, since that API is of another release or has been edited")
            .hint("a folder outside the workspace")),
    }
}

/// The manifest's section by which the tests in `folder` use the bundled strategies of a game's
/// `module`, if they are at hand: in a copy of the API, or beside the API in a clone.
pub fn bundled_dependency(api: &Path, module: &str, folder: &Path) -> Option<String> {
    let places = [api.join("bundled"), api.with_file_name("plugins/bundled")];
    let bundled = places.iter().find(|place| vendor::has_module(place, module))?;
    Some(format!("[dev-dependencies]\n{}\n", dependency(BUNDLED, bundled, folder)))
}

/// Makes `folder` the root of a workspace, whose manifest starts with `manifest`.
pub fn write_root(folder: &Path, manifest: &str, changes: &mut Changes) -> Result<()> {
    changes.write(&folder.join(".gitignore"), "/target\n")?;
    changes.write(&folder.join("Cargo.toml"), &format!("{manifest}\n{PROFILE}"))
}

/// The manifest's line by which the crate in `folder` depends on the API in `api`.
pub fn api_dependency(api: &Path, folder: &Path) -> String {
    dependency(API, api, folder)
}

/// The manifest's line by which the crate in `folder` depends on the package `name` in `target`.
pub fn dependency(name: &str, target: &Path, folder: &Path) -> String {
    format!("{} = {{ path = {} }}\n", toml_edit::Key::new(name), relative(target, folder))
}

/// The way to `target` from `folder`, as a TOML string. From an empty `folder`, it is absolute.
pub fn relative(target: &Path, folder: &Path) -> String {
    toml_edit::Value::from(&*steps(target, folder).to_string_lossy()).to_string()
}

/// The way from `folder` to a `target` that the user named.
pub fn way(target: &Path, folder: &Path) -> String {
    let absolute = target.canonicalize().or_else(|_| {
        // The last part may be a pattern.
        let parent = target.with_file_name(".").canonicalize();
        parent.map(|parent| parent.join(target.file_name().unwrap_or_default()))
    });
    steps(absolute.as_deref().unwrap_or(target), folder).to_string_lossy().into_owned()
}

fn steps(target: &Path, folder: &Path) -> PathBuf {
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect()
}
