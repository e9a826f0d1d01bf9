//! Games made by `new --new-game`, and bots made for games that are plugins, built by the real cargo.

use crate::CALM;
use crate::harness::{Sandbox, assert_has, code_blocks, events, workspace};

#[test]
fn the_guide_works_word_for_word() {
    let sandbox = Sandbox::warm();
    let ([create, watch, check, prove, add], [change]) = (
        &code_blocks("docs/guides/games.md", "sh")[..],
        &code_blocks("docs/guides/games.md", "diff")[..],
    ) else {
        panic!("the guide's steps have changed")
    };
    let start = |script: &str| sandbox.start(&format!("cd coins\n{script}"));
    let tested = sandbox.start(create).finish().ok();
    assert_has(&tested.stdout, &["ok. 1 passed", "ok. 2 passed"]);

    let mut host = start(&format!("exec {} --delay-ms 0 --json {CALM}", watch.trim()));
    let before = host.record();
    sandbox.apply("coins/rules/src/lib.rs", change);
    host.says("the rules have changed");
    let after = host.record();
    host.interrupt().ok();
    assert_ne!(before["rules"], after["rules"]);
    assert_ne!(before["actions"], after["actions"]);
    assert_eq!(events(&after, "fault"), []);

    assert_has(&start(check).finish().ok().stdout, &["no faults"]);
    let proved = start(&format!("{} {CALM}", prove.trim())).finish().ok().stdout;
    assert_has(proved.trim_end().lines().last().unwrap(), &["mine is better than greedy"]);
    assert_has(&start(add).finish().ok().stdout, &["rival", "random"]);
    assert!(sandbox.path("coins/game.html").is_file());
}

#[test]
fn a_bot_made_for_a_games_crate_plays_it_at_once() {
    let sandbox = Sandbox::warm();
    // Tron and Nim become members of the new game's workspace, so that the API is compiled once.
    let [tron, nim] =
        ["plugins/tron/src", "host/tests/plugins/nim/src"].map(|it| workspace().join(it));
    sandbox.shell(&format!(
        r#"$TURNCOAT new . --new-game
        sed -i 's/"bot"/"bot", "tron", "nim"/' Cargo.toml
        for game in tron nim; do
            cp -r rules $game
            sed -i "s/^name = .*/name = '$game'/" $game/Cargo.toml
        done
        cp -r {nim:?} nim; cp -r {tron:?} tron; echo 'serde_bytes = "0.11"' >> tron/Cargo.toml"#
    ));
    sandbox.write("config.toml", "[games.pile]\nplugin = 'nim'");
    for (path, game, id, name) in
        [("bots/nim", "pile", "nim", "my-nim"), ("bots/rider", "./tron", "tron", "rider")]
    {
        let script = format!(
            "turncoat new {path} --game {game}; cd {path}
            turncoat run --watch=false --delay-ms 0 --games 4 --json {CALM}"
        );
        let records = sandbox.start(&script).finish().ok().records();
        assert_eq!(records.len(), 4);
        assert_eq!(records[0]["seats"][0]["bot"], name);
        assert!(records.iter().all(|it| it["game"] == id && events(it, "fault").is_empty()));
    }
}

#[test]
#[ignore = "needs rustfmt and clippy"]
fn what_new_writes_is_formatted_and_passes_clippy() {
    let sandbox = Sandbox::warm();
    // As a wrapper of `cargo test`, clippy reuses the dependencies that the other tests compile.
    let script = "turncoat new zoo --new-game; cd zoo; turncoat new rival --game rules
        cargo fmt --check; RUSTC_WORKSPACE_WRAPPER=clippy-driver cargo test --no-run";
    let said = sandbox.start(script).finish().ok().stderr;
    assert!(!said.contains("warning"), "{said}");

    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]").write("rustfmt.toml", "hard_tabs = true");
    sandbox.shell("$TURNCOAT new zoo --new-game; cargo fmt --check");
}
