//! The fuzzing harnesses for what the client and the practice server read.

use std::sync::Mutex;
use std::time::Duration;

use turncoat_plugin_api::radio_spies::Square;

use super::layouts::Layouts;
use super::practice::Practice;
use super::remote::{RemoteReferee, Source};
use super::reply::Response;
use super::request::{self, Progress};
use super::server::respond;
use crate::base::text;
use crate::contracts::Referee;

/// The practice server answers any request, also while the token `t` has a game.
pub fn http_request(bytes: &[u8]) -> String {
    let practice = Mutex::new(Practice::new(Layouts::new(2, 2, 0).unwrap(), Duration::MAX));
    let answer = |bytes: &[u8]| match request::parse(bytes) {
        Ok(Progress::Whole(request)) => format!("{:?}", respond(&request, &practice)),
        other => format!("{other:?}"),
    };
    let opening = answer(b"POST /radio-spies.php HTTP/1.1\r\nContent-Length: 8\r\n\r\ntoken: t");
    assert!(opening.starts_with("Ok"), "{opening}");
    answer(bytes)
}

/// The referee can take any reply that the client accepts, and no message holds the user's token.
pub fn http_reply(bytes: &[u8]) -> String {
    let response = Response { status: 200, body: text::decode(bytes) };
    let heard = response.opening("s3cret").and_then(|view| {
        let source = Source::Record { readings: Vec::new(), verdict: None };
        let mut referee = RemoteReferee::new(view, source);
        let square = Square::new(1, 1);
        let verdict = referee.take_reply(square, response.heard(square, "s3cret")?);
        let status = referee.scene(None).unwrap().status;
        Ok((verdict, status, referee.outcome().unwrap().won))
    });
    let description = format!("{heard:?}");
    assert!(!description.contains("s3cret"));
    description
}
