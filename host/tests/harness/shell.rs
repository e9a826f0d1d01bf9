//! Runs scripts as a person would type them, and finds those that the manual holds.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Sandbox, TURNCOAT, workspace};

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

    /// Makes the working folder a clone of the repository, with its uncommitted changes.
    pub fn clone_repository(&self) {
        let origin = workspace();
        self.shell(&format!(
            "git clone -q {origin:?} .
            git -C {origin:?} diff HEAD --binary | git apply --allow-empty
            git -C {origin:?} ls-files -z --others --exclude-standard |
                tar -c -C {origin:?} --null -T - | tar -x"
        ));
    }
}
