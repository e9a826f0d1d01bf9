//! The bodies of the puzzle's requests and replies: named values, in one of three encodings.

use serde_json::{Map, Value};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fields(pub Map<String, Value>);

impl Fields {
    pub fn new<const N: usize>(pairs: [(&str, Value); N]) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// `name: value` lines. Other lines are passed over.
    pub fn from_lines(body: &str) -> Self {
        let field = |line: &str| {
            let (name, value) = line.split_once(':')?;
            Some((name.trim().to_ascii_lowercase(), value.trim().into()))
        };
        Self(body.lines().filter_map(field).collect())
    }

    pub fn from_form(body: &str) -> Self {
        Self(
            form_urlencoded::parse(body.trim().as_bytes())
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        )
    }

    pub fn from_json(body: &str) -> Option<Self> {
        serde_json::from_str(body).ok().map(Self)
    }

    pub fn to_lines(&self) -> String {
        self.0
            .keys()
            .map(|name| format!("{name}: {}\n", self.text(name).unwrap_or_default()))
            .collect()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        Some(match self.0.get(name)? {
            Value::String(text) => text.clone(),
            Value::Null => return None,
            other => other.to_string(),
        })
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }
}
