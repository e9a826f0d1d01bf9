//! An HTTP request to the practice server, read from the bytes that have arrived.

use super::fields::Fields;
use crate::base::limits::HTTP_REQUEST;
use crate::base::text;

#[derive(Debug, PartialEq)]
pub enum Progress {
    /// More must arrive. `invite` is whether the client waits for `100 Continue` first.
    Partial {
        invite: bool,
    },
    Whole(Request),
}

#[derive(Debug, PartialEq)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub is_json: bool,
    /// `None` for JSON that is not an object.
    pub fields: Option<Fields>,
}

/// A status line's code and phrase, and what to tell the client.
pub type Rejection = (&'static str, String);

pub const BAD_REQUEST: &str = "400 Bad Request";

pub fn parse(bytes: &[u8]) -> Result<Progress, Rejection> {
    let too_large = || {
        ("413 Content Too Large", format!("the request is larger than the limit of {HTTP_REQUEST}"))
    };
    if bytes.len() > HTTP_REQUEST.0 {
        return Err(too_large());
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut head = httparse::Request::new(&mut headers);
    let parsed =
        head.parse(bytes).map_err(|error| (BAD_REQUEST, format!("this is not HTTP: {error}")))?;
    let httparse::Status::Complete(start) = parsed else {
        return Ok(Progress::Partial { invite: false });
    };
    let header = |name: &str| {
        let header = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header
            .map(|header| String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
            .unwrap_or_default()
    };
    let body = if header("transfer-encoding") == "chunked" {
        unchunk(&bytes[start..])?
    } else {
        let length = match header("content-length").as_str() {
            "" => 0,
            length => length
                .parse()
                .map_err(|_| (BAD_REQUEST, "Content-Length is not a number".to_owned()))?,
        };
        if length > HTTP_REQUEST.0 {
            return Err(too_large());
        }
        bytes[start..].get(..length).map(<[u8]>::to_vec)
    };
    let Some(body) = body.as_deref().map(text::decode) else {
        return Ok(Progress::Partial {
            invite: start == bytes.len() && header("expect") == "100-continue",
        });
    };
    let kind = header("content-type");
    let is_json = kind.starts_with("application/json");
    // Some libraries call any body a form. A real form has no colon before its first `=`.
    let is_form = kind.starts_with("application/x-www-form-urlencoded")
        && body.split('=').next().is_some_and(|name| !name.contains(':'));
    let fields = match (is_json, is_form) {
        (true, _) => Fields::from_json(&body),
        (_, true) => Some(Fields::from_form(&body)),
        _ => Some(Fields::from_lines(&body)),
    };
    let path = head.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned();
    Ok(Progress::Whole(Request {
        method: head.method.unwrap_or_default().to_owned(),
        path,
        is_json,
        fields,
    }))
}

/// A chunked body, or `None` while more must arrive.
fn unchunk(mut bytes: &[u8]) -> Result<Option<Vec<u8>>, Rejection> {
    let mut body = Vec::new();
    loop {
        let parsed =
            httparse::parse_chunk_size(bytes).map_err(|error| (BAD_REQUEST, error.to_string()))?;
        let httparse::Status::Complete((start, size)) = parsed else { return Ok(None) };
        let chunk = bytes[start..].split_at_checked(size.try_into().unwrap_or(usize::MAX));
        let Some((chunk, [_, _, rest @ ..])) = chunk else { return Ok(None) };
        if size == 0 {
            return Ok(Some(body));
        }
        body.extend(chunk);
        bytes = rest;
    }
}
