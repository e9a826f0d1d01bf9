//! The crate that is named is the crate that plays.

use std::path::Path;

use serde_json::Value;

use crate::CALM;
use crate::harness::{Running, Sandbox, TURNCOAT, letters, seats, workspace};

const ONE_GAME: &str = "--map m --max-turns 3 --games 1 --json";

/// A shell in which every crate shares cargo's folder, by the setting that `variable` names. The
/// folder outlives the test, so that dependencies are compiled once.
fn shell(sandbox: &Sandbox, variable: &str, script: &str) -> Running {
    let mut command = sandbox.program("bash");
    command.args(["-ec", script]).env("TURNCOAT", TURNCOAT).env("CARGO_NET_OFFLINE", "true");
    command.env_remove("CARGO_TARGET_DIR").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    Running::new(command.env(variable, Path::new(env!("CARGO_TARGET_TMPDIR")).join("identity")))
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
fn a_crate_plays_its_own_sources_whatever_their_dates_and_whoever_shares_its_target() {
    const TARGET: &str = "CARGO_TARGET_DIR";
    let sandbox = Sandbox::new();
    sandbox.write("m", ">...\n...<\n");
    write_crate(&sandbox, "v1/mine", 'C');
    write_crate(&sandbox, "v2/mine", 'A');
    let start = |variable: &str, before: &str, bots: &str| {
        shell(
            &sandbox,
            variable,
            &format!("{before}\nexec $TURNCOAT play khiva {bots} {ONE_GAME} {CALM}"),
        )
    };
    let play = |variable: &str, before: &str, bots: &str| {
        start(variable, before, bots).finish().ok().records().remove(0)
    };
    let both = |record: &Value| letters(record, 0) + &letters(record, 1);

    let mut hosts = ["v1/mine v2/mine", "v2/mine v1/mine"].map(|bots| start(TARGET, "", bots));
    let [first, second] = hosts.each_mut().map(Running::record);
    assert_eq!([both(&first), both(&second)], ["CCCAAA", "AAACCC"]);
    let builds = seats(&first, "build");
    assert!(seats(&second, "build").iter().rev().eq(&builds) && builds[0] != builds[1]);

    let commit =
        "git init -q; git add .; git -c user.name=t -c user.email=t@localhost commit -qm t";
    let old = play("CARGO_BUILD_BUILD_DIR", commit, "v1/mine@HEAD v2/mine@HEAD");
    assert_eq!((both(&old), seats(&old, "build")), ("CCCAAA".into(), builds.clone()));

    // A target folder of its own gets the registry's packages from the cache, and no others.
    let apart = start(TARGET, "unset CARGO_TARGET_DIR", "v2/mine random").finish().ok();
    let compiled = apart.stderr.lines().filter_map(|it| it.trim().strip_prefix("Compiling "));
    let mut compiled: Vec<&str> = compiled.filter_map(|it| it.split(' ').next()).collect();
    compiled.sort();
    assert_eq!(compiled, ["knob", "mine", "turncoat-abi", "turncoat-plugin-api"]);
    let apart = apart.records().remove(0);
    assert_eq!((letters(&apart, 0), &seats(&apart, "build")[0]), ("AAA".into(), &builds[1]));

    let inside = play(TARGET, "cd v1/mine; cp ../../m .", ". ../../v2/mine");
    assert_eq!(seats(&inside, "bot"), ["v1/mine", "../../v2/mine"]);
    let twice = play(TARGET, "ln -s v1/mine link", "v1/mine link");
    assert_eq!(seats(&twice, "build"), [builds[0].as_str(); 2]);
    let unchanged = start(TARGET, "", "v1/mine random").finish().ok();
    assert!(!unchanged.stderr.contains("Compiling"), "{}", unchanged.stderr);

    let by_hand = "cd v2/mine; touch src/lib.rs; cargo build --release; cd ../..";
    assert_eq!(letters(&play(TARGET, by_hand, "v1/mine random"), 0), "CCC");

    for (file, expected) in
        [("first letter", "ACC"), ("knob/src/lib.rs", "AAC"), ("data/deep/third", "AAA")]
    {
        let replace =
            format!("cp 'v2/mine/{file}' new; touch -d 2001-01-01 new; mv new 'v1/mine/{file}'");
        assert_eq!(letters(&play(TARGET, &replace, "v1/mine random"), 0), expected);
    }

    let mut host = start(TARGET, "", "v1/mine random --watch --delay-ms 0");
    assert_eq!(letters(&host.record(), 0), "AAA");
    sandbox.save("v1/mine/data/deep/third", "'C'");
    assert_eq!(letters(&host.record(), 0), "AAC");
    host.interrupt().ok();
}
