//! What to tell someone whose record file cannot be read, and how they can go on.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::base::{Error, text};

/// A file with more bad lines than this is not searched further.
const MOST_LINES: usize = 100;

/// The lines of a file that are no records.
pub struct Damage {
    error: Error,
    first_line: Vec<u8>,
    numbers: Vec<u64>,
}

impl Damage {
    pub fn new(error: Error, line: &[u8]) -> Self {
        let start = text::clip(&String::from_utf8_lossy(&line[..line.len().min(400)]), 60);
        let error = error.detail(format!("the line begins {start:?}"));
        Self { error, first_line: line.to_owned(), numbers: Vec::new() }
    }

    /// Notes a bad line, and tells whether to look for more.
    pub fn add(&mut self, number: u64) -> bool {
        self.numbers.push(number);
        self.numbers.len() < MOST_LINES
    }

    /// No advice here changes a file without keeping a copy, or touches one that is not ours.
    pub fn explain(self, path: &Path, has_records: bool) -> Error {
        let name =
            Path::new(if path.to_string_lossy().starts_with('-') { "." } else { "" }).join(path);
        let name = name.to_string_lossy();
        let name = shlex::try_quote(&name).unwrap_or_default();
        let line = self.first_line.as_slice();
        let values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
        let is_joined =
            line.starts_with(b"{\"format\":") && values.take(2).map_while(Result::ok).count() == 2;
        if is_joined {
            self.error
                .detail("several records share the line; this parts them, and keeps a copy")
                .hint(format!(r#"sed -i.damaged 's/}}\s*{{"format":/}}\n{{"format":/g' {name}"#))
        } else if has_records {
            let script: Vec<String> =
                self.numbers.iter().map(|number| format!("{number}d")).collect();
            let lines = text::count(self.numbers.len() as u64, "damaged line");
            self.error
                .detail(format!(
                    "this drops {lines} and keeps a copy; resuming plays lost games again"
                ))
                .hint(format!("sed -i.damaged '{}' {name}", script.join(";")))
        } else if line == b"{" {
            self.error
                .hint(format!("if these are indented records, jq -c . {name} prints them as lines"))
        } else {
            self.error.hint("another file; no record was found in this one")
        }
    }
}
