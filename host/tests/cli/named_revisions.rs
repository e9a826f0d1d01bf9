//! `BOT@REV` is that revision's bot, with that revision's entry in the config.

use serde_json::{Value, json};

use crate::harness::{CALM, Finished, Running, Sandbox, assert_has};
use crate::with_lab;

/// Answers its first argument plus its parameter `skill`.
const ADDER: &str = "while read -r _; do echo $((${1:-0} + ${TURNCOAT_PARAM_SKILL:-0})); done";
const ONCE: &str = "--games 1 --set turns=1";

fn typed(sandbox: &Sandbox, script: &str) -> Finished {
    Running::new(&mut sandbox.typed(script)).finish()
}

fn commit(sandbox: &Sandbox, bots: &str) {
    sandbox.write("config.toml", format!("[games.lab]\nplugin = 'liblab.so'\n{bots}"));
    typed(sandbox, "git init -q; echo '*.so' > .gitignore; git add -A; git commit -qm next").ok();
}

fn scores(record: &Value) -> Vec<f64> {
    let seats = record["seats"].as_array().unwrap();
    seats.iter().map(|seat| seat["score"].as_f64().unwrap()).collect()
}

fn play(sandbox: &Sandbox, bots: &str) -> Vec<f64> {
    scores(&sandbox.records(&format!("play lab {bots} {ONCE} {CALM}"))[0])
}

#[test]
fn a_revision_has_its_own_parameters_and_its_row_shows_them() {
    let sandbox = with_lab();
    sandbox.write("mine.sh", ADDER);
    commit(&sandbox, "[bots.mine]\nprogram = 'mine.sh'\nparams = { skill = 1, old = 0, same = 7 }");
    commit(&sandbox, "[bots.mine]\nprogram = 'mine.sh'\nparams = { skill = 2, same = 7 }");
    assert_eq!(play(&sandbox, "mine mine@HEAD~1 mine@HEAD~1,skill=5"), [2.0, 1.0, 5.0]);
    assert_eq!(play(&sandbox, "MINE@HEAD~1 ./mine.sh@HEAD~1"), [1.0, 0.0]);

    let both = format!("play lab mine mine@HEAD~1 --rounds 1 --set turns=1 {CALM}");
    let shown = sandbox.run(&both).ok().stdout;
    assert_has(&shown, &["mine (skill=2)", "mine@HEAD~1 (old=0, skill=1)"]);
    let ladder = sandbox.run(&format!("{both} --schedule ladder --out ladder.jsonl")).ok();
    assert_has(&ladder.stdout, &["mine (skill=2)", "mine (old=0, skill=1)"]);
}

#[test]
fn a_revision_has_its_own_path_and_commands_even_under_another_name() {
    let sandbox = with_lab();
    sandbox.write("old/a.sh", ADDER).write("old/b.sh", "exit 1");
    let gone = "[matches.gone]\ngame = 'no-such-game'";
    let entry = "program = 'old'\nmain = 'a.sh'\nbuild = ['cp', 'a.sh', 'made']";
    commit(&sandbox, &format!("[bots.first]\n{entry}\nrun = ['sh', 'made', '10']\n{gone}"));
    commit(&sandbox, &format!("[bots.mine]\n{entry}\nrun = ['sh', 'made', '20']"));
    sandbox.shell("mv old/a.sh new.sh; rm -r old");
    commit(&sandbox, "[bots.mine]\nprogram = 'new.sh'");
    assert_eq!(play(&sandbox, "mine mine@HEAD~1"), [0.0, 20.0]);

    sandbox.shell("git checkout -q HEAD~1");
    assert_eq!(play(&sandbox, "mine mine@HEAD~1"), [20.0, 10.0]);
}

#[test]
fn an_entry_that_is_newer_than_the_revision_applies_to_it() {
    let sandbox = with_lab();
    let mine = "[bots.mine]\nprogram = 'mine.sh'\nparams.skill = 1";
    commit(sandbox.write("mine.sh", ADDER), mine);
    commit(&sandbox, &format!("{mine}\n[bots.bold]\nprogram = 'mine.sh'\nparams.skill = 3"));
    assert_eq!(play(&sandbox, "mine@HEAD~1 bold@HEAD~1"), [1.0, 3.0]);
}

