//! A bot that faults loses that turn and nothing more.

use serde_json::Value;

use crate::harness::{Sandbox, assert_has, events, letters};
use crate::{CALM, script, with_unruly};

const SHORT: &str = "--budget-ms 2000 --setup-ms 4000";

/// Plays four turns in which `bot` faults on the second, and checks all that must hold then.
fn survives(sandbox: &Sandbox, bot: &str, flags: &str, kind: &str, cause: &str) -> Value {
    let played = sandbox
        .run(&format!("play khiva {bot} still --map m --max-turns 4 --games 1 --json {flags}"))
        .ok();
    let record = played.records().remove(0);
    assert_eq!(
        (letters(&record, 0), letters(&record, 1)),
        ("C-CC".into(), "CCCC".into()),
        "{record}"
    );
    assert_eq!(events(&record, "fault"), events(&record, kind));
    assert_eq!(record["seats"][0]["faults"], 1);
    assert_has(&played.stderr, &[&format!("turn 1, bot (seat 0): {kind}: "), cause]);
    assert_eq!(sandbox.run("replay").ok().stderr, "");
    record
}

fn plugin_survives(mischief: &str, flags: &str, kind: &str, cause: &str) -> Value {
    let sandbox = with_unruly(&format!("mischief = '{mischief}', turns = [1], chatty = true"));
    let record = survives(&sandbox, "bot", flags, kind, cause);
    // The new worker goes on from the checkpoint of turn 0.
    assert_has(&events(&record, "log").last().unwrap().1, &["count 3 "]);
    record
}

fn program_survives(mischief: &str, flags: &str, kind: &str, cause: &str) -> Value {
    let sandbox = with_unruly("");
    script(&sandbox, "bot", 1, mischief);
    survives(&sandbox, "bot.sh", flags, kind, cause)
}

#[test]
fn endless_allocation_is_a_crash() {
    let flags = format!("{CALM} --memory-mb 100");
    plugin_survives("allocate", &flags, "crash", "more than 100 MB");
    program_survives("tail /dev/zero", &flags, "crash", "more than 100 MB");
}

#[test]
fn endless_printing_is_capped_and_still_times_out() {
    for record in [
        plugin_survives("flood", SHORT, "timeout", "2 s"),
        program_survives("yes | tr -d '\\n'", SHORT, "timeout", "2 s"),
    ] {
        let (_, log) = events(&record, "log").into_iter().find(|&(turn, _)| turn == 1).unwrap();
        assert!(log.len() <= 16 * 1024 && log.contains("bytes left out"), "{}", log.len());
    }
}

#[test]
fn bytes_that_are_no_text_do_not_swell_a_turns_log() {
    let sandbox = with_unruly("");
    for (name, bytes) in [("some", 10_000), ("many", 65_536)] {
        script(&sandbox, name, 0, &format!("head -c {bytes} /dev/zero | tr '\\0' '\\377'"));
    }
    let record =
        sandbox.record(&format!("play khiva some.sh many.sh --map m --max-turns 1 {CALM}"));
    let lengths: Vec<usize> = events(&record, "log").iter().map(|(_, log)| log.len()).collect();
    assert!(matches!(lengths[..], [10_000, 16_000..=16_384]), "{lengths:?}");
}

#[test]
fn memory_that_a_bots_processes_share_counts_once() {
    let sandbox = with_unruly("");
    for (name, child) in [("idle", "pass"), ("busy", "own = b'y' * (60 << 20)")] {
        let program = format!(
            "import os, time\nshared = b'x' * (60 << 20)\nready, tell = os.pipe()\n\
             for _ in range(3):\n  if os.fork() == 0:\n    {child}\n    os.write(tell, b'.')\n    \
             time.sleep(60)\n    os._exit(0)\n  os.read(ready, 1)\n\
             time.sleep(1)\nopen('{name}.out', 'w').write('C')\n"
        );
        sandbox.write(&format!("{name}.py"), program);
    }
    let record = sandbox.record(&format!(
        "play khiva idle.py busy.py --map m --max-turns 1 --memory-mb 150 {CALM}"
    ));
    assert_eq!((letters(&record, 0), letters(&record, 1)), ("C".into(), "-".into()), "{record}");
    assert_has(&events(&record, "crash")[0].1, &["more than 150 MB"]);
}

#[test]
fn asking_again_has_no_time_limit_if_the_game_had_none() {
    let sandbox = with_unruly("");
    script(&sandbox, "slow", 0, "sleep 1");
    sandbox.record("play khiva slow.sh still --map m --max-turns 1 --budget-ms 0");
    assert_has(&sandbox.run("replay --turn 0 --seat 0 --ask slow.sh").ok().stdout, &["plays C"]);
}

#[test]
fn the_hosts_memory_does_not_grow_with_what_a_bot_prints() {
    let sandbox = with_unruly("");
    script(&sandbox, "loud", 0, "head -c 300000000 /dev/zero");
    let mut host = sandbox.spawn(&format!(
        "play khiva loud.sh still --map m --max-turns 1 --games 1 --watch --json {CALM}"
    ));
    assert_eq!(letters(&host.record(), 0), "C");
    assert!(host.status("VmHWM") < 100_000, "{} kB", host.status("VmHWM"));
}

