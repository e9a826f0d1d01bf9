//! Signals that ask the host to stop.

#![allow(unsafe_code, reason = "only `sigaction` tells whether a signal is ignored")]

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::base::interrupt;

/// The exit status of a command that was interrupted.
pub const INTERRUPTED: u8 = 130;

/// How long an orderly stop may take. Only a reader that has stopped reading holds one up.
const GRACE: Duration = Duration::from_secs(15);

/// Turns the stopping signals into an [`interrupt`]. If the host is still there after the grace,
/// `last_act` runs and it exits.
pub fn catch(last_act: fn()) -> std::io::Result<()> {
    // A file-size limit should be a write error like a full disk, not a sudden death.
    signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    let stopping =
        [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!ignores_hangup()).then_some(SIGHUP));
    let mut signals = Signals::new(stopping)?;
    std::thread::Builder::new().spawn(move || {
        signals.forever().next();
        interrupt::raise();
        std::thread::sleep(GRACE);
        last_act();
        signal_hook::low_level::exit(INTERRUPTED.into());
    })?;
    Ok(())
}

/// Whether the host was started by `nohup`.
fn ignores_hangup() -> bool {
    // SAFETY: zeros are valid for this plain struct, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
