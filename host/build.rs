//! Lists the sources that the binary carries: the API's, which `new` and `export` write out, and the
//! bundled strategies', whose hashes name their builds. The folders are symbolic links, which
//! `cargo package` follows.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    if cfg!(feature = "fuzzing") {
        println!("cargo::rustc-cfg=fuzzing");
    }
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("embedded");
    let mut code = String::new();
    for folder in ["abi", "api", "bundled", "standalone"] {
        let link = root.join(folder);
        let base = follow(&link)
            .map_err(|error| format!("{} leads to no crate's sources: {error}", link.display()))?;
        println!("cargo::rerun-if-changed={}", base.display());
        writeln!(code, "pub const {}: &[(&str, &str)] = &[", folder.to_uppercase())?;
        for entry in walkdir::WalkDir::new(&base).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                writeln!(code, "({:?}, include_str!({path:?})),", path.strip_prefix(&base)?)?;
            }
        }
        code.push_str("];\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), code)?)
}

/// The folder that `link` names, which must hold a `lib.rs`.
fn follow(link: &Path) -> io::Result<PathBuf> {
    let mut folder = link.to_owned();
    // Without `core.symlinks`, git writes each link as a file that holds its path.
    if link.is_file() {
        folder.pop();
        folder.push(fs::read_to_string(link)?.trim_end());
    }
    folder.join("lib.rs").metadata()?;
    folder.canonicalize()
}
