//! Gives different bots different names, since results go by name.

use std::path::{Component, Path};

use crate::builds::{BotSource, BotSpec};

/// Renames bots that came out with one name: by their paths, failing that as they were typed, and
/// failing that by number. Names are part of a match's hash, so this order must stay.
pub fn tell_apart(bots: &mut [BotSpec]) {
    let human = bots.iter().find(|spec| spec.source == BotSource::Human).cloned();
    let clashes = |spec: &BotSpec, others: &[BotSpec]| {
        let mut others = others.iter().chain(&human);
        spec.source != BotSource::Human
            && others.any(|other| other.name == spec.name && !other.plays_like(spec))
    };
    for rename in [by_path, as_typed] {
        let renamed = |spec: &BotSpec| clashes(spec, bots).then(|| rename(spec)).flatten();
        let names: Vec<Option<String>> = bots.iter().map(renamed).collect();
        for (spec, name) in bots.iter_mut().zip(names) {
            spec.name = name.unwrap_or_else(|| spec.name.clone());
        }
    }
    for index in 0..bots.len() {
        let name = bots[index].name.clone();
        let mut number = 1;
        while clashes(&bots[index], &bots[..index]) {
            number += 1;
            bots[index].name = format!("{name}#{number}");
        }
    }
}

fn by_path(spec: &BotSpec) -> Option<String> {
    if spec.text.is_some() && !spec.typed.is_empty() {
        return None;
    }
    let suffix = spec.name.find([':', '@']).map_or("", |start| &spec.name[start..]);
    Some(format!("{}{suffix}", recognisable(spec.source.path()?)))
}

fn as_typed(spec: &BotSpec) -> Option<String> {
    spec.text.clone()
}

/// `path`, or if that is all dots, the last two parts of where it leads.
fn recognisable(path: &Path) -> String {
    if path.components().any(|part| matches!(part, Component::Normal(_))) {
        return path.display().to_string();
    }
    let full = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let above = full.ancestors().nth(2);
    above.and_then(|above| full.strip_prefix(above).ok()).unwrap_or(&full).display().to_string()
}
