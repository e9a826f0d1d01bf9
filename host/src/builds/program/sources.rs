//! Which files make up a program, and which of them is the main one.

use std::path::{Path, PathBuf};

use super::listing::{file_error, listing};
use super::main_file;
use crate::base::{Error, Result};
use crate::builds::ProgramSpec;
use crate::contracts::FileProtocol;

/// All paths but `root` are relative to it.
pub struct Sources {
    pub root: PathBuf,
    pub files: Vec<PathBuf>,
    pub main: PathBuf,
    /// The main file's name without its extension.
    pub name: String,
    /// Unzipping into a folder leaves a program one level below the folder that it runs in. This
    /// is that level, and `wrapped` are the files beside the main one, as seen from there.
    pub wrapper: PathBuf,
    pub wrapped: Vec<PathBuf>,
}

impl Sources {
    /// Where a game is played through `game_files`, those are no part of the program.
    pub fn find(spec: &ProgramSpec, game_files: Option<&dyn FileProtocol>) -> Result<Self> {
        let (root, mut files) = listing(spec).map_err(|it| file_error("read", &spec.path, &it))?;
        let input_file = game_files.and_then(FileProtocol::input_file);
        let main = main_file::find(&root, &files, spec, input_file)?;
        let name = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(game_files) = game_files {
            let file_name = main.file_name().unwrap_or_default().to_string_lossy();
            game_files.check_file_name(&file_name).map_err(Error::new)?;
        }
        let is_needed = |file: &Path| {
            !game_files.is_some_and(|it| it.is_leftover(&file.to_string_lossy(), &name))
        };
        files.retain(|file| is_needed(file));

        let holds_all = |wrapper: &&Path| files.iter().all(|file| file.starts_with(wrapper));
        let wrapper = main.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("")).to_owned();
        let others = files.iter().filter(|&file| *file != main);
        let wrapped = others.filter_map(|file| file.strip_prefix(&wrapper).ok());
        let wrapped = wrapped.filter(|file| is_needed(file)).map(Path::to_owned).collect();
        Ok(Self { root, files, main, name, wrapper, wrapped })
    }
}
