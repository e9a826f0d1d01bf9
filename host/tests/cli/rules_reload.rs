//! `--watch` for a game whose rules are a plugin, and bots that were built against other rules.

use std::process::Stdio;

use serde_json::Value;

use crate::CALM;
use crate::harness::{Running, Sandbox, assert_has, events, fickle, library, parse_records, until};

const WATCH: &str = "--watch --games 1 --seats 2 --json --out games.jsonl";

/// It has `rules.so` and `bot.so`, in these flavours.
fn sandbox(rules: char, bot: char) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("rules.so", fickle(rules)).write("bot.so", without_rules(bot));
    sandbox
}

/// A bot that has copied the game's types, and so has no rules of its own to compare.
fn without_rules(flavour: char) -> Vec<u8> {
    let mut library = fickle(flavour);
    let symbol = b"turncoat_game_v1\0";
    for start in 0..library.len() {
        if library[start] == symbol[0] && library[start..].starts_with(symbol) {
            library[start] = b'_';
        }
    }
    library
}

fn watch(sandbox: &Sandbox, bot: &str) -> Running {
    sandbox.spawn(&format!("play ./rules.so {bot} {WATCH} --delay-ms 0 {CALM}"))
}

/// The flavour of the rules, and then the letter of each turn.
fn flavours(record: &Value) -> String {
    let rules = char::from(record["seats"][0]["score"].as_f64().unwrap() as u8);
    let letter = |turn: usize| record["actions"][turn][turn]["letter"].as_str().unwrap_or("-");
    format!("{rules} {}{}", letter(0), letter(1))
}

fn stored(sandbox: &Sandbox) -> Vec<Value> {
    parse_records(&std::fs::read_to_string(sandbox.path("games.jsonl")).unwrap_or_default())
}

#[test]
fn new_rules_start_the_match_again_and_are_counted_apart() {
    let sandbox = sandbox('A', 'A');
    let mut host =
        sandbox.spawn(&format!("play ./rules.so ./rules.so {WATCH} --delay-ms 0 {CALM}"));
    let first = host.record();
    host.says("waiting for a new build");
    sandbox.save("rules.so", fickle('B'));
    let (said, second) = (host.says("the rules have changed"), host.record());
    assert_has(&said, &[&first, &second].map(|it| it["rules"].as_str().unwrap()));
    assert_ne!(first["match"], second["match"]);
    host.says("waiting for a new build");

    sandbox.save("rules.so", fickle('A'));
    host.says("the rules have changed");
    host.says("waiting for a new build");
    assert!(!host.interrupt().ok().stderr.contains("before:"));
    assert_eq!(stored(&sandbox).iter().map(flavours).collect::<Vec<_>>(), ["A AA", "B BB"]);
}

#[test]
fn bots_keep_their_edited_parameters_and_stay_watched_under_new_rules() {
    let sandbox = sandbox('A', 'A');
    let config = |params| {
        sandbox.save(
            "config.toml",
            format!("bots.bot = {{ plugin = 'bot.so', params = {{ {params} }} }}"),
        )
    };
    config("");
    let mut host = watch(&sandbox, "bot");
    assert_eq!(flavours(&host.record()), "A AA");
    config("letter = 'x'");
    assert_eq!(flavours(&host.record()), "A xx");
    config("not TOML");
    host.says("the old values stay");
    sandbox.save("rules.so", fickle('B'));
    assert_eq!(flavours(&host.record()), "B xx");
    config("");
    assert_eq!(flavours(&host.record()), "B AA");
    sandbox.save("bot.so", without_rules('C'));
    assert_eq!(flavours(&host.record()), "B CC");
    host.interrupt().ok();
}

