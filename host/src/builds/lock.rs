//! Lets hosts take turns at a folder that they share.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::{Error, Result, interrupt, notice};

/// A wait is told of once it is longer than this.
const QUIET_WAIT: Duration = Duration::from_secs(2);

/// Waits until no other host or thread holds `folder`, and holds it until the file is dropped.
pub fn hold(folder: &Path) -> Result<File> {
    let refuse = |error| Error::file("lock", folder, error);
    let file = File::open(folder).map_err(refuse)?;
    let mut quiet_until = Some(Instant::now() + QUIET_WAIT);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if !interrupt::is_raised() => {
                interrupt::sleep(interrupt::POLL_INTERVAL)
            }
            Err(error) => return Err(refuse(error.into())),
        }
        if quiet_until.take_if(|end| Instant::now() > *end).is_some() {
            notice::say(format_args!("waiting for another build in {}", folder.display()));
        }
    }
}
