//! Checks a scene from the rules, so that the views can trust it.

use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::{Fill, MAX_SIZE};

use crate::base::limits::SHAPES_PER_TURN;
use crate::base::shape::Shape;
use crate::base::text;

/// Says what is wrong with a scene of a game of `seats`, if anything.
pub fn check(scene: &Scene, seats: usize) -> Result<(), String> {
    let Scene { width, height, fills, pieces, charts, .. } = scene;
    if *width.max(height) > MAX_SIZE {
        return Err(format!(
            "its grid is {width} by {height}, over the limit of {MAX_SIZE} a side"
        ));
    }
    if fills.len() != width * height {
        return Err(format!("it has {} fills for a grid of {width} by {height}", fills.len()));
    }
    if let Some(piece) = pieces.iter().find(|piece| piece.x >= *width || piece.y >= *height) {
        let (x, y) = (piece.x, piece.y);
        return Err(format!("a piece at ({x}, {y}) is off its grid of {width} by {height}"));
    }
    let filled = fills.iter().filter_map(|fill| match *fill {
        Fill::Seat(seat) | Fill::Tint(seat) => Some(seat),
        _ => None,
    });
    let mut coloured =
        filled.chain(pieces.iter().filter_map(|piece| piece.seat)).chain(scene.mark_seat);
    if let Some(seat) = coloured.find(|&seat| usize::from(seat) >= seats) {
        return Err(format!("it colours seat {seat} in a game of {}", text::count(seats, "seat")));
    }
    if scene.shapes.len() > SHAPES_PER_TURN {
        let count = scene.shapes.len();
        return Err(format!("it has {count} shapes, over the limit of {SHAPES_PER_TURN}"));
    }
    for line in &scene.shapes {
        Shape::parse(line).map_err(|cause| format!("{:?}: {cause}", text::clip(line, 100)))?;
    }
    let is_sound = |values: &[f64]| values.len() == seats && values.iter().all(|it| it.is_finite());
    match charts.iter().find(|(_, values)| !is_sound(values)) {
        Some((name, _)) => Err(format!("its chart {name:?} lacks one finite number for each seat")),
        None => Ok(()),
    }
}
