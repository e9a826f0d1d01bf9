//! The HTTP client for the puzzle's server.

use std::io::ErrorKind;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use turncoat_plugin_api::radio_spies::{Square, View};
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::reply::{Heard, Response, redact};
use super::{PAGE, TIME_LIMIT};
use crate::base::limits::HTTP_REPLY;
use crate::base::{interrupt, notice, text};

const REQUEST_TIME: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// An address at which nothing has ever answered is more likely mistyped than down.
const FIRST_CONTACT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Server {
    agent: ureq::Agent,
    address: Uri,
    token: String,
}

/// One game against a server.
pub struct Session {
    server: Server,
    began: Instant,
    /// How long the last request took.
    latency: Duration,
}

enum Setback {
    Fatal(String),
    /// Worth another try. `connected` is whether the request may have reached the server.
    Passing {
        cause: String,
        connected: bool,
        wait: Duration,
    },
}

impl Server {
    /// The full address for a base or a full address.
    pub fn address(text: &str) -> Option<Uri> {
        let (base, query) = text.split_at(text.find('?').unwrap_or(text.len()));
        let base = base.trim_end_matches('/');
        let page = if base.ends_with(".php") { "" } else { PAGE };
        let address: Uri = format!("{base}{page}{query}").parse().ok()?;
        (matches!(address.scheme_str()?, "http" | "https") && !address.host()?.is_empty())
            .then_some(address)
    }

    pub fn new(address: Uri, token: &str) -> Self {
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would turn the POST into a GET, or take the token elsewhere.
            .max_redirects(0)
            .timeout_global(Some(REQUEST_TIME))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("turncoat/", env!("CARGO_PKG_VERSION")));
        if matches!(address.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        Self { agent: config.build().into(), address, token: token.to_owned() }
    }

    /// The address without a password or a query, which may be secret.
    pub fn shown_address(&self) -> String {
        let authority =
            self.address.authority().map_or("", |it| it.as_str().rsplit('@').next().unwrap_or(""));
        format!("{}://{authority}{}", self.address.scheme_str().unwrap_or(""), self.address.path())
    }

    pub fn begin(&self) -> Result<(Session, View), String> {
        let mut session =
            Session { server: self.clone(), began: Instant::now(), latency: Duration::ZERO };
        let (response, _) = session.request(None)?;
        let view = response.opening(&self.token)?;
        // The server's clock started with the request that it answered.
        session.began = Instant::now() - session.latency;
        Ok((session, view))
    }

    /// One request, on a thread of its own so that Ctrl-C need not wait for it.
    fn post(&self, body: String) -> Result<Response, Setback> {
        let (server, (sender, receiver)) = (self.clone(), mpsc::channel());
        let spawned =
            std::thread::Builder::new().spawn(move || sender.send(server.post_blocking(&body)));
        spawned.map_err(|error| Setback::Fatal(error.to_string()))?;
        interrupt::receive(&receiver).unwrap_or_else(|| Err(Setback::Fatal("interrupted".into())))
    }

    fn post_blocking(&self, body: &str) -> Result<Response, Setback> {
        let mut reply = self.agent.post(&self.address).content_type("text/plain").send(body)?;
        let status = reply.status();
        let header = |name| reply.headers().get(name).and_then(|value| value.to_str().ok());
        if status == 429 || status.is_server_error() {
            let wait = Duration::from_secs(
                header("retry-after").and_then(|it| it.parse().ok()).unwrap_or(0),
            );
            return Err(Setback::Passing {
                cause: format!("the server answered {status}"),
                connected: true,
                wait,
            });
        }
        if let Some(location) = header("location").filter(|_| status.is_redirection()) {
            return Err(Setback::Fatal(format!(
                "the server has moved to {location}; if you trust that, give it as --url"
            )));
        }
        let bytes = reply.body_mut().with_config().limit(HTTP_REPLY.0 as u64).read_to_vec()?;
        Ok(Response { status: status.as_u16(), body: text::decode(&bytes) })
    }
}

impl From<ureq::Error> for Setback {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{
            BodyExceedsLimit, ConnectionFailed, HostNotFound, Io, Protocol, Timeout,
        };
        let connected = match &error {
            BodyExceedsLimit(_) => {
                return Self::Fatal(format!("the reply is larger than the limit of {HTTP_REPLY}"));
            }
            Io(cause) if cause.kind() == ErrorKind::InvalidData => {
                return Self::Fatal(format!("TLS failed: {cause}"));
            }
            Io(cause) => {
                matches!(
                    cause.kind(),
                    ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe
                )
            }
            HostNotFound | ConnectionFailed => false,
            Timeout(_) | Protocol(_) => true,
            _ => return Self::Fatal(format!("the request failed: {error}")),
        };
        Self::Passing {
            cause: format!("the request failed: {error}"),
            connected,
            wait: Duration::ZERO,
        }
    }
}

impl Session {
    /// The time left for thinking, if `probes` more requests take as long as the last.
    pub fn time_left(&self, probes: u32) -> Duration {
        TIME_LIMIT.saturating_sub(self.began.elapsed()).saturating_sub(self.latency * probes)
    }

    /// `last` is whether this probe could end the game.
    pub fn probe(&mut self, square: Square, last: bool) -> Result<Heard, String> {
        let (response, repeated) = self.request(Some(square))?;
        response.heard(square, &self.server.token).map_err(|cause| match last && repeated {
            true => format!(
                "{cause}; the answer token may have been lost on the way, so play the game again"
            ),
            false => cause,
        })
    }

    /// The reply, and whether the server may have seen the request more than once.
    fn request(&mut self, square: Option<Square>) -> Result<(Response, bool), String> {
        let token = &self.server.token;
        let body = format!(
            "token: {token}\n{}",
            square.map(|square| format!("square: {square}\n")).unwrap_or_default()
        );
        let (mut pause, mut repeated) = (FIRST_PAUSE, false);
        loop {
            let sent = Instant::now();
            let (cause, wait) = match self.server.post(body.clone()) {
                Ok(response) => {
                    self.latency = sent.elapsed();
                    return Ok((response, repeated));
                }
                Err(Setback::Fatal(cause)) => return Err(redact(&cause, token)),
                Err(Setback::Passing { cause, connected, wait }) => {
                    repeated |= connected;
                    (redact(&cause, token), wait.max(pause))
                }
            };
            let patience = if square.is_some() || repeated { TIME_LIMIT } else { FIRST_CONTACT };
            if wait >= patience.saturating_sub(self.began.elapsed()) {
                return Err(format!(
                    "{cause}; gave up after {}",
                    text::duration(self.began.elapsed())
                ));
            }
            notice::warn(format_args!("{cause}; trying again in {}", text::duration(wait)));
            interrupt::sleep(wait);
            if interrupt::is_raised() {
                return Err("interrupted".into());
            }
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}
