//! The building blocks give what plain implementations give.

mod khiva_plain;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use fastrand::Rng;
use khiva_plain::{Plain, any_board};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turncoat_plugin_api::khiva::{
    Action, Board, Distances, Facing, Player, Square, Squares, portable,
};

/// Checks the portable code, and the code that this processor is given.
fn assert_floods(board: &Board) {
    let mut plain = Plain::new(board);
    let mut is_separated = true;
    for (i, player) in board.players().iter().enumerate() {
        let area = plain.squares(Plain::area, i);
        assert_eq!(board.area(player.square), area, "area of {i} on\n{board}");
        assert_eq!(portable::area(&board.floor(), player.square), area, "of {i} on\n{board}");

        let territory = plain.squares(Plain::territory, i);
        assert_eq!(board.territory(i), territory, "territory of {i} on\n{board}");
        assert_eq!(portable::territory(board, i), territory, "of {i} on\n{board}");

        let sharing = board.players().iter().filter(|other| area.contains(other.square)).count();
        let score = board.score(i);
        assert_eq!((score.area(), score.players()), (plain.area(i).len(), sharing));
        is_separated &= sharing == 1;
    }
    assert_eq!(board.is_separated(), is_separated, "on\n{board}");
}

fn plain_turns(floor: &Squares, start: Player) -> HashMap<Player, u32> {
    let mut turns = HashMap::from([(start, 0)]);
    let mut queue = VecDeque::from([start]);
    while let Some(player) = queue.pop_front() {
        for next in [
            Player { square: player.ahead(), ..player },
            Player { facing: player.facing.clockwise(), ..player },
            Player { facing: player.facing.anti_clockwise(), ..player },
        ] {
            if floor.contains(next.square) && !turns.contains_key(&next) {
                turns.insert(next, turns[&player] + 1);
                queue.push_back(next);
            }
        }
    }
    turns
}

fn plain_area_count(mut floor: HashSet<Square>) -> usize {
    let mut count = 0;
    while let Some(&first) = floor.iter().next() {
        count += 1;
        let mut pending = vec![first];
        while let Some(square) = pending.pop() {
            if floor.remove(&square) {
                pending.extend(Facing::ALL.map(|facing| square.towards(facing)));
            }
        }
    }
    count
}

/// The grid's squares, and those just off it on every side.
fn squares_around(board: &Board) -> Vec<Square> {
    let side = |length: usize| (0..=length as u8).chain([u8::MAX]);
    side(board.height()).flat_map(|y| side(board.width()).map(move |x| Square::new(x, y))).collect()
}

#[test]
fn floods_are_right_at_every_size() {
    let mut rng = Rng::with_seed(1);
    for size in (1..=64).flat_map(|width| (1..=64).map(move |height| (width, height))).skip(1) {
        let players = if size.0 % 8 < 2 { rng.usize(2..=8) } else { 2 };
        assert_floods(&khiva_plain::board(&mut rng, size, 0..=50, players));
    }
}

#[test]
fn the_longest_corridor_is_followed_to_its_end() {
    let is_open = |x, y| y % 2 == 0 || x == if y % 4 == 1 { 63 } else { 0 };
    let squares = (0..64).flat_map(|y| (0..64).map(move |x| Square::new(x, y)));
    let floor: Squares = squares.filter(|square| is_open(square.x, square.y)).collect();
    let ends = [(0, 0), (0, 63)].map(|(x, y)| Square::new(x, y));
    let players = ends.map(|square| Player { square, facing: Facing::East });
    assert_floods(&Board::new(64, 64, floor, &players).unwrap());
    assert_eq!(floor.cut_squares(), floor - ends.into_iter().collect());
    let walk = Distances::from_player(&floor, players[0]);
    assert_eq!(walk.least(ends[1]), Some(floor.len() as u32 - 1 + 63));
}

