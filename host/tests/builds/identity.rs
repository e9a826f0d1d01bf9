//! The crate that is named is the crate that plays.

use serde_json::Value;

use crate::CALM;
use crate::harness::{Finished, Running, Sandbox, assert_has, letters, seats, workspace};

const ONE_GAME: &str = "--map m --max-turns 3 --games 1 --json";
const ONE_BOARD: &str = "--map m --max-turns 3";
/// The manifest of a crate that compiles at once, and is no plugin.
const BARE: &str = "[package]\nname = 'bare'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']";
const COMMIT: &str = "git init -q; git add .; git commit -qm next";
/// Where cargo 1.100 puts its files.
const NEW_LAYOUT: &str = "export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT=true";

fn start(sandbox: &Sandbox, before: &str, bots: &str) -> Running {
    sandbox.start(&format!("{before}\nexec turncoat play khiva {bots} {ONE_GAME} {CALM}"))
}

/// The packages that a run compiled, in order of their names.
fn compiled(run: &Finished) -> Vec<&str> {
    let lines = run.stderr.lines().filter_map(|line| line.trim().strip_prefix("Compiling "));
    let mut names: Vec<&str> = lines.filter_map(|line| line.split(' ').next()).collect();
    names.sort();
    names
}

fn both(record: &Value) -> String {
    letters(record, 0) + &letters(record, 1)
}

/// A crate named `mine` that plays `letter` three times: from a file that it includes, from a path
/// dependency, and from a folder that its build script reads.
fn write_crate(sandbox: &Sandbox, folder: &str, letter: char) {
    let api = workspace().join("plugin-api");
    let manifest = format!(
        "[package]\nname = 'mine'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n\
         [dependencies]\nknob.path = 'knob'\nturncoat-plugin-api.path = {api:?}\n\
         [workspace]\n[profile.release]\nincremental = true\n"
    );
    let source = r#"
        use turncoat_plugin_api::khiva::{Action, Khiva, View};
        #[derive(Default)]
        struct Mine;
        impl turncoat_plugin_api::Strategy<Khiva> for Mine {
            fn act(&mut self, view: &View, _: &mut turncoat_plugin_api::Turn) -> Action {
                let letters = [include!("../first letter"), knob::LETTER, include!(concat!(env!("OUT_DIR"), "/third"))];
                Action::from_letter(letters[view.turn() as usize]).unwrap()
            }
        }
        turncoat_plugin_api::export_strategies!(Khiva: "mine" => Mine);"#;
    let script = r#"fn main() {
        println!("cargo::rerun-if-changed=data");
        std::fs::copy("data/deep/third", std::env::var("OUT_DIR").unwrap() + "/third").unwrap();
    }"#;
    for (name, text) in [
        ("Cargo.toml", manifest.as_str()),
        (".gitignore", "target"),
        ("src/lib.rs", source),
        ("build.rs", script),
        ("first letter", &format!("{letter:?}")),
        ("data/deep/third", &format!("{letter:?}")),
        ("knob/Cargo.toml", "[package]\nname = 'knob'\nedition = '2024'"),
        ("knob/src/lib.rs", &format!("pub const LETTER: char = {letter:?};")),
    ] {
        sandbox.write(&format!("{folder}/{name}"), text);
    }
}

