//! A bot is charged for the time that it worked or slept, and not for the machine's delays.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{
    BusyLoops, Running, Sandbox, TURNCOAT, assert_has, events, library, parse_records, until,
};
use crate::{script, with_unruly};

/// Works for `work` ms, in the way that `by` names, and then sleeps for `sleep` ms.
const TAKER: &str = r#"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
static const char *param(const char *name) { return getenv(name) ? getenv(name) : "0"; }
static double worked(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}
static void *work(void *unused) {
    for (double end = worked() + atoi(param("TURNCOAT_PARAM_WORK")); worked() < end;) {}
    return unused;
}
static void take_time(void) {
    const char *by = param("TURNCOAT_PARAM_BY");
    pthread_t thread;
    if (!strcmp(by, "thread")) { pthread_create(&thread, 0, work, 0); pthread_join(thread, 0); }
    else if (!strcmp(by, "child")) { if (!fork()) { work(0); _exit(0); } wait(0); }
    else work(0);
    usleep(1000 * atoi(param("TURNCOAT_PARAM_SLEEP")));
}
int main(void) {
    char line[99];
    if (!access("map.in", R_OK)) { take_time(); fputs("C", fopen("taker.out", "w")); }
    while (fgets(line, sizeof line, stdin)) { take_time(); puts("1"); fflush(stdout); }
}"#;

const KHIVA: &str = "khiva --map m --max-turns 2 still";
const LAB: &str = "./liblab.so --seats 1 --set turns=2";

fn sandbox() -> Sandbox {
    let sandbox = with_unruly("");
    sandbox.write("liblab.so", library("lab")).write("taker.c", TAKER);
    sandbox
}

/// The record of one game with a budget of 200 ms, on a core that it shares with two busy loops.
pub fn play_crowded(sandbox: &Sandbox, arguments: &str) -> Value {
    let core = rustix::thread::sched_getcpu();
    let _loops = BusyLoops::start(2, Some(core));
    let line = format!("-c {core} {TURNCOAT} play {arguments} --budget-ms 200 --games 1 --json");
    Running::new(sandbox.program("taskset").args(line.split_whitespace()))
        .finish()
        .ok()
        .records()
        .remove(0)
}

/// The think times of the last seat, in ms.
fn times(record: &Value) -> Vec<u64> {
    let seat = record["seats"].as_array().unwrap().last().unwrap();
    seat["think_us"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap() / 1000).collect()
}

#[test]
fn a_wait_behind_other_processes_is_not_charged_whoever_does_the_work() {
    let sandbox = sandbox();
    sandbox.shell("mkdir wrapped; cc -pthread taker.c -o wrapped/inner");
    sandbox.write("wrapped/main.sh", "./inner; exit");
    for arguments in [
        format!("{KHIVA} bot,think_us=120000"),
        format!("{KHIVA} taker.c,work=120"),
        format!("{KHIVA} taker.c,work=120,by=child"),
        format!("{LAB} taker.c,work=120"),
        format!("{LAB} taker.c,work=60,sleep=60"),
        format!("{LAB} taker.c,work=120,by=thread"),
        format!("{LAB} taker.c,work=120,by=child"),
        format!("{LAB} wrapped,work=120"),
    ] {
        let record = play_crowded(&sandbox, &arguments);
        assert_eq!(events(&record, "fault"), [], "{arguments}");
        assert!(times(&record).iter().all(|&time| time >= 60), "{arguments}: {record}");
    }
}

#[test]
fn work_and_sleep_beyond_the_budget_are_late_and_threads_earn_no_time() {
    let sandbox = sandbox();
    for arguments in [
        format!("{KHIVA} bot,think_us=400000"),
        format!("{KHIVA} bot,sleep_us=400000"),
        format!("{KHIVA} bot,think_us=100000,spinners=4"),
        format!("{KHIVA} bot,sleep_us=400000,spinners=1"),
        format!("{KHIVA} taker.c,work=400,by=child"),
        format!("{KHIVA} taker.c,sleep=400"),
        format!("{LAB} taker.c,work=400,by=thread"),
        format!("{LAB} taker.c,work=170,sleep=170"),
    ] {
        let record = play_crowded(&sandbox, &arguments);
        assert_eq!(events(&record, "timeout").len(), 2, "{arguments}: {record}");
        assert!(times(&record).iter().all(|&time| time >= 200), "{arguments}: {record}");
    }
}

