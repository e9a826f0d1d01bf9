//! The parameters at the end of a BOT, such as `,door=1.5,depth=3`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::base::settings::{Setting, Table};
use crate::base::{Error, Result};
use crate::builds::BotSpec;

/// Splits `text` before its first `,KEY=`.
pub(super) fn split(text: &str) -> (&str, &str) {
    let begins_pair = |&comma: &usize| {
        let piece = text[comma + 1..].split(',').next().unwrap_or_default();
        piece.contains('=')
    };
    let mut commas = text.match_indices(',').map(|(comma, _)| comma);
    text.split_at(commas.find(begins_pair).unwrap_or(text.len()))
}

/// A bot's name without the parameters that were typed with it.
pub fn without_params(name: &str) -> &str {
    split(name).0
}

/// Gives `spec` the parameters in `list`, which is empty or begins with a comma. They join its
/// name in one order and one spelling, so that one bot has one name however it was typed.
pub(super) fn apply(spec: &mut BotSpec, list: &str) -> Result<()> {
    let wrong = |cause: String| {
        Error::new(format!("a parameter of bot {:?} {cause}", spec.name))
            .hint("SOURCE[:STRATEGY][@REV][,KEY=VALUE...], such as ./mine,door=1.5")
    };
    let mut typed = BTreeMap::new();
    for pair in pairs(list) {
        if pair.split_once('=').is_some_and(|(_, value)| value.trim().is_empty()) {
            return Err(wrong(format!("has no value in {pair:?}; an empty text is \"\"")));
        }
        for (key, value) in Table::parse(pair).map_err(wrong)? {
            if typed.insert(key.clone(), value).is_some() {
                return Err(wrong(format!("is given twice: `{key}`")));
            }
        }
    }
    for (key, value) in typed {
        spec.name += &format!(",{key}={}", written(&value));
        spec.locations.remove(&key);
        spec.typed.insert(key.clone());
        spec.params.insert(key, value);
    }
    Ok(())
}

/// A word needs no quotes, unless it would be read as another kind of value.
fn written(value: &Value) -> String {
    let is_word = |text: &&str| {
        !text.is_empty()
            && text.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter))
            && text.parse::<toml::Value>().is_err()
    };
    value.as_str().filter(is_word).map_or_else(|| value.to_string(), str::to_owned)
}

/// Each `KEY=VALUE`. A comma within an array, a table or quotes belongs to the value.
fn pairs(list: &str) -> Vec<&str> {
    let (mut pairs, mut rest) = (Vec::new(), list);
    while let Some(text) = rest.strip_prefix(',') {
        let mut ends = text.match_indices(',').map(|(end, _)| end).chain([text.len()]).peekable();
        let first = ends.peek().copied().unwrap_or_default();
        let value = |end: usize| text[..end].split_once('=').map_or("", |(_, value)| value.trim());
        let whole = (value(first).starts_with(['[', '{', '"', '\'']))
            .then(|| ends.find(|&end| value(end).parse::<toml::Value>().is_ok()));
        let pair;
        (pair, rest) = text.split_at(whole.flatten().unwrap_or(first));
        pairs.push(pair);
    }
    pairs
}
