//! The markup around a page's data. The data is the only part that others have a say in.

use serde_json::Value;

use crate::base::text;

/// Joined into one module, so a file follows those it imports and no two share a top-level name.
const SCRIPTS: [&str; 18] = [
    include_str!("scripts/dom.js"),
    include_str!("scripts/format.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/seat_style.js"),
    include_str!("scripts/position.js"),
    include_str!("scripts/shapes.js"),
    include_str!("scripts/heat.js"),
    include_str!("scripts/board.js"),
    include_str!("scripts/seats.js"),
    include_str!("scripts/charts.js"),
    include_str!("scripts/timeline.js"),
    include_str!("scripts/transport.js"),
    include_str!("scripts/viewer.js"),
    include_str!("scripts/standings.js"),
    include_str!("scripts/histogram.js"),
    include_str!("scripts/tuning.js"),
    include_str!("scripts/report.js"),
    include_str!("scripts/main.js"),
];

const STYLES: [&str; 4] = [
    include_str!("styles/page.css"),
    include_str!("styles/board.css"),
    include_str!("styles/viewer.css"),
    include_str!("styles/report.css"),
];

pub fn page(data: Value) -> String {
    let data = inert_json(data);
    // A file cannot have a fresh nonce for each visit, but no text can contain its own hash.
    let nonce = &blake3::hash(data.as_bytes()).to_hex()[..32];
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let style = STYLES.concat();
    format!(include_str!("page.html"), nonce = nonce, style = style, data = data, script = script)
}

/// JSON that cannot end its `<script>` element, and whose strings cannot reorder their neighbours.
pub fn inert_json(mut data: Value) -> String {
    spell_out_controls(&mut data);
    data.to_string().replace('<', "\\u003c")
}

fn spell_out_controls(value: &mut Value) {
    match value {
        Value::String(string) => *string = text::printable(string),
        Value::Array(items) => items.iter_mut().for_each(spell_out_controls),
        Value::Object(fields) => fields.values_mut().for_each(spell_out_controls),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn data_holds_no_markup_and_no_controls() {
        let json = inert_json(json!({ "log": ["</script><!--\u{202e}\u{1b}"] }));
        assert!(json.is_ascii() && !json.contains('<'));
        let read: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(read["log"][0], r"</script><!--\u{202e}\u{1b}");
    }
}
