//! Files that somebody else may have left in any state.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};

use crate::base::limits::Limit;
use crate::base::{Error, Result, text};

/// How the name of a file starts until it is whole.
pub const UNFINISHED: &str = ".turncoat-";

/// Opens a file to read. A pipe that nobody writes to reads as empty instead of blocking.
pub fn open(path: &Path) -> io::Result<File> {
    let file =
        rustix::fs::open(path, OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY, Mode::empty())?;
    rustix::fs::fcntl_setfl(&file, OFlags::empty())?;
    Ok(file.into())
}

/// The first bytes of a regular file, and none of anything else: a pipe would lose them.
pub fn start(path: &Path, length: u64) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = open(path).and_then(|file| file.take(length).read_to_end(&mut start));
    }
    start
}

pub fn read(path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
    let too_large = || {
        io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
    };
    let file = open(path)?;
    let length = file.metadata()?.len();
    if length > limit.0 as u64 && path.is_file() {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(limit.0 as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit.0 { Err(too_large()) } else { Ok(bytes) }
}

/// Like [`read`], where a folder, a pipe or a device must be refused.
pub fn read_regular(path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        kind if kind.is_file() => read(path, limit),
        kind if kind.is_dir() => Err(io::Error::other("it is a folder")),
        _ => Err(io::Error::other("it is a pipe or a device, not a file")),
    }
}

/// Reads a file that a person saved, in any of the encodings of [`text::decode`].
pub fn read_text(path: &Path, limit: Limit) -> Result<String> {
    let text = text::decode(&read(path, limit).map_err(|error| Error::file("read", path, error))?);
    if text.contains('\0') {
        let cause = "it is not text, or is UTF-16 without a byte-order mark";
        return Err(Error::file("read", path, cause).hint("save it as UTF-8"));
    }
    Ok(text)
}

/// Gives `file` the date of the host's own binary, as a copy of a source inside that would have.
/// Cargo then takes it for no newer than what it has compiled from another such copy. A failure
/// only costs that build.
pub fn date_as_the_host(file: &Path) {
    let date = std::env::current_exe().and_then(|host| host.metadata()?.modified());
    let _ = date.and_then(|date| File::options().write(true).open(file)?.set_modified(date));
}

/// Replaces a file so that a reader finds the old content or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_beside(path, bytes)?.persist(path)?;
    Ok(())
}

/// Like [`write_atomically`], for a file of the user's: a link to it and its permissions stay, and
/// even a power cut leaves the old content or the new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = |link| path.with_file_name("").join(link);
    let path =
        path.canonicalize().or_else(|_| fs::read_link(path).map(target)).unwrap_or(path.into());
    // Renaming would get around a file's being read-only.
    let old = match File::options().write(true).open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?.metadata()?),
    };
    let file = write_beside(&path, bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// Whether a process holds the lock of a writer on a file.
pub fn is_locked(path: &Path) -> bool {
    open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

/// Removes whatever is at `path`, if anything.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(_) if path.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            unlock(path);
            fs::remove_dir_all(path)
        }),
        removed => removed,
    }
}

fn unlock(folder: &Path) {
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        pending.extend(folders.map(|entry| entry.path()));
    }
}

/// Copies a file, writable even if the original is not.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    fs::set_permissions(to, Permissions::from_mode(fs::metadata(from)?.mode() & 0o777 | 0o600))
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.mode() & 0o111 != 0)
}

/// Differs whenever a file may have been written or replaced.
pub fn stamp(metadata: &Metadata) -> [i64; 4] {
    [metadata.ino() as i64, metadata.size() as i64, metadata.ctime(), metadata.ctime_nsec()]
}

/// Removes the oldest entries of `folder` until at most `most` remain, of at most `bytes` in all.
pub fn prune(folder: &Path, most: usize, bytes: u64) {
    prune_among(folder, most, bytes, |_| true);
}

/// Like [`prune`], for only the entries whose names are `ours`.
pub fn prune_among(folder: &Path, most: usize, bytes: u64, ours: impl Fn(&str) -> bool) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| ours(&entry.file_name().to_string_lossy()));
    let mut entries: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut total = 0;
    for (age, (metadata, path)) in entries.into_iter().enumerate() {
        total += metadata.len();
        // Whoever is using an entry holds a lock on it.
        if (age >= most || total > bytes) && open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = remove(&path);
        }
    }
}

pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}
