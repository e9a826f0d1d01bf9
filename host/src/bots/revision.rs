//! `BOT@REV`: a bot as it was in an earlier build, or at a git revision.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::{BotSettings, BotSource, BotSpec, Library, Tool, cache, lock};
use crate::base::{Error, Result, notice, short_hash};
use crate::platform::files;

/// Fewer digits could as well be a branch's name.
const SHORTEST_HASH: usize = 4;
const LIBRARIES_PER_REPOSITORY: usize = 30;

pub enum Revision {
    Library(Library),
    /// What needs no cargo, in a checkout that stays as it is while this lives.
    CheckedOut {
        source: BotSource,
        _lock: File,
    },
}

pub fn find(source: &BotSource, revision: &str, settings: &BotSettings) -> Result<Revision> {
    let path = source.path().ok_or_else(|| Error::new("a bundled strategy has no revisions"))?;
    let kept = cache::kept_builds(path);
    let named = |(hash, _): &&(String, PathBuf)| {
        revision.len() >= SHORTEST_HASH && hash.starts_with(revision)
    };
    match kept.iter().filter(named).collect::<Vec<_>>()[..] {
        [] => {}
        [(_, library)] => return Library::copy(library).map(Revision::Library),
        [(one, _), (other, _), ..] => {
            return Err(Error::new(format!("{revision} could be build {one} or build {other}"))
                .hint("give more digits"));
        }
    }
    let commit = Commit::find(path, revision).map_err(|error| {
        let hashes: Vec<&str> = kept.iter().take(8).map(|(hash, _)| hash.as_str()).collect();
        if hashes.is_empty() {
            error
        } else {
            error.detail(format!("builds kept, newest first: {}", hashes.join(" ")))
        }
    })?;

    let (cache_folder, _lock) = commit.hold_cache()?;
    let key = format!("{} {} {}", commit.id, commit.within.display(), settings.debug);
    // Not `libraries`, where the first release may have left another crate's code.
    let libraries = cache_folder.join("verified");
    let cached = libraries.join(short_hash(key.as_bytes())).with_extension("so");
    if let Ok(library) = Library::copy(&cached) {
        return Ok(Revision::Library(library));
    }
    let old = commit.check_out(&cache_folder)?;
    let BotSource::Crate(_) = source else {
        return Ok(Revision::CheckedOut { source: source.moved_to(old), _lock });
    };
    notice::say(format_args!("building {} as of {revision} ({:.8})", path.display(), commit.id));
    let library = Library::build(&old, Some(&cache_folder.join("target")), settings)?;
    // Without the copy, the next run only has to build again.
    let _ = fs::create_dir_all(&libraries).and_then(|()| library.save_as(&cached));
    files::prune(&libraries, LIBRARIES_PER_REPOSITORY, u64::MAX);
    Ok(Revision::Library(library))
}

/// The crate at `path` as of a git `revision`, in a checkout that stays as it is while the file lives.
pub fn check_out(path: &Path, revision: &str) -> Result<(PathBuf, File)> {
    let commit = Commit::find(path, revision)?;
    let (cache_folder, lock) = commit.hold_cache()?;
    Ok((commit.check_out(&cache_folder)?, lock))
}

/// The commit that a bot's code is from, and whether its files differ from that commit. A bot
/// that git does not track has none, and nor has an earlier build that was named by its hash.
pub fn of(spec: &BotSpec) -> Option<(String, bool)> {
    let (path, revision) = (spec.source.path()?, spec.revision.as_deref());
    let is_kept = |name: &str| {
        name.len() >= SHORTEST_HASH
            && cache::kept_builds(path).iter().any(|(hash, _)| hash.starts_with(name))
    };
    if revision.is_some_and(is_kept) {
        return None;
    }
    let Commit { repository, id, within, .. } =
        Commit::find(path, revision.unwrap_or("HEAD")).ok()?;
    if revision.is_some() {
        return Some((id, false));
    }
    let git = |arguments: &[&str]| {
        Tool::new(&repository, [&["git", "--no-optional-locks"], arguments].concat()).run().ok()
    };
    // Record files change with every run, and are no part of any bot.
    let (own, records) = (format!(":(literal)./{}", within.display()), ":(exclude)*.jsonl");
    git(&["ls-files", "--error-unmatch", "--", &own])?;
    let new = git(&["ls-files", "--others", "--exclude-standard", "--", &own, records])?;
    // A crate may be built from files anywhere in its repository.
    let scope = if matches!(spec.source, BotSource::Crate(_)) { "." } else { &own };
    let changed = git(&["status", "--porcelain", "--untracked-files=no", "--", scope, records])?;
    Some((id, !new.is_empty() || !changed.is_empty()))
}

struct Commit {
    repository: PathBuf,
    id: String,
    /// As it was typed.
    revision: String,
    /// The bot's path within the repository.
    within: PathBuf,
}

impl Commit {
    fn find(path: &Path, revision: &str) -> Result<Self> {
        let full = path.canonicalize().map_err(|error| Error::file("read", path, error))?;
        let folder = if full.is_dir() { &full } else { full.parent().unwrap_or(&full) };
        let repository: PathBuf = (Tool::new(folder, ["git", "rev-parse", "--show-toplevel"])
            .run())
        .map_err(|error| {
            error.under(format!("{revision} is no kept build, and git cannot look for it"))
        })?
        .into();
        let resolve = |name: &str| {
            Tool::new(
                folder,
                ["git", "rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")],
            )
            .run()
        };
        let id = resolve(revision).map_err(|_| {
            let error = Error::new(format!(
                "{revision} is neither a kept build nor a revision in {}",
                repository.display()
            ));
            match resolve("HEAD") {
                Ok(_) => error,
                Err(_) => error
                    .detail("nothing is committed there yet")
                    .hint("git add -A && git commit -m 'First bot'"),
            }
        })?;
        let within = full.strip_prefix(&repository).unwrap_or(Path::new("")).to_owned();
        Ok(Self { repository, id, revision: revision.into(), within })
    }

    /// The repository's folder in the cache. It has one checkout, so one host uses it at a time.
    fn hold_cache(&self) -> Result<(PathBuf, File)> {
        let folder = cache::revisions(&self.repository)
            .map_err(|error| Error::new(format!("cannot use the cache: {error}")))?;
        lock::hold(&folder).map(|lock| (folder, lock))
    }

    /// Brings the checkout in `cache_folder` to this commit, and gives the bot's path there. An index of
    /// its own leaves the user's alone, and lets git rewrite only the files that differ.
    fn check_out(&self, cache_folder: &Path) -> Result<PathBuf> {
        let (tree, index) = (cache_folder.join("tree"), cache_folder.join("index"));
        fs::create_dir_all(&tree).map_err(|error| Error::file("create", &tree, error))?;
        // Only a git that was killed can have left it, since this host holds the folder.
        let _ = files::remove(&index.with_extension("lock"));
        let variables =
            [("GIT_INDEX_FILE", index.as_os_str()), ("GIT_WORK_TREE", tree.as_os_str())];
        let arguments = [
            "git",
            "read-tree",
            "--reset",
            "-u",
            "--no-sparse-checkout",
            "--no-recurse-submodules",
            &self.id,
        ];
        Tool::new(&self.repository, arguments).variables(&variables).run()?;
        let path = tree.join(&self.within);
        if !path.exists() {
            let Self { within, revision, .. } = self;
            return Err(Error::new(format!("{} is not in revision {revision}", within.display()))
                .hint("commit it first"));
        }
        Ok(path)
    }
}
