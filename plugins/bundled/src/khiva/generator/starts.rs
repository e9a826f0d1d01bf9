//! Fair starts on a generated map: well apart, and with equal territory.

use turncoat_plugin_api::khiva::{Board, Facing, Player, Square, Squares};

use super::size::Size;
use crate::stable_rng::Rng;

/// The steps of one descent, per player. Doors make traps that only a fresh start gets out of.
const STEPS: usize = 100;
/// The best that this many descents find has to do.
const DESCENTS: usize = 8;

/// `floor` is connected, and has at least two squares per player.
pub(super) fn place(size: Size, floor: Squares, players: usize, rng: &mut Rng) -> Board {
    let board = |starts: &[Player]| Board::new(size.width, size.height, floor, starts).ok();
    let mut open: Vec<Square> = floor.iter().collect();
    let share = open.len() / players;
    let cost =
        |starts: &[Player]| board(starts).map_or(usize::MAX, |board| unfairness(&board, share));
    let (mut least, mut starts) = (usize::MAX, Vec::new());
    for _ in 0..DESCENTS {
        rng.shuffle(&mut open);
        let (cost, found) = descend(&open, players, cost, rng);
        if cost < least {
            (least, starts) = (cost, found);
        }
        if least == 0 {
            break;
        }
    }

    starts.sort_by_key(|start| (start.square.y, start.square.x));
    for start in &mut starts {
        let mut ways = Facing::ALL;
        rng.shuffle(&mut ways);
        start.facing = ways
            .into_iter()
            .find(|&way| floor.contains(start.square.towards(way)))
            .unwrap_or_default();
    }
    board(&starts).expect("the search only ever moves to valid boards")
}

/// Starts from the first squares of `open`, and moves one player at a time while that costs no more.
fn descend(
    open: &[Square],
    players: usize,
    cost: impl Fn(&[Player]) -> usize,
    rng: &mut Rng,
) -> (usize, Vec<Player>) {
    let mut starts: Vec<Player> =
        open[..players].iter().map(|&square| Player { square, ..Player::default() }).collect();
    let mut least = cost(&starts);
    for _ in 0..STEPS * players {
        if least == 0 {
            break;
        }
        let mut moved = starts.clone();
        let square = &mut moved[rng.below(players)].square;
        *square = match rng.below(3) {
            0 => open[rng.below(open.len())],
            steps => {
                (0..steps).fold(*square, |square, _| square.towards(Facing::ALL[rng.below(4)]))
            }
        };
        let cost = cost(&moved);
        if cost <= least {
            (starts, least) = (moved, cost);
        }
    }
    (least, starts)
}

/// 0 when the starts are good enough. `share` is a player's share of the floor.
fn unfairness(board: &Board, share: usize) -> usize {
    let players = board.players();
    let territories: Vec<usize> =
        (0..players.len()).map(|player| board.territory(player).len()).collect();
    let (least, most) = territories
        .iter()
        .fold((usize::MAX, 0), |(least, most), &it| (least.min(it), most.max(it)));
    let tolerance = if players.len() == 2 { 0 } else { (share / 12).max(1) };
    let spread = (most - least).saturating_sub(tolerance);
    // Without the sum, a step that helps one of several equally poor players would show no gain.
    let scatter: usize = territories.iter().map(|&it| it.abs_diff((least + most) / 2)).sum();
    let apart = share.isqrt() * 3 / 4;
    let crowding = |(i, one): (usize, &Player)| -> usize {
        let gap = |other: &Player| {
            one.square.x.abs_diff(other.square.x) + one.square.y.abs_diff(other.square.y)
        };
        players[..i].iter().map(|other| apart.saturating_sub(gap(other).into())).sum()
    };
    2 * spread
        + scatter * usize::from(spread > 0)
        + players.iter().enumerate().map(crowding).sum::<usize>()
}
