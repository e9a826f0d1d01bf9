//! Plays for the squares that it reaches before the opponent, and fills its room once it is alone.

use serde::Deserialize;
use tron::{Direction, Grid, Square, Territory, Tron, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

/// More than any lead in territory.
const WIN: f64 = 1e9;

/// The parameters, each in squares of territory.
#[derive(Deserialize)]
#[serde(default)]
pub struct Flood {
    /// What each exit of a square adds to it: open floor is easier to fill than a corridor.
    openness: f64,
    /// What each wall beside the next square adds to a move.
    hug: f64,
    /// The lead that a draw is worth.
    draw: f64,
}

impl Default for Flood {
    fn default() -> Self {
        Self { openness: 1.0, hug: 0.1, draw: -10.0 }
    }
}

impl Strategy<Tron> for Flood {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        *self = setup.params()?;
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Direction {
        let (grid, territory) = (view.grid(), Territory::of(view));
        for (squares, value) in territory.squares.iter().zip([1.0, -1.0]) {
            squares.iter().for_each(|&square| turn.value(square, value));
        }
        turn.name_value(1.0, "its territory");
        turn.name_value(-1.0, "the opponent's");
        turn.note(if territory.is_separated { "room after:" } else { "least lead after:" });
        let mut best = (f64::NEG_INFINITY, Direction::North);
        for (way, square) in grid.exits(view.me()) {
            let worth = if territory.is_separated {
                room(grid, square) as f64
            } else {
                self.least_lead(view, way)
            };
            turn.note(format_args!("{way} {worth:.0}"));
            let worth = worth + self.hug * (4 - grid.exits(square).count()) as f64;
            if worth > best.0 {
                best = (worth, way);
            }
        }
        best.1
    }
}

impl Flood {
    /// The lead after `way`, which leads to floor, and the opponent's best answer to it.
    fn least_lead(&self, view: &View, way: Direction) -> f64 {
        let leads = view.grid().exits(view.opponent()).map(|(answer, _)| {
            let mut next = view.clone();
            match next.play([Some(way), Some(answer)]) {
                [None, None] => self.lead(&next),
                _ => self.draw,
            }
        });
        leads.fold(WIN, f64::min)
    }

    fn lead(&self, view: &View) -> f64 {
        let [mine, theirs] = Territory::of(view).squares.map(|squares| {
            let exits: usize = squares.iter().map(|&it| view.grid().exits(it).count()).sum();
            squares.len() as f64 + self.openness * exits as f64
        });
        mine - theirs
    }
}

/// The floor that is left to a player that enters `square`. Where that splits the floor, it can
/// have only one of the parts.
fn room(grid: &Grid, square: Square) -> usize {
    let mut grid = grid.clone();
    grid.set_wall(square, true);
    grid.exits(square).map(|(_, next)| grid.reach(next)).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_keeps_out_of_a_corridor_and_shows_the_territory() {
        let (view, mut turn) =
            ("7 3\n    ###\n   1  2\n    ###".parse().unwrap(), Turn::unlimited());
        assert_ne!(Flood::default().act(&view, &mut turn), Direction::East);
        assert_eq!(
            [(0, 0), (5, 1), (5, 0)].map(|it| turn.value_at(it)),
            [Some(1.0), Some(-1.0), None]
        );
        assert!(turn.notes().contains("east 0"), "{}", turn.notes());
    }

    #[test]
    fn alone_it_takes_the_room_that_it_can_use() {
        // To the west are five squares in two arms, and to the east four in a row.
        let view = "6 5\n ####2\n #####\n 1    \n #####\n #####".parse().unwrap();
        assert_eq!(Flood::default().act(&view, &mut Turn::unlimited()), Direction::East);
    }

    #[test]
    fn draw_decides_whether_it_risks_meeting_head_on() {
        let view: View = "4 1\n 1 2".parse().unwrap();
        for (draw, way) in [(50.0, Direction::East), (-50.0, Direction::West)] {
            let mut flood = Flood::default();
            flood
                .start(&Setup::new(0).with_params(&BTreeMap::from([("draw", draw)])).unwrap())
                .unwrap();
            assert_eq!(flood.act(&view, &mut Turn::unlimited()), way);
        }
    }
}
