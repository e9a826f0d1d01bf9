//! Has cargo build a plugin's crate from its sources as they are now.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, Message};

use super::dependencies::{self, Dependencies};
use super::freshness::{CompileHistory, Package};
use super::inputs::Inputs;
use super::layout::Layout;
use super::{BotSettings, Tool, lock};
use crate::base::{Error, Result, notice};
use crate::platform::files;

/// A crate's library, which no other host overwrites while this lives.
pub struct Built {
    pub library: PathBuf,
    pub inputs: Inputs,
    _locks: Vec<File>,
}

/// Builds the crate in `folder`. `target` overrides cargo's target folder.
pub fn build(folder: &Path, target: Option<&Path>, settings: &BotSettings) -> Result<Built> {
    let folder = folder.canonicalize().map_err(|error| Error::file("read", folder, error))?;
    let variables = Vec::from_iter(target.map(|target| ("CARGO_TARGET_DIR", target.as_os_str())));
    let cargo = Cargo { folder: &folder, variables: &variables, settings };
    let layout = Layout::of(&folder, &variables);
    let Some(outputs) = &layout.outputs else {
        cargo.compile()?;
        return Err(Error::new(format!("`cargo metadata` fails in {}", folder.display())));
    };
    let _locks = hold(outputs)?;
    let [_, intermediate] = outputs;
    dependencies::provide(intermediate, cargo.profile());
    let mut history =
        CompileHistory::open(intermediate.join(format!(".turncoat-{}.json", cargo.profile())));
    let packages = layout.names.into_iter().map(|(folder, name)| Package { name, folder });
    let mut packages: Vec<Package> = packages.collect();
    let mut doubted = BTreeSet::new();
    let mut cleaned = BTreeSet::new();

    // Every round but the last doubts or cleans one more package.
    loop {
        let stale = packages.iter().filter(|package| !history.trusts(package));
        let stale: BTreeSet<String> = stale.map(|package| package.name.clone()).collect();
        history.forget(&stale);
        remove_fingerprints(intermediate, cargo.profile(), &stale);
        doubted.extend(stale);

        let began = history.save()?;
        let trusted = packages.clone();
        let compiled = cargo.compile();
        history.mark_compiled(&packages);
        history.save()?;
        let compiled = compiled?;
        compiled.dependencies.keep(intermediate, cargo.profile());
        let library = compiled.library(&folder)?;
        let mut inputs = Inputs::listed_beside(&library, outputs)
            .map_err(|error| Error::file("read", &library.with_extension("d"), error))?;
        inputs.packages = compiled.open_ended;

        // What cargo did not compile must be what the history vouched for.
        let unproven = compiled.artifacts.iter().filter(|(package, artifact)| {
            let known = |file: &_| history.knows(Path::new(file), package);
            artifact.fresh && !(trusted.contains(package) && artifact.filenames.iter().all(known))
        });
        let unproven: BTreeSet<&Package> = unproven.map(|(package, _)| package).collect();
        for (package, artifact) in
            compiled.artifacts.iter().filter(|(it, _)| !unproven.contains(it))
        {
            for file in &artifact.filenames {
                history.record(file.as_std_path(), package, &inputs, began);
            }
        }
        let names: BTreeSet<String> = unproven.iter().map(|it| it.name.clone()).collect();
        history.forget(&names);
        history.save()?;
        if names.is_empty() {
            return Ok(Built { library, inputs, _locks });
        }
        packages.extend(unproven.into_iter().filter(|it| !trusted.contains(it)).cloned());
        // Another cargo came in between, or this one keeps its fingerprints elsewhere.
        for name in names.intersection(&doubted) {
            if !cleaned.insert(name.clone()) {
                return Err(Error::new(format!("cargo will not compile {name} anew"))
                    .hint(format!("stop other builds in {}", intermediate.display())));
            }
            cargo.tool("clean", &["--package", name]).run()?;
        }
    }
}

/// Locks cargo's folders, in an order that all hosts agree on.
fn hold(outputs: &[PathBuf]) -> Result<Vec<File>> {
    let mut folders = BTreeSet::new();
    for folder in outputs {
        let create = || {
            if !folder.exists() {
                fs::create_dir_all(folder)?;
                // Cargo keeps a folder out of backups only if it made the folder itself.
                let tag = "Signature: 8a477f597d28d172789f06886806bc55\n";
                fs::write(folder.join("CACHEDIR.TAG"), tag)?;
            }
            folder.canonicalize()
        };
        folders.insert(create().map_err(|error| Error::file("create", folder, error))?);
    }
    folders.iter().map(|folder| lock::hold(folder)).collect()
}

