//! The keys that name a program, for a bot and for a referee alike.

use std::path::Path;

use serde::Deserialize;

use super::entry::Entry;
use crate::base::Result;
use crate::base::settings::{Parsed, Text, Words};
use crate::builds::{BotSource, ProgramSpec};

pub const PROGRAM_KEYS: &[&str] = &["program", "main", "build", "run"];

#[derive(Deserialize)]
struct ProgramTable {
    program: Option<Parsed<Text>>,
    main: Option<Parsed<Text>>,
    build: Option<Parsed<Words>>,
    run: Option<Parsed<Words>>,
}

/// The program that `table` names, if any. Its path starts at `home`.
pub fn read_program(table: Entry, home: &Path) -> Result<Option<BotSource>> {
    let ProgramTable { program, main, build, run } = table.read()?;
    Ok(program.map(|Parsed(path)| {
        BotSource::Program(ProgramSpec {
            path: home.join(path),
            main: main.map(|main| main.0.trim_start_matches("./").into()),
            build: build.map(|words| words.0),
            run: run.map(|words| words.0),
        })
    }))
}
