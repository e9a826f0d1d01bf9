//! Who wins, and what is drawn.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tron::Direction::{self, East, North, South, West};
use tron::Position;
use turncoat_plugin_api::scene::{Fill, Shape};
use turncoat_plugin_api::{Rules, Start};

fn on(map: &str) -> Position {
    Position::new(&Start::new(0, 2).with_map(map)).unwrap()
}

#[test]
fn every_way_to_end_has_its_scores_and_its_words() {
    let (apart, near, touching) = ("5 2\n1   2\n#   #", "3 2\n1 2\n   ", "2 2\n12\n  ");
    for (map, moves, first_score, status) in [
        (apart, [Some(East), Some(South)], 1.0, "seat 0 wins: seat 1 crashed"),
        (apart, [Some(North), Some(West)], 0.0, "seat 1 wins: seat 0 crashed"),
        (apart, [Some(West), Some(East)], 0.5, "a draw: both crashed"),
        (apart, [Some(East), None], 1.0, "seat 0 wins: seat 1 gave no move"),
        (apart, [None, None], 0.5, "a draw: both gave no move"),
        (apart, [None, Some(South)], 0.5, "a draw: seat 0 gave no move, and seat 1 crashed"),
        (near, [Some(East), Some(West)], 0.5, "a draw: the players met head-on"),
        (touching, [Some(East), Some(West)], 0.5, "a draw: the players met head-on"),
        (touching, [Some(East), Some(South)], 0.0, "seat 1 wins: seat 0 crashed"),
    ] {
        let mut game = on(map);
        game.advance(&moves);
        assert_eq!(game.to_act(), [0; 0], "{status}");
        assert_eq!(game.scores(), [first_score, 1.0 - first_score], "{status}");
        assert_eq!(game.scene(None).unwrap().status, status);
    }
}

#[test]
fn a_crash_is_allowed_and_is_listed_only_when_there_is_no_other_move() {
    let game = on("4 2\n1#2 \n##  ");
    assert!(game.check(1, &West).is_ok());
    assert_eq!(game.legal_actions(0), Direction::ALL);
    assert_eq!(game.legal_actions(1), [East, South]);
}

#[test]
fn the_scene_has_trails_heads_territory_and_one_mark_of_separation() {
    let mut game = on("5 3\n  1  \n#    \n    2");
    let scenes = [[South, West], [South, North], [West, East]].map(|moves| {
        game.advance(&moves.map(Some));
        game.scene(None).unwrap()
    });
    let marks = scenes.each_ref().map(|scene| scene.mark.as_deref());
    assert_eq!(marks, [None, Some("separated"), None]);
    let scene = &scenes[1];
    let fills = [(0, 1), (2, 0), (2, 1), (4, 2), (0, 0)].map(|(x, y)| scene.fill_at(x, y));
    assert_eq!(fills, [Fill::Solid, Fill::Seat(0), Fill::Seat(0), Fill::Seat(1), Fill::Empty]);
    let heads: Vec<_> = scene.pieces.iter().map(|it| (it.x, it.y, it.shape, it.seat)).collect();
    assert_eq!(heads, [(2, 2, Shape::Arrow(2), Some(0)), (3, 1, Shape::Arrow(0), Some(1))]);
    assert_eq!(scene.charts, [("territory".into(), vec![5.0, 3.0])]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The model keeps the open squares in a list, and shares no code with the rules.
    #[test]
    fn games_go_as_in_a_plain_model(
        mut squares in Just((0..20).map(|it| (it % 5, it / 5)).collect::<Vec<(i32, i32)>>())
            .prop_shuffle(),
        walls in 0..6usize,
        choices in prop::collection::vec([0..40usize, 0..40usize], 10),
    ) {
        let mut heads = [squares.remove(0), squares.remove(0)];
        let mut floor = squares.split_off(walls);
        let text = |floor: &[(i32, i32)], heads: [(i32, i32); 2]| {
            let letter = |square| match heads.iter().position(|&head| head == square) {
                Some(player) => ['1', '2'][player],
                None if floor.contains(&square) => ' ',
                None => '#',
            };
            let row = |y| (0..5).map(|x| letter((x, y))).chain(['\n']).collect::<String>();
            format!("5 4\n{}", (0..4).map(row).collect::<String>())
        };
        let mut game = on(&text(&floor, heads));
        for choice in choices {
            prop_assert_eq!(game.to_act(), [0, 1]);
            prop_assert_eq!(game.view(0), text(&floor, heads).parse().unwrap());
            prop_assert_eq!(game.view(1), text(&floor, [heads[1], heads[0]]).parse().unwrap());
            let moves = [0, 1].map(|seat| match (choice[seat], game.legal_actions(seat)) {
                (0, _) => None,
                (any @ 1..=4, _) => Some(Direction::ALL[any - 1]),
                (any, listed) => Some(listed[any % listed.len()]),
            });
            game.advance(&moves);
            heads = [0, 1].map(|seat| match (heads[seat], moves[seat]) {
                ((x, y), Some(North)) => (x, y - 1),
                ((x, y), Some(East)) => (x + 1, y),
                ((x, y), Some(South)) => (x, y + 1),
                ((x, y), Some(West)) => (x - 1, y),
                (head, None) => head,
            });
            let lives = heads.map(|head| f64::from(floor.contains(&head) && heads[0] != heads[1]));
            if lives != [1.0; 2] {
                let lead = (lives[0] - lives[1]) / 2.0;
                prop_assert_eq!(game.scores(), [0.5 + lead, 0.5 - lead]);
                break;
            }
            floor.retain(|square| !heads.contains(square));
        }
        prop_assert!(game.to_act().is_empty());
    }
}