#[test]
fn a_start_is_not_charged_for_waiting_either() {
    let sandbox = sandbox();
    let start = "import sys, time\nwhile time.process_time() < 0.5: pass\n";
    sandbox.write("slow.py", format!("{start}for _ in sys.stdin: print(1, flush=True)"));
    let record = play_crowded(&sandbox, &format!("{LAB} slow.py --setup-ms 1000"));
    assert_eq!(events(&record, "fault"), []);
}

/// A process and all under it.
fn family(pid: u32) -> Vec<u32> {
    let tasks = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children = tasks.flat_map(|task| std::fs::read_to_string(task.path().join("children")));
    let children: String = children.collect();
    let others = children.split_whitespace().flat_map(|child| family(child.parse().unwrap()));
    [pid].into_iter().chain(others).collect()
}

/// Stops the host, as Ctrl-Z does, or with it all that it has started.
pub fn suspend(host: &Running, with_bots: bool, meanwhile: impl FnOnce()) {
    let stopped = if with_bots { family(host.id()) } else { vec![host.id()] };
    let signal = |signal| {
        for &pid in &stopped {
            // A short-lived child may have ended.
            let _ = kill_process(Pid::from_raw(pid as i32).unwrap(), signal);
        }
    };
    signal(Signal::STOP);
    meanwhile();
    signal(Signal::CONT);
}

#[test]
fn a_suspended_host_costs_no_bot_its_turn_or_its_start() {
    for (arguments, with_bots) in [
        (format!("{KHIVA} files.sh"), false),
        (format!("{KHIVA} files.sh"), true),
        (format!("{LAB} lines.sh"), false),
        (format!("{LAB} lines.sh"), true),
        (format!("{LAB} starter.sh"), true),
    ] {
        let sandbox = sandbox();
        let (asked, gate) = (sandbox.path("asked"), sandbox.path("gate"));
        let wait = format!(": > {asked:?}; until [ -e {gate:?} ]; do sleep 0.01; done");
        script(&sandbox, "files", 1, &wait);
        sandbox.write("lines.sh", format!("while read -r _; do {wait}; echo 1; done"));
        sandbox.write("starter.sh", format!("{wait}; while read -r _; do echo 1; done"));
        let host = sandbox
            .spawn(&format!("play {arguments} --budget-ms 1500 --setup-ms 1500 --games 1 --json"));
        until("the bot is asked", || asked.exists());
        suspend(&host, with_bots, || {
            sandbox.write("gate", "");
            std::thread::sleep(Duration::from_millis(1700));
        });
        let record = host.finish().ok().records().remove(0);
        assert_eq!(events(&record, "fault"), [], "{arguments}, {with_bots}");
    }
}

#[test]
fn another_setup_ms_is_another_match_but_a_run_of_an_earlier_release_resumes() {
    let sandbox = sandbox();
    sandbox.write("slow.sh", "sleep 0.5; while read -r _; do echo 1; done");
    let play = |flags: &str| sandbox.records(&format!("play {LAB} slow.sh --max-faults 1 {flags}"));
    let hurried = play("--games 1 --setup-ms 100 --out r").remove(0);
    assert_has(&events(&hurried, "timeout")[0].1, &["while starting", "100 ms"]);
    let patient = play("--games 1 --setup-ms 60000 --out r").remove(0);
    assert_eq!(events(&patient, "fault"), []);
    assert_eq!(play("--games 1 --setup-ms 60000 --out r").len(), 0);
    let usual = play("--games 1 --out r").remove(0);
    assert_eq!(play("--games 1 --setup-ms 5000 --out r").len(), 0);
    assert_eq!(play("--games 1 --setup-ms 4000 --out r").len(), 1);

    // An earlier release gave every limit the hashes of the default, and did not store it.
    let as_earlier = |mut record: Value| {
        record.as_object_mut().unwrap().remove("setup_ms");
        record["match"] = usual["match"].clone();
        record["conditions"] = usual["conditions"].clone();
        format!("{record}\n")
    };
    sandbox.write("sound", as_earlier(patient)).write("lost", as_earlier(hurried));
    assert_eq!(play("--games 2 --setup-ms 60000 --out sound").len(), 1);
    assert!(parse_records(&sandbox.read("sound")).iter().all(|it| it["match"] == usual["match"]));
    assert_eq!(play("--games 1 --setup-ms 100 --out lost").len(), 0);
    assert_eq!(play("--games 1 --setup-ms 60000 --out lost").len(), 1);
}
