//! The choice of a back end, and what is particular to the portable one.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{
    Finished, Running, TURNCOAT, assert_has, events, flavour, is_alive, letters, target, until,
};
use crate::{CALM, script, unruly_config, with_unruly};

const VARIABLE: &str = "TURNCOAT_PLATFORM";

/// `without CALL COMMAND...` runs a command on a kernel that seems not to have that system call.
const WITHOUT: &str = "
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(words[1]), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        return 99;
    return execv(words[2], words + 2);
}";

/// Has `command`, which ends in a host's binary, play `bot` against `still` for three turns.
fn play(command: &mut Command, platform: &str, bot: &str) -> Finished {
    let words = format!("play khiva {bot} still --map m --max-turns 3 --games 1 --json {CALM}");
    Running::new(command.args(words.split(' ')).env(VARIABLE, platform)).finish()
}

fn warnings(played: &Finished) -> Vec<&str> {
    played.stderr.lines().filter(|line| line.contains("back end")).collect()
}

#[test]
fn a_missing_feature_brings_the_portable_back_end_with_one_line_and_memory_is_still_limited() {
    let sandbox = with_unruly("mischief = 'allocate', turns = [1]");
    sandbox.write("without.c", WITHOUT).shell("cc without.c -o without");
    for (call, feature) in [
        (libc::SYS_pidfd_open, "pidfd_open"),
        (libc::SYS_memfd_create, "memfd_create"),
        (libc::SYS_prctl, "PR_SET_CHILD_SUBREAPER"),
    ] {
        let play = |platform| {
            let mut without = sandbox.program(sandbox.path("without"));
            play(without.args([&call.to_string(), TURNCOAT]), platform, "--memory-mb 100 bot")
        };
        let played = play("").ok();
        let [warning] = warnings(&played)[..] else { panic!("{}", played.stderr) };
        assert_has(warning, &[&format!("lacks {feature}, so the portable back end")]);
        let record = played.records().remove(0);
        assert_eq!(letters(&record, 0), "C-C");
        assert_has(&events(&record, "crash")[0].1, &["more than 100 MB"]);
        play("linux").fails(1, &[VARIABLE, feature]);
    }
}

#[test]
#[ignore = "needs unshare, and the right to mount in a user namespace"]
fn without_proc_bots_play_and_the_host_says_that_memory_is_not_limited() {
    let sandbox = with_unruly("mischief = 'segfault', turns = [1]");
    let hide = "mount -t tmpfs none /proc; PATH=${0%/*} exec turncoat \"$@\"";
    let played =
        play(sandbox.program("unshare").args(["-rm", "bash", "-ec", hide, TURNCOAT]), "", "bot")
            .ok();
    let [warning] = warnings(&played)[..] else { panic!("{}", played.stderr) };
    assert_has(warning, &["lacks /proc,", "`memory_mb` is not enforced"]);
    assert_eq!(letters(&played.records()[0], 0), "C-C");
}

#[test]
fn a_chosen_back_end_says_nothing_and_an_unknown_one_is_refused() {
    let sandbox = with_unruly("");
    sandbox.write("libbot.dylib", flavour('A'));
    for platform in ["linux", "posix"] {
        let played = play(&mut sandbox.program(TURNCOAT), platform, "libbot.dylib").ok();
        assert_eq!((letters(&played.records()[0], 0), warnings(&played)), ("AAA".into(), vec![]));
    }
    play(&mut sandbox.program(TURNCOAT), "mac", "bot")
        .fails(1, &[VARIABLE, "\"mac\"", "linux or posix"]);
}

fn session_of(pid: &str) -> String {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ").unwrap().1.split(' ').nth(3).unwrap().to_owned()
}

#[test]
fn on_the_portable_back_end_only_a_child_in_its_own_session_outlives_a_killed_host() {
    let sandbox = with_unruly("");
    let pids = sandbox.path("pids");
    let params =
        format!("mischief = 'children-then-hang', turns = [0], file = {pids:?}, detach = 'setsid'");
    sandbox.write("config.toml", unruly_config(&params));
    let mut command = sandbox.command(&format!("play khiva bot still --map m --games 1 {CALM}"));
    let host = Running::new(command.env(VARIABLE, "posix"));
    until("the bot has started its child", || {
        pids.exists() && sandbox.read("pids").ends_with('\n')
    });
    let pids = sandbox.read("pids");
    let (child, worker) = pids.trim().split_once(' ').unwrap();
    until("the child has left", || session_of(child) == child);
    let supervisor = session_of(worker);
    assert!(is_alive(worker) && is_alive(&supervisor));

    host.signal(Signal::KILL);
    until("the worker and its supervisor are gone", || !is_alive(worker) && !is_alive(&supervisor));
    assert!(is_alive(child));
    kill_process(Pid::from_raw(child.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn losing_the_hosts_binary_voids_a_game_only_on_the_portable_back_end() {
    let (sandbox, folder) = (with_unruly(""), tempfile::tempdir_in(target("")).unwrap());
    let binary = folder.path().join("turncoat");
    script(&sandbox, "thief", 1, &format!("rm {binary:?}"));
    let [linux, posix] = ["linux", "posix"].map(|platform| {
        std::fs::hard_link(TURNCOAT, &binary).unwrap();
        play(&mut sandbox.program(&binary), platform, "thief.sh")
    });
    assert_eq!(letters(&linux.ok().records()[0], 0), "CCC");
    posix.fails(1, &["is void", "has been replaced or removed"]);
}
