//! How a program that is run once per turn plays.

use std::path::Path;

use super::{Action, Budget, Fault};
use crate::base::Result;

/// The files through which a program, run once per turn, sees the game and acts.
pub trait FileProtocol: Sync {
    /// The file that programs read the game from, if they read one.
    fn input_file(&self) -> Option<&str>;
    /// Says why a program cannot have this file name, if it cannot.
    fn check_file_name(&self, file_name: &str) -> Result<(), String>;
    /// Whether a file beside a program was left there by playing, and is no part of it.
    fn is_leftover(&self, file_name: &str, name: &str) -> bool;
    /// Sets `folder` up for the program `name` to play one turn.
    fn write_input(
        &self,
        folder: &Path,
        name: &str,
        view: &[u8],
        budget: Budget,
    ) -> std::io::Result<()>;
    /// The action that the program left, or its fault.
    fn read_output(&self, folder: &Path, name: &str) -> Result<Result<Action, Fault>>;
}
