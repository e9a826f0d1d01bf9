//! How cargo is run for one crate: in which folder, with which configs and which compiler.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::builds::{Checkout, Tool};

const CONFIG_NAMES: [&str; 2] = ["config", "config.toml"];
const TOOLCHAIN_FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];

#[derive(Clone)]
pub struct Cargo {
    /// The crate's folder.
    pub folder: PathBuf,
    /// The commit that is checked out there, if it is a checkout.
    pub commit: Option<String>,
    /// The root of that checkout, whose files are the host's own.
    pub(super) checkout: Option<PathBuf>,
    /// Cargo looks for its configs from here upwards, and rustup for its toolchain.
    runs_in: PathBuf,
    /// Further configs, from the outermost.
    configs: Vec<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
}

impl Cargo {
    pub fn of(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().map_err(|error| Error::file("read", folder, error))?;
        Ok(Self {
            runs_in: folder.clone(),
            folder,
            commit: None,
            checkout: None,
            configs: Vec::new(),
            variables: Vec::new(),
        })
    }

    /// Builds the crate in `checkout` as today's is built: with today's compiler, and with every
    /// config but those that git tracks, which are the revision's own.
    pub fn of_checkout(checkout: &Checkout) -> Result<Self> {
        let Checkout { commit, tree, within, .. } = checkout;
        let today = commit.repository.join(within);
        let today = today.ancestors().find(|folder| folder.is_dir()).unwrap_or(&today);
        let mut cargo = Self {
            commit: Some(commit.id.clone()),
            checkout: tree.canonicalize().ok(),
            runs_in: today.to_owned(),
            ..Self::of(&checkout.path())?
        };
        let mut configs = Vec::new();
        let mut has_tracked = false;
        for folder in within.ancestors() {
            let files = CONFIG_NAMES.map(|name| folder.join(".cargo").join(name));
            let old = files.iter().map(|file| tree.join(file)).find(|file| file.exists());
            let new = files.iter().find(|file| commit.repository.join(file).exists());
            let untracked = new.filter(|file| commit.is_untracked_today(file));
            has_tracked |= old.is_some() || new != untracked;
            configs.extend(old.or(untracked.map(|file| commit.repository.join(file))));
        }
        if has_tracked {
            // Above the repository, cargo finds none of today's by itself.
            let toolchain = cargo.rustc(&["--print", "sysroot"])?;
            cargo = cargo.with_variable("RUSTUP_TOOLCHAIN", toolchain);
            cargo.runs_in = commit.repository.parent().unwrap_or(&commit.repository).to_owned();
            cargo.configs = configs.into_iter().rev().collect();
        }
        Ok(cargo)
    }

    /// The same cargo for the crate in another folder.
    pub(in crate::builds) fn for_crate(&self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self.clone() }
    }

    pub(super) fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Gives `run` the tool for `cargo COMMAND OPTIONS` on the crate.
    pub(in crate::builds) fn run<T>(
        &self,
        command: &str,
        options: &[impl AsRef<OsStr>],
        run: impl FnOnce(Tool) -> T,
    ) -> T {
        let mut words = Vec::from(["cargo", command, "--color=never"].map(OsString::from));
        words.extend(["--manifest-path".into(), self.folder.join("Cargo.toml").into()]);
        for config in &self.configs {
            words.extend(["--config".into(), config.into()]);
        }
        words.extend(options.iter().map(OsString::from));
        run(Tool::new(&self.runs_in, words).variables(&self.variables()))
    }

    /// What the compiler says of its version.
    pub(super) fn compiler(&self) -> Result<String> {
        self.rustc(&["-vV"])
    }

    fn rustc(&self, options: &[&str]) -> Result<String> {
        let named = ["RUSTC", "CARGO_BUILD_RUSTC"].into_iter().find_map(std::env::var_os);
        let rustc = named.unwrap_or_else(|| "rustc".into());
        let words = [rustc].into_iter().chain(options.iter().map(OsString::from));
        Tool::new(&self.runs_in, words).variables(&self.variables()).run()
    }

    fn variables(&self) -> Vec<(&str, &OsStr)> {
        self.variables.iter().map(|(name, value)| (*name, value.as_os_str())).collect()
    }

    /// Every place at which a config would apply.
    fn config_files(&self) -> Vec<PathBuf> {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let folders = self.runs_in.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        let found = folders.flat_map(|folder| CONFIG_NAMES.map(|name| folder.join(name)));
        found.chain(self.configs.iter().cloned()).collect()
    }

    /// Every place at which a file would change how the crate is built.
    pub(super) fn settings_files(&self) -> Vec<PathBuf> {
        let folders = self.runs_in.ancestors();
        let toolchains = folders.flat_map(|folder| TOOLCHAIN_FILES.map(|name| folder.join(name)));
        toolchains.chain(self.config_files()).collect()
    }

    /// The values that the configs give to any of `keys`, such as `build.target`.
    pub(super) fn configured(&self, keys: &[&str]) -> Vec<String> {
        let read = |file| std::fs::read_to_string(file).ok()?.parse::<toml::Table>().ok();
        let mut values = Vec::new();
        for config in self.config_files().into_iter().filter_map(read).map(toml::Value::Table) {
            let value =
                |key: &&str| key.split('.').try_fold(&config, |table, part| table.get(part));
            values.extend(keys.iter().filter_map(value).map(toml::Value::to_string));
        }
        values
    }
}
