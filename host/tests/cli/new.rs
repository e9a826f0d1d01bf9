//! `new` in a clone, in an empty folder and in cargo workspaces, and what a match leaves there.

use crate::CALM;
use crate::harness::{Running, Sandbox, assert_has};

/// Every file and folder, with a hash of each file.
fn listing(sandbox: &Sandbox) -> String {
    sandbox.shell("find . -type d | sort; find . -type f -exec cksum {} + | sort").stdout
}

/// The members of the workspace in `folder`, once cargo has resolved their dependencies.
fn members(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let script = format!("cd {folder}; cargo tree --workspace --depth 0 --prefix none");
    let tree = Running::new(&mut sandbox.typed(&script)).finish().ok().stdout;
    tree.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect()
}

fn in_workspace(manifest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", format!("[workspace]\nresolver = '3'\n{manifest}\n"));
    sandbox
}

#[test]
fn a_bot_made_in_a_clone_uses_the_clones_api() {
    let sandbox = Sandbox::new();
    sandbox.clone_repository();
    sandbox.run("new mine --game khiva").ok();
    assert_has(&members(&sandbox, "mine").join(" "), &["mine", "turncoat-bundled"]);
    assert_has(&sandbox.read("mine/Cargo.toml"), &["\"../plugin-api\"", "\"../plugins/bundled\""]);
    assert!(!sandbox.path("turncoat-api").exists());
}

#[test]
fn a_bot_joins_any_workspace_that_does_not_exclude_it() {
    for (manifest, path) in [
        ("", "mine"),
        ("members = ['*']", "mine"),
        ("members = ['*']", "bots/mine"),
        ("members = ['./*']", "a/b/mine"),
        ("members = ['bots/*']", "bots/mine"),
        ("members = ['bots/*']", "bots/old/mine"),
        ("members = ['bots/mine']", "bots/mine"),
        ("members = ['*/*']", "crates/mine"),
        ("members = ['*/*']", "crates/old/mine"),
        ("members = ['*/*/*']", "a/b/mine"),
        ("members = ['crates/**']", "crates/mine"),
        ("members = ['crates/*', '*/*']", "crates/mine"),
        ("members = []", "'it\"s/mine'"),
    ] {
        let sandbox = in_workspace(manifest);
        sandbox.run(&format!("new {path} --game khiva")).ok();
        // The first build makes this folder.
        sandbox.write("target/release/libmine.so", "");
        assert!(members(&sandbox, ".").contains(&"mine".into()), "{manifest}: {path}");
    }
    let sandbox = in_workspace("exclude = ['apart']");
    let before = sandbox.read("Cargo.toml");
    sandbox.run("new apart/mine --game khiva").ok();
    assert!(members(&sandbox, "apart/mine").contains(&"mine".into()));
    assert_eq!(sandbox.read("Cargo.toml"), before);

    let sandbox = in_workspace("members = ['*']");
    sandbox.shell("mkdir mine; cd mine; $TURNCOAT new . --game radio-spies");
    assert!(members(&sandbox, ".").contains(&"mine".into()));
}

#[test]
fn a_bot_stands_alone_where_a_pattern_would_take_its_src_for_a_crate() {
    let sandbox = in_workspace("members = ['*/*']");
    for path in ["crates/one", "mine", "crates/two"] {
        sandbox.run(&format!("new {path} --game khiva")).ok();
    }
    assert!(members(&sandbox, "mine").contains(&"mine".into()));
    assert_has(&members(&sandbox, ".").join(" "), &["one", "two"]);
}

#[test]
fn a_second_bot_joins_the_first_in_a_folder_that_a_pattern_made_it_exclude() {
    let sandbox = in_workspace("members = ['*']");
    sandbox.run("new bots/one --game khiva").ok();
    sandbox.run("new bots/two --game khiva").ok();
    assert_has(&members(&sandbox, ".").join(" "), &["one", "two"]);
}

#[test]
fn a_bot_tests_against_the_bundled_bots_only_if_its_api_came_with_them() {
    let sandbox = in_workspace("");
    let uses_them = |bot: &str| {
        sandbox.run(&format!("new {bot} --game khiva")).ok();
        let mentions = |file| {
            sandbox.read(&format!("{bot}/{file}")).replace('_', "-").contains("turncoat-bundled")
        };
        ["Cargo.toml", "src/lib.rs"].map(mentions)
    };
    assert_eq!([uses_them("one"), uses_them("two")], [[true; 2]; 2]);
    assert!(
        !sandbox.shell("cargo tree --offline -p two -e normal,build").stdout.contains("bundled")
    );

    sandbox.shell("rm -r turncoat-api/bundled; sed -i /bundled/d one/Cargo.toml two/Cargo.toml");
    sandbox.shell("echo '// Of another release.' >> turncoat-api/src/turn.rs");
    assert_eq!(uses_them("three"), [false; 2]);
}

#[test]
fn a_repository_gets_only_the_games_that_its_bots_need() {
    let sandbox = Sandbox::new();
    let games_in = |folder: &str| {
        let source = |name: &str| sandbox.path(&format!("go/turncoat-api/{folder}/{name}"));
        let root = std::fs::read_to_string(source("lib.rs")).unwrap_or_default();
        ["khiva", "radio_spies"].map(|game| {
            assert_eq!(source(game).exists(), root.contains(&format!("mod {game};")));
            source(game).exists()
        })
    };
    for (arguments, in_api, bundled) in [
        ("go --new-game", [false, false], [false, false]),
        ("go/spy --game radio-spies", [true, true], [false, true]),
        ("go/chess --new-game", [true, true], [false, true]),
        ("go/mason --game khiva", [true, true], [true, true]),
    ] {
        sandbox.run(&format!("new {arguments}")).ok();
        assert_eq!([games_in("src"), games_in("bundled/src")], [in_api, bundled], "{arguments}");
    }
}

