//! Builds a plugin's library from its crate as that is now.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;
use std::{panic, thread};

use super::build_folder::{BuildFolder, Compiled};
use super::finished::Finished;
use super::{Cargo, Layout};
use crate::base::{Error, Result};
use crate::builds::{BotSettings, Library};

pub fn build_plugin(cargo: &Cargo, settings: &BotSettings) -> Result<Library> {
    let (profile, options) = match settings.debug {
        true => ("dev", vec!["--config=profile.dev.debug=true".to_owned()]),
        false => ("release", Vec::new()),
    };
    let finished = Finished::of(cargo, profile);
    if let Some(library) = finished.as_ref().and_then(|finished| finished.library(cargo)) {
        return Ok(library);
    }
    // Both questions delay every reload.
    let (compiler, mut layout) = thread::scope(|scope| {
        let compiler = thread::Builder::new().spawn_scoped(scope, || cargo.compiler());
        let layout = Layout::of(cargo);
        let compiler = match compiler {
            Ok(asked) => asked.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(_) => cargo.compiler(),
        };
        (compiler, layout)
    });
    let compiler = compiler?;
    let limit = settings.build_time();
    let folder = BuildFolder::hold("play", cargo, &compiler, profile, &options, limit)?;
    let Compiled { outputs, mut inputs, began, .. } =
        folder.compile(cargo, &mut layout, "build", &[])?;
    inputs.settings = layout.files;

    let file = outputs.iter().find(|file| file.extension().is_some_and(|it| it == DLL_EXTENSION));
    let file = file.ok_or_else(|| {
        let manifest = cargo.folder.join("Cargo.toml");
        Error::new(format!("{} builds no plugin library", manifest.display()))
            .hint("add `crate-type = [\"cdylib\"]` under `[lib]`")
    })?;
    let library = Library::of_crate(file, Path::new(file.file_name().unwrap_or_default()), inputs)?;
    finished.inspect(|finished| finished.keep(&library, compiler, began));
    Ok(library)
}
