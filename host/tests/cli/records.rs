//! Nothing that has been played is lost, and nothing is stored twice.

use crate::CALM;
use crate::harness::{Sandbox, assert_has, parse_records, untimed};

fn play(flags: &str) -> String {
    format!("play khiva greedy random --max-turns 20 {CALM} {flags}")
}

fn games(sandbox: &Sandbox, file: &str) -> Vec<serde_json::Value> {
    parse_records(&sandbox.read(file)).into_iter().map(untimed).collect()
}

#[test]
fn a_file_that_is_not_ours_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run(&play("--out good")).ok();
    let good = sandbox.read("good");
    let later = good.replace("\"format\":1", "\"format\":2");
    for (content, cause) in [
        ("my thesis", "notes:1"),
        ("{\"a\": 1}", "notes:1"),
        (&format!("{good}oops\n{good}"), "notes:3"),
        (&later, "later release"),
        (&good.replace('\n', "\r"), "notes:1"),
    ] {
        sandbox
            .write("notes", content)
            .run(&play("--out notes"))
            .fails(1, &["left untouched", cause]);
        assert_eq!(sandbox.read("notes"), content);
    }
    sandbox.run("replay good --html good").fails(1, &["holds game records"]);
    sandbox.shell("truncate -s 200M huge");
    sandbox.run("report huge").fails(1, &["huge:1", "limit of 128 MiB"]);
}

#[test]
fn a_second_writer_is_refused_and_an_interrupt_keeps_the_finished_games() {
    let sandbox = Sandbox::new();
    let mut host = sandbox.spawn(&play("--games 10000000 --out r --json"));
    host.record();
    sandbox.run(&play("--out r")).fails(1, &["another process is writing r"]);
    let stopped = host.interrupt().fails(130, &["stopped after"]);
    assert_eq!(stopped.records().len(), games(&sandbox, "r").len());
    assert_has(&stopped.stderr, &[&format!("after {} of", stopped.records().len()), "greedy"]);
}

#[test]
fn a_full_disk_is_a_clear_error_and_tears_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&play("--out /dev/full")).fails(1, &["cannot write /dev/full", "No space left"]);
    let limited =
        sandbox.shell(&format!("ulimit -f 8; ! $TURNCOAT {}", play("--games 100 --out r")));
    assert_has(&limited.stderr, &["cannot write r", "resume"]);
    assert!((1..100).contains(&games(&sandbox, "r").len()));
}

#[test]
fn only_so_many_recent_runs_are_kept() {
    let sandbox = Sandbox::new();
    for run in 0..70 {
        sandbox.write(&format!(".turncoat/runs/{run}.jsonl"), "");
    }
    sandbox.run(&play("")).ok();
    assert_eq!(std::fs::read_dir(sandbox.path(".turncoat/runs")).unwrap().count(), 50);
}

#[test]
fn a_page_costs_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.run(&play("--games 2 --out r")).ok();
    sandbox.write("marked.html", format!("\u{feff}{}", sandbox.read("r"))).write("bot.py", "pass");
    sandbox.run("report r --html marked.html").fails(1, &["holds game records"]);
    sandbox.run("report r --html bot.py").fails(1, &["other than a page"]);
    sandbox.run("report r --html page").ok();
    let page = sandbox.read("page");
    assert_has(
        &sandbox.shell("ulimit -f 20; ! $TURNCOAT report r --html page").stderr,
        &["too large"],
    );
    assert_eq!(sandbox.read("page"), page);
}

#[test]
fn a_damaged_file_has_a_way_out() {
    let sandbox = Sandbox::new();
    let resume = play("--games 3 --out r");
    sandbox.run(&resume).ok();
    let (whole, expected) = (sandbox.read("r"), games(&sandbox, "r"));
    for cut in [0, 1, 30] {
        sandbox
            .write("r", whole[..whole.len() - cut].to_owned() + &"\0".repeat(4096))
            .run(&resume)
            .ok();
        assert_eq!(games(&sandbox, "r"), expected);
    }
    for damaged in [whole.replacen("\"seats\"", "\0\n\0", 1), whole.replacen('\n', "", 1)] {
        let refused = sandbox.write("r", damaged).run(&resume).fails(1, &["r:1"]);
        sandbox.shell(refused.stderr.split_once("try: ").unwrap().1);
        sandbox.run(&resume).ok();
        assert_eq!(games(&sandbox, "r"), expected);
    }
}
