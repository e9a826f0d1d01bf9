//! Lets hosts take turns at a folder that they share.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::base::{Error, Result, interrupt};

/// Waits until no other host or thread holds `folder`, and holds it until the file is dropped.
pub fn hold(folder: &Path) -> Result<File> {
    let refuse = |error| Error::file("lock", folder, error);
    let file = File::open(folder).map_err(refuse)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if !interrupt::is_raised() => {
                interrupt::sleep(interrupt::POLL_INTERVAL)
            }
            Err(error) => return Err(refuse(error.into())),
        }
    }
}
