//! `export`: executables that play without Turncoat.

use crate::CALM;
use crate::harness::{Finished, Running, Sandbox, assert_has, code_blocks, events, workspace};

/// Added to the manual's strategy: a parameter, a state, and mischief on request.
const TRICKY: &str = r#"
#[derive(Default, serde::Deserialize)]
struct Tricky {
    word: String,
    #[serde(skip)]
    count: u32,
}

impl Strategy<Khiva> for Tricky {
    fn start(&mut self, setup: &turncoat_plugin_api::Setup) -> Result<(), Error> {
        *self = setup.params()?;
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Action {
        self.count += 1;
        turn.note(format_args!("{} {}", self.word, self.count));
        match std::fs::read_to_string("mischief").as_deref() {
            Ok("hang") => std::thread::sleep(std::time::Duration::from_secs(600)),
            Ok("panic") => panic!("as asked"),
            Ok("abort") => std::process::abort(),
            Ok("exit") => std::process::exit(7),
            _ => {}
        }
        if self.count % 3 == 0 { Action::AntiClockwise } else { Mine.act(view, turn) }
    }

    fn save(&self) -> Result<turncoat_plugin_api::State, Error> {
        turncoat_plugin_api::State::of(&self.count)
    }

    fn restore(&mut self, state: &turncoat_plugin_api::State) -> Result<(), Error> {
        state.read_into(&mut self.count)
    }

    fn parse_input(&self, text: &str) -> Result<View, Error> {
        Mine.parse_input(text)
    }
}
"#;

fn shell(sandbox: &Sandbox, script: &str) -> Finished {
    sandbox.start(script).finish().ok()
}

/// Whether `bot` plays the same games as `plugin` in its place. `bot` starts with no environment
/// but its seed.
fn assert_same_games(sandbox: &Sandbox, game: &str, [bot, plugin]: [&str; 2], opponent: &str) {
    sandbox.write("bare", "exec /usr/bin/env -i PATH= TURNCOAT_SEED=$TURNCOAT_SEED \"$@\"");
    let wrap = format!("--wrap 'sh {}'", sandbox.path("bare").display());
    let actions = |bot: &str| -> Vec<_> {
        let script =
            format!("turncoat play {game} {bot} {opponent} --games 2 --json {wrap} {CALM}");
        let records = shell(sandbox, &script).records();
        assert!(records.iter().all(|record| events(record, "fault").is_empty()), "{records:?}");
        records.into_iter().map(|mut record| record["actions"].take()).collect()
    };
    assert_eq!(actions(bot), actions(plugin));
}

#[test]
fn a_bundled_bot_and_a_bot_of_a_plugin_game_play_as_their_plugins_do() {
    let sandbox = Sandbox::warm();
    let said = shell(
        &sandbox,
        "turncoat export random --game khiva --out dice --size 5 --margin-ms 60000",
    );
    assert_has(&said.stdout, &["it agreed with the plugin in all"]);
    assert_same_games(&sandbox, "khiva --size 5", ["./dice", "random"], "greedy");

    let [tron, bot] =
        ["tron", "tron-flood:hugger"].map(|it| format!("{}/plugins/{it}", workspace().display()));
    let said = shell(&sandbox, &format!("turncoat export {bot} --out rider {CALM}"));
    assert_has(&said.stdout, &["it agreed with the plugin in all"]);
    assert_same_games(&sandbox, &tron, ["./rider", &bot], "random");
}

/// Only this export is optimised as a user's is.
#[test]
fn a_crate_is_exported_at_a_revision_with_its_parameters() {
    let sandbox = &Sandbox::warm();
    // Without the variables, this keeps the plugin unoptimised. An export pays no heed to it.
    sandbox.write("../.cargo/config.toml", "profile.release.opt-level = 0");
    shell(sandbox, "turncoat new mine --game khiva");
    let manuals = code_blocks("docs/guides/export.md", "rust").remove(0);
    sandbox.write("mine/src/lib.rs", manuals.replace("=> Mine", "=> Tricky") + TRICKY);
    shell(sandbox, "cd mine; git add -A; git commit -qm first; echo broken >> src/lib.rs");
    let said = shell(
        sandbox,
        "unset CARGO_PROFILE_RELEASE_{OPT_LEVEL,LTO}
        turncoat export mine@HEAD,word=hello --out entry --size 5 --budget-ms 8000 --margin-ms 60000",
    );
    assert_has(&said.stdout, &["linked statically", "it agreed with the plugin in all"]);
    assert_eq!(shell(sandbox, "cd mine; git status --short").stdout, " M src/lib.rs\n");
    assert_same_games(sandbox, "khiva --size 5", ["./entry", "mine@HEAD,word=hello"], "greedy");
    it_gives_a_strict_judge_a_letter_whatever_happens(sandbox);
}

fn it_gives_a_strict_judge_a_letter_whatever_happens(sandbox: &Sandbox) {
    sandbox.shell("mkdir judge; cp entry judge/ada");
    let run = |map_in: &str| {
        sandbox.write("judge/map.in", map_in).write("judge/ada.out", "stale");
        let mut command = sandbox.program(sandbox.path("judge/ada"));
        let played = Running::new(command.current_dir(sandbox.path("judge")).env_clear()).finish();
        (sandbox.read("judge/ada.out"), played)
    };
    // The budget of the export wins over this one, which would outlast the test's patience.
    let turn = |turn: u32, letter: &str, phrases: &[&str]| {
        let (written, played) =
            run(&format!("3 1\r\n{turn} 9 3600000\r\n2 0\r\n0 0 E\r\n2 0 W\r\n...\r\n"));
        assert_has(&played.ok().stderr, phrases);
        assert_eq!(written, letter);
    };
    turn(0, "M\n", &["hello 1"]);
    turn(1, "B\n", &["hello 2"]);
    sandbox.write("judge/ada.private", "garbage");
    turn(2, "M\n", &["ada.private is damaged", "hello 1"]);
    for (mischief, cause) in
        [("hang", "timeout"), ("panic", "as asked"), ("abort", "crashed"), ("exit", "crashed")]
    {
        sandbox.write("judge/mischief", mischief);
        turn(3, "C\n", &[cause]);
    }
    sandbox.write("judge/mischief", "");

    let (letter, played) = run("1 4\n>.<\n");
    assert_has(&played.ok().stderr, &["hello"]);
    assert_ne!(letter, "C\n");
    let (letter, played) = run("1 x\n>.<\n");
    played.fails(1, &["`parse_input` says: invalid digit", "map.in cannot be used: line 1"]);
    assert_eq!(letter, "C\n");
}
