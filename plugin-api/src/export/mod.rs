//! What [`export_strategies!`](crate::export_strategies) and [`export_game!`](crate::export_game)
//! expand to. Not for direct use.

mod game;
mod protocol_check;
mod random_action;
mod strategy;
mod typed_game;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, PoisonError};

pub use game::{LinkedRules, dispatch_game};
pub use strategy::{Export, dispatch};
pub use turncoat_abi::{Entry, LibHeader, header};

pub use crate::text::{AsText, Text};

use crate::Error;
use crate::wire::{encode, status};

/// An operation's payload, or `None` if the operation is not supported.
type Output = Result<Option<Vec<u8>>, Error>;

static PANIC: Mutex<String> = Mutex::new(String::new());

/// Performs one ABI operation. A library has its own copy of the standard library, so its panics
/// can be caught only here, inside it.
fn catch_panics(operation: &mut dyn FnMut() -> Output) -> (u32, Vec<u8>) {
    static HOOK: Once = Once::new();
    HOOK.call_once(remember_panics);
    let outcome = panic::catch_unwind(AssertUnwindSafe(operation));
    // An unfinished line belongs in this turn's log.
    let _ = std::io::stdout().flush();
    match outcome {
        Ok(Ok(Some(bytes))) => (status::OK, bytes),
        Ok(Ok(None)) => (status::UNSUPPORTED, Vec::new()),
        Ok(Err(error)) => (status::REFUSED, encode(&error.0)),
        Err(_) => {
            let text = PANIC.lock().unwrap_or_else(PoisonError::into_inner);
            (status::PANICKED, encode(&Error::new(&*text).0))
        }
    }
}

/// Keeps a panic's text for the reply. The standard hook is not used: resolving a backtrace can
/// outlast the budget, which would turn the panic into a timeout.
fn remember_panics() {
    let caller = std::thread::current().id();
    panic::set_hook(Box::new(move |info| {
        let message = info.payload_as_str().unwrap_or("(a value that is not text)");
        let text = match info.location() {
            Some(place) => format!("{message} at {}:{}", place.file(), place.line()),
            None => message.to_owned(),
        };
        if std::thread::current().id() != caller || cfg!(panic = "abort") {
            // No reply may ever carry this one, so the log does.
            let _ = writeln!(std::io::stderr(), "panicked: {text}");
        }
        *PANIC.lock().unwrap_or_else(PoisonError::into_inner) = text;
    }));
}
