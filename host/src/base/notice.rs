//! The two ways out for text: results to standard output, and notices to standard error.
//! Both make it harmless to a terminal first.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::{Error, interrupt, lock, text};

type Sink = Arc<dyn Fn(Level, &str) + Send + Sync>;

static SINK: Mutex<Option<Sink>> = Mutex::new(None);
static OUTPUT_ERROR: Mutex<Option<io::Error>> = Mutex::new(None);
static STOPS_WHEN_UNREAD: AtomicBool = AtomicBool::new(false);

/// What kind of news a notice is, for a view that colours it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Level {
    Info,
    Good,
    Warning,
    Bad,
}

/// Tells the user something that is not a result.
pub fn tell(level: Level, message: impl Display) {
    let message = text::printable(&message.to_string());
    let sink = lock(&SINK).clone();
    match sink {
        Some(sink) => sink(level, &message),
        None => write_error(&message),
    }
}

pub fn say(message: impl Display) {
    tell(Level::Info, message);
}

pub fn warn(message: impl Display) {
    tell(Level::Warning, format_args!("warning: {message}"));
}

pub fn error(error: &Error) {
    tell(Level::Bad, format_args!("error: {error}"));
}

/// Writes a line to standard error, past any diversion. There is nobody to tell if that fails.
pub fn write_error(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints a result for a person, with a line break after it.
pub fn print(result: impl Display) {
    print_exactly(format!("{}\n", text::printable(&result.to_string())).as_bytes());
}

/// Prints bytes that are already safe. If they cannot be written, the command stops. If only nobody
/// reads them any more, as after `| head`, it goes on, so that its exit status is the true one.
pub fn print_exactly(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    if let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        lock(&OUTPUT_ERROR).get_or_insert(error);
        if !is_unread() || STOPS_WHEN_UNREAD.load(Ordering::Relaxed) {
            interrupt::raise();
        }
    }
}

/// For a command that may run without end: it is interrupted once its results have no reader.
pub fn stop_when_unread() {
    STOPS_WHEN_UNREAD.store(true, Ordering::Relaxed);
    if is_unread() {
        interrupt::raise();
    }
}

/// Whether the reader of the results has left.
pub fn is_unread() -> bool {
    output_error() == Some(io::ErrorKind::BrokenPipe)
}

/// Why printing failed, if it did.
pub fn output_error() -> Option<io::ErrorKind> {
    lock(&OUTPUT_ERROR).as_ref().map(io::Error::kind)
}

/// Sends notices to `sink` while it lives, for a view that owns the terminal.
pub struct Diversion(Option<Sink>);

impl Diversion {
    pub fn new(sink: impl Fn(Level, &str) + Send + Sync + 'static) -> Self {
        Self(lock(&SINK).replace(Arc::new(sink)))
    }
}

impl Drop for Diversion {
    fn drop(&mut self) {
        *lock(&SINK) = self.0.take();
    }
}
