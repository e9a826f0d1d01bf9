//! `--watch`: libraries, programs and the config are swapped between two turns.

use serde_json::Value;

use crate::harness::{Running, Sandbox, assert_has, events, flavour, letters};
use crate::{CALM, script, unruly_config, with_unruly};

/// Starts a watched game of four turns, whose second seat holds up turn 1 until [`release`].
fn held(sandbox: &Sandbox, bot: &str) -> Running {
    let gate = sandbox.path("gate");
    script(
        sandbox,
        "holder",
        1,
        &format!("touch {gate:?}.$PPID; until [ -e {gate:?} ]; do sleep 0.01; done"),
    );
    let holders = || {
        std::fs::read_dir(sandbox.path(""))
            .unwrap()
            .flatten()
            .filter(|it| it.file_name().to_string_lossy().starts_with("gate."))
            .count()
    };
    let before = holders();
    let host = sandbox.spawn(&format!("play khiva {bot} holder.sh --map m --max-turns 4 --games 1 --watch --delay-ms 0 --json {CALM}"));
    crate::harness::until("turn 1 is held up", || holders() > before);
    host
}

fn release(sandbox: &Sandbox, host: &mut Running) -> Value {
    sandbox.write("gate", "");
    host.record()
}

#[test]
fn a_replaced_library_takes_over_in_mid_game_with_the_state() {
    let sandbox = with_unruly("chatty = true, mischief = 'thread', turns = [0, 2]");
    let mut host = held(&sandbox, "bot");
    sandbox.save("libunruly.so", flavour('A'));
    let ready = host.says("is ready");
    let record = release(&sandbox, &mut host);
    assert_eq!(letters(&record, 0), "CCAA");
    let reload = record["events"]
        .as_array()
        .unwrap()
        .iter()
        .find(|event| event["kind"] == "reload")
        .unwrap();
    assert!(
        reload["turn"] == 2
            && reload["build"] != record["seats"][0]["build"]
            && ready.contains(reload["build"].as_str().unwrap())
    );
    assert_has(&events(&record, "log")[3].1, &["count 4 "]);

    let again = host.record();
    assert_eq!(
        (letters(&again, 0), &again["seats"][0]["seed"]),
        ("AAAA".into(), &record["seats"][0]["seed"])
    );
    host.says("before: bot 4, holder 4 (swapped in mid-game)");
    host.interrupt().ok();
    assert_has(&sandbox.run("report").ok().stdout, &["1 game on", "1 game with a reload left out"]);

    let old = record["seats"][0]["build"].as_str().unwrap();
    assert_eq!(
        letters(
            &sandbox.record(&format!("play khiva bot@{old} still --map m --max-turns 2 {CALM}")),
            0
        ),
        "CC"
    );
}

#[test]
fn a_broken_replacement_leaves_the_old_build_playing() {
    let sandbox = with_unruly("");
    let mut host = held(&sandbox, "bot");
    let whole = flavour('A');
    let broken: [(&[u8], &str); 4] = [
        (&whole[..whole.len() / 2], "cut short"),
        (b"not a library", "not a shared library"),
        (&flavour('R'), "this flavour will not start"),
        (&crate::harness::library("sweeper"), "radio-spies only"),
    ];
    for (bytes, cause) in broken {
        sandbox.write("libunruly.so", bytes);
        host.says(cause);
        host.says("plays on");
    }
    std::fs::remove_file(sandbox.path("libunruly.so")).unwrap();
    host.says("No such file");
    let record = release(&sandbox, &mut host);
    assert_eq!((letters(&record, 0), events(&record, "reload")), ("CCCC".into(), vec![]));

    sandbox.write("libunruly.so", whole);
    assert_eq!(letters(&host.record(), 0), "AAAA");
}

#[test]
fn state_that_the_new_build_cannot_read_gives_a_fresh_start() {
    let sandbox = with_unruly("chatty = true");
    let mut host = held(&sandbox, "bot");
    sandbox.write("libunruly.so", flavour('S'));
    host.says("is ready");
    let record = release(&sandbox, &mut host);
    assert_has(&events(&record, "reload")[0].1, &["starts fresh"]);
    assert_has(&events(&record, "log")[2].1, &["count 1 "]);
}

