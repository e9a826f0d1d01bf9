//! The markup around a page's data. The data is the only part that others have a say in.

use serde_json::Value;

use crate::base::text;

/// Joined into one script, so a file follows those it imports and no two share a top-level name.
const SCRIPTS: &[&str] = &[
    include_str!("scripts/dom.js"),
    include_str!("scripts/extent.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/seat_style.js"),
    include_str!("scripts/track.js"),
    include_str!("scripts/position.js"),
    include_str!("scripts/shapes.js"),
    include_str!("scripts/heat.js"),
    include_str!("scripts/ground.js"),
    include_str!("scripts/squares.js"),
    include_str!("scripts/painter.js"),
    include_str!("scripts/layers.js"),
    include_str!("scripts/drawing.js"),
    include_str!("scripts/board.js"),
    include_str!("scripts/copy.js"),
    include_str!("scripts/inputs.js"),
    include_str!("scripts/moves.js"),
    include_str!("scripts/seats.js"),
    include_str!("scripts/charts.js"),
    include_str!("scripts/timeline.js"),
    include_str!("scripts/transport.js"),
    include_str!("scripts/viewer.js"),
    include_str!("scripts/sorting.js"),
    include_str!("scripts/tables.js"),
    include_str!("scripts/course.js"),
    include_str!("scripts/scatter.js"),
    include_str!("scripts/picture.js"),
    include_str!("scripts/section.js"),
    include_str!("scripts/entrant.js"),
    include_str!("scripts/report.js"),
    include_str!("scripts/main.js"),
];

const STYLES: [&str; 4] = [
    include_str!("styles/page.css"),
    include_str!("styles/board.css"),
    include_str!("styles/viewer.css"),
    include_str!("styles/report.css"),
];

pub struct Document<'a> {
    pub page: Value,
    /// Each as [`inert_json`]. A game is parsed only when it is opened.
    pub games: Vec<String>,
    /// The way to the root of its site, which has the script and the style. A page without one
    /// holds them itself.
    pub root: Option<&'a str>,
}

pub const SCRIPT: &str = "turncoat.js";
pub const STYLE: &str = "turncoat.css";

/// A classic script, since browsers load no module from a file.
pub fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let lines = lines.filter(|line| !line.starts_with("import "));
    let code: String = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!("\"use strict\";\n{{\n{code}}}\n")
}

pub fn style() -> String {
    STYLES.concat()
}

impl Document<'_> {
    pub fn into_html(self) -> String {
        let data: Vec<String> = [inert_json(self.page)].into_iter().chain(self.games).collect();
        // A file cannot have a fresh nonce for each visit, but no text can contain its own hash.
        let mut hash = blake3::Hasher::new();
        data.iter().for_each(|json| _ = hash.update(json.as_bytes()));
        let nonce = &hash.finalize().to_hex()[..32];
        let (style, script) = match self.root {
            Some(root) => (
                format!(r#"<link rel="stylesheet" nonce="{nonce}" href="{root}{STYLE}">"#),
                format!(r#"<script nonce="{nonce}" src="{root}{SCRIPT}"></script>"#),
            ),
            None => (
                format!("<style nonce=\"{nonce}\">\n{}</style>", style()),
                format!("<script nonce=\"{nonce}\">\n{}</script>", script()),
            ),
        };
        let mut html = format!(include_str!("head.html"), nonce = nonce, style = style);
        html.reserve(data.iter().map(|json| json.len() + 64).sum::<usize>() + script.len() + 64);
        for json in data {
            html.extend([r#"<script type="application/json">"#, &json, "</script>\n"]);
        }
        html + &script + "\n</body>\n</html>\n"
    }
}

/// JSON that cannot end its `<script>` element, and whose strings cannot reorder their neighbours.
pub fn inert_json(mut data: Value) -> String {
    spell_out_controls(&mut data);
    data.to_string().replace('<', "\\u003c")
}

/// A long game has thousands of pieces, shapes and events.
pub fn without_defaults(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        let is_empty = |field: &Value| field.as_array().is_some_and(Vec::is_empty);
        fields.retain(|_, it| !(it.is_null() || *it == false || *it == "" || is_empty(it)));
    }
    value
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
