//! Distances in turns, in which a rotation costs as much as a move.

use super::grid::Grid;
use super::{Facing, Player, Square, Squares};

const UNREACHED: u16 = u16::MAX;
const WALL: u16 = u16::MAX - 1;

/// A number of turns for each square and facing. Other players are no obstacle.
///
/// ```
/// use turncoat_plugin_api::khiva::{Board, Distances, Square};
///
/// let board: Board = "<...<".parse()?;
/// let [left, right] = [board.players()[0], board.players()[1]];
/// let middle = Square::new(2, 0);
///
/// // Both are two squares away, but one has to turn round first.
/// let race = Distances::to_claim(&board.floor(), middle);
/// assert_eq!((race.get(left), race.get(right)), (Some(4), Some(2)));
///
/// let walk = Distances::from_player(&board.floor(), left);
/// assert_eq!(walk.least(middle), Some(4));
/// assert_eq!(walk.get(right), Some(8));
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Distances {
    grid: Grid,
    turns: Vec<[u16; 4]>,
}

impl Distances {
    /// The turns that `player` needs to stand on each square of `floor` with each facing.
    pub fn from_player(floor: &Squares, player: Player) -> Self {
        Self::breadth_first(floor, &[player], 0, 1)
    }

    /// The turns that a player needs, from each square of `floor` and each facing, to claim
    /// `square`: to move onto it or build on it. The turn of the claim counts, so it is 1 for a
    /// player that has the square ahead. The square itself need not be in `floor`.
    pub fn to_claim(floor: &Squares, square: Square) -> Self {
        let facing_it =
            |facing: Facing| Player { square: square.towards(facing.opposite()), facing };
        Self::breadth_first(floor, &Facing::ALL.map(facing_it), 1, -1)
    }

    /// The turns for this square and facing, or `None` if there is no way.
    #[inline]
    pub fn get(&self, player: Player) -> Option<u32> {
        let turns = self.turns[self.grid.cell(player.square)?][player.facing as usize];
        (turns < WALL).then_some(turns.into())
    }

    /// The least turns for this square with any facing, or `None` if there is no way.
    #[inline]
    pub fn least(&self, square: Square) -> Option<u32> {
        let turns = self.turns[self.grid.cell(square)?].into_iter().fold(UNREACHED, u16::min);
        (turns < WALL).then_some(turns.into())
    }

    /// Searches breadth first from `starts`, walking forwards if `sign` is 1 and backwards if -1.
    fn breadth_first(floor: &Squares, starts: &[Player], first: u16, sign: isize) -> Self {
        let (grid, mut turns) = Grid::of(floor, [[WALL; 4], [UNREACHED; 4]]);
        let steps = grid.steps().map(|step| step * 4 * sign);
        let states = turns.as_flattened_mut();
        let mut queue = vec![0u16; states.len()];
        let (mut head, mut tail) = (0, 0);
        for start in starts.iter().filter(|start| floor.contains(start.square)) {
            if let Some(cell) = grid.cell(start.square) {
                let state = cell * 4 + start.facing as usize;
                (states[state], queue[tail]) = (first, state as u16);
                tail += 1;
            }
        }
        while head < tail {
            let state = usize::from(queue[head]);
            head += 1;
            let later = states[state] + 1;
            let turned = |quarters| state & !3 | (state + quarters) & 3;
            for next in [state.wrapping_add_signed(steps[state & 3]), turned(1), turned(3)] {
                // Whether a state is new is unpredictable, so this does without a branch.
                let is_new = states[next] == UNREACHED;
                states[next] = std::hint::select_unpredictable(is_new, later, states[next]);
                queue[tail] = next as u16;
                tail += usize::from(is_new);
            }
        }
        Self { grid, turns }
    }
}
