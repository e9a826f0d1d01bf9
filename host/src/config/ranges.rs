//! The ranges to tune: `--range NAME=LOW..HIGH`, or `ranges = { NAME = [LOW, HIGH] }` in a match.

use crate::base::settings::Setting;
use crate::contracts::Range;

pub struct Ranges;

impl Setting for Ranges {
    type Value = Vec<Range>;
    const VALUE_NAME: &'static str = "NAME=LOW..HIGH";

    fn parse(text: &str) -> Result<Vec<Range>, String> {
        let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
        let parts = parts.and_then(|(name, ends)| Some((name, ends.split_once("..")?)));
        // In 0...5, the third dot could belong to either end.
        let range = parts.filter(|(_, (_, high))| !high.starts_with('.'));
        let range = range.and_then(|(name, (low, high))| range_of(name.trim(), low, high));
        let range = range.ok_or("must be NAME=LOW..HIGH, such as door=0.0..4.0 or depth=1..6")?;
        Ok(vec![checked(range)?])
    }

    fn from_toml(value: toml::Value) -> Result<Vec<Range>, String> {
        const SHAPE: &str = "must give each name two numbers, as in { door = [0.0, 4.0] }";
        let read = |(name, ends): (&String, &toml::Value)| {
            let range = match ends.as_array().map(Vec::as_slice) {
                Some([low, high]) => range_of(name, &low.to_string(), &high.to_string()),
                _ => None,
            };
            checked(range.ok_or_else(|| format!("{SHAPE}, but `{name}` has {ends}"))?)
        };
        value.as_table().ok_or(SHAPE)?.iter().map(read).collect()
    }
}

fn range_of(name: &str, low: &str, high: &str) -> Option<Range> {
    let (low, high) = (low.trim(), high.trim());
    let whole = low.parse::<i64>().is_ok() && high.parse::<i64>().is_ok();
    Some(Range { name: name.to_owned(), low: low.parse().ok()?, high: high.parse().ok()?, whole })
}

fn checked(range: Range) -> Result<Range, String> {
    range.check().map_err(|cause| format!("has {}={range}, which {cause}", range.name))?;
    Ok(range)
}
