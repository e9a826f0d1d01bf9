//! `search` in positions with a known answer, and in whole games, always under a node limit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use turncoat_bundled::khiva::{Generator, Random, Search};
use turncoat_plugin_api::khiva::{Action, Board, Facing, Player, Square, View};
use turncoat_plugin_api::{Setup, Strategy, Turn};

const NODES: u64 = 1_000;

/// Player 0 is nearer to both doors of the left half, but needs 13 turns to shut them.
const TWO_DOORS: &str = "
    .........#######
    ...>............
    .........######.
    .........######.
    .........######.
    .........######.
    .........######.
    ................
    .........######.
    ###############.
    ###############.
    ###>............
";

fn setup(seed: u64, params: &[(&str, u64)]) -> Setup {
    Setup::new(seed).with_params(&BTreeMap::from_iter(params.iter().copied())).unwrap()
}

fn with_params(seed: u64, params: &[(&str, u64)]) -> Search {
    let mut search = Search::default();
    search.start(&setup(seed, params)).unwrap();
    search
}

fn search(seed: u64, nodes: u64) -> Search {
    with_params(seed, &[("nodes", nodes)])
}

/// One turn, with forced wins of up to `walls` walls.
fn act_with_table(text: &str, seed: u64, nodes: u64, walls: u64) -> (Action, Turn) {
    let mut bot = with_params(seed, &[("nodes", nodes), ("forced_walls", walls)]);
    let mut turn = Turn::unlimited();
    (bot.act(&text.parse().unwrap(), &mut turn), turn)
}

/// A turn by plans and search alone.
fn act(text: &str, seed: u64, nodes: u64) -> (Action, Turn) {
    act_with_table(text, seed, nodes, 0)
}

/// Whether it plays `action` on every seed, with the table of forced wins and without.
fn always_plays(text: &str, action: Action) -> bool {
    let plays = |seed, walls| act_with_table(text, seed, NODES, walls).0 == action;
    (0..8).all(|seed| plays(seed, 3) && plays(seed, 0))
}

/// The turns of the forced win that `bot` announces, and its action.
fn forced_win(bot: &mut Search, board: Board) -> Option<(u32, Action)> {
    let mut turn = Turn::unlimited();
    let action = bot.act(&View::new(board, 0, 0, 1_000).unwrap(), &mut turn);
    Some((turn.notes().strip_prefix("wins in ")?.split(' ').next()?.parse().ok()?, action))
}

/// Plays up to `turns` turns, and gives the last board and every action.
fn play(
    mut board: Board,
    turns: u32,
    mut choose: impl FnMut(&View) -> Action,
) -> (Board, Vec<Option<Action>>) {
    let mut history = Vec::new();
    for turn in 0..turns {
        if board.is_separated() {
            break;
        }
        let view = |me| View::new(board, me, turn, board.turn_limit()).unwrap();
        let actions: Vec<_> = (0..board.players().len()).map(|i| Some(choose(&view(i)))).collect();
        board.step(&actions);
        history.extend(actions);
    }
    (board, history)
}

fn self_play(board: Board, turns: u32, seed: u64) -> (Board, Vec<Option<Action>>) {
    let mut bots: Vec<Search> = (0..8).map(|i| search(seed * 8 + i, NODES)).collect();
    play(board, turns, |view| bots[view.me()].act(view, &mut Turn::unlimited()))
}

/// A board with about a quarter of walls.
fn scattered(seed: u64, width: u8, height: u8, players: usize) -> Board {
    let mut rng = Rng::with_seed(seed);
    let mut squares: Vec<Square> =
        (0..height).flat_map(|y| (0..width).map(move |x| Square::new(x, y))).collect();
    rng.shuffle(&mut squares);
    squares.truncate(players.max(squares.len() * 3 / 4));
    let place = |&square| Player { square, facing: Facing::ALL[rng.usize(..4)] };
    let players: Vec<Player> = squares[..players].iter().map(place).collect();
    Board::new(width.into(), height.into(), squares.into_iter().collect(), &players).unwrap()
}

