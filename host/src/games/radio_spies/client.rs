//! The HTTP client for the puzzle's server.

use std::io::{ErrorKind, Read};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use turncoat_plugin_api::radio_spies::{Square, View};
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::proxy::Route;
use super::puzzle::{PAGE, TIME_LIMIT};
use super::reply::{Heard, Response, redact};
use crate::base::limits::HTTP_REPLY;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::platform::shortage;

const REQUEST_TIME: Duration = Duration::from_secs(10);
/// Within a request's time, so that one which was never sent is told from one with no reply.
const CONNECT_TIME: Duration = Duration::from_secs(7);
/// How the wiki writes the page of any puzzle.
const ANY_PAGE: &str = "/game-name.php";
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// An address at which nothing has ever answered is more likely mistyped than down.
const FIRST_CONTACT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Server {
    route: Route,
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

enum RequestError {
    Fatal(String),
    Oversized,
    /// Worth another try. `connected` is whether the request may have reached the server, and
    /// `answered` whether a status came back.
    Temporary {
        cause: String,
        connected: bool,
        answered: bool,
        wait: Duration,
    },
}

impl Server {
    /// The full address for a base or a full address.
    pub fn address(text: &str) -> Option<Uri> {
        let (base, query) = text.split_at(text.find('?').unwrap_or(text.len()));
        let base = base.trim_end_matches('/');
        let is_any = base.to_ascii_lowercase().ends_with(ANY_PAGE);
        let base = if is_any { &base[..base.len() - ANY_PAGE.len()] } else { base };
        let page = if base.ends_with(".php") { "" } else { PAGE };
        let address: Uri = format!("{base}{page}{query}").parse().ok()?;
        (matches!(address.scheme_str()?, "http" | "https") && !address.host()?.is_empty())
            .then_some(address)
    }

    pub fn new(address: Uri, token: &str) -> Self {
        #[expect(deprecated, reason = "ring has no post-quantum key exchange; a puzzle needs none")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ciphers);
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would turn the POST into a GET, or take the token elsewhere.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIME))
            .tls_config(tls.build())
            .user_agent(concat!("turncoat/", env!("CARGO_PKG_VERSION")));
        Self { route: Route::new(&address, config), address, token: token.to_owned() }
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
        let (response, _) = session.request(None).map_err(|void| void.to_string())?;
        let view = response?.opening(&self.token)?;
        // The server's clock started with the request that it answered.
        session.began = Instant::now() - session.latency;
        Ok((session, view))
    }

    /// One request, on a thread of its own so that Ctrl-C need not wait for it.
    fn post(&self, body: String, time: Duration) -> Result<Response, RequestError> {
        let (server, (sender, receiver)) = (self.clone(), mpsc::channel());
        let spawned = std::thread::Builder::new()
            .spawn(move || sender.send(server.post_blocking(&body, time)));
        spawned.map_err(|error| {
            RequestError::Fatal(shortage::cannot("start a thread", &error).to_string())
        })?;
        interrupt::receive(&receiver)
            .unwrap_or_else(|| Err(RequestError::Fatal("interrupted".into())))
    }

    fn post_blocking(&self, body: &str, time: Duration) -> Result<Response, RequestError> {
        let request = self.route.post().config().timeout_global(Some(time)).build();
        let mut reply = request.content_type("text/plain").send(body)?;
        let status = reply.status();
        let header = |name| reply.headers().get(name).and_then(|value| value.to_str().ok());
        if status == 429 || status.is_server_error() {
            let wait = Duration::from_secs(
                header("retry-after").and_then(|it| it.parse().ok()).unwrap_or(0),
            );
            let mut start = Vec::new();
            // The status stands, however much of the body arrives.
            let _ = reply.body_mut().as_reader().take(HTTP_REPLY.0 as u64).read_to_end(&mut start);
            let said = Response { status: status.as_u16(), body: text::decode(&start) };
            let cause = format!("the server answered {status}: {:?}", said.start(&self.token));
            return Err(RequestError::Temporary { cause, connected: true, answered: true, wait });
        }
        if let Some(location) = header("location").filter(|_| status.is_redirection()) {
            return Err(RequestError::Fatal(format!(
                "the server has moved to {location}; if you trust that, give it as --url"
            )));
        }
        let bytes = reply.body_mut().with_config().limit(HTTP_REPLY.0 as u64).read_to_vec()?;
        Ok(Response { status: status.as_u16(), body: text::decode(&bytes) })
    }
}

