//! The games that the suite plays. One joins with a constant, a line in the macro, and a strategy
//! in the test plugin `unruly`.

use super::Game;

/// Makes a test of each of these functions for each game.
macro_rules! for_every_game {
    ($($check:ident),+ $(,)?) => {
        for_every_game!(task = TASK: $($check)+);
        for_every_game!(of many turns: $($check),+);
    };
    // A task has one turn. `tasks.rs` has what corresponds to these checks.
    (of many turns: $($check:ident),+ $(,)?) => {
        for_every_game!(khiva = KHIVA: $($check)+);
        for_every_game!(radio_spies = RADIO_SPIES: $($check)+);
        for_every_game!(nim = NIM: $($check)+);
        for_every_game!(tic_tac_toe = TIC_TAC_TOE: $($check)+);
        for_every_game!(referee_program = REFEREE_PROGRAM: $($check)+);
    };
    ($module:ident = $game:ident: $($check:ident)+) => {
        mod $module {
            $(#[test]
            fn $check() {
                super::$check(&crate::conformance::games::$game);
            })+
        }
    };
}

pub const KHIVA: Game = Game {
    id: "khiva",
    name: "khiva",
    settings: "--map caves --size 9x7",
    libraries: &[],
    files: &[],
    config: "",
    cases: 0,
    seats: 2,
    strong: "greedy",
    weak: "random",
    sprt: "0,50",
    illegal: None,
    without_chance: Some("--map m"),
};

pub const RADIO_SPIES: Game = Game {
    id: "radio-spies",
    name: "radio-spies",
    settings: "--size 4 --spies 4",
    libraries: &[],
    files: &[],
    config: "",
    cases: 0,
    seats: 1,
    strong: "greedy",
    weak: "random",
    sprt: "0,2",
    illegal: Some("off the 4 by 4"),
    without_chance: None,
};

pub const NIM: Game = Game {
    id: "nim",
    name: "./nim.so",
    settings: "--set stones=21",
    libraries: &["nim", "unruly"],
    files: &[],
    config: "",
    cases: 0,
    seats: 2,
    strong: "unruly.so,choice=3",
    weak: "random",
    sprt: "0,50",
    illegal: Some("take 1 to 3 stones"),
    without_chance: Some("--set stones=21"),
};

pub const TIC_TAC_TOE: Game = Game {
    id: "tic-tac-toe",
    name: "./tic_tac_toe.so",
    settings: "",
    libraries: &["tic_tac_toe"],
    files: &[],
    config: "",
    cases: 0,
    seats: 2,
    strong: "tic_tac_toe.so:alert",
    weak: "tic_tac_toe.so:first",
    sprt: "0,50",
    illegal: Some("that square is taken"),
    without_chance: None,
};

pub const REFEREE_PROGRAM: Game = Game {
    id: "text-nim",
    name: "./nim.py",
    libraries: &["unruly"],
    files: &[("nim.py", include_str!("../../referees/nim.py"))],
    ..NIM
};

/// A score is the answer times the case's number. No answer can be listed, so `random` is a script.
pub const TASK: Game = Game {
    id: "task",
    name: "task",
    settings: "--scoring relative",
    libraries: &["unruly"],
    files: &[
        ("score.sh", "read answer <$2; read _ size <$1; echo Score = $((answer % 4 * size))"),
        ("random.sh", "echo $((TURNCOAT_SEED % 2 + 1))"),
    ],
    config: "
        bots.random.program = 'random.sh'
        games.task.scorer = ['sh', 'score.sh', '{input}', '{output}']
        games.task.cases = 'in'
    ",
    cases: 24,
    seats: 1,
    strong: "unruly.so,choice=3",
    weak: "random",
    sprt: "0,5",
    illegal: Some("Score = 0"),
    without_chance: None,
};
