//! The config file and the command line: what they mean, and what is said when they are wrong.

use crate::harness::{Sandbox, assert_has, workspace};
use crate::{CALM, with_unruly};

const MATCH: &str = "[matches.m]\ngame = 'khiva'\nbots = ['greedy', 'random']\n";

#[test]
fn paths_start_at_the_configs_folder_and_a_flag_wins() {
    let sandbox = Sandbox::new();
    sandbox
        .write("é x/tiny map", ">..<")
        .write("é x/c.toml", format!("{MATCH}map = 'tiny map'\nseed = 4\ngames = 3\nout = 'r'"));
    let records = sandbox.records(&format!("run --config 'é x/c.toml' --games 1 {CALM}"));
    assert_eq!(
        (records.len(), &records[0]["seed"], &records[0]["map"][0]),
        (1, &4.into(), &">..<".into())
    );
    assert!(sandbox.path("é x/r").exists());
}

#[test]
fn a_mistake_in_the_config_gets_its_line_and_a_suggestion() {
    let mistakes: [(&str, &[&str]); 11] = [
        (
            "budgetms = 5",
            &["unknown key `budgetms`", "config.toml:4: budgetms = 5", "try: `budget_ms`"],
        ),
        ("games = 'ten'", &["`games` must be a whole number", "config.toml:4", "without quotes"]),
        ("games = 0", &["from 1 to", "config.toml:4"]),
        ("spies = 3", &["unknown key `spies`", "config.toml:4"]),
        ("map = 'room'", &["config.toml:4", "try: `rooms`"]),
        ("seed = ", &["not valid TOML", "config.toml:4"]),
        ("[matches.n]\ngame = 'kiva'", &["config.toml:5", "try: `khiva`"]),
        (
            "[matches.n]\ngame = 'khiva'\nbots = ['greedy',\n'gredy']",
            &["no bot named \"gredy\"", "config.toml:7", "try: `greedy`"],
        ),
        ("[matches.n]\ngame = 'khiva'\nbots = ['bayes', 'greedy']", &["for radio-spies only"]),
        ("[bots.b]\nplugn = 'x'", &["config.toml:5", "try: `plugin`"]),
        ("[bots.b]\nprogram = 'x.c'\nrun = './x'", &["array of strings", "config.toml:6"]),
    ];
    let sandbox = Sandbox::new();
    for (mistake, phrases) in mistakes {
        assert_eq!(
            sandbox
                .write("config.toml", format!("{MATCH}{mistake}"))
                .run("run")
                .fails(1, phrases)
                .stdout,
            ""
        );
    }
    sandbox.write("config.toml", MATCH).run("run n").fails(1, &["no match named \"n\""]);
    sandbox
        .write("config.toml", format!("default = ['n']\n{MATCH}"))
        .run("run")
        .fails(1, &["config.toml has no match named \"n\"", "config.toml:1"]);
    sandbox.write("config.toml", "#".repeat(2 << 20)).run("run").fails(1, &["limit of 1 MiB"]);
    sandbox.write(
        "config.toml",
        "[matches.m]\ngame = 'radio-spies'\nbots = ['greedy']\ntoken = 'hush'",
    );
    assert!(
        !sandbox.run("run").fails(1, &["config.toml:4", "TURNCOAT_TOKEN"]).stderr.contains("hush")
    );
}

#[test]
fn a_wrong_parameter_gets_its_line_and_a_suggestion() {
    with_unruly("chaty = true")
        .run("play khiva bot greedy")
        .fails(1, &["no parameter `chaty`", "config.toml:3", "try: `chatty`"]);
    with_unruly("turns = 'all'")
        .run("play khiva bot greedy")
        .fails(1, &["parameter `turns`", "expected a sequence", "config.toml:3"]);
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    let sandbox = Sandbox::new();
    for (arguments, phrase) in [
        ("play chess a b", "no game named"),
        ("play khiva", "<BOT>"),
        ("play khiva greedy random --games x", "'--games <N>': must be a whole number"),
        ("play khiva greedy random --size 65", "from 4 to 64"),
        ("play khiva greedy random --spies 3", "another game"),
        ("play khiva greedy random --sprt 5,0", "lower first"),
        ("play khiva greedy random --shard 0/2", "from 1 to N"),
        ("play radio-spies greedy --size 3 --spies 10", "from 1 to 9"),
        ("play radio-spies greedy --url http://127.0.0.1:1", "needs your token"),
        ("check greedy", "--game"),
    ] {
        sandbox.run(arguments).fails(2, &[phrase]);
    }
}

#[test]
fn the_shipped_config_lists_its_bots() {
    let listed = Sandbox::new()
        .run(&format!("bots --config {:?}", workspace().join("config.toml")))
        .ok()
        .stdout;
    assert_has(&listed, &["hunter", "strategy bayes", "nodes = 20000", "search", "human"]);
    assert!(!listed.contains("missing"), "{listed}");
}