#[test]
fn no_game_is_added_to_another_releases_api() {
    let sandbox = Sandbox::new();
    sandbox.shell("$TURNCOAT new . --new-game; echo '// Another.' >> turncoat-api/src/turn.rs");
    let before = listing(&sandbox);
    sandbox.run("new mine --game khiva").fails(1, &["no module `khiva`", "another release"]);
    assert_eq!(listing(&sandbox), before);
    sandbox.run("new chess --new-game").ok();
}

#[test]
fn a_failed_new_changes_nothing() {
    let refused = |sandbox: &Sandbox, path: &str, cause: &str| {
        let before = listing(sandbox);
        sandbox.run(&format!("new {path} --game khiva")).fails(1, &[cause]);
        assert_eq!(listing(sandbox), before);
    };
    let sandbox = in_workspace("# ours\r\nmembers = []");
    sandbox.run("new v1/mine --game khiva").ok();
    refused(&sandbox, "v2/mine", "two packages named `mine`");
    refused(&sandbox, "absent/..", "not empty");
    refused(&sandbox, "Cargo.toml/mine", "cannot create");
    refused(&in_workspace("members = ['gone']"), "bots/mine", "gone");
    refused(&in_workspace("members = ["), "bots/mine", "Cargo.toml");
    let sandbox = in_workspace("");
    sandbox.write("turncoat-api", "a file in the way");
    refused(&sandbox, "bots/mine", "turncoat-api");
}

#[test]
fn a_run_does_not_break_a_workspace_of_every_folder() {
    for (pattern, path) in [("*", "mine"), ("*/*", "crates/mine")] {
        let sandbox = in_workspace(&format!("members = ['{pattern}']"));
        sandbox.run(&format!("new {path} --game khiva")).ok();
        sandbox.record(&format!("play khiva greedy random --max-turns 2 {CALM}"));
        assert!(members(&sandbox, ".").contains(&"mine".into()));
        assert_has(&sandbox.run("report").ok().stdout, &["greedy"]);
    }
}

#[test]
fn a_match_with_out_writes_nothing_else_and_is_the_latest_run() {
    let sandbox = Sandbox::new();
    sandbox.record(&format!("play khiva greedy random --max-turns 2 --out r {CALM}"));
    assert_eq!(sandbox.shell("ls -A").stdout, "r\n");
    assert_has(&sandbox.run("replay").ok().stdout, &["greedy"]);
    sandbox.record(&format!("play radio-spies random {CALM}"));
    assert_has(&sandbox.run("report --json").ok().stdout, &["radio-spies"]);
    sandbox.record(&format!("play khiva greedy random --max-turns 3 --out s {CALM}"));
    assert_has(&sandbox.run("report").ok().stdout, &["greedy"]);
    sandbox.shell("mkdir elsewhere; cd elsewhere; if $TURNCOAT report; then exit 1; fi");
}

#[test]
fn a_game_is_made_alone_in_a_clone_and_in_any_workspace() {
    let sandbox = Sandbox::new();
    sandbox.run("new Khiva --new-game").ok();
    assert_has(&members(&sandbox, "Khiva").join(" "), &["my-khiva-rules", "my-khiva-bot"]);
    assert!(sandbox.path("Khiva/.git").is_dir());

    let sandbox = Sandbox::new();
    sandbox.clone_repository();
    sandbox.run("new go --new-game").ok();
    assert_has(&members(&sandbox, "go").join(" "), &["go-rules", "go-bot", "turncoat-bundled"]);
    assert_has(&sandbox.read("go/rules/Cargo.toml"), &["\"../../plugin-api\""]);

    for (manifest, path, root) in [
        ("", "go", "."),
        ("members = ['*']", "go", "."),
        ("members = ['*']", "games/go", "."),
        ("members = ['games/*']", "games/go", "."),
        ("members = ['*/*']", "go", "."),
        ("members = ['*/*']", "games/go", "."),
        ("members = ['games/**']", "games/go", "games/go"),
        ("members = ['*/*/*']", "go", "go"),
        ("exclude = ['apart']", "apart/go", "apart/go"),
    ] {
        let sandbox = in_workspace(manifest);
        sandbox.run(&format!("new {path} --new-game")).ok();
        assert_has(&members(&sandbox, root).join(" "), &["go-rules", "go-bot"]);
        // The workspace around a game that stands alone can still be loaded.
        sandbox.shell("cargo metadata --no-deps --format-version 1");
    }
}

#[test]
fn a_failed_new_for_a_plugin_game_says_why_and_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.shell(
        "$TURNCOAT new go --new-game; $TURNCOAT new other --new-game; $TURNCOAT new plain --new-game
        sed -i 's/, \"rlib\"//' plain/rules/Cargo.toml; touch libgo.so",
    );
    let before = listing(&sandbox);
    for (arguments, status, cause) in [
        ("mine --game libgo.so", 1, "a built library"),
        ("mine --game go", 1, "go/rules"),
        ("mine --game go/bot", 1, "no `export_game!`"),
        ("mine --game go/rules/src", 1, "no Cargo.toml"),
        ("mine --game plain/rules", 1, "rlib"),
        ("other/mine --game go/rules", 1, "cargo allows only one"),
        ("go/more/go --new-game", 1, "two packages named `go-rules`"),
        ("mine --game mine", 2, "no game named"),
        ("mine --game khiva --new-game", 2, "cannot be used with"),
        ("mine", 2, "--new-game"),
    ] {
        sandbox.run(&format!("new {arguments}")).fails(status, &[cause]);
        assert_eq!(listing(&sandbox), before, "{arguments}");
    }
}
