//! Writes the page that `--html` asks for, without costing the user another file.

use std::path::Path;

use crate::base::{Error, Result, notice};
use crate::platform::{files, own_files};

pub fn write_page(path: &Path, page: &str) -> Result<()> {
    let is_html = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
    let is_stream = own_files::is_standard_stream(path) || path.exists() && !path.is_file();
    let has_content = !is_stream && path.metadata().is_ok_and(|file| file.len() > 0);
    let refuse =
        |cause| Err(Error::file("write", path, cause).hint("a new name that ends in .html"));
    if own_files::holds_records(path) {
        return refuse("it holds game records");
    } else if has_content && !is_html && !own_files::is_page(path) {
        return refuse("it holds something other than a page");
    } else if !is_stream && files::is_locked(path) {
        return refuse("another process is writing it");
    }
    let written =
        if is_stream { std::fs::write(path, page) } else { files::replace(path, page.as_bytes()) };
    written.map_err(|error| Error::file("write", path, error))?;
    notice::say(format_args!("wrote {}", path.display()));
    Ok(())
}
