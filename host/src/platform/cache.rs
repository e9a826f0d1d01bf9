//! Turncoat's place in the user's cache folder.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::short_hash;

pub fn folder() -> io::Result<PathBuf> {
    let home =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(home.ok_or_else(|| io::Error::other("there is no home folder"))?.join("turncoat"))
}

/// The folder for what is kept of one `owner`.
pub fn place(kind: &str, owner: &Path) -> io::Result<PathBuf> {
    let owner = owner.canonicalize().or_else(|_| std::path::absolute(owner))?;
    Ok(folder()?.join(kind).join(short_hash(owner.as_os_str().as_encoded_bytes())))
}