#[test]
fn a_crate_plays_its_own_sources_whatever_their_dates_and_whoever_shares_its_name() {
    let sandbox = Sandbox::warm();
    sandbox.write("m", ">...\n...<\n");
    write_crate(&sandbox, "v1/mine", 'C');
    write_crate(&sandbox, "v2/mine", 'A');
    let run = |before: &str, bots: &str| start(&sandbox, before, bots).finish().ok();
    let play = |before: &str, bots: &str| run(before, bots).records().remove(0);

    let mut hosts = ["v1/mine v2/mine", "v2/mine v1/mine"].map(|bots| start(&sandbox, "", bots));
    let [first, second] = hosts.each_mut().map(Running::record);
    assert_eq!([both(&first), both(&second)], ["CCCAAA", "AAACCC"]);
    let builds = seats(&first, "build");
    assert!(seats(&second, "build").iter().rev().eq(&builds) && builds[0] != builds[1]);

    let old = play(COMMIT, "v1/mine@HEAD v2/mine@HEAD");
    assert_eq!((both(&old), seats(&old, "build")), ("CCCAAA".into(), builds.clone()));
    for bots in ["v1/mine v2/mine@HEAD", "v1/mine@HEAD v2/mine"] {
        assert_eq!(compiled(&run("", bots)), [""; 0]);
    }

    let inside = play("cd v1/mine; cp ../../m .", ". ../../v2/mine");
    assert_eq!(seats(&inside, "bot"), ["v1/mine", "../../v2/mine"]);
    let twice = play("ln -s v1/mine link", "v1/mine link");
    assert_eq!(seats(&twice, "build"), [builds[0].as_str(); 2]);

    // The user's own cargo, and the folders that it is told to use, are nothing to the host.
    let elsewhere = "export CARGO_TARGET_DIR=$PWD/theirs CARGO_BUILD_BUILD_DIR=$PWD/theirs";
    assert_eq!(both(&play(elsewhere, "v2/mine v1/mine")), "AAACCC");
    assert!(!sandbox.path("theirs").exists());

    for (file, expected) in
        [("first letter", "ACC"), ("knob/src/lib.rs", "AAC"), ("data/deep/third", "AAA")]
    {
        let replace =
            format!("cp 'v2/mine/{file}' new; touch -d 2001-01-01 new; mv new 'v1/mine/{file}'");
        assert_eq!(letters(&play(&replace, "v1/mine random"), 0), expected);
    }

    let mut host = start(&sandbox, "", "v1/mine random --watch --delay-ms 0");
    assert_eq!(letters(&host.record(), 0), "AAA");
    sandbox.save("v1/mine/data/deep/third", "'C'");
    assert_eq!(letters(&host.record(), 0), "AAC");
    host.interrupt().ok();
}

#[test]
fn crates_share_their_dependencies_and_are_exported_under_either_layout() {
    for layout in ["", NEW_LAYOUT] {
        let sandbox = Sandbox::warm();
        sandbox.write("m", ">...\n...<\n");
        write_crate(&sandbox, "one", 'C');
        write_crate(&sandbox, "two", 'A');
        start(&sandbox, layout, "one random").finish().ok();
        let second = start(&sandbox, layout, "one two").finish().ok();
        assert_eq!(both(&second.records()[0]), "CCCAAA");
        // Another test may have put another copy of the API there meanwhile.
        let mut compiled = compiled(&second);
        compiled.retain(|name| !name.starts_with("turncoat-"));
        assert_eq!(compiled, ["knob", "mine"]);

        let export = |bot| format!("turncoat export {bot} --out {bot}-entry {ONE_BOARD} {CALM}");
        let exports = [layout.to_owned(), export("one"), export("two")].join("\n");
        sandbox.start(&exports).finish().ok();
        let exported = start(&sandbox, "", "./one-entry ./two-entry").finish().ok();
        assert_eq!(both(&exported.records()[0]), "CCCAAA");
    }
}

