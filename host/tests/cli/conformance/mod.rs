//! What holds for every kind of game. Each check is a function of a [`Game`], and a test for each.
//!
//! A new kind of game joins in `games.rs`.

#[macro_use]
mod games;

mod clocks;
mod faults;
mod ladders;
mod pages;
mod particulars;
mod replays;
mod resuming;
mod tuning;
mod verdicts;

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde_json::Value;

use crate::CALM;
use crate::harness::{Sandbox, library};

pub struct Game {
    id: &'static str,
    /// GAME, for the command line.
    name: &'static str,
    /// For short games.
    settings: &'static str,
    /// The test plugins that it needs, each as `NAME.so`.
    libraries: &'static [&'static str],
    /// Other files that it needs, each with its text.
    files: &'static [(&'static str, &'static str)],
    /// The config's lines for it.
    config: &'static str,
    /// How many files it needs in the folder `in`, if it is a task.
    cases: u32,
    /// The seats of a game between two bots.
    seats: u64,
    /// A bot that is far stronger than `weak`, and than `random`.
    strong: &'static str,
    weak: &'static str,
    /// Bounds within which `strong` is soon found better.
    sprt: &'static str,
    /// Why the action of `unruly`'s mischief `stray` is illegal, if an action can be.
    illegal: Option<&'static str>,
    /// What makes every round the same, if anything does.
    without_chance: Option<&'static str>,
}

impl Game {
    /// The answer, counted from 0, in which a bot misbehaves.
    fn mischief_turn(&self) -> u32 {
        u32::from(self.cases == 0)
    }

    /// Whether `unruly` plays it as a text bot.
    fn has_text_bots(&self) -> bool {
        !self.files.is_empty()
    }

    fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        for name in self.libraries {
            sandbox.write(&format!("{name}.so"), stripped(name));
        }
        for (name, text) in self.files {
            sandbox.write(name, text);
        }
        for case in 1..=self.cases {
            sandbox.write(&format!("in/{case:02}"), format!("7 {case}\n"));
        }
        sandbox.write("config.toml", self.config);
        sandbox
    }

    /// A sandbox in which the test plugin `unruly` is the bot `bot`, with `params`.
    fn with_unruly(&self, params: &str) -> Sandbox {
        let sandbox = self.sandbox();
        sandbox.write("unruly.so", stripped("unruly"));
        self.configure(&sandbox, params);
        sandbox
    }

    /// The bot misbehaves only once, and makes the file `once` as it does.
    fn configure(&self, sandbox: &Sandbox, params: &str) {
        let _ = std::fs::remove_file(sandbox.path("once"));
        let params = format!("once = {:?}, {params}", sandbox.path("once"));
        let params = params.trim_end_matches([',', ' ']);
        sandbox.write(
            "config.toml",
            format!(
                "bots.bot = {{ plugin = 'unruly.so', params = {{ {params} }} }}\n{}",
                self.config
            ),
        );
    }

    /// The command for a match with these bots and flags, under the game's own limits.
    fn timed(&self, arguments: &str) -> String {
        format!("play {} {arguments} {}", self.name, self.settings)
    }

    /// The same under limits that no bot comes near.
    fn play(&self, arguments: &str) -> String {
        format!("{} {CALM}", self.timed(arguments))
    }

    /// The same between the strong bot and the weak one.
    fn duel(&self, flags: &str) -> String {
        self.play(&format!("{} {} {flags}", self.strong, self.weak))
    }
}

/// A library without its symbols. It is a tenth of the size, and each command copies and hashes it.
fn stripped(name: &'static str) -> Vec<u8> {
    static KNOWN: Mutex<BTreeMap<&str, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let strip = || {
        let sandbox = Sandbox::new();
        sandbox.write("library", library(name)).shell("strip library");
        std::fs::read(sandbox.path("library")).unwrap()
    };
    KNOWN.lock().unwrap().entry(name).or_insert_with(strip).clone()
}

/// The standings of the first match in `files`, without think times.
fn report(sandbox: &Sandbox, files: &str) -> Value {
    crate::tournaments::report(sandbox, files)[0].take()
}

/// The records in `file`, by index and without think times.
fn stored(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let records = crate::harness::parse_records(&sandbox.read(file));
    records.into_iter().map(crate::harness::untimed).collect()
}
