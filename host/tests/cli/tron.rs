//! Tron, a game that the host does not know, between plugins and programs.

use serde_json::json;

use crate::CALM;
use crate::harness::{Sandbox, assert_has, code_blocks, events, library, parse_records, workspace};

/// Reads as entries of 2010 did, with `scanf` for the size and then byte by byte, and gives up at
/// any byte that they would not expect. It takes the first open square clockwise from north.
const ENTRY: &str = r#"
#include <stdio.h>

int main(void) {
    static char floor_at[52][52];
    int width, height, x = 0, y = 0;
    while (scanf("%d %d\n", &width, &height) == 2) {
        for (int row = 1; row <= height; row++) {
            for (int column = 1; column <= width; column++) {
                int square = getchar();
                if (square != '#' && square != ' ' && square != '1' && square != '2') return 1;
                floor_at[row][column] = square == ' ';
                if (square == '1') x = column, y = row;
            }
            if (getchar() != '\n') return 1;
        }
        printf("%d\n", floor_at[y - 1][x] ? 1 : floor_at[y][x + 1] ? 2 : floor_at[y + 1][x] ? 3 : 4);
        fflush(stdout);
    }
    return 0;
}
"#;

/// The repository's config, programs and maps, with built libraries in place of the crates.
fn clone() -> Sandbox {
    let sandbox = Sandbox::new();
    let config = std::fs::read_to_string(workspace().join("config.toml")).unwrap();
    let config = config.replace("\"plugins/tron\"", "'libtron.so'");
    sandbox
        .write("config.toml", config.replace("\"plugins/tron-flood\"", "'libflood.so'"))
        .write("libtron.so", library("tron"))
        .write("libflood.so", library("tron_flood"))
        .write("entry.c", ENTRY)
        .shell(&format!("ln -s {:?} plugins", workspace().join("plugins")));
    sandbox
}

#[test]
fn a_league_of_plugins_and_programs_is_played_and_reported() {
    let sandbox = clone();
    let bots = "flood hugger plugins/programs/rider.py entry.c";
    sandbox.run(&format!("play tron {bots} --set size=11 --games 36 --out out.jsonl {CALM}")).ok();
    let records = parse_records(&sandbox.read("out.jsonl"));
    assert_eq!(records.len(), 36);
    let mut points = [0.0; 4];
    for record in &records {
        assert_eq!(events(record, "fault"), []);
        for seat in record["seats"].as_array().unwrap() {
            points[seat["entry"].as_u64().unwrap() as usize] += seat["score"].as_f64().unwrap();
        }
    }
    assert_eq!(points.iter().sum::<f64>(), 36.0);
    assert!(points[0] > points[1] && points[0].min(points[2]) > points[3], "{points:?}");

    sandbox.run("report out.jsonl --html report.html").ok();
    assert_has(&sandbox.read("report.html"), &["rider", "territory", "trail", "least lead after"]);
}

#[test]
fn a_program_is_sent_the_contests_bytes_from_a_map_as_it_was_saved() {
    let sandbox = clone();
    let script = format!(
        "while IFS= read -r a && IFS= read -r b && IFS= read -r c; do\n\
         printf '%s\\n' \"$a\" \"$b\" \"$c\" >> {:?}; echo 2\ndone\n",
        sandbox.path("sent")
    );
    sandbox.write("east.sh", script).write("open.map", "\u{feff}4 2\r\n#1\r\n2\r\n\r\n");
    let record = sandbox.record(&format!("play tron entry.c east.sh --map open.map {CALM}"));
    assert_eq!(sandbox.read("sent"), "4 2\n#2  \n1   \n4 2\n##2 \n#1  \n4 2\n###2\n##1 \n");
    assert_eq!(record["actions"], json!([["east", "east"], ["east", "east"], ["south", "east"]]));
    assert_eq!([0, 1].map(|seat| &record["seats"][seat]["score"]), [0.5, 0.5]);

    sandbox.write("open.map", "3 2\n 1\n  2\n");
    let walled = format!("play tron entry.c hugger --map open.map --set border=true {CALM}");
    assert_eq!(events(&sandbox.record(&walled), "fault"), []);

    sandbox.write("open.map", "3 2\n 1\n .2\n");
    sandbox.run("play tron flood hugger --map open.map").fails(1, &["open.map", "line 3", "'.'"]);
}

#[test]
fn the_pages_commands_run() {
    let (sandbox, commands) = (clone(), code_blocks("docs/games/tron.md", "console").concat());
    assert!(commands.lines().count() >= 3);
    for command in commands.lines() {
        let record = sandbox.record(&format!("{} {CALM}", &command["turncoat ".len()..]));
        assert_eq!(record["game"], "tron");
        assert_eq!(events(&record, "fault"), []);
    }
}
