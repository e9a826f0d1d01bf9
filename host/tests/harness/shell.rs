//! Runs scripts as a person would type them, and finds those that the manual holds.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Running, Sandbox, TURNCOAT, assert_has, workspace};

/// A target folder that outlives the test, so that dependencies are compiled once.
pub fn target(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The code blocks in `language` of a page, which is named from the repository's root.
pub fn code_blocks(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(workspace().join(page)).unwrap();
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|it| it.strip_prefix(language)?.strip_prefix('\n')).map(Into::into).collect()
}

impl Sandbox {
    /// A shell with `turncoat` on its path, in which git can commit and cargo needs no network.
    pub fn typed(&self, script: &str) -> Command {
        let binaries = Path::new(TURNCOAT).parent().unwrap();
        let mut command = self.program("bash");
        command.args(["-o", "pipefail", "-ec", &format!("PATH={binaries:?}:$PATH\n{script}")]);
        command.env("CARGO_NET_OFFLINE", "true");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@localhost");
        }
        command
    }

    /// Starts a script in such a shell.
    pub fn start(&self, script: &str) -> Running {
        Running::new(&mut self.typed(script))
    }

    /// Saves the file `name` with a change that the manual shows. Gives its text before that.
    pub fn apply(&self, name: &str, diff: &str) -> String {
        let side = |mark| {
            let lines = diff.lines().filter(|line| line.starts_with([mark, ' ']));
            lines.map(|line| format!("{}\n", &line[1..])).collect::<String>()
        };
        let source = self.read(name);
        assert_has(&source, &[&side('-')]);
        self.save(name, source.replace(&side('-'), &side('+')));
        source
    }

    /// Makes the working folder a clone of the repository, with its uncommitted changes. Git has
    /// the settings that are usual on Windows.
    pub fn clone_repository(&self) {
        let origin = workspace();
        self.shell(&format!(
            "git clone -q -c core.symlinks=false -c core.autocrlf=true {origin:?} .
            git -C {origin:?} diff HEAD --binary | git apply --allow-empty
            git -C {origin:?} ls-files -z --others --exclude-standard |
                tar -c -C {origin:?} --null -T - | tar -x"
        ));
    }
}
