//! A saved game.

use crate::folder::Folder;
use crate::pty::{END, HOME, LEFT, RIGHT};

/// Twelve turns, in which `ann` notes the turn and `bob` crashes in turn 5.
fn recorded() -> Folder {
    let folder = Folder::new();
    folder.program("ann", "echo \"thinking at $(sed -n '2s/ .*//p' map.in).\"", 'C');
    folder.program("bob", "if grep -q '^5 12 ' map.in; then exit 3; fi", 'A');
    let game = "play khiva ./ann.sh ./bob.sh --map duel.txt --games 1 --max-turns 12";
    assert!(folder.command(game).output().unwrap().status.success());
    folder
}

#[test]
fn a_replay_goes_both_ways_with_each_turns_notes() {
    let folder = recorded();
    let mut terminal = folder.open("replay games.jsonl --turn 2");
    terminal.see("turn 2 of").see("thinking at 2.").see("0◀");
    terminal.press(LEFT).see("turn 1 of").see("thinking at 1.").see("0▼");
    terminal.press("]").see("turn 5 of").see("bob (seat 1): crash");
    assert!(!terminal.press(HOME).see("turn 0 of").text().contains("crash"));
    terminal.press(LEFT).press(RIGHT).see("turn 1 of").press("10\r").see("turn 10 of");
    terminal.press(" ").see("turn 12 of").see("paused").press("b").see("turn 0 of");
    terminal.press(END).press(RIGHT).see("12/12");
    assert_eq!(terminal.press("q").finish(), Some(0));
}

#[test]
fn a_record_that_does_not_add_up_is_called_out() {
    let folder = recorded();
    let mut record = folder.records().remove(0);
    record["seats"][0]["score"] = 999.into();
    folder.write("games.jsonl", format!("{record}\n"));
    let mut terminal = folder.open("replay games.jsonl");
    terminal.see("turn 0 of").see("the game differs from its record");
    assert_eq!(terminal.press("q").finish(), Some(0));
}

#[test]
fn values_show_as_a_heat_map() {
    let folder = Folder::new();
    let game = "play radio-spies bayes --games 1 --size 5 --spies 3";
    assert!(folder.command(game).output().unwrap().status.success());
    let mut terminal = folder.open("replay games.jsonl --turn 1");
    let grounds = |screen: &vt100::Screen| {
        let cells = (2..17).flat_map(|row| (3..33).map(move |column| (row, column)));
        cells.map(|(row, column)| screen.cell(row, column).unwrap().bgcolor()).collect::<Vec<_>>()
    };
    let heated = grounds(terminal.see("of 3 found").see("◇").see("values 0").screen());
    assert_ne!(grounds(terminal.press("v").see("v: show the values").screen()), heated);
    assert_eq!(grounds(terminal.press("v").see("values 0").screen()), heated);
    assert_eq!(terminal.press("q").finish(), Some(0));
}
