//! A view of any type as text, for games that draw no scene. JSON would not do: its keys are strings.

use rmpv::Value;
use turncoat_plugin_api::Scene;

use crate::base::text;

const LONGEST_LINE: usize = 2000;
const MOST_LINES: usize = 200;
/// A value that is shorter than this stays on one line.
const SHORT: usize = 40;

/// The [`lines`] of each seat that has a view. Seats that see the same are listed once.
pub fn scene(views: Vec<(usize, Option<Vec<String>>)>, to_act: &[usize]) -> Scene {
    let mut groups: Vec<(Vec<usize>, Vec<String>)> = Vec::new();
    for (seat, lines) in views {
        let Some(lines) = lines else { continue };
        match groups.iter_mut().find(|(_, seen)| *seen == lines) {
            Some((seats, _)) => seats.push(seat),
            None => groups.push((vec![seat], lines)),
        }
    }
    let listed =
        |seats: &[usize]| seats.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let mut scene = Scene::default();
    for (seats, lines) in groups {
        scene.lines.push(match seats.as_slice() {
            [seat] => format!("seat {seat} sees"),
            seats => format!("seats {} see", listed(seats)),
        });
        scene.lines.extend(lines.iter().map(|line| format!("  {line}")));
    }
    scene.status = match to_act {
        [] => "the game is over".into(),
        [seat] => format!("seat {seat} to act"),
        seats => format!("seats {} to act", listed(seats)),
    };
    scene
}

/// A line for each field of a struct, and for each row of a field that looks like a grid.
pub fn lines(mut view: &[u8]) -> Vec<String> {
    let fields = match rmpv::decode::read_value(&mut view).unwrap_or(Value::Nil) {
        Value::Map(fields) => {
            fields.iter().map(|(key, it)| (spell(key) + ":", it.clone())).collect()
        }
        other => vec![(String::new(), other)],
    };
    let mut lines = Vec::new();
    for (label, value) in fields {
        let whole = spell(&value);
        let is_row = |row: &Value| row.is_array() || row.is_str() || row.is_map();
        let rows: Vec<String> = match &value {
            Value::Array(rows) if whole.len() > SHORT && rows.iter().all(is_row) => {
                rows.iter().map(spell).collect()
            }
            _ if whole.contains('\n') => whole.lines().map(str::to_owned).collect(),
            _ => {
                lines.push(format!("{label} {whole}").trim_start().to_owned());
                continue;
            }
        };
        lines.extend(Some(label).filter(|label| !label.is_empty()));
        lines.extend(rows.iter().map(|row| format!("  {row}")));
    }
    clip(lines.iter().map(String::as_str))
}

/// As much of `lines` as a scene shows.
pub fn clip<'a>(mut lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let first = lines.by_ref().take(MOST_LINES);
    let mut shown: Vec<String> = first.map(|line| text::clip(line, LONGEST_LINE)).collect();
    let left_out = lines.count();
    shown.extend((left_out > 0).then(|| format!("… and {}", text::count(left_out, "line"))));
    shown
}

fn spell(value: &Value) -> String {
    match value {
        Value::Nil => "-".into(),
        Value::String(text) => text.as_str().unwrap_or_default().into(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Value::Map(fields) => {
            let fields = fields.iter().map(|(key, it)| format!("{}: {}", spell(key), spell(it)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