/// `bare` has no dependency, and says under which flag it was
/// compiled by failing to.
#[test]
fn a_revision_is_built_as_todays_crate_is() {
    let sandbox = Sandbox::new();
    let source = "#![allow(unexpected_cfgs)]\n#[cfg(flag)] compile_error!(\"has the flag\");
        const _: () = assert!(option_env!(\"DEPTH\").is_none(), \"has the flag\");";
    let config = "build.rustflags = ['--cfg=flag']";
    // A newer Rust, which is told by a file and so by nothing in the environment.
    let rustc = "#!/bin/sh\nPATH=${PATH#*:}; [ -e \"$0.new\" ] || exec rustc \"$@\"
        rustc --cfg=flag \"$@\" && if [ \"$1\" = -vV ]; then echo 'patch: 1'; fi";
    sandbox.write("repository/bare/Cargo.toml", BARE).write("repository/bare/src/lib.rs", source);
    sandbox.write("flag.toml", config).write("bin/rustc", rustc).shell("chmod +x bin/rustc");
    let check = |before: &str, bot: &str| {
        let script = format!("PATH=$PWD/bin:$PATH; cd repository; {before}\nturncoat check {bot}");
        Running::new(&mut sandbox.typed(&script)).finish()
    };
    let has_flag = |before: &str, bot: &str| {
        let said = check(before, bot).stderr;
        assert!(said.contains("has the flag") || said.contains("cannot be loaded"), "{said}");
        said.contains("has the flag")
    };
    assert!(!has_flag(COMMIT, "bare@HEAD"));
    for (change, undo) in [
        ("export RUSTFLAGS=--cfg=flag", ""),
        ("export DEPTH=3", ""),
        ("touch ../bin/rustc.new", "rm ../bin/rustc.new"),
        ("mkdir bare/.cargo; cp ../flag.toml bare/.cargo/config.toml", "rm -r bare/.cargo"),
        ("mkdir ../.cargo; cp ../flag.toml ../.cargo/config.toml", "rm -r ../.cargo"),
    ] {
        assert!(has_flag(change, "bare@HEAD"), "{change}");
        assert!(!has_flag(undo, "bare@HEAD"), "{change}");
    }

    // A config that git tracks is part of its revision, and an untracked one still applies.
    let track = format!("mkdir .cargo; cp ../flag.toml .cargo/config.toml; {COMMIT}");
    assert!(!has_flag(&track, "bare@HEAD~1"));
    assert!(has_flag("rm .cargo/config.toml", "bare@HEAD"));
    let untracked = "git checkout -q .; mkdir bare/.cargo; cp ../flag.toml bare/.cargo/config.toml";
    assert!(has_flag(untracked, "bare@HEAD~1"));

    // The error says why even where cargo's own lines are not shown, as in a table.
    assert_has(&check("", "./bare").stderr, &["  src/lib.rs:2:14: error: has the flag"]);
}

#[test]
fn a_crate_is_built_where_there_is_no_cache() {
    let sandbox = Sandbox::new();
    sandbox.write("bare/Cargo.toml", BARE).write("bare/src/lib.rs", "").write("file", "");
    let check = "XDG_CACHE_HOME=$PWD/file turncoat check ./bare --debug";
    let said = Running::new(&mut sandbox.typed(check)).finish();
    said.fails(1, &["Compiling bare", "cannot be loaded", "libbare."]);
}

#[test]
fn a_new_games_second_run_compiles_nothing() {
    let sandbox = Sandbox::warm();
    let play = format!("turncoat play coins mine mine@HEAD --games 1 {CALM}");
    let first = format!("turncoat new coins --new-game; cd coins; {COMMIT}; {play}");
    let first = sandbox.start(&first).finish().ok();
    let apis = first.stderr.matches("Compiling turncoat-plugin-api").count();
    assert!(apis <= 1, "the revision shares it: {}", first.stderr);
    let second = sandbox.start(&format!("cd coins; {play} --json")).finish().ok();
    assert_eq!(compiled(&second), [""; 0]);
    let builds = seats(&second.records()[0], "build");
    assert_eq!(builds[0], builds[1]);
}

/// Cleaning would lose what the compiler keeps from one build to the next.
#[test]
fn a_save_is_left_to_cargo_and_cleans_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("bare/Cargo.toml", BARE).write("bare/src/lib.rs", "");
    sandbox
        .write("bin/cargo", "#!/bin/sh\necho $1 >> \"$0.log\"; PATH=${PATH#*:} exec cargo \"$@\"");
    let commands = |change: &str| {
        let check = "chmod +x bin/cargo; PATH=$PWD/bin:$PATH turncoat check ./bare";
        Running::new(&mut sandbox.write("bin/cargo.log", "").typed(&format!("{change}\n{check}")))
            .finish();
        sandbox.read("bin/cargo.log").replace("metadata\n", "")
    };
    assert_has(&commands(""), &["clean\nbuild"]);
    assert_eq!(commands("touch bare/src/lib.rs"), "");
    for save in ["fn one() {}", "not Rust", "mod later;"] {
        assert_eq!(commands(&format!("echo '{save}' > bare/src/lib.rs")), "build\n", "{save}");
    }
    assert_eq!(commands("echo > bare/src/later.rs"), "build\n");
    let older = "echo 'fn two() {}' > bare/src/later.rs; touch -d 2001-01-01 bare/src/later.rs";
    assert_eq!(commands(older), "clean\nbuild\n");
}
