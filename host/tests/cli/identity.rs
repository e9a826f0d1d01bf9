//! The code that is named is the code that plays, under a name and a hash of its own.

use crate::CALM;
use crate::harness::{Sandbox, flavour, seats};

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
    let search = format!("search,nodes={most}");
    let games = |bots: [&str; 2], seats: usize| {
        sandbox.records(&format!("play khiva {} --seats {seats} {play}", bots.join(" ")))
    };
    // The digest is of games in which search has the spare seat. In the second round, that seat
    // goes to the bot that is listed second.
    let records = [
        games([&search, "greedy"], 2),
        games([&search, "greedy"], 3)[..3].to_vec(),
        games(["greedy", &search], 3)[3..].to_vec(),
    ];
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
