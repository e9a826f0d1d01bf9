//! Tells when the system has run short of something, and names the limit.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::statvfs;
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};
use walkdir::WalkDir;

pub use super::system::forbids_programs;
use crate::base::Error;
use crate::base::limits::PROGRAM_FOLDER;

/// With less than this free, a bot and the host cannot both write a turn's files.
const LEAST_BYTES: u64 = 16 * 1024;
const LEAST_FILES: u64 = 4;
/// No program needs this many files of its own.
const HOARDED_FILES: u64 = 100_000;

/// The limit that `error` tells of, if it tells of one.
fn limit(error: &io::Error) -> Option<String> {
    let of = |resource| getrlimit(resource).current.map_or("unlimited".into(), |it| it.to_string());
    Some(match Errno::from_io_error(error)? {
        Errno::MFILE => {
            format!("the limit on open files, `ulimit -n`, is {}", of(Resource::Nofile))
        }
        Errno::NFILE => "the system's limit on open files, `fs.file-max`, is reached".into(),
        Errno::AGAIN => format!(
            "no more processes are allowed, by `ulimit -u` ({}) or by a container's `pids.max`",
            of(Resource::Nproc)
        ),
        Errno::NOMEM | Errno::NOBUFS => "memory has run out, or `ulimit -v` is too low".into(),
        Errno::NOSPC | Errno::DQUOT => "the disk is full; TMPDIR names the temporary folder".into(),
        Errno::FBIG => "the limit on a file's size, `ulimit -f`, is too low".into(),
        _ => return None,
    })
}

pub fn is_shortage(error: &io::Error) -> bool {
    limit(error).is_some()
}

/// The error, and the limit behind it if there is one.
pub fn describe(error: &io::Error) -> String {
    limit(error).map_or_else(|| error.to_string(), |limit| format!("{error}; {limit}"))
}

/// `cannot DO: CAUSE`, as trouble of the host's own.
pub fn cannot(what: impl std::fmt::Display, error: &io::Error) -> Error {
    Error::of_the_host(format!("cannot {what}: {}", describe(error)))
}

/// The size of a file system that has no room left.
pub struct FullDisk {
    bytes: u64,
    files: u64,
}

impl FullDisk {
    /// The file system of `folder`, if it is full.
    pub fn at(folder: &Path) -> Option<Self> {
        let disk = statvfs(folder).ok()?;
        // A total of 0 means that there is no limit.
        let or_endless = |total| if total == 0 { u64::MAX } else { total };
        let is_full = disk.f_blocks > 0
            && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_BYTES
            || disk.f_files > 0 && disk.f_favail < LEAST_FILES;
        is_full.then(|| Self {
            bytes: or_endless(disk.f_blocks.saturating_mul(disk.f_frsize)),
            files: or_endless(disk.f_files),
        })
    }

    /// Whether `folder` has grown past its `first` usage by half of the disk, or by more than any
    /// program may take.
    pub fn is_filled_by(&self, folder: &Path, first: Usage) -> bool {
        let now = Usage::of(folder);
        now.bytes.saturating_sub(first.bytes) > (self.bytes / 2).min(PROGRAM_FOLDER.0 as u64)
            || now.files.saturating_sub(first.files) > (self.files / 2).min(HOARDED_FILES)
    }
}

/// What a folder takes of its disk.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    bytes: u64,
    files: u64,
}

impl Usage {
    pub fn of(folder: &Path) -> Self {
        let entries = WalkDir::new(folder).follow_root_links(false).into_iter().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).fold(Self::default(), |sum, file| Self {
            bytes: sum.bytes + file.blocks() * 512,
            files: sum.files + 1,
        })
    }
}
