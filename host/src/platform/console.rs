//! Standard input, read without ever blocking for long, and the window of standard output.

use std::io;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

/// The window's columns and rows, if the terminal knows them.
pub fn size() -> Option<(u16, u16)> {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
    Some((size.ws_col, size.ws_row)).filter(|&(columns, rows)| columns > 0 && rows > 0)
}

/// The bytes that arrive within `patience`, which may be none; `None` at the end of input.
pub fn read(patience: Duration) -> Option<Vec<u8>> {
    let (input, mut bytes) = (io::stdin(), [0; 4096]);
    let patience = Timespec::try_from(patience).ok();
    let read = match poll(&mut [PollFd::new(&input, PollFlags::IN)], patience.as_ref()) {
        Ok(0) => Err(Errno::AGAIN),
        polled => polled.and_then(|_| rustix::io::read(&input, &mut bytes)),
    };
    match read {
        Err(Errno::AGAIN | Errno::INTR) => Some(Vec::new()),
        Ok(0) | Err(_) => None,
        Ok(count) => Some(bytes[..count].to_vec()),
    }
}
