//! The code that is named is the code that plays, under a name and a hash of its own.

use std::path::Path;

use serde_json::Value;

use crate::CALM;
use crate::harness::{Running, Sandbox, TURNCOAT, assert_has, flavour, letters, workspace};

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

fn seats(record: &Value, field: &str) -> Vec<String> {
    let seats = record["seats"].as_array().unwrap();
    seats.iter().map(|seat| seat[field].as_str().unwrap().to_owned()).collect()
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

#[test]
fn different_bots_get_different_names() {
    let sandbox = Sandbox::new();
    sandbox.write("m", ">...\n...<\n").write("mine.sh", "echo ${1:-C} > mine.out");
    sandbox
        .write("config.toml", "[bots.mine]\nprogram = './mine.sh'\nrun = ['sh', 'mine.sh', 'A']");
    for bots in ["mine ./mine.sh", "mine './mine.s?'"] {
        let record = sandbox.record(&format!("play khiva {bots} --map m --max-turns 1 {CALM}"));
        let names = seats(&record, "bot");
        assert_eq!(record["actions"][0], "AC");
        assert!(names[0] != names[1] && names[1].ends_with("mine.sh"), "{names:?}");
    }
}

#[test]
fn bots_and_strategies_are_found_in_any_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.write("m", ">...\n...<\n").write("libunruly.so", flavour('C'));
    sandbox.write("config.toml", "[bots.deep]\nstrategy = 'Search'");
    let play = |bots: &str| {
        sandbox.record(&format!("play khiva {bots} --map m --max-turns 1 --budget-ms 0"))
    };
    let (typed, plain) = (play("Greedy DEEP"), play("greedy deep"));
    assert_eq!(seats(&typed, "strategy"), ["greedy", "search"]);
    assert_eq!(typed["match"], plain["match"]);
    let strategy = seats(&play("libunruly.so random"), "strategy").remove(0);
    let shouted = play(&format!("libunruly.so:{} random", strategy.to_uppercase()));
    assert_eq!(seats(&shouted, "bot")[0], format!("unruly:{strategy}"));

    sandbox.write("Greedy/main.sh", "echo C > main.out");
    assert_eq!(seats(&play("Greedy random"), "bot"), ["Greedy", "random"]);
}

#[test]
fn bundled_strategies_play_the_games_that_their_builds_are_listed_for() {
    let table: toml::Table = include_str!("../../bundled-builds.toml").parse().unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[bots.search]\nparams.nodes = 1500");
    let (mut builds, mut wrong) = (std::collections::BTreeSet::new(), Vec::new());
    let (khiva, spies) = (turncoat_bundled::khiva::EXPORTS, turncoat_bundled::radio_spies::EXPORTS);
    for export in khiva.iter().chain(spies) {
        let (game, name) = (export.game, export.name);
        let (others, moves) = match game {
            "khiva" => (format!("{name} --max-turns 60"), "actions"),
            _ => ("--size 8 --spies 5".into(), "probes"),
        };
        let records =
            sandbox.records(&format!("play {game} {name} {others} --games 4 --budget-ms 0"));
        let played: String = records.iter().map(|record| record[moves].to_string()).collect();
        let games = &blake3::hash(played.as_bytes()).to_hex()[..8];
        let build = seats(&records[0], "build").remove(0);
        let row = &table[game][name];
        if row["games"].as_str() != Some(games) {
            wrong.push(format!(
                "{game} {name} plays otherwise: set games = {games:?}, and empty its builds"
            ));
        } else if !row["builds"].as_array().unwrap().contains(&build.as_str().into()) {
            wrong.push(format!("{game} {name} plays alike: add {build:?} to its builds"));
        }
        assert!(builds.insert(build), "{game} {name} shares its hash");
    }
    assert!(wrong.is_empty(), "in bundled-builds.toml:\n{}", wrong.join("\n"));
}

#[test]
fn earlier_builds_of_search_count_as_todays_only_with_few_nodes() {
    let table: toml::Table = include_str!("../../bundled-builds.toml").parse().unwrap();
    let (sandbox, limited) = (Sandbox::new(), &table["khiva"]["search"]["limited"]);
    let most = limited["most"].as_integer().unwrap();
    let play = "--map maze --map rooms --size 9 --max-turns 50 --rounds 2 --budget-ms 0 --jobs 1";
    let records = [2, 3].map(|seats| {
        sandbox.records(&format!("play khiva search,nodes={most} greedy --seats {seats} {play}"))
    });
    let played: String = records.iter().flatten().map(|it| it["actions"].to_string()).collect();
    assert_eq!(Some(&blake3::hash(played.as_bytes()).to_hex()[..8]), limited["games"].as_str());

    for (nodes, is_kept) in [(most, true), (most + 1, false)] {
        let file = format!("{nodes}.jsonl");
        let play = format!(
            "play khiva search,nodes={nodes} greedy --size 5 --max-turns 1 --budget-ms 0 --out {file}"
        );
        let build = seats(&sandbox.record(&play), "build").remove(0);
        sandbox.write(&file, sandbox.read(&file).replace(&build, "da08a362"));
        sandbox.run(&format!("{play} --games 1")).ok();
        assert_eq!(sandbox.read(&file).lines().count() == 1, is_kept, "{nodes}");
    }
}

#[test]
fn a_run_of_bundled_bots_from_the_first_release_resumes_as_the_same_bots() {
    let sandbox = Sandbox::new();
    let begun = include_str!("../data/bundled-first-release.jsonl");
    sandbox.write("run.jsonl", begun).write("old.jsonl", begun);
    let play = "play khiva greedy random --max-turns 4 --budget-ms 0 --games 4";
    sandbox.run(&format!("{play} --out run.jsonl")).ok();
    assert_eq!((begun.lines().count(), sandbox.read("run.jsonl").lines().count()), (2, 4));
    sandbox.run(&format!("{play} --out new.jsonl")).ok();
    for files in ["run.jsonl", "old.jsonl new.jsonl"] {
        let report: Value =
            serde_json::from_str(&sandbox.run(&format!("report {files} --json")).ok().stdout)
                .unwrap();
        let games: Vec<&Value> = report["matches"][0]["bots"]
            .as_array()
            .unwrap()
            .iter()
            .map(|bot| &bot["games"])
            .collect();
        assert_eq!(games, [4, 4], "{report}");
    }

    let build = &seats(&serde_json::from_str(begun.lines().next().unwrap()).unwrap(), "build")[0];
    sandbox.write("other.jsonl", begun.replace(build, "0badc0de"));
    assert_has(
        &sandbox.run(&format!("{play} --out other.jsonl")).ok().stderr,
        &["has changed from build 0badc0de"],
    );
}
