//! The README's commands, as written and in order, in a fresh clone.

use crate::harness::{Running, Sandbox, assert_has, code_blocks, parse_records, target};

/// It is ignored so that the README's own `cargo test` does not start it again.
#[test]
#[ignore = "makes a release build, and runs all the other tests"]
fn the_readmes_commands_work_in_a_fresh_clone() {
    let (sandbox, built, installed) =
        (Sandbox::new(), target("readme"), target("readme-installed"));
    sandbox.clone_repository();
    // Cargo builds the clone's own crates anew, since their files are newer, and reuses the rest.
    let ours = std::path::Path::new(crate::harness::TURNCOAT).parent().unwrap();
    sandbox.shell(&format!(
        "rm -rf {installed:?}; mkdir -p {built:?}/debug
        cp -au {ours:?}/{{deps,build,.fingerprint}} {built:?}/debug"
    ));
    let start = |script: &str| {
        let mut shell = sandbox.program("bash");
        shell.args(["-ec", &format!("PATH={installed:?}/bin:$PATH\n{script}")]);
        Running::new(shell.env("CARGO_TARGET_DIR", &built).env("CARGO_INSTALL_ROOT", &installed))
    };

    // The last command watches the new bot until it is interrupted.
    let script = code_blocks("README.md", "sh").concat();
    let (before, last) = script.rsplit_once("turncoat run").unwrap();
    let mut shell = start(&format!("{before}exec turncoat run{last}"));
    shell.says("made the khiva bot mine");
    shell.says("turn 3: ");
    let shown = shell.interrupt().ok();
    assert_has(&shown.stdout, &["9 of 9 found", "planner", "test result: ok"]);
    assert!(installed.join("bin/turncoat").is_file());

    let played = sandbox.shell("cat .turncoat/runs/*.jsonl").stdout;
    let records = parse_records(&played);
    for game in ["khiva", "radio-spies"] {
        assert!(records.iter().any(|record| record["game"] == game), "{game}");
    }
    // A busy machine may make a bot late, but nothing else may go wrong.
    for kind in ["crash", "panic", "illegal"] {
        assert!(records.iter().all(|it| crate::harness::events(it, kind).is_empty()), "{played}");
    }
    start("cargo build --workspace --locked").finish().ok();
}
