//! Programs that live for the whole game, on standard input and output.

use serde_json::Value;

use crate::CALM;
use crate::harness::{Sandbox, assert_has, events, is_alive, is_portable, library, until};

/// A tic-tac-toe program that runs `mischief` in turn 2, and otherwise takes the first free square.
fn program(start: &str, mischief: &str) -> String {
    format!(
        "import json, os, subprocess, sys, time\n{start}\n\
         for count, line in enumerate(sys.stdin):\n \
         view = json.loads(line)\n \
         move = min(i for i in range(9) if view['marks'][i] is None and i != view['blocked'])\n \
         print('count', count, file=sys.stderr)\n \
         if view['turn'] == 2: {mischief}\n \
         print(move, flush=True)\n"
    )
}

fn sandbox(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("libttt.so", library("tic_tac_toe")).write("bot.py", source);
    sandbox
}

const PLAY: &str = "play ./libttt.so bot.py libttt.so:first";

fn play(start: &str, mischief: &str, flags: &str) -> Value {
    sandbox(&program(start, mischief)).record(&format!("{PLAY} {flags}"))
}

#[test]
fn untidy_answers_give_the_same_game_as_a_plugins() {
    let expected =
        sandbox("").record(&format!("play ./libttt.so libttt.so:first libttt.so:first {CALM}"));
    for mischief in [
        "pass",
        r"os.write(1, b'\xef\xbb\xbf\r\n\n %d \r\n' % move); continue",
        // The portable back end takes a program that sleeps for one that waits for its input.
        if is_portable() {
            "print(move, flush=True)"
        } else {
            "print(move, flush=True); time.sleep(0.02)"
        },
    ] {
        let record = play("", mischief, CALM);
        assert_eq!((&record["actions"], events(&record, "fault")), (&expected["actions"], vec![]));
        assert_has(&events(&record, "log")[2].1, &["count 2"]);
    }
}

#[test]
fn a_fault_costs_one_turn_and_the_program_starts_again() {
    let hurried = "--budget-ms 1500 --setup-ms 60000";
    for (mischief, flags, kind, phrase) in [
        ("print('thinking')", CALM, "illegal", "\"thinking\" is no action"),
        ("move = view['blocked']", CALM, "illegal", "that square is taken"),
        ("os.write(1, b'1' * 3000000)", CALM, "illegal", "more than 1 MiB"),
        ("sys.exit(3)", CALM, "crash", "status 3"),
        ("sys.exit(0)", CALM, "crash", "lives for the whole game"),
        ("os.write(1, b'7'); continue", hurried, "timeout", "no line break"),
        ("open(1, 'w', closefd=False); continue", hurried, "timeout", "flush=True"),
        ("time.sleep(600)", hurried, "timeout", "no answer"),
    ] {
        let record = play("", mischief, flags);
        let faults = events(&record, kind);
        assert!(faults.len() == 1 && events(&record, "fault") == faults, "{mischief}: {record}");
        let seems_to_read = phrase.contains("flush") || is_portable() && mischief.contains("sleep");
        assert_eq!((faults[0].0, faults[0].1.contains("flush")), (2, seems_to_read));
        assert_has(&faults[0].1, &[phrase]);
        assert!(events(&record, "log").contains(&(4, "count 0".into())), "{record}");
    }
}

#[test]
fn an_exit_ends_the_last_line() {
    let record = play("", "os.write(1, b'%d' % move); break", CALM);
    assert!(record["actions"][2][0].is_u64() && events(&record, "crash")[0].0 == 4, "{record}");
}

#[test]
fn start_up_has_a_clock_of_its_own() {
    let record = play("time.sleep(1.5)", "pass", "--budget-ms 1000 --setup-ms 60000");
    assert_eq!(events(&record, "fault"), []);
    let sandbox = sandbox("import time; time.sleep(600)");
    let record = sandbox.record(&format!("{PLAY} --setup-ms 1500 --max-faults 1"));
    assert_has(&events(&record, "timeout")[0].1, &["while starting", "setup_ms"]);
}

#[test]
fn a_program_is_paused_with_its_children_reloaded_and_leaves_no_orphan() {
    let sandbox = sandbox("");
    let (child, gate) = (sandbox.path("child"), sandbox.path("gate"));
    let detach = if is_portable() { "preexec_fn=os.setpgrp" } else { "start_new_session=True" };
    let start = format!(
        "pid = subprocess.Popen(['sleep', '600'], {detach}).pid\n\
         open({child:?}, 'w').write(str(pid)); open('kept', 'w').write('state')"
    );
    let hold = format!(
        "open({gate:?} + '.reached', 'w')\nwhile not os.path.exists({gate:?}): time.sleep(0.01)"
    );
    sandbox.write("bot.py", program(&start, "pass")).write("holder.py", program(&hold, "pass"));
    let mut host = sandbox.spawn(&format!(
        "play ./libttt.so bot.py holder.py --games 1 --watch --delay-ms 0 --json {CALM}"
    ));
    until("turn 1 is held up", || sandbox.path("gate.reached").exists());
    let pid = sandbox.read("child");
    let stat = || std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    until("the child is paused", || stat().contains(") T "));

    sandbox.save("bot.py", program("", "print(open('kept').read(), file=sys.stderr)"));
    host.says("is ready");
    sandbox.write("gate", "");
    let record = host.record();
    assert!(events(&record, "log").contains(&(2, "count 0\nstate".into())), "{record}");
    assert!(!is_alive(&pid));
    host.interrupt().ok();
}
