//! Compiles an exported file as its contest would, and tells errors by the bot's own files and lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::SourceFile;
use crate::base::{Error, Result};
use crate::builds::{Tool, cache};

const FILE: &str = "main.rs";
const EXECUTABLE: &str = "exported";
const OLDEST_RUST: &str = "1.89";
const ERRORS_SHOWN: usize = 5;

impl SourceFile {
    /// Compiles `text`, which is this file or its squeezed form, in `folder`.
    pub fn compile(&self, text: &str, folder: &Path, limit: Duration) -> Result<PathBuf> {
        let outcome = self.run_compiler(text, folder, limit);
        if outcome.is_err() && text != self.text() {
            // Only the readable form knows where its lines are from.
            self.run_compiler(self.text(), folder, limit)?;
        }
        outcome?;
        if self.registry_crates.is_empty() {
            self.check_rust_version(folder, limit)?;
        }
        Ok(folder.join(EXECUTABLE))
    }

    fn run_compiler(&self, text: &str, folder: &Path, limit: Duration) -> Result<()> {
        write(&folder.join(FILE), text)?;
        if !self.registry_crates.is_empty() {
            return self.run_cargo(folder, limit);
        }
        let command =
            ["rustc", "--edition=2021", "-O", "--error-format=short", "-o", EXECUTABLE, FILE];
        let (errors, outcome) = run(Tool::new(folder, command).limit(limit));
        outcome.map_err(|failure| self.explain(failure, &errors))
    }

    /// Cargo stands in for the contest, which must provide the same crates.
    fn run_cargo(&self, folder: &Path, limit: Duration) -> Result<()> {
        let mut manifest = format!(
            "[workspace]\n[package]\nname = '{EXECUTABLE}'\nedition = '2021'\n\
             [[bin]]\nname = '{EXECUTABLE}'\npath = '{FILE}'\n[dependencies]\n"
        );
        for registered in &self.registry_crates {
            let features = toml::Value::from(Vec::from_iter(registered.features.iter().cloned()));
            manifest += &format!(
                "{} = {{ version = '={}', default-features = false, features = {features} }}\n",
                registered.name, registered.version
            );
        }
        write(&folder.join("Cargo.toml"), &manifest)?;
        let (target, _lock) = cache::build_folder("source", "")?;
        let command = ["cargo", "build", "--release", "--message-format=short", "--target-dir"];
        let command = command.iter().map(Path::new).chain([&*target]);
        let (errors, outcome) = run(Tool::new(folder, command).limit(limit));
        outcome.map_err(|failure| self.explain(failure, &errors))?;
        let built = target.join("release").join(EXECUTABLE);
        let copied = fs::copy(&built, folder.join(EXECUTABLE));
        copied.map(drop).map_err(|error| Error::file("read", &built, error))
    }

    /// Today's compiler takes library functions that the contest's lacks. Clippy knows their ages,
    /// and where it is not installed nothing is checked.
    fn check_rust_version(&self, folder: &Path, limit: Duration) -> Result<()> {
        write(&folder.join(FILE), self.text())?;
        write(&folder.join("clippy.toml"), &format!("msrv = '{OLDEST_RUST}'"))?;
        let options = ["--edition=2021", "--emit=metadata", "--error-format=short", FILE];
        let lints = ["clippy-driver", "-Aclippy::all", "-Dclippy::incompatible_msrv"];
        let (mut errors, _) = run(Tool::new(folder, lints.into_iter().chain(options)).limit(limit));
        errors.retain(|line| line.contains("MSRV"));
        match errors.is_empty() {
            true => Ok(()),
            false => Err(self
                .explain(Error::new(format!("it needs a newer Rust than {OLDEST_RUST}")), &errors)),
        }
    }

    fn explain(&self, failure: Error, errors: &[String]) -> Error {
        let mut failure =
            failure.hint("the file has edition 2021, and of the API only what a text bot needs");
        for line in errors.iter().take(ERRORS_SHOWN) {
            let place = line.strip_prefix(FILE).and_then(|rest| {
                let mut parts = rest.splitn(4, ':').skip(1);
                let origin =
                    self.text.origin(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
                Some((origin?, parts.next()?.trim()))
            });
            failure = match place {
                Some((origin, message)) => failure.detail(message).detail(format!("  {origin}")),
                None => failure.detail(line),
            };
        }
        failure
    }
}

/// The lines of a compiler's errors, and how it ended.
fn run(compiler: Tool) -> (Vec<String>, Result<()>) {
    let mut errors = Vec::new();
    let (_, outcome) = compiler.stream(|line| {
        let is_summary =
            line.starts_with("error: aborting") || line.starts_with("error: could not");
        if (line.starts_with("error") || line.contains(": error")) && !is_summary {
            errors.push(line.to_owned());
        }
    });
    (errors, outcome)
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).map_err(|error| Error::file("write", path, error))
}
