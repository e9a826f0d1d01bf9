//! The first release's binary, built beside today's.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::harness::{Running, Sandbox, TURNCOAT, target, workspace};

const COMMIT: &str = "e16b5d508300ee02944c33b240cc7bd26da42872";

/// One of the two binaries, in a sandbox of its own.
pub struct Host {
    binary: PathBuf,
    pub sandbox: Sandbox,
}

impl Host {
    /// The first release and today's.
    pub fn both(sandbox: impl Fn() -> Sandbox) -> [Self; 2] {
        static FIRST: LazyLock<PathBuf> = LazyLock::new(build);
        [Self { binary: FIRST.clone(), sandbox: sandbox() }, Self::today(sandbox())]
    }

    pub fn today(sandbox: Sandbox) -> Self {
        Self { binary: TURNCOAT.into(), sandbox }
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running::new(self.sandbox.program(&self.binary).args(arguments.split(' ')))
    }
}

fn build() -> PathBuf {
    let folder = target("first-release");
    let script = format!(
        "mkdir -p {folder:?}; git archive {COMMIT} | tar -x -C {folder:?}; cd {folder:?}
        cargo build --quiet --release --locked --package turncoat --target-dir target"
    );
    let built = Command::new("sh").args(["-ec", &script]).current_dir(workspace()).status();
    assert!(built.unwrap().success());
    folder.join("target/release/turncoat")
}
