//! What an exported bot needs of its own process.

#![allow(unsafe_code, reason = "signals and descriptors have no safe interface in std")]

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Whether the process ends with status 0, whatever ends it.
static ENDS_WELL: AtomicBool = AtomicBool::new(false);

/// The executable's name without its extension.
pub fn name() -> String {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Writes a line to standard error, which a judge may have closed.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// From now on a crash ends the process with status 0, and so does reaching `deadline`. A judge
/// takes any other status for a fault, and would not read the answer that is there already.
pub fn end_well_by(deadline: Instant) {
    ENDS_WELL.store(true, Ordering::Relaxed);
    system::end_well_by(deadline);
}

/// Lets the process end with a status of its own choosing again.
pub fn end_as_is() {
    ENDS_WELL.store(false, Ordering::Relaxed);
}

pub use system::take_standard_output;

/// A timer and no thread, since many judges allow none.
#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::os::fd::AsFd;

    use libc::{SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

    use super::*;

    extern "C" fn on_signal(signal: libc::c_int) {
        let text = match signal {
            SIGALRM => "warning: timeout: the strategy was cut off\n",
            _ => "warning: the strategy crashed\n",
        };
        // SAFETY: both calls are allowed in a signal handler, and `text` outlives the first.
        unsafe {
            libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
            libc::_exit(0)
        }
    }

    extern "C" fn on_exit() {
        if ENDS_WELL.load(Ordering::Relaxed) {
            on_signal(0);
        }
    }

    pub fn end_well_by(deadline: Instant) {
        // A timer of 0 would never ring.
        let micros = deadline.saturating_duration_since(Instant::now()).as_micros().max(1);
        // SAFETY: zeros are valid for these plain structs, which outlive the calls, and the
        // handlers do only what a handler may. The stack for them is the one that std sets up.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
            action.sa_flags = libc::SA_ONSTACK;
            for signal in [SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP] {
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
            libc::atexit(on_exit);
            let mut timer: libc::itimerval = std::mem::zeroed();
            timer.it_value.tv_sec = (micros / 1_000_000) as _;
            timer.it_value.tv_usec = (micros % 1_000_000) as _;
            libc::setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut());
        }
    }

    /// Standard output, for the answers alone. What the strategy prints goes to standard error.
    pub fn take_standard_output() -> io::Result<impl Write> {
        let answers = io::stdout().as_fd().try_clone_to_owned()?;
        // SAFETY: descriptor 1 stays open, and only what it leads to changes.
        unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) };
        Ok(File::from(answers))
    }
}

#[cfg(not(unix))]
mod system {
    use super::*;

    pub fn end_well_by(deadline: Instant) {
        let _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
            if ENDS_WELL.load(Ordering::Relaxed) {
                std::process::exit(0);
            }
        });
    }

    pub fn take_standard_output() -> io::Result<impl Write> {
        Ok(io::stdout())
    }
}
