//! A game as it is played.

use rustix::process::Signal;

use crate::folder::Folder;
use crate::harness::Sandbox;
use crate::pty::{DOWN, RIGHT, Terminal};

/// A game that only the step key moves on, between programs that turn on the spot.
const STILL: &str = "play khiva ./ann.sh ./bob.sh --map duel.txt --games 1 --delay-ms 600000";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.program("ann", "echo 'ann was here'", 'C');
    folder.program("bob", "", 'A');
    folder
}

#[test]
fn a_game_is_drawn_to_its_end_and_its_result_stays() {
    let folder = Folder::new();
    let mut terminal =
        folder.open("play khiva greedy random --games 1 --max-turns 3 --delay-ms 600000");
    terminal.see("turn 0 of 3").see("greedy").see("random").press(&"+".repeat(10));
    assert_eq!(terminal.finish(), Some(0));
    assert!(terminal.text().contains("worst time"), "{}", terminal.text());
    assert_eq!(folder.records().len(), 1);
}

#[test]
fn keys_step_pause_change_the_speed_and_restart() {
    let folder = folder();
    let mut terminal = folder.open(&format!("{STILL} --max-turns 5000"));
    terminal.see("turn 0 of").see("0▶").see("1◀");
    assert_ne!(terminal.ground("0▶"), terminal.ground("1◀"));
    terminal
        .press(RIGHT)
        .see("turn 1 of")
        .see("paused")
        .see("0▼")
        .see("ann was here")
        .see("of 30 s");
    terminal.press("++").see("1 s a turn").press("-").see("2 s a turn");
    terminal.press(&"+".repeat(9)).see("paused · full speed").press("nn").see("turn 3 of");
    terminal.press("r").see("turn 0 of");
    terminal.press(" ").until(|text| !text.contains("paused") && !text.contains("turn 0 of"));
    assert_eq!(terminal.press("q").finish(), Some(0));
    assert!(folder.records().is_empty());
}

#[test]
fn a_seat_is_swapped_in_mid_game() {
    let folder = folder();
    let mut terminal = folder.open(&format!("{STILL} --max-turns 2"));
    terminal.see("turn 0 of").press("n").see("turn 1 of");
    terminal.press("\ts").see("who takes seat 1 from bob?").press(DOWN).see("› bob").press("k\r");
    terminal.see("ann takes seat 1").press("n");
    assert_eq!(terminal.finish(), Some(0));
    assert!(terminal.text().contains("ann takes over from bob"), "{}", terminal.text());
    assert_eq!(folder.records()[0]["actions"], serde_json::json!(["CA", "CC"]));
}

#[test]
fn a_person_takes_a_seat_over_in_mid_game() {
    let folder = folder();
    let mut terminal = folder.open(&format!("{STILL} --max-turns 1"));
    terminal.see("turn 0 of").press("s").see("who takes seat 0").press("k").see("› human");
    terminal.press("\r").see("human takes seat 0").press("n").see("your turn, seat 0").press("m");
    assert_eq!(terminal.finish(), Some(0));
    assert_eq!(folder.records()[0]["actions"], serde_json::json!(["MA"]));
}

#[test]
fn cancelled_actions_are_marked() {
    let folder = Folder::new();
    folder.program("ann", "", 'M');
    folder.program("bob", "", 'M');
    let mut terminal = folder.open(STILL);
    terminal
        .see("turn 0 of")
        .press("nn")
        .see("turn 2 of")
        .see("0▷×")
        .see("move (action cancelled)");
    assert_eq!(terminal.press("q").finish(), Some(0));
}

#[test]
fn a_watched_match_shows_reloads_compiler_errors_and_its_result() {
    let folder = folder();
    folder.write(
        "config.toml",
        "[bots.cat]\nprogram = 'cat'\nbuild = ['sh', 'make.sh']\nrun = ['sh', 'cat.sh']\n",
    );

    folder.write("cat/cat.sh", "echo C > cat.out\n");
    folder.save("cat/make.sh", "true\n");
    let mut terminal = folder.open("play khiva cat ./bob.sh --map duel.txt --games 1 --delay-ms 600000 --max-turns 5000 --watch");
    terminal.see("turn 0 of");
    folder.save("cat/make.sh", "echo 'line 7: no such thing'; exit 1\n");
    terminal.see("line 7: no such thing");
    folder.save("cat/make.sh", "true # mended\n");
    terminal.press(&"+".repeat(7)).see("reload:");
    assert_eq!(terminal.press("q").finish(), Some(0));

    let mut terminal =
        folder.open("play khiva cat ./bob.sh --map duel.txt --games 1 --max-turns 1 --watch");
    terminal.see("finished").see("now:").press("r").see("before:");
    assert_eq!(terminal.press("q").finish(), Some(0));
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let folder = folder();
    for signal in [None, Some(Signal::TERM), Some(Signal::INT), Some(Signal::HUP)] {
        // The host leaves a hang-up ignored, as it would be if the tests ran under `nohup`.
        let (host, mut command) = (folder.command(STILL), Sandbox::program(&folder, "env"));
        command.arg("--default-signal").arg(host.get_program()).args(host.get_args());
        command.env("TERM", "xterm-256color");
        let mut terminal = Terminal::open(command);
        assert!(terminal.see("turn 0 of").screen().alternate_screen());
        match signal {
            Some(signal) => terminal.signal(signal),
            None => drop(terminal.press("\x03")),
        }
        assert!(terminal.finish().is_some(), "{signal:?}");
    }
}

