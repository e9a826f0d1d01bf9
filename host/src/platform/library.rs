//! A private copy of a plugin's library.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// A library in sealed memory, where nothing done to the original file can reach it.
pub struct LibraryCopy {
    path: PathBuf,
    _memory: File,
}

impl LibraryCopy {
    pub fn new(bytes: &[u8]) -> io::Result<Self> {
        check_whole(bytes).map_err(io::Error::other)?;
        let mut memory =
            File::from(memfd_create("plugin", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        memory.write_all(bytes)?;
        fcntl_add_seals(
            &memory,
            SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE | SealFlags::SEAL,
        )?;
        // By number rather than `self`, so that it means the same to a worker and to a debugger.
        let path =
            Path::new("/proc/self").canonicalize()?.join(format!("fd/{}", memory.as_raw_fd()));
        Ok(Self { path, _memory: memory })
    }

    /// Where another process can open the copy.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A file cut short may load all the same and crash later. Linkers put the section headers last,
/// so a file that holds them and every segment is whole.
fn check_whole(bytes: &[u8]) -> Result<(), String> {
    const MAGIC: &[u8] = b"\x7fELF\x02\x01";
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err("it is not a shared library for 64-bit Linux".into());
    }
    let field = |at: u64, size: usize| {
        let field = bytes.get(usize::try_from(at).ok()?..)?.get(..size)?;
        Some(field.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    let needed = || {
        let mut end = field(0x28, 8)?.checked_add(field(0x3a, 2)? * field(0x3c, 2)?)?;
        for index in 0..field(0x38, 2)? {
            let header = field(0x20, 8)?.checked_add(index * field(0x36, 2)?)?;
            let (offset, size) =
                (field(header.checked_add(8)?, 8)?, field(header.checked_add(32)?, 8)?);
            end = end.max(offset.checked_add(size)?);
        }
        Some(end)
    };
    match needed() {
        Some(end) if end <= bytes.len() as u64 => Ok(()),
        _ => Err(format!("it is cut short after {} bytes, or still being written", bytes.len())),
    }
}
