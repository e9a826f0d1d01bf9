//! Has cargo link a strategy and a `main` into one executable.
//!
//! A plugin's crate makes only a library that can be loaded, and is not ours to change. So cargo is
//! first asked for it as an `rlib`, and then for a package of ours with that handed to the compiler.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::Message;

use super::build_folder::{BuildFolder, Compiled, artifacts, show};
use super::{Cargo, Layout};
use crate::base::{Error, Result, interrupt, notice};
use crate::builds::BotSettings;
use crate::platform::files;

/// These win over the crate's own profile. A panic must unwind, so that it can be caught.
const PROFILE: [&str; 3] = ["incremental=false", "debug=false", "panic='unwind'"];
/// So do these, unless the variable says otherwise.
const OPTIMISATIONS: [(&str, &str); 3] = [
    ("opt-level=3", "CARGO_PROFILE_RELEASE_OPT_LEVEL"),
    ("lto='fat'", "CARGO_PROFILE_RELEASE_LTO"),
    ("codegen-units=1", "CARGO_PROFILE_RELEASE_CODEGEN_UNITS"),
];
const STATIC: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

pub struct Executable {
    pub bytes: Vec<u8>,
    pub is_static: bool,
}

pub struct Linker<'a> {
    /// The package with the `main`.
    pub package: &'a Path,
    /// The plugin's crate; `None` for a bundled strategy.
    pub plugin: Option<Cargo>,
    pub target: Option<&'a str>,
    pub settings: &'a BotSettings,
}

impl Linker<'_> {
    pub fn link(&self) -> Result<Executable> {
        // Both are built from the plugin's folder, so that its toolchain and its linker count.
        let cargo = self.plugin.clone().map_or_else(|| Cargo::of(self.package), Ok)?;
        // No flags of the user's apply, since they may name this machine's processor.
        let cargo = cargo.with_variable("CARGO_ENCODED_RUSTFLAGS", "");
        let folder = self.hold_folder(&cargo)?;
        let (features, flags) = match self.plugin {
            Some(_) => ("--features=", self.compile_plugin(&cargo, &folder)?),
            None => ("--features=bundled", Vec::new()),
        };
        let link = |is_static: bool, show: &dyn Fn(&str)| {
            let mut words = vec![features, "--bin=exported", "--", "-Cstrip=symbols"];
            words.extend(flags.iter().map(String::as_str));
            words.extend(STATIC.into_iter().filter(|_| is_static));
            let messages = folder.run(&cargo.for_crate(self.package), "rustc", &words, show)?;
            let path = artifacts(&messages).find_map(|artifact| artifact.executable.as_ref());
            let path = path.ok_or_else(|| Error::new("cargo names no executable"))?.as_std_path();
            let bytes = std::fs::read(path).map_err(|error| Error::file("read", path, error))?;
            Ok(Executable { bytes, is_static })
        };
        // For macOS, rustc ignores the request for a static link.
        if self.target.map_or(cfg!(target_os = "macos"), |target| target.contains("-apple-")) {
            return link(false, &show);
        }
        // Why this fails is of no interest, unless the other way fails too and says it again.
        let progress = |line: &str| {
            if line.starts_with("   Compiling") {
                notice::say(line);
            }
        };
        match link(true, &progress) {
            Err(_) if !interrupt::is_raised() => link(false, &show),
            linked => linked,
        }
    }

    /// Each release of the package and each target has a folder of its own.
    fn hold_folder(&self, cargo: &Cargo) -> Result<BuildFolder> {
        let target = self.target.unwrap_or("host-tuple");
        let unset = OPTIMISATIONS.iter().filter(|(_, name)| std::env::var_os(name).is_none());
        let profile = unset.map(|&(setting, _)| setting).chain(PROFILE);
        let mut options: Vec<String> =
            profile.map(|setting| format!("--config=profile.release.{setting}")).collect();
        options.push(format!("--target={target}"));
        let compiler = format!("{:?}", (cargo.compiler()?, target, self.package.file_name()));
        let limit = self.settings.build_time();
        BuildFolder::hold("export", cargo, &compiler, "release", &options, limit)
    }

    /// Gives the compiler's flags for linking it.
    fn compile_plugin(&self, cargo: &Cargo, folder: &BuildFolder) -> Result<Vec<String>> {
        let mut layout = Layout::of(cargo);
        let compiled = folder.compile(cargo, &mut layout, "rustc", &["--crate-type=rlib"])?;
        // With the same versions, what both packages depend on is compiled and linked once.
        let lock = self.package.join("Cargo.lock");
        if !lock.exists() {
            let _ = files::copy(&layout.workspace.join("Cargo.lock"), &lock);
        }
        Ok(link_flags(&compiled))
    }
}

/// The crate's library, and the folders in which cargo says that its dependencies are.
fn link_flags(Compiled { messages, outputs, .. }: &Compiled) -> Vec<String> {
    let files = artifacts(messages).flat_map(|artifact| &artifact.filenames);
    let folders: BTreeSet<PathBuf> =
        files.filter_map(|file| file.parent()).map(Into::into).collect();
    let mut flags: Vec<String> =
        folders.iter().map(|folder| format!("-Ldependency={}", folder.display())).collect();
    for message in messages {
        if let Message::BuildScriptExecuted(script) = message {
            flags.extend(script.linked_paths.iter().map(|path| format!("-L{path}")));
        }
    }
    flags.extend(outputs.iter().map(|file| format!("--extern=bot={}", file.display())));
    flags
}