#[test]
fn a_bundled_strategy_from_the_config_has_the_revisions_entry() {
    let sandbox = with_lab();
    commit(&sandbox, "[bots.mine]\nstrategy = 'search'\nparams.nodes = 100");
    commit(&sandbox, "[bots.mine]\nstrategy = 'greedy'\n[bots.new]\nstrategy = 'greedy'");
    let record = sandbox.record(&format!("play khiva mine mine@HEAD~1 --max-turns 1 {CALM}"));
    let old = &record["seats"][1];
    assert_eq!((&old["strategy"], &old["params"]), (&json!("search"), &json!({ "nodes": 100 })));
    sandbox.run("play khiva mine new@HEAD~1").fails(1, &["no entry for it at HEAD~1"]);
}

#[test]
fn a_config_that_was_broken_at_the_revision_is_an_error_with_its_line() {
    let sandbox = with_lab();
    commit(sandbox.write("mine.sh", ADDER), "[bots.mine]\nprogram = 'mine.sh'\nparms.skill = 1");
    commit(&sandbox, "[bots.mine]\nprogram = 'mine.sh'");
    sandbox.run("play lab mine mine@HEAD~1").fails(1, &["config.toml@HEAD~1:5", "`params`"]);
}

#[test]
fn a_hook_in_a_linked_worktree_plays_the_bot_that_it_names() {
    let sandbox = with_lab();
    sandbox.write("bot.sh", "while read -r _; do echo 1; done");
    commit(sandbox.write("v2/bot.sh", "while read -r _; do echo 2; done"), "");
    let play = format!("play lab ./v2/bot.sh@HEAD v2/bot.sh {ONCE} {CALM}");
    let hook = format!("#!/bin/sh\nturncoat {play} --schedule ladder --out ../hook.jsonl");
    sandbox.write(".git/hooks/pre-commit", hook).shell("chmod +x .git/hooks/pre-commit");
    let script = "git worktree add -q linked; cp liblab.so linked; cd linked
        sed -i s/2/3/ v2/bot.sh; git --literal-pathspecs commit -qam better; git status --short";
    assert_eq!(typed(&sandbox, script).ok().stdout, "");

    let record: Value = serde_json::from_str(&sandbox.read("hook.jsonl")).unwrap();
    let seats = record["seats"].as_array().unwrap().iter();
    let mut seats: Vec<_> =
        seats.map(|it| (&it["score"], it["entered"]["dirty"] == true)).collect();
    seats.sort_by_key(|&(_, is_dirty)| is_dirty);
    assert_eq!(seats, [(&json!(2.0), false), (&json!(3.0), true)]);
}

#[test]
fn a_program_at_a_revision_is_compiled_by_todays_compiler_and_untracked_versions() {
    let sandbox = with_lab();
    let source = "#include <stdio.h>\nint main(void) { getchar(); printf(\"%d\\n\", SKILL); }";
    sandbox.write("mine.c", source).write("pinned/main.sh", "read -r _; cat .tool-versions");
    commit(&sandbox, "");
    for skill in [1, 2] {
        sandbox.write(
            "bin/cc",
            format!("#!/bin/sh\nPATH=${{PATH#*:}} exec cc -DSKILL={skill} \"$@\""),
        );
        sandbox.write("pinned/.tool-versions", format!("{skill}\n"));
        let play = format!("turncoat play lab mine.c@HEAD pinned@HEAD {ONCE} {CALM} --json");
        let played = typed(&sandbox, &format!("chmod +x bin/cc; PATH=$PWD/bin:$PATH {play}"));
        assert_eq!(scores(&played.ok().records()[0]), [f64::from(skill); 2]);
    }
}

#[test]
fn a_game_of_the_config_is_found_in_any_spelling() {
    let sandbox = with_lab();
    let table = "[matches.m]\ngame = 'MY-LAB'\nbots = ['bot.py']\ngames = 1";
    sandbox.write("config.toml", format!("[games.my_Lab]\nplugin = 'liblab.so'\n{table}"));
    assert_eq!(sandbox.records(&format!("run {CALM}"))[0]["game"], "lab");
    assert_eq!(sandbox.record(&format!("play My_lab bot.py {CALM}"))["game"], "lab");
    assert_has(&sandbox.run("check my-lab --seats 1").ok().stdout, &["no faults"]);

    sandbox.write("config.toml", "games.a_b.plugin = 'liblab.so'\ngames.a-b.plugin = 'gone.so'");
    assert_eq!(sandbox.record(&format!("play a_b bot.py {CALM}"))["game"], "lab");
    sandbox.run("play A-B bot.py").fails(2, &["no game named"]);
}
