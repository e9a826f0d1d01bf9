//! A sandbox that is set up for games in a terminal.

use std::ops::Deref;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Sandbox, parse_records};
use crate::pty::Terminal;

/// It has a small map, `duel.txt`, on which seat 0 faces seat 1.
pub struct Folder(Sandbox);

impl Folder {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("duel.txt", ".......\n.>...<.\n.......\n...#...\n");
        Self(sandbox)
    }

    /// Writes the Khiva program `NAME.sh`, which runs `script` and then plays `letter`.
    pub fn program(&self, name: &str, script: &str, letter: char) {
        self.write(&format!("{name}.sh"), format!("{script}\necho {letter} > '{name}.out'\n"));
    }

    /// The records in `games.jsonl`.
    pub fn records(&self) -> Vec<Value> {
        parse_records(&std::fs::read_to_string(self.path("games.jsonl")).unwrap_or_default())
    }

    /// A game gets a generous budget, and goes to `games.jsonl`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(arguments);
        if arguments.starts_with("play") {
            command.args(["--budget-ms", "30000", "--setup-ms", "60000", "--out", "games.jsonl"]);
        }
        command.env("TERM", "xterm-256color").env_remove("NO_COLOR").env_remove("COLORTERM");
        command
    }

    pub fn open(&self, arguments: &str) -> Terminal {
        Terminal::open(self.command(arguments))
    }
}

impl Deref for Folder {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}
