//! `radio-spies serve`, as a client in another language meets it.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::CALM;
use crate::harness::{Running, Sandbox, assert_has};

/// A server, and its base address.
pub fn serve(sandbox: &Sandbox, flags: &str) -> (Running, String) {
    let mut server = sandbox.spawn(&format!("radio-spies serve --port 0 {flags}"));
    let url = server.prints("");
    (server, url)
}

fn connect(url: &str) -> TcpStream {
    TcpStream::connect(url.trim_start_matches("http://")).unwrap()
}

fn send(url: &str, request: &str) -> String {
    let (mut stream, mut reply) = (connect(url), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

fn post(url: &str, kind: &str, body: &str) -> String {
    let reply = send(
        url,
        &format!(
            "POST /radio-spies.php HTTP/1.1\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ),
    );
    reply.split_once("\r\n\r\n").unwrap().1.to_owned()
}

#[test]
fn one_game_can_be_played_in_all_three_encodings() {
    let sandbox = Sandbox::new();
    let (server, url) = serve(&sandbox, "--size 2 --spies 4");
    assert_eq!(post(&url, "text/plain", "token: a+b/c\r\n"), "size: 2\nspies: 4\nattempts: 0\n");
    assert_eq!(
        post(&url, "application/x-www-form-urlencoded", "token=a%2Bb%2Fc&square=a1"),
        "here: 1\nstations: 4\nattempts: 0\n"
    );
    assert_eq!(
        post(&url, "application/json", r#"{"token": "a+b/c", "square": "a2"}"#),
        r#"{"here":1,"stations":4,"attempts":0}"#
    );
    let chunked = "POST /radio-spies.php HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nd\r\ntoken: a+b/c\n\r\na\r\nsquare: b1\r\n0\r\n\r\n";
    assert_has(&send(&url, chunked), &["here: 1"]);
    assert_has(&post(&url, "text/plain", "token: a+b/c\nsquare: c1"), &["error: c1 is off"]);
    assert_eq!(post(&url, "text/plain", "token: a+b/c\nsquare: b2").len(), "end: \n".len() + 24);
    server.interrupt().ok();
}

#[test]
fn it_deals_the_layouts_of_a_match_in_process_and_applies_the_attempt_limit() {
    let sandbox = Sandbox::new();
    let (_server, url) = serve(&sandbox, "--seed 3");
    let remote =
        sandbox.record(&format!("play radio-spies greedy --seed 3 --url {url} --token t {CALM}"));
    assert_eq!(
        remote["probes"],
        sandbox.record(&format!("play radio-spies greedy --seed 3 {CALM}"))["probes"]
    );
    sandbox
        .run(&format!("play radio-spies random --url {url} --token t {CALM}"))
        .fails(1, &["game is lost", "over the limit of 24"]);
}

#[test]
fn slow_and_bad_clients_hold_up_nobody() {
    let sandbox = Sandbox::new();
    let (server, url) = serve(&sandbox, "");
    let mut idle: Vec<TcpStream> = (0..200).map(|_| connect(&url)).collect();
    idle[199].write_all(b"POST /radio").unwrap();
    assert_has(&post(&url, "text/plain", "token: t"), &["size: 12"]);
    crate::harness::until("the oldest connections are closed", || server.status("Threads") < 140);
    assert_has(
        &send(&url, "POST /radio-spies.php HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n"),
        &["413", "16 KiB"],
    );
    assert_has(&send(&url, "\u{1}\u{2}\r\n\r\n"), &["400"]);
    assert_has(&send(&url, "GET /radio-spies.php HTTP/1.1\r\n\r\n"), &["405"]);
    assert_has(&send(&url, "POST / HTTP/1.1\r\n\r\n"), &["404"]);
    assert_has(&post(&url, "application/json", "[]"), &["not a JSON object"]);
}
