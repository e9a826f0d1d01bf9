//! The match settings that every game has, and how any setting becomes a flag.

use std::path::PathBuf;

use clap::{Arg, ArgMatches};

use crate::contracts::{Game, Given, Kind, Setting, Settings};
use crate::games;

pub const COMMON: &[Setting] = &[
    Setting::new(
        "games",
        Kind::Number,
        "N",
        "the total number of games [default: one balanced pass]",
    ),
    Setting::new(
        "seed",
        Kind::Number,
        "N",
        "decides maps, layouts and the bots' own seeds [default: 0]",
    ),
    Setting::new(
        "budget_ms",
        Kind::Number,
        "MS",
        "wall time per turn, 0 for no limit [default: the game's]",
    ),
    Setting::new(
        "margin_ms",
        Kind::Number,
        "MS",
        "grace on top of the budget, for noisy machines [default: 0]",
    ),
    Setting::new(
        "max_faults",
        Kind::Number,
        "N",
        "faults in a row that put a seat out [default: 3]",
    ),
    Setting::new(
        "memory_mb",
        Kind::Number,
        "MB",
        "a bot's memory, its children's included [default: 1024]",
    ),
    Setting::new(
        "setup_ms",
        Kind::Number,
        "MS",
        "time for each load, start, save and restore [default: 5000]",
    ),
    Setting::new(
        "build_seconds",
        Kind::Number,
        "S",
        "time for building or compiling a bot [default: 600]",
    ),
    Setting::new("jobs", Kind::Number, "N", "games played at once [default: the cores]"),
    Setting::new(
        "out",
        Kind::Text,
        "FILE",
        "append records here, and play only the games that it lacks",
    ),
    Setting::new(
        "logs",
        Kind::Switch,
        "BOOL",
        "keep what bots print and note in the records [default: true]",
    ),
    Setting::new(
        "watch",
        Kind::Switch,
        "BOOL",
        "swap bots in as they are saved, and play again on every build",
    ),
    Setting::new("delay_ms", Kind::Number, "MS", "the least time per turn"),
    Setting::new(
        "debug",
        Kind::Switch,
        "BOOL",
        "build with symbols, wait for a debugger, and lift time limits",
    ),
    Setting::new(
        "seats",
        Kind::Number,
        "N",
        "bots per game [default: all of them, or 2 if over 8]",
    ),
    Setting::new(
        "schedule",
        Kind::Text,
        "KIND",
        "round-robin, or gauntlet for the first bot against the rest",
    ),
    Setting::new(
        "sprt",
        Kind::Figures,
        "LOW,HIGH",
        "test the first bot against the second, and stop once decided",
    ),
    Setting::new(
        "require_better",
        Kind::Switch,
        "BOOL",
        "exit with 3 unless the verdict of `sprt` is better",
    ),
    Setting::new("shard", Kind::Text, "I/N", "play only share I of N, counted from 1"),
    Setting::new(
        "skip_broken",
        Kind::Switch,
        "BOOL",
        "list bots that do not build or load, and play without them",
    ),
    Setting::new(
        "wrap",
        Kind::Command,
        "COMMAND",
        "run every program behind this; {dir} is its folder",
    ),
];

/// The settings of a match of `game`.
pub fn of(game: &dyn Game) -> impl Iterator<Item = &'static Setting> + use<> {
    COMMON.iter().chain(game.profile().settings)
}

fn all() -> impl Iterator<Item = &'static Setting> {
    COMMON.iter().chain(games::ALL.iter().flat_map(|game| game.profile().settings))
}

/// A flag for every setting whose key `wanted` accepts. Games that share a key share its flag.
pub fn flags(wanted: impl Fn(&str) -> bool) -> Vec<Arg> {
    let mut flags: Vec<Arg> = Vec::new();
    for setting in all().filter(|setting| wanted(setting.key)) {
        if flags.iter().any(|flag| flag.get_id() == setting.key) {
            continue;
        }
        let own = |game: &&dyn Game| {
            let own = game.profile().settings.iter().find(|it| it.key == setting.key)?;
            Some(format!("{}: {}", game.profile().id, own.help))
        };
        let helps: Vec<String> = games::ALL.iter().filter_map(own).collect();
        let flag =
            Arg::new(setting.key).long(Settings::flag(setting.key)).value_name(setting.value);
        let flag = match helps.is_empty() {
            true => flag.help_heading("Match settings").help(setting.help),
            false => flag.help_heading("Game settings").help(helps.join("\n")),
        };
        flags.push(match setting.kind {
            Kind::Switch => flag
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_parser(["true", "false"])
                .hide_possible_values(true),
            Kind::Secret(variable) => {
                flag.env(variable).hide_env_values(true).allow_hyphen_values(true)
            }
            Kind::Figures => flag.allow_hyphen_values(true),
            _ => flag.allow_negative_numbers(true),
        });
    }
    flags
}

/// The settings that were given as flags.
pub fn from_flags(matches: &ArgMatches) -> Settings {
    let given = |setting: &'static Setting| {
        let text = matches.try_get_one::<String>(setting.key).ok()??.clone();
        Some((setting.key, Given { text, place: None, base: PathBuf::new() }))
    };
    Settings(all().filter_map(given).collect())
}

/// A flag that none of `played` has. A secret may come from the environment, and is let be.
pub fn stray(flags: &Settings, played: &[&dyn Game]) -> Option<&'static str> {
    let is_used = |key| played.iter().any(|game| of(*game).any(|setting| setting.key == key));
    let mut strays =
        all().filter(|setting| !matches!(setting.kind, Kind::Secret(_)) && !is_used(setting.key));
    strays.find(|setting| flags.text(setting.key).is_some()).map(|setting| setting.key)
}
