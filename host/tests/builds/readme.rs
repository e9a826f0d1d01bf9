//! The README's commands, as written and in order, in a fresh clone.

use crate::harness::{Sandbox, assert_has, code_blocks, parse_records, target, workspace};

/// Only what plays under a budget is optimised, which halves the time of the build.
const PROFILE: &str = "[profile.release.package]
turncoat-bundled.opt-level = 1
turncoat-plugin-api.opt-level = 1";

/// The README's commands, apart from the one that runs the tests. CI has that as a step of its own.
fn commands() -> String {
    let script = code_blocks("README.md", "sh").concat();
    let (tests, others): (Vec<_>, Vec<_>) =
        script.lines().partition(|line| line.starts_with("cargo test"));
    let steps = std::fs::read_to_string(workspace().join(".ci/run")).unwrap();
    let [test] = tests[..] else { panic!("the README has not one command for the tests") };
    let test = test.split('#').next().unwrap().trim();
    assert!(steps.lines().any(|step| step == test), ".ci/run does not run `{test}`");
    others.join("\n")
}

#[test]
#[ignore = "builds the whole host again"]
fn the_readmes_commands_work_in_a_fresh_clone() {
    let sandbox = Sandbox::warm();
    sandbox.clone_repository();
    sandbox.write("../.cargo/config.toml", PROFILE);
    // `.ci/install` builds there too. Cargo compiles the clone's own crates anew, since their files
    // are newer, and reuses the rest.
    let (built, installed) = (target("installs"), sandbox.path("../installed"));
    let start = |script: &str| {
        sandbox.start(&format!(
            "export CARGO_TARGET_DIR={built:?} CARGO_INSTALL_ROOT={installed:?}
            PATH={installed:?}/bin:$PATH\n{script}"
        ))
    };

    // The last command watches the new bot until it is interrupted.
    let script = commands();
    let (before, last) = script.rsplit_once("turncoat run").unwrap();
    let mut shell = start(&format!("{before}exec turncoat run{last}"));
    shell.says("made the khiva bot mine");
    shell.says("turn 3: ");
    let shown = shell.interrupt().ok();
    assert_has(&shown.stdout, &["9 of 9 found", "planner"]);
    assert!(installed.join("bin/turncoat").is_file());
    assert_eq!(shown.stderr.matches("Compiling turncoat v").count(), 1, "{}", shown.stderr);

    let played = sandbox.shell("cat .turncoat/runs/*.jsonl").stdout;
    let records = parse_records(&played);
    for game in ["khiva", "radio-spies"] {
        assert!(records.iter().any(|record| record["game"] == game), "{game}");
    }
    // A busy machine may make a bot late, but nothing else may go wrong.
    for kind in ["crash", "panic", "illegal"] {
        assert!(records.iter().all(|it| crate::harness::events(it, kind).is_empty()), "{played}");
    }
    start("cargo build --release --workspace --locked").finish().ok();

    // The clone has no links, and yet the host carries the sources that this build of it does.
    let elsewhere = Sandbox::new();
    elsewhere.shell(&format!(
        "$TURNCOAT new a/mine --game khiva; {installed:?}/bin/turncoat new b/mine --game khiva
        diff -r --exclude .git a b"
    ));
}
