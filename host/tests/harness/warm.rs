//! Sandboxes for the tests that compile crates.
//!
//! The API's dependencies are compiled once, and each sandbox gets a copy of the result. So no test
//! waits for another, and none can be given another's build of a crate with the same name.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::{Sandbox, target};

/// Compiles all that a new bot depends on: for a person's `cargo test`, for play and for export.
const WARM_UP: &str = "turncoat new warm --game khiva; cd warm; cargo generate-lockfile
    cargo test --no-run & testing=$!
    turncoat export . --out entry --size 4 --max-turns 1 --budget-ms 60000 --setup-ms 60000
    wait $testing";

/// Holds a `cache` and a `target`, which outlive the tests.
static COMPILED: LazyLock<PathBuf> = LazyLock::new(|| {
    let (sandbox, folder) = (Sandbox::for_crates(), target("warm"));
    sandbox.shell(&format!("mkdir -p {folder:?}/{{cache,target}}; ln -s {folder:?}/* .."));
    sandbox.start(WARM_UP).finish().ok();
    folder
});

impl Sandbox {
    /// A sandbox in which the API's dependencies are compiled already. Nothing is optimised there.
    pub fn warm() -> Self {
        let sandbox = Self::for_crates();
        sandbox.shell(&format!("cp -a {:?}/* ..", *COMPILED));
        sandbox
    }

    fn for_crates() -> Self {
        let mut sandbox = Self::new();
        sandbox.variables.extend([
            ("CARGO_TARGET_DIR", sandbox.root.path().join("target").into()),
            ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0".into()),
            ("CARGO_PROFILE_RELEASE_LTO", "false".into()),
            ("CARGO_PROFILE_DEV_DEBUG", "false".into()),
            ("CARGO_NET_OFFLINE", "true".into()),
        ]);
        sandbox
    }
}
