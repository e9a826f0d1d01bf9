//! What a scene's squares are called, and where they are drawn.

use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::{Axes, Piece};

pub fn has_grid(scene: &Scene) -> bool {
    scene.width > 0 && scene.height > 0
}

/// Letters go on from `z` with `aa`, as in a spreadsheet.
pub fn column(scene: &Scene, x: usize) -> String {
    let letter = |number: usize| char::from(b'a' + (number % 26) as u8);
    match scene.axes {
        Axes::Chess => (x / 26).checked_sub(1).into_iter().chain([x]).map(letter).collect(),
        _ => x.to_string(),
    }
}

pub fn row(scene: &Scene, y: usize) -> String {
    (y + usize::from(scene.axes == Axes::Chess)).to_string()
}

/// The characters that the longest row name needs, and at least 2.
pub fn row_name_width(scene: &Scene) -> usize {
    row(scene, scene.height.saturating_sub(1)).len().max(2)
}

/// The `y` that is drawn `line` rows from the top, and the other way round.
pub fn flip(scene: &Scene, line: usize) -> usize {
    if scene.axes == Axes::Chess { scene.height.saturating_sub(line + 1) } else { line }
}

/// The name of a square, as it is typed.
pub fn name(scene: &Scene, (x, y): (usize, usize)) -> String {
    column(scene, x) + &row(scene, y)
}

/// The square that `text` names.
pub fn find(scene: &Scene, text: &str) -> Option<(usize, usize)> {
    (0..scene.width).find_map(|x| {
        let rest = text.strip_prefix(&column(scene, x))?;
        Some((x, (0..scene.height).find(|&y| row(scene, y) == rest)?))
    })
}

/// The uppermost piece on each square, in the order of the scene's fills.
pub fn top_pieces(scene: &Scene) -> Vec<Option<&Piece>> {
    let mut top = vec![None; scene.width * scene.height];
    scene.pieces.iter().for_each(|piece| top[piece.y * scene.width + piece.x] = Some(piece));
    top
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_square_of_a_wide_chess_grid_has_a_name_of_its_own() {
        let mut scene = Scene::grid(255, 12);
        scene.axes = Axes::Chess;
        assert_eq!([0, 25, 26, 254].map(|x| column(&scene, x)), ["a", "z", "aa", "iu"]);
        for square in (0..255).map(|x| (x, x % 12)) {
            assert_eq!(find(&scene, &name(&scene, square)), Some(square));
        }
    }
}
