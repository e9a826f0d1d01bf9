//! A person in a seat.

use std::fs::File;

use serde_json::json;

use crate::folder::Folder;
use crate::harness::{fickle, library};
use crate::pty::{DOWN, LEFT, RIGHT, UP};

#[test]
fn two_people_share_a_game_of_khiva() {
    let folder = Folder::new();
    let mut terminal = folder.open("play khiva human human --map duel.txt --max-turns 3");
    terminal.see("your turn, seat 0").press("x").press(UP).see("your turn, seat 1").press(LEFT);
    terminal.see("turn 1 of").press(RIGHT).press(" ").see("turn 2 of").press("aC");
    assert_eq!(terminal.finish(), Some(0));
    let record = &folder.records()[0];
    assert_eq!(record["actions"], json!(["MA", "CB", "AC"]));
    assert_eq!(record["events"], json!([]));
}

#[test]
fn a_person_can_restart_and_quit_without_a_fault() {
    let folder = Folder::new();
    let mut terminal = folder.open("play khiva human random --map duel.txt");
    terminal
        .see("your turn")
        .press("c")
        .see("turn 1 of")
        .press("r")
        .see("turn 0 of")
        .see("your turn");
    assert_eq!(terminal.press("q").finish(), Some(0));
    assert!(folder.records().is_empty() && !terminal.has_written("timeout"));
}

#[test]
fn a_finished_game_stays_until_the_person_goes_on() {
    let folder = Folder::new();
    let mut terminal =
        folder.open("play khiva human random --map duel.txt --max-turns 1 --games 2");
    terminal.see("your turn, seat 0").press("c").see("enter starts the next").see("turn 1 of 1");
    terminal.press("\r").see("your turn, seat 1").see("game 0: human").press("c");
    assert_eq!(terminal.finish(), Some(0));
    assert_eq!(folder.records().len(), 2);
}

#[test]
fn squares_are_pointed_at_or_typed_and_transmitters_stay_hidden() {
    let folder = Folder::new();
    let mut terminal = folder.open("play radio-spies human --size 20");
    terminal.see("your square: k11").press(LEFT).press(DOWN).see("your square: j10");
    terminal.press("\r").see("   j10").press("\r").see("j10 has been probed already");
    terminal.press("q99").see("your square: q99_").press("\x7f\r").see("   q9").see("Q quit");
    assert_eq!(terminal.press("Q").finish(), Some(0));
    assert!(!terminal.has_written("◇") && !terminal.has_written("illegal"));
}

#[test]
fn a_person_wins_an_answer_from_a_server() {
    let folder = Folder::new();
    let mut server = folder.spawn("radio-spies serve --port 0 --size 2 --spies 4");
    let url = server.prints("http");
    let mut terminal =
        folder.open(&format!("play radio-spies human --url {url} --token me --size 2 --spies 4"));
    terminal.see("your square").press("r").see("cannot be restarted").press("a1\ra2\rb1\rb2\r");
    assert_eq!(terminal.finish(), Some(0));
    assert!(terminal.text().contains("answer: "), "{}", terminal.text());
}

#[test]
fn the_actions_of_a_game_from_a_plugin_are_typed_as_lines() {
    let folder = Folder::new();
    folder.write("libttt.so", library("tic_tac_toe"));
    let mut terminal = folder.open("play ./libttt.so human human");
    terminal.see("your turn, seat 0").press("qé").see(": qé_");
    terminal.press("\x7f\x7f9\r").see("that square is taken");
    // One of the two is free, whichever square is blocked.
    terminal.press("0\r1\r").see(" X ").see("esc q quit");
    terminal.press("\x1b").see("press a command's key");
    assert_eq!(terminal.press("q").finish(), Some(0));
    assert!(!terminal.has_written("illegal"));
}

#[test]
fn without_a_terminal_a_person_types_lines() {
    let folder = Folder::new();
    let play = |input: &str| {
        folder.write("input", input);
        let mut command = folder.command("play khiva human human --map duel.txt --max-turns 2");
        let output = command.stdin(File::open(folder.path("input")).unwrap()).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let (status, said) = play("m\n");
    assert!(status == Some(130) && said.contains("the input has ended"), "{said}");
    assert!(folder.records().is_empty());

    let (status, said) = play("m\noops\n\nleft\r\nC\nB");
    assert!(
        status == Some(0) && said.contains("\"oops\" is not one of") && said.contains("0>"),
        "{said}"
    );
    assert_eq!(folder.records()[0]["actions"], json!(["MA", "CB"]));
}

#[test]
fn new_rules_take_over_from_a_persons_turn_and_from_a_pause() {
    let folder = Folder::new();
    let save = |flavour| folder.save("rules.so", fickle(flavour));
    save('A');
    let mut terminal = folder.open("play ./rules.so ./rules.so human --watch");
    terminal.see("your turn, seat 1");
    save('N');
    terminal.see("this flavour").see("waits for the next save");
    save('B');
    terminal.see("your turn, seat 1").press("{\"letter\":\"h\",\"extra\":false}\r").see("now: ");
    terminal.press("p").see("go on");
    save('C');
    terminal.see("paused").see("seat 0 to act");
    let build_in_seat = |text: &str| {
        let (_, rest) = text.split_once("0  rules")?;
        rest.split_whitespace().next().map(str::to_owned)
    };
    let paused = build_in_seat(&terminal.text());
    save('D');
    terminal.until(|text| build_in_seat(text).is_some_and(|it| Some(it) != paused)).see("paused");
    terminal.signal(rustix::process::Signal::INT);
    assert_eq!(terminal.finish(), Some(0));
    let [record] = &folder.records()[..] else { panic!("one game was finished") };
    assert_eq!(record["seats"][0]["score"], json!(f64::from(b'B')));
    assert_eq!(record["actions"][0][0]["letter"], "B");
}