#[test]
fn it_builds_the_wall_that_wins() {
    assert!(always_plays("....>...<", Action::Build));
}

#[test]
fn it_does_not_build_the_wall_that_loses() {
    assert!(always_plays(">......<...", Action::Move));
}

#[test]
fn it_claims_the_square_that_would_shut_it_out() {
    // Its own wall there would lose too, if the rival rotated.
    assert!(always_plays(">.<.....", Action::Move));
}

#[test]
fn it_finishes_a_cut_that_lies_beyond_its_depth() {
    for seed in 0..4 {
        let (board, _) = self_play(TWO_DOORS.parse().unwrap(), 30, seed);
        assert!(board.is_separated() && board.score(0) > board.score(1), "{board}");
    }
}

#[test]
fn it_defends_against_the_same_cut_when_there_is_time() {
    let nearer = TWO_DOORS.replace("###>............", "###............^");
    for seed in 0..4 {
        let (board, _) = self_play(nearer.parse().unwrap(), 30, seed);
        assert!(board.score(1) >= board.score(0), "{board}");
    }
}

#[test]
fn its_notes_show_the_walls_and_both_sides() {
    let (_, turn) = act(TWO_DOORS, 0, NODES);
    assert!(turn.notes().starts_with("depth ") && turn.notes().contains(", seals ("));
    let board: Board = TWO_DOORS.parse().unwrap();
    let mut floor = board.floor();
    let is_wall = |&square: &Square| turn.value_at(square) == Some(2.0);
    board.floor().iter().filter(is_wall).for_each(|wall| floor.remove(wall));
    assert_eq!(floor.len() + 2, board.floor().len());
    for (player, value) in board.players().iter().zip([1.0, -1.0]) {
        assert!(floor.area(player.square).iter().all(|at| turn.value_at(at) == Some(value)));
    }

    let (_, turn) = act(&format!("me: 1{TWO_DOORS}"), 0, NODES);
    assert!(turn.notes().contains(", fears ("), "{}", turn.notes());
}

#[test]
fn it_stops_when_the_outcome_is_settled() {
    assert!(act("....>...<", 0, u64::MAX).1.notes().starts_with("depth 1,"));
    assert!(act(TWO_DOORS, 0, u64::MAX).1.notes().starts_with("depth 5,"));
    let (action, turn) = act(">..#<..<", 0, u64::MAX);
    assert_eq!((action, turn.notes()), (Action::Clockwise, "alone in 3 squares"));
}

#[test]
fn it_stops_with_no_limit_at_all() {
    let view = View::new(scattered(1, 13, 13, 2), 0, 0, u32::MAX).unwrap();
    let mut turn = Turn::unlimited();
    Search::default().act(&view, &mut turn);
    assert!(turn.notes().starts_with("depth "), "{}", turn.notes());
}

#[test]
fn with_no_time_left_it_builds_no_blind_wall() {
    let view = View::new(scattered(1, 64, 64, 8), 0, 0, 100).unwrap();
    let mut turn = Turn::new(Duration::ZERO);
    assert_ne!(Search::default().act(&view, &mut turn), Action::Build);
    assert!(turn.notes().starts_with("depth 0,"), "{}", turn.notes());
}

#[test]
fn it_leaves_a_stand_off_but_holds_a_door_for_as_long_as_it_takes() {
    let repeated = |text: &str| {
        let (mut bot, view) = (search(0, NODES), text.parse().unwrap());
        let actions: Vec<_> = (0..30).map(|_| bot.act(&view, &mut Turn::unlimited())).collect();
        actions.iter().all(|&action| action == actions[0])
    };
    assert!(!repeated(".......\n.......\n..>.<..\n.......\n......."));
    assert!(repeated(">.<....."));
}