#[test]
fn an_empty_floor_has_nothing_in_it() {
    let player = Player::default();
    assert!(Squares::EMPTY.area(player.square).is_empty());
    assert!(Squares::EMPTY.cut_squares().is_empty());
    assert_eq!(Distances::from_player(&Squares::EMPTY, player).get(player), None);
    assert_eq!(Distances::to_claim(&Squares::EMPTY, player.square).least(player.square), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn floods_are_right_within_a_tile(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        (0..16).for_each(|_| assert_floods(&any_board(&mut rng, 16)));
    }

    #[test]
    fn squares_act_as_a_set(
        side in prop::sample::select(vec![4u8, 16, 70]),
        lists in prop::array::uniform2(prop::collection::vec(any::<(u8, u8)>(), 0..200)),
    ) {
        let lists = lists.map(|list| list.into_iter().map(|(x, y)| (y % side, x % side)));
        let [a, b]: [Squares; 2] =
            lists.clone().map(|list| list.map(|(y, x)| Square::new(x, y)).collect());
        let [c, d]: [BTreeSet<_>; 2] =
            lists.map(|list| list.filter(|&(y, x)| x < 64 && y < 64).collect());
        let mut removed = a;
        b.iter().for_each(|square| removed.remove(square));
        let expected = [&c | &d, &c & &d, &c - &d, &c - &d];
        for (set, plain) in [a | b, a & b, a - b, removed].into_iter().zip(expected) {
            prop_assert_eq!((set.len(), set.is_empty()), (plain.len(), plain.is_empty()));
            prop_assert!(set.iter().map(|square| (square.y, square.x)).eq(plain));
        }
    }

    #[test]
    fn distances_from_a_player_are_right(seed: u64, side in 2..=64u8) {
        let board = any_board(&mut Rng::with_seed(seed), side);
        let plain = plain_turns(&board.floor(), board.players()[0]);
        let distances = Distances::from_player(&board.floor(), board.players()[0]);
        for square in squares_around(&board) {
            let players = Facing::ALL.map(|facing| Player { square, facing });
            let expected = players.map(|player| plain.get(&player).copied());
            prop_assert_eq!(players.map(|player| distances.get(player)), expected);
            prop_assert_eq!(distances.least(square), expected.into_iter().flatten().min());
        }
    }

    #[test]
    fn distances_to_a_claim_are_right(seed: u64, side in 2..=40u8) {
        let mut rng = Rng::with_seed(seed);
        let board = any_board(&mut rng, side);
        let squares = squares_around(&board);
        for &player in board.players() {
            let plain = plain_turns(&board.floor(), player);
            for target in [player.square, player.ahead(), squares[rng.usize(..squares.len())]] {
                let facing_it = plain.iter().filter(|(other, _)| other.ahead() == target);
                let expected = facing_it.map(|(_, turns)| turns + 1).min();
                prop_assert_eq!(Distances::to_claim(&board.floor(), target).get(player), expected);
            }
        }
    }

    #[test]
    fn cut_squares_are_those_that_add_an_area(seed: u64, side in 2..=64u8) {
        let mut rng = Rng::with_seed(seed);
        let floor = any_board(&mut rng, side).floor();
        let cuts = floor.cut_squares();
        prop_assert!((cuts - floor).is_empty());
        let areas = plain_area_count(floor.iter().collect());
        let mut squares: Vec<Square> = floor.iter().collect();
        rng.shuffle(&mut squares);
        for square in squares.into_iter().take(1 + 2_000 / floor.len()) {
            let without = plain_area_count(floor.iter().filter(|&other| other != square).collect());
            prop_assert_eq!(cuts.contains(square), without > areas, "at {}", square);
        }
    }
}

#[test]
fn sets_shift_and_grow_as_their_squares_do() {
    let mut rng = Rng::with_seed(7);
    let sides = [2, 15, 16, 17, 33, 63, 64];
    for size in sides.into_iter().flat_map(|width| sides.map(|height| (width, height))) {
        let set = khiva_plain::board(&mut rng, size, 40..=90, 2).floor();
        let mut grown = set;
        for facing in Facing::ALL {
            let shifted: Squares = set.iter().map(|square| square.towards(facing)).collect();
            assert_eq!(set.shifted(facing), shifted, "{size:?} {facing:?}");
            grown = grown | shifted;
        }
        assert_eq!(set.grown(), grown, "{size:?}");
    }
}

/// Every position of a few random games.
fn played_boards(rng: &mut Rng) -> Vec<Board> {
    let mut boards = Vec::new();
    for side in [6, 16, 64].repeat(20) {
        let mut board = any_board(rng, side);
        for _ in 0..200 {
            board.step(&[(); 8].map(|()| rng.choice(Action::ALL).filter(|_| rng.bool())));
            boards.push(board);
        }
    }
    boards
}

#[test]
fn keys_tell_boards_apart_and_fill_a_table_evenly() {
    let boards = played_boards(&mut Rng::with_seed(8));
    let positions: HashSet<_> = boards.iter().map(|it| (it.floor(), it.players())).collect();
    let keys: HashSet<u64> = boards.iter().map(Board::key).collect();
    assert_eq!(keys.len(), positions.len());
    for shift in (0..64).step_by(4) {
        let mut counts = [0; 16];
        keys.iter().for_each(|key| counts[(key >> shift) as usize % 16] += 1);
        assert!(counts.iter().all(|&count| count > keys.len() / 20), "{shift}: {counts:?}");
    }
}

#[test]
fn the_actions_left_out_are_those_that_never_change_anything() {
    let mut rng = Rng::with_seed(9);
    for board in played_boards(&mut rng) {
        let mut actions = [(); 8].map(|()| rng.choice(Action::ALL));
        let mut after = |action| {
            let mut next = board;
            actions[0] = action;
            next.step(&actions);
            next
        };
        for action in Action::ALL {
            let is_listed = board.effective_actions(0).any(|it| it == action);
            let changes = after(Some(action)) != after(None);
            let is_free = board.is_open(board.players()[0].ahead());
            assert!(is_listed == changes || is_listed && is_free, "{action:?} on\n{board}");
        }
    }
}