/// Makes cargo compile the packages with `names` again. Unlike `cargo clean`, this leaves the
/// compiler's incremental state. The caller sees from cargo's messages whether it worked.
fn remove_fingerprints(intermediate: &Path, profile: &str, names: &BTreeSet<String>) {
    if names.is_empty() {
        return;
    }
    let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let platforms = list(intermediate).map(|entry| entry.path()).chain([intermediate.to_owned()]);
    for unit in platforms.flat_map(|folder| list(&folder.join(profile).join(".fingerprint"))) {
        let name = unit.file_name();
        if name.to_string_lossy().rsplit_once('-').is_some_and(|(name, _)| names.contains(name)) {
            let _ = files::remove(&unit.path());
        }
    }
}

struct Cargo<'a> {
    folder: &'a Path,
    variables: &'a [(&'a str, &'a OsStr)],
    settings: &'a BotSettings,
}

/// What one run of cargo says.
#[derive(Default)]
struct Compiled {
    dependencies: Dependencies,
    /// Those of the packages that it builds from paths.
    artifacts: Vec<(Package, Artifact)>,
    /// As [`Inputs::packages`].
    open_ended: BTreeSet<PathBuf>,
}

impl Cargo<'_> {
    /// The name of the profile's folder.
    fn profile(&self) -> &'static str {
        if self.settings.debug { "debug" } else { "release" }
    }

    /// Runs in the crate's folder, so that its `.cargo/config.toml` and toolchain file count.
    fn tool(&self, command: &str, options: &[&str]) -> Tool<'_> {
        let profile =
            if self.settings.debug { "--config=profile.dev.debug=true" } else { "--release" };
        let words = ["cargo", command, profile, "--color=never"].into_iter();
        let words = words.chain(options.iter().copied()).map(OsString::from);
        let manifest = ["--manifest-path".into(), self.folder.join("Cargo.toml").into()];
        Tool::new(self.folder, words.chain(manifest))
            .variables(self.variables)
            .limit(self.settings.build_time())
    }

    fn compile(&self) -> Result<Compiled> {
        let options = [
            "--lib",
            "--message-format=json-render-diagnostics",
            "--config=build.dep-info-basedir='/'",
        ];
        let (messages, outcome) = self.tool("build", &options).stream(|line| {
            if !line.trim_start().starts_with("Finished") {
                notice::say(line);
            }
        });
        outcome?;
        let mut compiled = Compiled::default();
        for message in Message::parse_stream(messages.as_bytes()).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => {
                    compiled.dependencies.add(&artifact);
                    compiled.artifacts.extend(package_of(&artifact).map(|it| (it, artifact)))
                }
                Message::BuildScriptExecuted(run) => {
                    compiled.dependencies.add_run(&run);
                    let own =
                        compiled.artifacts.iter().find(|it| it.1.package_id == run.package_id);
                    let Some((package, _)) = own else { continue };
                    let said = fs::read(run.out_dir.with_file_name("output")).unwrap_or_default();
                    if !String::from_utf8_lossy(&said).contains(":rerun-if-") {
                        compiled.open_ended.insert(package.folder.clone());
                    }
                }
                _ => {}
            }
        }
        Ok(compiled)
    }
}

impl Compiled {
    /// The plugin library of the package in `folder`.
    fn library(&self, folder: &Path) -> Result<PathBuf> {
        let own =
            self.artifacts.iter().filter(|it| it.0.folder == folder && it.1.target.is_cdylib());
        let mut files = own.flat_map(|(_, artifact)| &artifact.filenames);
        files
            .find(|file| file.extension() == Some(std::env::consts::DLL_EXTENSION))
            .map(Into::into)
            .ok_or_else(|| {
                Error::new(format!(
                    "{} builds no plugin library",
                    folder.join("Cargo.toml").display()
                ))
                .hint("add `crate-type = [\"cdylib\"]` under `[lib]`")
            })
    }
}

/// The package, if it is built from a path. Its id is `path+URL#NAME@VERSION`, or
/// `path+URL#VERSION` if its folder has its name.
fn package_of(artifact: &Artifact) -> Option<Package> {
    let (_, fragment) = artifact.package_id.repr.strip_prefix("path+")?.rsplit_once('#')?;
    let folder = artifact.manifest_path.parent()?;
    let name = fragment.split_once('@').map(|(name, _)| name).or(folder.file_name())?;
    Some(Package { name: name.to_owned(), folder: folder.canonicalize().ok()? })
}
