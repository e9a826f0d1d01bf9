//! Text bots from `new` to one source file, with the real cargo and rustc.

use crate::harness::{Finished, Sandbox, assert_has, code_blocks, events, workspace};

const CALM: &str = "--budget-ms 60000 --first-budget-ms 60000 --setup-ms 60000";

#[test]
fn the_contest_guide_works_word_for_word() {
    let sandbox = Sandbox::warm();
    let blocks = |language| code_blocks("docs/guides/contest.md", language);
    let ([create, watch, ask, prove, tune, export], [lib, board, search]) =
        (&blocks("sh")[..], &blocks("rust")[..])
    else {
        panic!("the guide's steps have changed")
    };
    let referee = format!("export REFEREE={:?}", workspace().join("plugins/referees/ultimate.py"));
    let start = |script: &str| sandbox.start(&format!("{referee}\ncd mine\n{script}"));
    let calmly =
        |script: &str| start(&String::from_iter(script.lines().map(|it| format!("{it} {CALM}\n"))));
    let made = sandbox.start(&format!("{referee}\n{create}")).finish().ok();
    assert_has(&made.stderr, &["| -1 -1\n  | 81\n"]);
    sandbox.write("mine/src/lib.rs", lib).write("mine/src/board.rs", board);

    // If the game ends before the build is ready, the build plays it again.
    let watch = watch.replace("turncoat run", "exec turncoat run");
    let mut host = start(&format!("{} --delay-ms 500 {CALM}", watch.trim()));
    host.says("turn 0: mine");
    sandbox.write("mine/src/search.rs", search);
    blocks("diff").iter().for_each(|change| drop(sandbox.apply("mine/src/lib.rs", change)));
    host.says("points in");
    assert!(!host.interrupt().ok().stderr.contains("panic"));

    assert_has(&calmly(ask).finish().ok().stdout, &["recorded: mine@HEAD", "points in"]);
    // These two are cut short, since nothing is optimised here.
    let proved = calmly(&format!("{} --sprt 0,200", prove.trim())).finish().ok().stdout;
    assert_has(&proved, &["mine is better than mine@HEAD"]);
    assert_has(&calmly(&tune.replace("1000", "4")).finish().ok().stdout, &["explore"]);
    let exported = start(&export.replacen(".rs", &format!(".rs {CALM}"), 1)).finish().ok();
    assert_has(&exported.stdout, &["it agreed with the plugin in all"]);
    let played = calmly("turncoat play $REFEREE ./entry random --games 2 --json").finish().ok();
    assert!(played.records().iter().all(|record| events(record, "fault").is_empty()));
}

/// A text bot for the dice game, as `new` makes it, in `pig/bot`.
fn with_starter() -> Sandbox {
    let sandbox = Sandbox::warm();
    let script = "turncoat new pig --new-game --language python; cd pig; turncoat new bot --game pig --set goal=9";
    sandbox.start(script).finish().ok();
    sandbox
}

fn export(sandbox: &Sandbox, arguments: &str) -> Finished {
    sandbox.start(&format!("cd pig/bot; turncoat export {arguments} {CALM}")).finish()
}

#[test]
fn the_starter_passes_its_test_and_exports_with_the_games_times() {
    let sandbox = with_starter();
    let script = "cd pig/bot; cargo test; turncoat check bot; turncoat export bot --out entry.rs";
    let said = sandbox.start(script).finish().ok().stdout;
    assert_has(
        &said,
        &["1 passed", "no faults", "1 s for its first turn, and 100 ms later", "agreed"],
    );
    let file = sandbox.read("pig/bot/entry.rs");
    assert_has(&file, &["from_micros(90000)", "// The same answer on every turn"]);
    assert!(
        !file.contains("#[test]") && file.split_once("pub mod turncoat").unwrap().1.len() < 5000
    );

    let lib = sandbox.read("pig/bot/src/lib.rs");
    export(&sandbox, "bot --out src/lib.rs").fails(1, &["that `export` did not write"]);
    export(&sandbox, "bot --out entry").fails(1, &["--out FILE.rs"]);
    export(&sandbox, "bot --out new.rs --max-chars 900").fails(1, &["even squeezed"]);
    for (old, new, phrases) in [
        ("ROLL", "JUMP", &["'JUMP' is not ROLL or HOLD"][..]),
        ("(0..count)", "(0..count.min(1))", &["out of turn", "all of each turn's input"]),
        (
            "// A parameter",
            "let _ = _setup.params::<std::collections::BTreeMap<String, u8>>(); //",
            &["no method named `params`", "src/lib.rs:16: let _ = _setup"],
        ),
        ("// A parameter", "let _ = env!(\"HOME\"); //", &["the variable HOME", "src/lib.rs:16"]),
    ] {
        assert_has(&lib, &[old]);
        sandbox.write("pig/bot/src/lib.rs", lib.replacen(old, new, 1));
        export(&sandbox, "bot --out new.rs").fails(1, phrases);
    }
    assert!(!sandbox.path("pig/bot/new.rs").exists());
}

#[test]
fn a_crate_as_people_write_them_exports_readably_and_squeezed() {
    let sandbox = with_starter();
    let tangled = workspace().join("host/tests/tangled");
    sandbox
        .shell(&format!("cp -r {tangled:?}/. pig/bot; sed -i 's/$/\\r/' pig/bot/src/dice/mod.rs"));
    let expected = "ROLL 1 2 3 4 5 6 7 8 9 10 11 12 13 14 a \"b\"\\ 2.5";
    let noted = |bot: &str| {
        let script = format!("cd pig/bot; turncoat play pig {bot} random --games 1 --json {CALM}");
        let record = sandbox.start(&script).finish().ok().records().remove(0);
        assert_eq!(events(&record, "fault"), []);
        events(&record, "log").remove(0).1
    };
    let params = r#"'bot,word=a "b"\,factor=2.5'"#;
    assert_eq!(noted(params), expected);
    for (flags, form) in [("", "characters\n"), ("--max-chars 6500", "squeezed to fit")] {
        let exported = export(&sandbox, &format!("{params} --out entry.rs {flags}")).ok();
        assert_has(&exported.stdout, &[form, "it agreed"]);
        assert_eq!(noted("entry.rs"), expected);
    }

    let lib = sandbox.read("pig/bot/src/lib.rs");
    sandbox.write("pig/bot/src/lib.rs", lib + "pub fn f() { serde_json::json!(1); }");
    assert_has(
        &export(&sandbox, "bot --out entry.rs").ok().stdout,
        &["must provide serde_json 1."],
    );
}
