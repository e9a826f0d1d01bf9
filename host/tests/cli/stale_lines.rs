//! A line that a program wrote before reading its input is never its answer.

use crate::harness::{Sandbox, assert_has, events, is_portable, library};

/// Plays `turns` turns, in each of which the program answers 1, and prints 100 beside it.
fn plays_only_its_answers(name: &str, source: &str, turns: u32) {
    // That back end cannot tell a wait for input from any other.
    if is_portable() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("liblab.so", library("lab")).write(name, source);
    let flags = format!("--set turns={turns} --budget-ms 2000 --setup-ms 60000 --games 1 --json");
    let played = sandbox.run(&format!("play ./liblab.so {name} --seats 1 {flags}")).ok();
    let record = played.records().remove(0);
    assert_eq!(events(&record, "fault"), [], "{source}");
    assert_eq!(record["seats"][0]["score"], f64::from(turns), "{source}");
    assert_has(&played.stderr, &["\"100\" beside its answer, which is ignored"]);
}

#[test]
fn a_greeting_a_late_line_and_an_event_loops_timer_are_ignored() {
    plays_only_its_answers("greets.sh", "echo 100; while read -r _; do echo 1; done", 3);
    plays_only_its_answers("late.sh", "while read -r _; do echo 1; sleep 0.02; echo 100; done", 5);
    let event_loop = "import asyncio, os\nloop = asyncio.new_event_loop()\n\
        def turn():\n if not os.read(0, 99): os._exit(0)\n \
        os.write(1, b'1\\n'); loop.call_later(0.02, os.write, 1, b'100\\n')\n\
        loop.add_reader(0, turn); loop.run_forever()";
    plays_only_its_answers("timer.py", event_loop, 40);
}

#[test]
#[ignore = "needs Node.js"]
fn a_line_from_a_timer_of_node_is_ignored() {
    let source = "require('readline').createInterface({ input: process.stdin }).on('line', () => {
        console.log(1); setTimeout(() => console.log(100), 20); });";
    plays_only_its_answers("timer.js", source, 40);
}

#[test]
fn an_answer_without_a_line_break_gets_a_hint_whenever_it_is_printed() {
    let sandbox = Sandbox::new();
    sandbox.write("libnim.so", library("nim"));
    for source in
        ["read -r _; printf 1; cat > /dev/null", "printf 1; cat > /dev/null", "printf 1; sleep 600"]
    {
        sandbox.write("bot.sh", source);
        let record =
            sandbox.record("play ./libnim.so bot.sh random --setup-ms 1500 --budget-ms 300");
        assert_has(&events(&record, "timeout")[0].1, &["it printed \"1\"", "line break"]);
    }
}