#[test]
fn closing_the_window_ends_the_command() {
    let folder = folder();
    let mut terminal = folder.open(STILL);
    terminal.see("turn 0 of");
    assert!(matches!(terminal.hang_up().status(), Some(0 | 1 | 130)));
}

#[test]
fn a_large_board_scrolls_in_a_window_of_any_size() {
    let folder = folder();
    let blank = format!("{}\n", ".".repeat(40));
    folder.write("duel.txt", format!(">{}{}{}<\n", &blank[1..], blank.repeat(38), &blank[..39]));
    let mut terminal = folder.open(STILL);
    assert!(!terminal.see("0▶").text().contains("1◀"));
    assert!(!terminal.press("\t").see("1◀").text().contains("0▶"));
    terminal.press(&"hk".repeat(10)).see("0▶");

    for (columns, rows) in [(1, 1), (2, 3), (30, 10), (64, 4), (99, 2)] {
        terminal.resize(columns, rows);
        let fits = |row: &str| row.trim_end().chars().count() <= columns.into();
        terminal
            .until(|text| text.lines().all(fits) && text.trim_end().lines().count() <= rows.into());
    }
    terminal.resize(100, 30);
    terminal.see("0▶").press("?").see("draw the window again").press("\x1b").see("0▶");
    assert_eq!(terminal.press("q").finish(), Some(0));
}

#[test]
fn without_colour_players_and_areas_still_differ() {
    let folder = folder();
    let mut command = folder.command(STILL);
    command.env("NO_COLOR", "1");
    let mut terminal = Terminal::open(command);
    terminal.see("0▶").see("1◀").see("₀").see("₁").see("██");
    assert_eq!(terminal.press("q").finish(), Some(0));
    assert!(!terminal.has_written("38;") && !terminal.has_written("48;"));
}

#[test]
fn nothing_that_a_bot_or_a_file_name_says_steers_the_terminal() {
    let folder = folder();
    folder.program("ann", r"printf 'said \033]0;title\007 \302\233 \033[9m end\n'", 'C');
    folder.write("b\x1b[9m.sh", "printf 'failing \\033]0;title\\007\\n' >&2; exit 3\n");
    let mut terminal = folder.open(&STILL.replace("bob", "b\x1b[9m"));
    terminal.see("turn 0 of").press("n").see(r"said \u{1b}]0;title").see("crash");
    terminal.press("o").see("notes of ann").press("e").see("── events ─").see("crash");
    assert_eq!(terminal.press("\x03").finish(), Some(0));

    let played =
        folder.command(&STILL.replace("bob", "b\x1b[9m").replace("600000", "0")).output().unwrap();
    assert!(played.status.success());
    let mut replay = folder.open("replay games.jsonl");
    assert_eq!(replay.see("said").see("crash").press("q").finish(), Some(0));
    for sequence in ["\x1b]", "\x07", "\u{9b}", "\x1b[9m"] {
        assert!(!terminal.has_written(sequence) && !replay.has_written(sequence), "{sequence:?}");
    }
}

#[test]
fn a_terminal_that_has_stopped_holds_no_game_up() {
    let folder = folder();
    let made = std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap();
    assert!(made.success());
    let pipe = std::fs::File::options().read(true).write(true).open(folder.path("pipe")).unwrap();
    let script =
        format!("if grep -q '^39 40 ' map.in; then echo > '{}'; fi", folder.path("pipe").display());
    folder.program("ann", &script, 'C');
    let mut terminal = folder.open(&format!("{STILL} --max-turns 40"));
    terminal.see("turn 0 of").press("p").press(&"+".repeat(10)).see("paused · full speed");
    terminal.set_flowing(false);
    terminal.press(" ");
    assert!(crate::pty::is_readable(&pipe, crate::pty::PATIENCE), "the last turn never came");
    terminal.set_flowing(true);
    assert_eq!(terminal.finish(), Some(0));
    assert_eq!(folder.records()[0]["seats"][0]["faults"], 0);
}

#[test]
fn json_and_dumb_terminals_get_plain_lines() {
    let folder = folder();
    let game = "play khiva ./ann.sh ./bob.sh --map duel.txt --games 1 --max-turns 2";
    let mut dumb = folder.command(game);
    dumb.env("TERM", "dumb");
    for command in [folder.command(&format!("{game} --json")), dumb] {
        let mut terminal = Terminal::open(command);
        assert_eq!(terminal.finish(), Some(0));
        assert!(terminal.has_written("ann") && !terminal.has_written("\x1b"));
    }
}
