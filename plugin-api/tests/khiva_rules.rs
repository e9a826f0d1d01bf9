//! What holds in every game, and of every board's encodings.

mod khiva_plain;

use fastrand::Rng;
use khiva_plain::any_board;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turncoat_plugin_api::khiva::{Action, Board, Player, Square, Squares, View};
use turncoat_plugin_api::wire;

/// Boards so small that players get in each other's way.
const CROWDED: u8 = 5;
const TURNS: usize = 24;

/// Mostly moves, since chains and rings of movers are the hard cases.
fn any_actions(rng: &mut Rng, board: &Board) -> Vec<Option<Action>> {
    let action = |_| Action::from_letter(char::from(b"MMMMMBCA-"[rng.usize(..9)]));
    board.players().iter().map(action).collect()
}

fn picked<T: Copy>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|&i| items[i]).collect()
}

fn renumbered(board: &Board, order: &[usize]) -> Board {
    let players = picked(board.players(), order);
    Board::new(board.width(), board.height(), board.floor(), &players).unwrap()
}

/// The board after a quarter turn clockwise.
fn rotated(board: &Board) -> Board {
    let turn = |square: Square| Square::new(board.height() as u8 - 1 - square.y, square.x);
    let player = |old: &Player| Player { square: turn(old.square), facing: old.facing.clockwise() };
    let players: Vec<Player> = board.players().iter().map(player).collect();
    let floor = board.floor().iter().map(turn).collect();
    Board::new(board.height(), board.width(), floor, &players).unwrap()
}

fn any_view(seed: u64) -> View {
    let mut rng = Rng::with_seed(seed);
    let board = any_board(&mut rng, 64);
    View::new(board, rng.usize(..board.players().len()), rng.u32(..), rng.u32(..)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_player_has_an_open_square_of_its_own(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let mut board = any_board(&mut rng, CROWDED);
        for _ in 0..TURNS {
            board.step(&any_actions(&mut rng, &board));
            let occupied: Squares = board.players().iter().map(|player| player.square).collect();
            prop_assert_eq!((occupied & board.floor()).len(), board.players().len());
        }
    }

    #[test]
    fn walls_stay_and_only_builders_add_them(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let mut board = any_board(&mut rng, CROWDED);
        for _ in 0..TURNS {
            let (before, actions) = (board, any_actions(&mut rng, &board));
            let step = board.step(&actions);
            let mut floor = before.floor();
            for (i, player) in before.players().iter().enumerate() {
                let builds = actions[i] == Some(Action::Build) && !step.cancelled(i);
                prop_assert_eq!(step.built(i), builds);
                if builds {
                    prop_assert!(floor.contains(player.ahead()));
                    floor.remove(player.ahead());
                }
            }
            prop_assert_eq!(board.floor(), floor);
        }
    }

    #[test]
    fn renumbering_the_players_changes_nothing_else(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let mut board = any_board(&mut rng, CROWDED);
        let mut order: Vec<usize> = (0..board.players().len()).collect();
        rng.shuffle(&mut order);
        let mut other = renumbered(&board, &order);
        for _ in 0..TURNS {
            let actions = any_actions(&mut rng, &board);
            let (step, other_step) = (board.step(&actions), other.step(&picked(&actions, &order)));
            prop_assert_eq!(other, renumbered(&board, &order));
            prop_assert_eq!(other.is_separated(), board.is_separated());
            for (new, &old) in order.iter().enumerate() {
                prop_assert_eq!(other_step.cancelled(new), step.cancelled(old));
                prop_assert_eq!(other.score(new), board.score(old));
            }
        }
    }

    #[test]
    fn rotating_the_map_changes_nothing_else(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let mut board = any_board(&mut rng, CROWDED);
        let mut other = rotated(&board);
        for _ in 0..TURNS {
            let actions = any_actions(&mut rng, &board);
            prop_assert_eq!(other.step(&actions), board.step(&actions));
            prop_assert_eq!(other, rotated(&board));
            prop_assert_eq!(other.is_separated(), board.is_separated());
            prop_assert_eq!(other.score(0), board.score(0));
        }
    }

    #[test]
    fn a_map_reads_back_with_its_players_in_reading_order(seed: u64) {
        let board = *any_view(seed).board();
        let order: Vec<usize> = board.floor().iter().filter_map(|at| board.player_at(at)).collect();
        prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), renumbered(&board, &order));
    }

    #[test]
    fn a_view_reads_back_from_its_text(seed: u64) {
        let view = any_view(seed);
        prop_assert_eq!(view.to_string().parse::<View>().unwrap(), view);
    }

    #[test]
    fn a_view_reads_back_from_its_payload(seed: u64) {
        let view = any_view(seed);
        prop_assert_eq!(wire::decode::<View>(&wire::encode(&view)).unwrap(), view);
    }
}
