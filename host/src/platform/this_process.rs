//! What a worker does to its own process.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{PTracer, set_ptracer};

/// Moves the socket to the host off standard input, which then reads as empty.
pub fn take_host_socket() -> io::Result<UnixStream> {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(socket.into())
}

/// Blocks until a debugger has attached.
pub fn await_debugger() {
    // Where Yama is on, only an ancestor could attach otherwise.
    let _ = set_ptracer(PTracer::Any);
    while fs::read_to_string("/proc/self/status")
        .is_ok_and(|status| status.contains("TracerPid:\t0\n"))
    {
        std::thread::sleep(Duration::from_millis(20));
    }
}