impl From<ureq::Error> for RequestError {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{
            BodyExceedsLimit, ConnectionFailed, HostNotFound, Io, Protocol, Timeout,
        };
        let connected = match &error {
            BodyExceedsLimit(_) => return Self::Oversized,
            Io(cause) if cause.kind() == ErrorKind::InvalidData => {
                return Self::Fatal(format!("TLS failed: {cause}"));
            }
            Io(cause) => {
                matches!(
                    cause.kind(),
                    ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe
                )
            }
            HostNotFound
            | ConnectionFailed
            | Timeout(ureq::Timeout::Resolve | ureq::Timeout::Connect) => false,
            Timeout(_) | Protocol(_) => true,
            _ => return Self::Fatal(format!("the request failed: {error}")),
        };
        Self::Temporary {
            cause: format!("the request failed: {error}"),
            connected,
            answered: false,
            wait: Duration::ZERO,
        }
    }
}

impl Session {
    /// The time left for thinking, if `probes` more requests take as long as the last.
    pub fn time_left(&self, probes: u32) -> Duration {
        TIME_LIMIT.saturating_sub(self.began.elapsed()).saturating_sub(self.latency * probes)
    }

    /// What the server said, or why that is no reading. `last` is whether this probe could end the
    /// game.
    pub fn probe(&mut self, square: Square, last: bool) -> Result<Result<Heard, String>> {
        let (response, repeated) = self.request(Some(square))?;
        match response.and_then(|response| response.heard(square, &self.server.token)) {
            Err(cause) if last && repeated => Err(Error::of_the_host(format!(
                "{cause}; the answer token may have been lost on the way"
            ))),
            heard => Ok(heard),
        }
    }

    /// The reply if it can be taken in, and whether the server may have seen the request more than
    /// once.
    fn request(&mut self, square: Option<Square>) -> Result<(Result<Response, String>, bool)> {
        let token = &self.server.token;
        let body = format!(
            "token: {token}\n{}",
            square.map(|square| format!("square: {square}\n")).unwrap_or_default()
        );
        let (mut pause, mut repeated) = (FIRST_PAUSE, false);
        let mut patience = if square.is_some() { TIME_LIMIT } else { FIRST_CONTACT };
        loop {
            let sent = Instant::now();
            let time = match square {
                Some(_) => REQUEST_TIME,
                None => REQUEST_TIME.min(patience.saturating_sub(self.began.elapsed())),
            };
            let (cause, wait) = match self.server.post(body.clone(), time) {
                Ok(response) => {
                    self.latency = sent.elapsed();
                    return Ok((Ok(response), repeated));
                }
                Err(RequestError::Oversized) => {
                    let cause = format!("the reply is larger than the limit of {HTTP_REPLY}");
                    return Ok((Err(cause), repeated));
                }
                Err(RequestError::Fatal(cause)) => {
                    return Err(Error::of_the_host(redact(&cause, token)));
                }
                Err(RequestError::Temporary { cause, connected, answered, wait }) => {
                    patience = if answered { TIME_LIMIT } else { patience };
                    repeated |= connected;
                    (redact(&cause, token), wait.max(pause))
                }
            };
            if wait >= patience.saturating_sub(self.began.elapsed()) {
                return Err(Error::of_the_host(format!(
                    "{cause}; gave up after {}",
                    text::duration(self.began.elapsed())
                )));
            }
            notice::warn(format_args!("{cause}; trying again in {}", text::duration(wait)));
            interrupt::sleep(wait);
            if interrupt::is_raised() {
                return Err(Error::of_the_host("interrupted"));
            }
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}