#[test]
fn a_new_build_brings_back_a_seat_that_was_out() {
    let sandbox = with_unruly("");
    sandbox.write("libunruly.so", flavour('P'));
    let mut host = held(&sandbox, "bot --max-faults 1");
    sandbox.save("libunruly.so", flavour('A'));
    host.says("is ready");
    let record = release(&sandbox, &mut host);
    assert_eq!((letters(&record, 0), &record["seats"][0]["out"]), ("--AA".into(), &Value::Null));
}

#[test]
fn two_hosts_follow_one_library() {
    let sandbox = with_unruly("");
    let mut hosts = [held(&sandbox, "bot"), held(&sandbox, "bot")];
    sandbox.write("libunruly.so", flavour('A'));
    hosts.iter_mut().for_each(|host| drop(host.says("is ready")));
    for host in &mut hosts {
        assert_eq!(letters(&release(&sandbox, host), 0), "CCAA");
    }
}

#[test]
fn two_libraries_with_one_file_name_stay_apart() {
    let sandbox = with_unruly("");
    sandbox.write("a/libx.so", flavour('C')).write("b/libx.so", flavour('A'));
    let record =
        sandbox.record(&format!("play khiva a/libx.so b/libx.so --map m --max-turns 1 {CALM}"));
    assert_eq!(
        (&record["actions"][0], &record["seats"][1]["bot"]),
        (&"CA".into(), &"b/libx.so".into())
    );
}

#[test]
fn a_change_that_sends_no_event_is_found_and_a_touch_is_none() {
    let sandbox = with_unruly("");
    // Writing through a hard link elsewhere tells the watched folder nothing.
    sandbox.shell("mkdir elsewhere; ln libunruly.so elsewhere/link");
    let mut host = held(&sandbox, "bot");
    sandbox.shell("cat libunruly.so > /dev/null; touch libunruly.so config.toml");
    sandbox.write("elsewhere/link", flavour('A'));
    host.says("is ready");
    assert_eq!(letters(&release(&sandbox, &mut host), 0), "CCAA");
    assert_eq!(host.interrupt().ok().stderr.matches("is ready").count(), 1);
}

#[test]
fn a_program_reloads_and_keeps_its_private_file() {
    let sandbox = with_unruly("");
    sandbox.write("mine.sh", "echo old >> mine.private; echo C > mine.out");
    let mut host = held(&sandbox, "mine.sh");
    sandbox.save("mine.sh", "wc -l < mine.private; echo A > mine.out");
    host.says("is ready");
    let record = release(&sandbox, &mut host);
    assert_eq!(
        (letters(&record, 0), events(&record, "log").remove(0)),
        ("CCAA".into(), (2, "2".into()))
    );
}

#[test]
fn an_edited_entry_reloads_and_a_broken_config_keeps_the_old_values() {
    let sandbox = with_unruly("");
    let mut host = held(&sandbox, "bot");
    sandbox.save("config.toml", "[bots.bot\n");
    host.says("config.toml:1");
    host.says("the old values stay");
    sandbox.save("config.toml", unruly_config("chatty = true"));
    host.says("is ready");
    let record = release(&sandbox, &mut host);
    assert_eq!(events(&record, "log").iter().map(|&(turn, _)| turn).collect::<Vec<_>>(), [2, 3]);
    assert_ne!(host.record()["match"], record["match"]);
}

#[test]
fn watching_only_built_in_bots_gives_a_hint() {
    let sandbox = Sandbox::new();
    let mut host = sandbox.spawn(&format!("play khiva greedy random --watch {CALM}"));
    host.says("cannot change");
    host.says("waiting for a new build");
    host.interrupt().ok();
}

#[test]
fn a_new_build_restarts_a_sequential_test() {
    let sandbox = with_unruly("");
    let mut host = sandbox.spawn(&format!(
        "play khiva bot still --map m --max-turns 2 --sprt 0,0.01 --watch --jobs 1 --json {CALM}"
    ));
    let first = host.record();
    sandbox.save("libunruly.so", flavour('A'));
    host.says("restarts the test");
    let restarted =
        std::iter::repeat_with(|| host.record()).find(|record| record["index"] == 0).unwrap();
    assert_ne!(restarted["seats"][0]["build"], first["seats"][0]["build"]);
}
