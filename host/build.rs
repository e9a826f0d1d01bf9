//! Lists the sources that the binary carries: the API's, which `new` and `export` write out, and the
//! bundled strategies', whose hashes name their builds. The folders are symbolic links, which
//! `cargo package` follows.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("embedded");
    let mut code = String::new();
    for folder in ["abi", "api", "bundled", "standalone"] {
        let base = root.join(folder).canonicalize()?;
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
