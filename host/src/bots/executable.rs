//! Has cargo link a strategy and a `main` into one executable.
//!
//! A plugin's crate makes only a library that can be loaded, and is not ours to change. So cargo is
//! first asked for it as an `rlib`, and then for a package of ours with that handed to the compiler.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use cargo_metadata::Message;

use super::layout::Layout;
use super::{BotSettings, Tool};
use crate::base::{Error, Result, interrupt, notice};

/// These win over the crate's own profile. A panic must unwind, so that it can be caught.
const PROFILE: [&str; 6] = [
    "opt-level=3",
    "lto='fat'",
    "codegen-units=1",
    "incremental=false",
    "debug=false",
    "panic='unwind'",
];
const STATIC: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

pub struct Executable {
    pub path: PathBuf,
    pub is_static: bool,
}

pub struct Linker<'a> {
    /// The package with the `main`. Everything is built in its `target`.
    pub package: &'a Path,
    /// The plugin's crate; `None` for a bundled strategy.
    pub plugin: Option<&'a Path>,
    pub target: Option<&'a str>,
    pub settings: &'a BotSettings,
}

impl Linker<'_> {
    pub fn link(&self) -> Result<Executable> {
        let (features, flags) = match self.plugin {
            Some(folder) => ("--features=", self.compile_plugin(folder)?),
            None => ("--features=bundled", Vec::new()),
        };
        let link = |linking: &[&str], show: &dyn Fn(&str)| {
            let words = [features, "--bin=exported", "--", "-Cstrip=symbols"].into_iter();
            let words: Vec<&str> = words
                .chain(flags.iter().map(String::as_str))
                .chain(linking.iter().copied())
                .collect();
            let built =
                artifacts(self.compile(self.package, &words, show)?).find_map(|it| it.executable);
            built.map(PathBuf::from).ok_or_else(|| Error::new("cargo names no executable"))
        };
        // For macOS, rustc ignores the request for a static link.
        if self.target.map_or(cfg!(target_os = "macos"), |target| target.contains("-apple-")) {
            return Ok(Executable { path: link(&[], &show)?, is_static: false });
        }
        // Why this fails is of no interest, unless the other way fails too and says it again.
        let progress = |line: &str| {
            if line.starts_with("   Compiling") {
                notice::say(line);
            }
        };
        match link(&STATIC, &progress) {
            Ok(path) => Ok(Executable { path, is_static: true }),
            Err(error) if interrupt::is_raised() => Err(error),
            Err(_) => Ok(Executable { path: link(&[], &show)?, is_static: false }),
        }
    }

    /// Gives the compiler's flags for linking it.
    fn compile_plugin(&self, folder: &Path) -> Result<Vec<String>> {
        // Cargo goes by names and dates, and other crates of these names have been built here.
        let layout = Layout::of(folder, &[]);
        let mut stale: Vec<String> = layout.names.into_values().collect();
        if let Some(lock) =
            layout.files.iter().find(|file| file.ends_with("Cargo.lock") && file.exists())
            && !self.package.join("Cargo.lock").exists()
        {
            // With the same versions, what both packages depend on is compiled and linked once.
            let _ = std::fs::copy(lock, self.package.join("Cargo.lock"));
        }
        for _ in 0..2 {
            let packages: Vec<String> =
                stale.iter().map(|name| format!("--package={name}")).collect();
            // A `[patch]` that nothing uses is no package to cargo, so this may fail.
            let _ = self.cargo(folder, "clean", &packages, &|_| {});
            let messages = self.compile(folder, &["--lib", "--crate-type=rlib"], &show)?;
            let reused = artifacts(messages.clone()).filter(|it| it.fresh);
            stale =
                reused.map(|it| it.package_id.repr).filter(|id| id.starts_with("path+")).collect();
            if stale.is_empty() {
                return link_flags(messages, folder);
            }
        }
        Err(Error::new(format!("cargo will not compile {} anew", stale.join(" and "))))
    }

    fn compile(&self, package: &Path, words: &[&str], show: &dyn Fn(&str)) -> Result<Vec<Message>> {
        let words = [&["--message-format=json-render-diagnostics"], words].concat();
        let json = self.cargo(package, "rustc", &words, show)?;
        Ok(Message::parse_stream(json.as_bytes()).flatten().collect())
    }

    /// Runs in the plugin's folder, so that its toolchain and its linker for the target count.
    fn cargo(
        &self,
        package: &Path,
        command: &str,
        words: &[impl AsRef<OsStr>],
        show: &dyn Fn(&str),
    ) -> Result<String> {
        let output = self.package.join("target");
        // No flags of the user's apply, since they may name this machine's processor.
        let variables = [
            ("CARGO_ENCODED_RUSTFLAGS", OsStr::new("")),
            ("CARGO_TARGET_DIR", output.as_os_str()),
            ("CARGO_BUILD_BUILD_DIR", output.as_os_str()),
        ];
        let target = self.target.unwrap_or("host-tuple");
        let mut all = Vec::from(
            ["cargo", command, "--release", "--color=never", "--target", target]
                .map(OsString::from),
        );
        all.extend(PROFILE.map(|setting| format!("--config=profile.release.{setting}").into()));
        all.extend(["--manifest-path".into(), package.join("Cargo.toml").into()]);
        all.extend(words.iter().map(OsString::from));
        let tool = Tool::new(self.plugin.unwrap_or(self.package), all);
        let tool = tool.variables(&variables).limit(self.settings.build_time());
        let (messages, outcome) = tool.stream(show);
        outcome.map(|()| messages)
    }
}

fn show(line: &str) {
    if !line.trim_start().starts_with("Finished") {
        notice::say(line);
    }
}

fn artifacts(messages: Vec<Message>) -> impl Iterator<Item = cargo_metadata::Artifact> {
    messages.into_iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    })
}

/// The library of the crate in `folder`, and the folders in which build scripts have put theirs.
fn link_flags(messages: Vec<Message>, folder: &Path) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for message in &messages {
        if let Message::BuildScriptExecuted(script) = message {
            flags.extend(script.linked_paths.iter().map(|path| format!("-L{path}")));
        }
    }
    let own = artifacts(messages).filter(|it| it.manifest_path == folder.join("Cargo.toml"));
    let mut files = own.flat_map(|it| it.filenames);
    let library = files.find(|file| file.extension() == Some("rlib"));
    flags.push(format!(
        "--extern=bot={}",
        library.ok_or_else(|| Error::new("cargo names no library"))?
    ));
    Ok(flags)
}
