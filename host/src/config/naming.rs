//! Gives different bots different names, since results go by name.

use std::path::{Component, Path};

use super::BotEntry;
use crate::bots::BotSpec;
use crate::contracts::HUMAN;

/// A bot, with the text that named it unless a pattern did.
type Named<'a> = (Option<&'a str>, &'a mut BotSpec);

/// Renames bots that came out with one name: by their paths, failing that as they were typed, and
/// failing that by number. Names are part of a match's hash, so this order must stay.
pub fn tell_apart(entries: &mut [BotEntry]) {
    let has_human = entries.iter().any(|entry| matches!(entry, BotEntry::Human));
    let mut bots: Vec<Named> = Vec::new();
    for entry in entries {
        if let BotEntry::Bot { text, spec } = entry {
            bots.push((text.as_deref(), spec));
        }
    }
    let clashes = |spec: &BotSpec, others: &[Named]| {
        has_human && spec.name == HUMAN
            || others.iter().any(|(_, other)| other.name == spec.name && !other.plays_like(spec))
    };
    for rename in [by_path, as_typed] {
        let renamed = |bot: &Named| clashes(bot.1, &bots).then(|| rename(bot)).flatten();
        let names: Vec<Option<String>> = bots.iter().map(renamed).collect();
        for ((_, spec), name) in bots.iter_mut().zip(names) {
            spec.name = name.unwrap_or_else(|| spec.name.clone());
        }
    }
    for index in 0..bots.len() {
        let (name, mut number) = (bots[index].1.name.clone(), 1);
        while clashes(bots[index].1, &bots[..index]) {
            number += 1;
            bots[index].1.name = format!("{name}#{number}");
        }
    }
}

fn by_path((text, spec): &Named) -> Option<String> {
    if text.is_some() && !spec.typed.is_empty() {
        return None;
    }
    let suffix = spec.name.find([':', '@']).map_or("", |start| &spec.name[start..]);
    Some(format!("{}{suffix}", recognisable(spec.source.path()?)))
}

fn as_typed((text, _): &Named) -> Option<String> {
    text.map(str::to_owned)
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
