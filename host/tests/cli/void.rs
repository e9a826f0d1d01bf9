//! The host's trouble voids a game, and a bot's mischief does not.

use crate::harness::{Finished, Running, Sandbox, TURNCOAT, assert_has, events, letters};
use crate::{CALM, script, with_unruly};

const PLAY: &str = "play khiva bot.sh still --map m --max-turns 4 --json --out games";

/// Plays after the shell command `setup`, in a shell that `shell` starts.
fn play_after(sandbox: &Sandbox, shell: &[&str], setup: &str, flags: &str) -> Finished {
    let line = format!("{setup}; exec {TURNCOAT:?} {PLAY} {flags} {CALM}");
    Running::new(sandbox.program(shell[0]).args(&shell[1..]).args(["-ec", &line])).finish()
}

fn stored(sandbox: &Sandbox) -> String {
    std::fs::read_to_string(sandbox.path("games")).unwrap_or_default()
}

#[test]
fn too_few_open_files_are_never_a_fault_and_the_same_command_plays_the_rest() {
    let mut voids = 0;
    for limit in [12, 14, 16, 18, 20, 22, 26, 30] {
        let sandbox = with_unruly("");
        script(&sandbox, "bot", 0, ":");
        let flags = "--games 4 --jobs 2";
        let played = play_after(&sandbox, &["bash"], &format!("ulimit -n {limit}"), flags);
        if played.stderr.contains("is void") {
            played.fails(1, &[&format!("`ulimit -n`, is {limit}"), "the same command"]);
            voids += 1;
        }
        play_after(&sandbox, &["bash"], ":", flags).ok();
        let records = crate::harness::parse_records(&stored(&sandbox));
        assert_eq!(records.len(), 4);
        assert!(records.iter().all(|record| events(record, "fault").is_empty()), "{records:?}");
    }
    assert!(voids > 0);
}

#[test]
fn a_bot_cannot_void_its_game() {
    for mischief in [
        "kill -KILL $PPID; sleep 60",
        "rm -r \"$PWD\"; exit",
        "rm -r \"$PWD\"; ln -s missing \"$PWD\"; exit",
        "rm -r \"$PWD\"; echo > \"$PWD\"; exit",
        "echo 'Too many open files' >&2; exit 126",
    ] {
        let sandbox = with_unruly("");
        script(&sandbox, "bot", 1, mischief);
        let record = play_after(&sandbox, &["bash"], ":", "--games 1").ok().records().remove(0);
        let letters = letters(&record, 0);
        assert!(letters.starts_with("C-") && letters.ends_with('C'), "{mischief}: {record}");
    }
}

#[test]
#[ignore = "needs unshare, and the right to mount in a user namespace"]
fn a_temporary_folder_that_fails_voids_the_game_unless_the_bot_filled_it() {
    let play = |options: &str, setup: &str, mischief: &str| {
        let sandbox = with_unruly("");
        script(&sandbox, "bot", 1, mischief);
        sandbox.write("bot.sh", format!("#!/bin/sh\n{}", sandbox.read("bot.sh")));
        let setup = format!("chmod +x bot.sh; mount -t tmpfs -o {options} none $TMPDIR; {setup}");
        let played = play_after(&sandbox, &["unshare", "-rm", "bash"], &setup, "--games 1");
        (played, stored(&sandbox))
    };
    let fill = "head -c 2000000 /dev/zero > hoard; exit 1";
    for (options, setup, cause) in [
        ("noexec", ":", "`noexec`"),
        ("size=1m", "head -c 1000000 /dev/zero > $TMPDIR/other", "is full"),
    ] {
        let (played, stored) = play(options, setup, fill);
        played.fails(1, &["is void", cause]);
        assert_eq!(stored, "");
    }
    let record = play("size=1m", ":", fill).0.ok().records().remove(0);
    assert_eq!(letters(&record, 0), "C-CC");
    assert_has(&events(&record, "crash")[0].1, &["filled the disk"]);
}
