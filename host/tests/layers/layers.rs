//! The host's parts use only those below them, only `games` names a game, and no files import each
//! other in a circle.

mod imports;
mod source;

use std::collections::BTreeSet;
use std::path::Path;

use source::Modules;

/// From the top.
const PARTS: [&str; 13] = [
    "commands",
    "config",
    "views",
    "matches",
    "stats",
    "records",
    "games",
    "bots",
    "builds",
    "worker",
    "contracts",
    "platform",
    "base",
];
/// The files that stand above all parts.
const ROOT_FILES: [&str; 3] = ["lib.rs", "main.rs", "fuzzing.rs"];
const GAME_WORDS: [&str; 4] = ["khiva", "radio-spies", "radio_spies", "radiospies"];

fn level(part: &str) -> Option<usize> {
    PARTS.iter().position(|it| *it == part)
}

/// The part that `path` starts in, as written in `module`, if it says.
fn part_used(module: &[String], path: &[String]) -> Option<String> {
    let mut full = match path[0].as_str() {
        "crate" => Vec::new(),
        "self" | "super" => module.to_vec(),
        _ => return None,
    };
    for name in path {
        match name.as_str() {
            "crate" | "self" => {}
            "super" => drop(full.pop()),
            _ => full.push(name.clone()),
        }
    }
    // A name for the root would hide every later use, as all of its names would.
    Some(full.into_iter().next().unwrap_or_else(|| "*".into()))
}

fn game_named(file: &str, word: &str) -> Option<&'static str> {
    let is_example = file == "commands/cli.rs" && word.trim_matches('"').starts_with("Example");
    let (word, may) = (word.to_lowercase(), file.starts_with("games/") || is_example);
    GAME_WORDS.into_iter().find(|game| !may && word.contains(game))
}

/// What `files`, each a path under `host/src` and its text, do against the rules.
fn violations(files: &[(&str, &str)]) -> Vec<String> {
    let (mut modules, mut found) = (Modules::new(), BTreeSet::new());
    for &(file, text) in files.iter().filter(|(file, _)| !ROOT_FILES.contains(file)) {
        if file.split_once('/').and_then(|(part, _)| level(part)).is_none() {
            found.insert(format!("{file} is in no part"));
        }
        let words = match file.ends_with(".rs") {
            true => source::read(file, text, &mut modules),
            false => vec![text.to_owned()],
        };
        let games = words.iter().filter_map(|word| game_named(file, word));
        found.extend(games.map(|game| format!("{file} names {game}")));
    }
    for (path, module) in &modules {
        let used = module.mentions.iter().filter_map(|mention| part_used(path, &mention.path));
        let above = used.filter(|part| level(part) < level(&path[0]));
        found.extend(above.map(|part| format!("{} uses {part}", module.file)));
    }
    found.into_iter().chain(imports::circles(&modules)).collect()
}

#[test]
fn the_host_keeps_the_rules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../src");
    assert!(PARTS.iter().all(|part| root.join(part).is_dir()));
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        (name, std::fs::read_to_string(path).unwrap())
    };
    let files: Vec<_> = paths.filter(|path| path.is_file()).map(read).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let found = violations(&files);
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn planted_uses_of_higher_parts_are_found() {
    for (source, part) in [
        ("use crate::{base::text, views::{html, plain}};", "views"),
        ("use super::super::config::Plan as P;", "config"),
        ("mod inner { use super::super::super::views::*; }", "views"),
        ("fn f() { crate :: commands :: main(); }", "commands"),
        ("fn f(_: Vec<super::super::bots::Bot>) {}", "bots"),
        ("fn f() { println!(\"{}\", g(crate::games::ALL.len())); }", "games"),
        ("use crate as root;", "*"),
        ("use crate::*;", "*"),
        ("#[cfg(test)]\nmod tests {}\nuse crate::stats;", "stats"),
    ] {
        assert_eq!(violations(&[("worker/a.rs", source)]), [format!("worker/a.rs uses {part}")]);
    }
    let sound = "// crate::views\npub(crate) use {super::frame, crate::base};\n\
        #[cfg(test)] mod tests { use crate::games; }";
    assert_eq!(violations(&[("worker/a.rs", sound)]), [""; 0]);
    assert_eq!(violations(&[("extra/a.rs", "")]), ["extra/a.rs is in no part"]);
}

#[test]
fn planted_names_of_games_are_found() {
    let example = "#[command(after_help = \"Example: turncoat play khiva\")] struct Cli;";
    for (file, text, game) in [
        ("stats/a.rs", "use turncoat_plugin_api::{khiva::Board};", "khiva"),
        ("config/a.rs", "const ID: &str = \"radio-spies\";", "radio-spies"),
        ("commands/cli.rs", "fn f() { g(RadioSpies::ID, 1) }", "radiospies"),
        ("commands/cli.rs", "#[arg(default_value = \"khiva\")] struct Cli;", "khiva"),
        ("commands/play.rs", example, "khiva"),
        ("views/html/scripts/a.js", "if (game === 'Khiva') {}", "khiva"),
        ("views/html/styles/a.css", ".radio-spies {}", "radio-spies"),
    ] {
        assert_eq!(violations(&[(file, text)]), [format!("{file} names {game}")]);
    }
    assert_eq!(violations(&[("commands/cli.rs", example), ("games/a.rs", example)]), [""; 0]);
}

#[test]
fn planted_circles_are_found() {
    let found = |parent: &str, a, b, c| {
        let parent =
            format!("mod a; mod b; mod c; pub use a::A; pub use self::b::B as Bee; {parent}");
        violations(&[
            ("bots/mod.rs", &parent),
            ("bots/a.rs", a),
            ("bots/b.rs", b),
            ("bots/c.rs", c),
        ])
    };
    let pair = ["circle: bots/a.rs -> bots/b.rs -> bots/a.rs"];
    for uses_a in [
        "use super::a::A;",
        "use super::A;",
        "use super::a::*;",
        "use crate::bots; fn f() { bots::A::new(); }",
        "use super::a::{self}; fn f() { vec![a::f()]; }",
        "mod inner { use crate::bots::A; }",
    ] {
        assert_eq!(found("", "use super::Bee;", uses_a, ""), pair, "{uses_a}");
    }
    assert_eq!(
        found("", "use super::Bee;", "use super::c::C;", "use super::A;"),
        ["circle: bots/a.rs -> bots/b.rs -> bots/c.rs -> bots/a.rs"]
    );
    assert_eq!(
        found("fn f(_: A) {}", "use super::f;", "", ""),
        ["circle: bots/a.rs -> bots/mod.rs -> bots/a.rs"]
    );
    assert_eq!(found("fn f() {}", "use super::{Bee, f};", "use super::f;", ""), [""; 0]);
}