#[test]
fn a_new_instance_each_turn_plays_the_same_game() {
    for board in [scattered(5, 8, 8, 2), scattered(5, 13, 13, 2), scattered(4, 20, 9, 3)] {
        let mut states = vec![Search::default().save().unwrap(); board.players().len()];
        let restarted = play(board, 40, |view| {
            let mut bot = search(view.me() as u64, NODES);
            bot.restore(&states[view.me()]).unwrap();
            let action = bot.act(view, &mut Turn::unlimited());
            states[view.me()] = bot.save().unwrap();
            action
        });
        assert_eq!(restarted, self_play(board, 40, 0));
        assert_ne!(restarted.1, self_play(board, 40, 1).1);
    }
}

#[test]
fn it_plays_any_size_and_never_walls_itself_in_at_once() {
    for (seed, (width, height, players)) in
        (0..).zip([(2, 1, 2), (1, 64, 2), (64, 2, 5), (3, 3, 8), (17, 33, 4), (64, 64, 8)])
    {
        let board = scattered(seed, width, height, players);
        let mut bot = search(seed, NODES);
        let (after, _) = play(board, 3, |view| match view.me() {
            0 => bot.act(view, &mut Turn::unlimited()),
            _ => Action::Clockwise,
        });
        assert!(after.score(0).value() >= board.score(0).value() * 0.9, "{after}");
    }
}

#[test]
fn it_beats_random() {
    for seed in 0..4 {
        let board = scattered(seed, 9, 9, 2);
        let (mut bot, mut random) = (search(seed, NODES), Random::default());
        let (board, _) = play(board, board.turn_limit(), |view| match view.me() {
            0 => bot.act(view, &mut Turn::unlimited()),
            _ => random.act(view, &mut Turn::unlimited()),
        });
        assert!(board.score(0) > board.score(1), "{board}");
    }
}

/// Checks a win by the referee's rules, against every way that the opponent could walk.
fn wins_within(
    turns: u32,
    bot: &mut Search,
    board: Board,
    seen: &mut BTreeSet<(u64, u32)>,
) -> bool {
    if board.is_separated() {
        return board.score(0) > board.score(1);
    }
    if !seen.insert((board.key(), turns)) {
        return true;
    }
    let Some((needed, action)) = forced_win(bot, board) else { return false };
    needed <= turns
        && [Action::Move, Action::Clockwise, Action::AntiClockwise].into_iter().all(|reply| {
            let mut next = board;
            next.step(&[Some(action), Some(reply)]);
            wins_within(needed - 1, bot, next, seen)
        })
}

#[test]
fn an_announced_win_beats_every_walk() {
    let mut wins = 0;
    for (round, generator) in (0..).zip([Generator::Maze, Generator::Rooms]) {
        let floor = generator.map((9, 9), 2, 0, round).floor();
        let (mut squares, mut rng) = (Vec::from_iter(floor.iter()), Rng::with_seed(round));
        let mut bot = search(0, NODES);
        for _ in 0..30 {
            rng.shuffle(&mut squares);
            let place = |i| Player { square: squares[i], facing: Facing::ALL[rng.usize(..4)] };
            let board = Board::new(9, 9, floor, &[0, 1].map(place)).unwrap();
            if let Some((turns, _)) = forced_win(&mut bot, board) {
                assert!(wins_within(turns, &mut bot, board, &mut BTreeSet::new()), "{board}");
                wins += 1;
            }
        }
    }
    assert!(wins >= 4, "{wins}");
}

#[test]
fn it_wins_by_first_shutting_a_door() {
    let maze = "
        ...#.#...
        ##.#.#.#.
        ...#.....
        .###.###.
        ...#.#...
        ##.#.#.#.
        .#.....#.
        .#.#####.
        ...>..>..
    ";
    let board = maze.parse().unwrap();
    assert!(wins_within(19, &mut search(0, NODES), board, &mut BTreeSet::new()));
    assert_eq!(forced_win(&mut with_params(0, &[("nodes", NODES), ("doors", 0)]), board), None);
}

#[test]
fn it_refuses_a_weight_out_of_range() {
    let error = Search::default().start(&setup(0, &[("territory", 5)])).unwrap_err();
    assert!(error.to_string().contains("`territory` must be from 0 to 4, not 5"), "{error}");
}
