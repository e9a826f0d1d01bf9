//! Real plugin libraries, built once per test run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The library of one of the workspace's plugin crates, in this binary's profile.
pub fn library(name: &str) -> Vec<u8> {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(super::TURNCOAT).parent().unwrap();
        // With a test among the targets, cargo picks the features that it built this binary with,
        // and so compiles no dependency a second time.
        let targets = if folder.ends_with("release") { "--release" } else { "--test=layers" };
        let mut cargo = super::outside_cargo(env!("CARGO"));
        cargo.current_dir(workspace()).args(["build", "--workspace", "--lib", targets]);
        let built = cargo.output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        folder.to_owned()
    });
    std::fs::read(BUILT.join(format!("lib{name}.so"))).unwrap()
}

/// Another build of the `unruly` plugin, made by changing the byte that steers it.
pub fn flavour(flavour: char) -> Vec<u8> {
    static ORIGINAL: LazyLock<(Vec<u8>, usize)> = LazyLock::new(|| steered("unruly"));
    patched(&ORIGINAL, flavour)
}

/// The same for the game `fickle` and its bot.
pub fn fickle(flavour: char) -> Vec<u8> {
    static ORIGINAL: LazyLock<(Vec<u8>, usize)> = LazyLock::new(|| steered("fickle"));
    patched(&ORIGINAL, flavour)
}

/// A library, and the place of the byte that steers it.
fn steered(name: &str) -> (Vec<u8>, usize) {
    let (bytes, mark) = (library(name), format!("{name} flavour: "));
    let place = bytes.windows(mark.len()).position(|window| window == mark.as_bytes()).unwrap();
    (bytes, place + mark.len())
}

fn patched((original, place): &(Vec<u8>, usize), flavour: char) -> Vec<u8> {
    let mut bytes = original.clone();
    bytes[*place] = flavour as u8;
    bytes
}
