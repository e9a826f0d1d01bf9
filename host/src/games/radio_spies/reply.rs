//! What a server's reply means.

use turncoat_plugin_api::radio_spies::{Probe, Square, View};

use super::fields::Fields;
use crate::base::text;

/// What a server says to a probe.
#[derive(Debug, PartialEq)]
pub struct Heard {
    pub probe: Option<Probe>,
    pub attempts: Option<u32>,
    /// What `end` says, and any message with it.
    pub end: Option<(String, Option<String>)>,
}

/// A reply that is not to be asked for again.
pub struct Response {
    pub status: u16,
    pub body: String,
}

impl Response {
    fn fields(&self) -> Fields {
        if self.is_html() {
            return Fields::default();
        }
        Fields::from_json(&self.body).unwrap_or_else(|| Fields::from_lines(&self.body))
    }

    /// A page may well hold a line such as `end: 0` in its styles. A warning that PHP prints before
    /// a good reply is no page.
    fn is_html(&self) -> bool {
        let body = self.body.to_ascii_lowercase();
        ["<html", "<!doctype", "<body", "<head"].iter().any(|tag| body.contains(tag))
    }

    pub fn opening(&self, token: &str) -> Result<View, String> {
        let fields = self.fields();
        let (size, spies) = fields.number("size").zip(fields.number("spies")).ok_or_else(|| {
            format!(
                "{}\ncheck the address and the token",
                self.unexpected("`size` and `spies`", token)
            )
        })?;
        let mut view = View::new(size, spies)
            .map_err(|error| format!("the server's board is impossible: {error}"))?;
        view.set_attempts(fields.number("attempts").unwrap_or(0));
        Ok(view)
    }

    pub fn heard(&self, square: Square, token: &str) -> Result<Heard, String> {
        let fields = self.fields();
        let here = fields.number::<u8>("here").filter(|&here| here <= 1);
        let probe = here.zip(fields.number("stations")).map(|(here, stations)| Probe {
            square,
            here: here == 1,
            stations,
        });
        let said = |name| {
            fields.text(name).filter(|text| !text.is_empty()).map(|text| redact(&text, token))
        };
        let end = said("end").map(|end| (end, said("message")));
        if probe.is_none() && end.is_none() {
            return Err(self.unexpected(&format!("a reading for {square}"), token));
        }
        Ok(Heard { probe, attempts: fields.number("attempts"), end })
    }

    /// The body's start on one line, to be quoted.
    pub fn start(&self, token: &str) -> String {
        text::clip(&redact(&self.body, token).split_whitespace().collect::<Vec<_>>().join(" "), 200)
    }

    fn unexpected(&self, expected: &str, token: &str) -> String {
        let start = self.start(token);
        let what = if self.is_html() { "an HTML page" } else { "a reply" };
        format!(
            "expected {expected}, but the server sent {what} with status {}: {start:?}",
            self.status
        )
    }
}

/// Whether what `end` says could be an answer token: one word, and none that tells of a failure.
pub fn is_answer(end: &str) -> bool {
    const FAILURES: [&str; 8] =
        ["lost", "lose", "timeout", "expired", "error", "fail", "failed", "false"];
    let is_failure = |word: &str| FAILURES.iter().any(|it| it.eq_ignore_ascii_case(word));
    !end.contains(char::is_whitespace) && !end.split(['-', '_', ',', '.', '!', ':']).any(is_failure)
}

/// Takes the user's token out of what a server echoes. A few letters are no secret, and taking
/// them out would garble the rest.
pub fn redact(text: &str, token: &str) -> String {
    if token.len() < 4 {
        return text.to_owned();
    }
    let encoded: String = form_urlencoded::byte_serialize(token.as_bytes()).collect();
    let forms = [token.to_owned(), encoded, token.replace('/', "\\/"), token.replace('+', " ")];
    forms.iter().fold(text.to_owned(), |text, form| text.replace(form, "[token]"))
}