#[test]
fn the_rules_follow_their_entry_in_the_config() {
    let sandbox = sandbox('A', 'A');
    let config = |rules: &str| sandbox.save("config.toml", format!("games.g.plugin = '{rules}'"));
    config("rules.so");
    let mut host = sandbox.spawn(&format!("play G ./bot.so {WATCH} --delay-ms 0 {CALM}"));
    assert_eq!(flavours(&host.record()), "A AA");
    config("other.so");
    host.says("no plugin is reloaded until the rules are mended");
    sandbox.save("other.so", fickle('B'));
    assert_eq!(flavours(&host.record()), "B AA");

    // The file that the config named before is no longer followed.
    sandbox.save("rules.so", fickle('D'));
    sandbox.save("other.so", fickle('C'));
    assert_eq!(flavours(&host.record()), "C AA");
    host.interrupt().ok();
}

#[test]
fn rules_that_fail_are_waited_on_from_the_start() {
    let sandbox = sandbox('N', 'A');
    let mut host = watch(&sandbox, "./bot.so");
    host.says("this flavour cannot begin");
    let flaws = [
        (fickle('P'), "this flavour cannot go on"),
        (library("unruly"), "the rules in ./rules.so failed"),
        (fickle('N'), "this flavour cannot begin"),
    ];
    for (build, error) in flaws {
        host.says("waiting for a");
        sandbox.save("rules.so", build);
        host.says(error);
    }
    sandbox.save("rules.so", fickle('B'));
    assert_eq!(flavours(&host.record()), "B AA");

    std::fs::remove_file(sandbox.path("rules.so")).unwrap();
    host.says("no plugin is reloaded until the rules are mended");
    sandbox.save("bot.so", without_rules('C'));
    sandbox.save("rules.so", fickle('B'));
    host.says("the rules: still build");
    assert_eq!(flavours(&host.record()), "B CC");

    sandbox.save("rules.so", fickle('H'));
    until("the rules hang", || sandbox.path("hanging").exists());
    host.interrupt().ok();
    assert_eq!(stored(&sandbox).len(), 2);
}

#[test]
fn a_wrong_setting_ends_even_a_watched_command() {
    let arguments = "play ./rules.so ./bot.so --watch --seats 3";
    sandbox('A', 'A').run(arguments).fails(2, &["must be 2 in fickle"]);
}

#[test]
fn new_rules_end_the_wait_for_a_slow_pace_or_a_typed_line() {
    for (rest, sign) in [("./bot.so --delay-ms 600000", "1 game"), ("human", "your turn")] {
        let sandbox = sandbox('A', 'A');
        let mut command = sandbox.command(&format!("play ./rules.so {rest} {WATCH} {CALM}"));
        let mut host = Running::new(command.stdin(Stdio::piped()));
        host.says(sign);
        sandbox.save("rules.so", fickle('B'));
        host.says("stopped after 0 of 1");
        host.says(sign);
        assert_eq!(host.interrupt().ok().stdout, "");
    }
}

#[test]
fn a_bot_built_against_other_rules_is_told_so_and_loses_nothing() {
    for (rules, cause) in [('V', "`fickle::View` cannot be read"), ('W', "cannot read its action")]
    {
        let sandbox = sandbox(rules, 'A');
        let told = ["bot \"bot\"", "was built against other rules", cause, "try: rebuild it"];
        let play = format!("play ./rules.so ./bot.so --seats 2 --out games.jsonl {CALM}");
        assert!(!sandbox.run(&play).fails(1, &told).stderr.contains("illegal"));
        assert!(stored(&sandbox).is_empty());

        let mut host = watch(&sandbox, "./bot.so");
        host.says(cause);
        sandbox.save("bot.so", without_rules(rules));
        assert_eq!(flavours(&host.record()), format!("{rules} {rules}{rules}"));
        host.interrupt().ok();
    }
}

#[test]
fn an_action_that_its_own_bot_cannot_decode_is_illegal() {
    let sandbox = sandbox('A', 'A');
    sandbox.write("config.toml", "bots.bot = { plugin = 'bot.so', params = { garbles = true } }");
    let record = sandbox.record(&format!("play ./rules.so bot --seats 2 {CALM}"));
    assert_eq!(events(&record, "illegal").len(), 2);
}
