//! The practice server's connections: a thread for each, one request on each.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::fields::Fields;
use super::practice::Practice;
use super::puzzle::PAGE;
use super::request::{self, BAD_REQUEST, Progress, Rejection, Request};
use crate::base::{interrupt, lock};

/// Beyond this many connections at once, the oldest is closed, so idle ones lock nobody out.
const MOST_CONNECTIONS: usize = 128;
/// For a whole request, however slowly it trickles in.
const REQUEST_TIME: Duration = Duration::from_secs(10);

/// Serves for ever.
pub fn serve(listener: &TcpListener, practice: Practice) {
    let practice = Arc::new(Mutex::new(practice));
    let mut open: VecDeque<Weak<TcpStream>> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept() else {
            interrupt::sleep(interrupt::POLL_INTERVAL);
            continue;
        };
        open.retain(|stream| stream.strong_count() > 0);
        if open.len() >= MOST_CONNECTIONS
            && let Some(oldest) = open.pop_front().and_then(|stream| stream.upgrade())
        {
            let _ = oldest.shutdown(Shutdown::Both);
        }
        let (stream, practice) = (Arc::new(stream), Arc::clone(&practice));
        open.push_back(Arc::downgrade(&stream));
        // A client that has gone, or that no thread can be found for, just gets no reply.
        let _ = std::thread::Builder::new().spawn(move || converse(&stream, &practice));
    }
}

fn converse(mut stream: &TcpStream, practice: &Mutex<Practice>) -> io::Result<()> {
    let began = Instant::now();
    let mut chunk = [0; 4096];
    let mut receive = |mut stream: &TcpStream| {
        stream.set_read_timeout(Some(REQUEST_TIME.saturating_sub(began.elapsed())))?;
        match stream.read(&mut chunk)? {
            0 => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
            length => Ok(chunk[..length].to_vec()),
        }
    };
    stream.set_write_timeout(Some(REQUEST_TIME))?;
    let mut bytes = Vec::new();
    let (is_json, reply) = loop {
        bytes.extend(receive(stream)?);
        match request::parse(&bytes) {
            Ok(Progress::Partial { invite: true }) => {
                stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?
            }
            Ok(Progress::Partial { invite: false }) => {}
            Ok(Progress::Whole(request)) => break (request.is_json, respond(&request, practice)),
            Err(rejection) => break (false, Err(rejection)),
        }
    };
    let (status, fields) =
        reply.unwrap_or_else(|(status, cause)| (status, Fields::new([("error", cause.into())])));
    let (kind, body) = match is_json {
        true => ("application/json", serde_json::to_string(&fields.0)?),
        false => ("text/plain", fields.to_lines()),
    };
    let head =
        format!("Content-Type: {kind}\r\nContent-Length: {}\r\nConnection: close", body.len());
    stream.write_all(format!("HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}").as_bytes())?;
    // Closing with input unread would reset the connection, and take the reply with it.
    stream.shutdown(Shutdown::Write)?;
    loop {
        receive(stream)?;
    }
}

pub(super) fn respond(
    request: &Request,
    practice: &Mutex<Practice>,
) -> Result<(&'static str, Fields), Rejection> {
    if !request.path.ends_with(PAGE) {
        return Err(("404 Not Found", format!("the game is at {PAGE}")));
    }
    if request.method != "POST" {
        return Err(("405 Method Not Allowed", "send a POST request".into()));
    }
    let fields =
        request.fields.as_ref().ok_or((BAD_REQUEST, "the body is not a JSON object".into()))?;
    Ok(("200 OK", lock(practice).answer(fields).map_err(|cause| (BAD_REQUEST, cause))?))
}
