//! The picture of a position.

use turncoat_plugin_api::scene::{Fill, Piece, Scene, Shape};

use crate::{Crash, Position, Territory, View};

pub fn draw(position: &Position) -> Scene {
    let Position { view, trails, last_moves, crashes } = position;
    let grid = view.grid();
    let mut scene = Scene::grid(grid.width().into(), grid.height().into());
    for wall in grid.squares().filter(|&square| grid.is_wall(square)) {
        scene.fill(wall.x.into(), wall.y.into(), Fill::Solid);
    }
    for (seat, head) in view.heads().into_iter().enumerate() {
        for square in &trails[seat] {
            scene.fill(square.x.into(), square.y.into(), Fill::Seat(seat as u8));
        }
        scene.fill(head.x.into(), head.y.into(), Fill::Empty);
        let shape = last_moves[seat].map_or(Shape::Circle, |way| Shape::Arrow(way as u8 - 1));
        let mut piece = Piece::new(head.x.into(), head.y.into(), shape).seat(seat);
        piece.crossed = crashes[seat].is_some();
        scene.pieces.push(piece.meaning(if crashes[seat].is_some() { "crashed" } else { "head" }));
    }
    scene.legend = vec![(Fill::Solid, "wall".into()), (Fill::Seat(0), "trail".into())];

    let territory = Territory::of(view);
    let sizes = territory.squares.each_ref().map(Vec::len);
    scene.charts.push(("territory".into(), sizes.map(|size| size as f64).to_vec()));
    scene.status = result(*crashes).unwrap_or_else(|| {
        let apart = if territory.is_separated { "separated; " } else { "" };
        format!("{apart}territory {} to {}", sizes[0], sizes[1])
    });
    if *crashes == [None; 2] && territory.is_separated && could_meet_before(position) {
        scene.mark = Some("separated".into());
    }
    scene
}

/// Whether the players shared any floor one turn ago.
fn could_meet_before(Position { view, trails, .. }: &Position) -> bool {
    let [Some(&first), Some(&second)] = trails.each_ref().map(|trail| trail.last()) else {
        return false;
    };
    let mut grid = view.grid().clone();
    view.heads().into_iter().for_each(|head| grid.set_wall(head, false));
    !Territory::of(&View::new(grid, [first, second])).is_separated
}

fn result(crashes: [Option<Crash>; 2]) -> Option<String> {
    let did = |crash| if crash == Crash::NoMove { "gave no move" } else { "crashed" };
    Some(match crashes {
        [None, None] => return None,
        [Some(Crash::HeadOn), _] => "a draw: the players met head-on".into(),
        [Some(first), Some(second)] if first == second => format!("a draw: both {}", did(first)),
        [Some(first), Some(second)] => {
            format!("a draw: seat 0 {}, and seat 1 {}", did(first), did(second))
        }
        [None, Some(crash)] => format!("seat 0 wins: seat 1 {}", did(crash)),
        [Some(crash), None] => format!("seat 1 wins: seat 0 {}", did(crash)),
    })
}
