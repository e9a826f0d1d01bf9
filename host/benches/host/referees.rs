//! Referee programs: the cost of an ask, and the host's memory.

use crate::harness::Sandbox;
use crate::throughput::compare_with_round_trip;

/// Asks two seats in turn, `ASKS` times a game.
const REFEREE: &str = r#"
#include <stdio.h>
int main(void) {
    char line[4096];
    int asked = 0;
    fgets(line, sizeof line, stdin);
    puts("{\"game\":\"idle\",\"seats\":[2,2]}");
    while (fflush(stdout), fgets(line, sizeof line, stdin)) {
        if (asked++ < ASKS) {
            printf("{\"ask\":[{\"seat\":%d,\"input\":\"%d\\n\"}]}\n", asked % 2, asked);
        } else {
            puts("{\"end\":{\"scores\":[1,0]}}");
            asked = 0;
        }
    }
}"#;

const BOT: &str = r#"
#include <stdio.h>
int main(void) {
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        puts("WAIT");
        fflush(stdout);
    }
}"#;

/// Compiled beforehand, so that no compiler is timed.
fn with_programs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("referee.c", REFEREE).write("bot.c", BOT);
    sandbox.shell(
        "cc -O2 -o bot bot.c
        for asks in 10 400 10000; do cc -O2 -DASKS=$asks -o referee$asks referee.c; done",
    );
    sandbox
}

pub fn cost_per_ask() {
    let matches = [
        ("ask in games of 10,000", "./referee10000 ./bot ./bot --games 10"),
        ("ask in games of 400", "./referee400 ./bot ./bot --games 100"),
    ];
    compare_with_round_trip(&with_programs(), &matches);
}

pub fn memory() {
    let sandbox = with_programs();
    let peak = |games: u32| {
        // Watched, so that the host is still there to be measured after its last game.
        let mut host =
            sandbox.spawn(&format!("play ./referee10 ./bot ./bot --games {games} --watch"));
        host.prints("bot");
        host.status("VmHWM") as f64 / 1024.0
    };
    println!(
        "the host peaks at {:.1} MB in 200 games, and at {:.1} MB in 2,000",
        peak(200),
        peak(2000)
    );
}
