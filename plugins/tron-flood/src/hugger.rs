//! Keeps to the walls, and pays the opponent no heed.

use tron::{Direction, Tron, View};
use turncoat_plugin_api::{Strategy, Turn};

#[derive(Default)]
pub struct Hugger;

impl Strategy<Tron> for Hugger {
    fn act(&mut self, view: &View, _turn: &mut Turn) -> Direction {
        let grid = view.grid();
        let tightest = grid.exits(view.me()).min_by_key(|&(_, square)| {
            let exits = grid.exits(square).count();
            (exits == 0, exits)
        });
        tightest.map_or(Direction::North, |(way, _)| way)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_the_wall_over_the_open_and_over_a_dead_end() {
        let view = "4 4\n #  \n1   \n    \n#  2".parse().unwrap();
        assert_eq!(Hugger.act(&view, &mut Turn::unlimited()), Direction::South);
    }
}