#[test]
fn what_a_bot_prints_goes_into_that_turns_log() {
    let sandbox = with_unruly("mischief = 'print', turns = [2]");
    script(&sandbox, "talker", 1, "printf out; printf ' and err' >&2");
    let mut command = sandbox.command(&format!(
        "play khiva bot talker.sh --map m --max-turns 4 --games 1 --json {CALM}"
    ));
    let record = crate::harness::Running::new(command.env("TURNCOAT_TOKEN", "secret"))
        .finish()
        .ok()
        .records()
        .remove(0);
    let printed = "half a line \u{1b}[2JErr(NotPresent)";
    assert_eq!(events(&record, "log"), [(1, "out and err".into()), (2, printed.into())]);
    let shown = sandbox.run("replay --turn 2").ok().stdout;
    assert!(shown.contains("half a line") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn a_games_log_is_bounded() {
    let turns: Vec<u32> = (0..80).collect();
    let sandbox = with_unruly(&format!("mischief = 'chatter', turns = {turns:?}"));
    let record = sandbox.record(&format!("play khiva bot still --map m --max-turns 80 {CALM}"));
    assert_eq!(letters(&record, 0), "C".repeat(80));
    assert!(record.to_string().len() < 1_100_000);
    assert_has(&events(&record, "log").last().unwrap().1, &["nothing more is kept"]);
}

#[test]
fn standard_input_is_empty() {
    let sandbox = with_unruly("mischief = 'stdin', turns = [1]");
    script(&sandbox, "reader", 1, "cat");
    let record = sandbox.record(&format!("play khiva bot reader.sh --map m --max-turns 3 {CALM}"));
    assert_eq!(events(&record, "fault"), []);
    program_survives("read -r line || exit 1", CALM, "crash", "status 1");
}

#[test]
fn a_state_over_the_limit_is_not_kept() {
    let sandbox = with_unruly("mischief = 'hoard', turns = [1]");
    let played = sandbox
        .run(&format!("play khiva bot still --map m --max-turns 3 --games 1 --json {CALM}"))
        .ok();
    assert_has(&played.stderr, &["bot: its state was not saved", "16 MiB"]);
    assert_eq!(letters(&played.records()[0], 0), "CCC");
}

#[test]
fn a_late_or_earlier_letter_is_never_used() {
    program_survives("echo B > bot.out; sleep 600", SHORT, "timeout", "2 s");
    program_survives("echo B > bot.out; exit 3", CALM, "crash", "status 3");
    program_survives("kill -ABRT $$", CALM, "crash", "SIGABRT");
    program_survives("exit", CALM, "illegal", "wrote no bot.out");
}

#[test]
fn a_wrecked_folder_or_output_is_one_fault() {
    program_survives("echo forward > bot.out; exit", CALM, "illegal", "\"forward\\n\"");
    program_survives("rm -rf \"$PWD\"; exit", CALM, "illegal", "wrote no bot.out");
    program_survives("truncate -s 50G bot.out; exit", CALM, "illegal", "limit of 1 KiB");
    program_survives("mkdir -p bot.out/deep; exit", CALM, "illegal", "a folder");
    program_survives("mkfifo bot.out; rm map.in; mkfifo map.in; exit", CALM, "illegal", "a pipe");
}

#[test]
fn faults_on_the_first_and_last_turn_replay_to_the_same_result() {
    let sandbox = with_unruly("mischief = 'panic', turns = [0, 2]");
    let record = sandbox.record(&format!("play khiva bot still --map m --max-turns 3 {CALM}"));
    assert_eq!(letters(&record, 0), "-C-");
    assert_eq!(sandbox.run("replay").ok().stderr, "");
}

#[test]
fn a_seat_that_is_out_stands_still_and_ranks_last() {
    let sandbox = with_unruly("mischief = 'panic', turns = [0, 1]");
    sandbox.write("wide", ">......#v\n########^\n");
    let record = sandbox.record(&format!(
        "play khiva bot still still --map wide --max-turns 5 --max-faults 2 {CALM}"
    ));
    assert_eq!(letters(&record, 0), "-----");
    let seat = &record["seats"][0];
    assert_eq!(
        (&seat["faults"], &seat["out"], &seat["score"], &seat["rank"]),
        (&2.into(), &true.into(), &7.0.into(), &3.into())
    );
    assert_eq!(sandbox.run("replay").ok().stderr, "");
}

#[test]
fn in_radio_spies_a_bot_that_is_out_loses_and_gains_nothing_by_it() {
    let sandbox = with_unruly("mischief = 'repeat', turns = [1]");
    let record = sandbox.record(&format!("play radio-spies bot {CALM}"));
    assert_eq!(
        (&record["won"], &record["seats"][0]["out"], events(&record, "illegal").len()),
        (&false.into(), &true.into(), 3)
    );
    assert_has(&sandbox.run("report").ok().stdout, &["135.00", "3 illegal, out in 1"]);
    assert_eq!(sandbox.run("replay").ok().stderr, "");
}
