//! A radio-spies position as a scene.

use super::{MAX_ATTEMPTS, Probe, Square, View};
use crate::Scene;
use crate::scene::{Axes, Fill, Piece, Shape};

/// Shows those transmitters of `layout` that are still hidden, too.
pub fn draw(view: &View, layout: &[Square]) -> Scene {
    let mut scene = Scene::grid(view.size(), view.size());
    let is_explained = |probe: &&Probe| {
        view.found().filter(|&spy| probe.square.hears(spy)).count() >= probe.stations.into()
    };
    for probe in view.probes().iter().filter(is_explained) {
        for square in view.squares().filter(|&square| probe.square.hears(square)) {
            scene.fill(square.x.into(), square.y.into(), Fill::Dim);
        }
    }
    let piece = |at: Square, shape| Piece::new(at.x.into(), at.y.into(), shape);
    for &spy in layout.iter().filter(|&&spy| !view.is_probed(spy)) {
        let mut hidden = piece(spy, Shape::Diamond).meaning("hidden from the bot");
        hidden.hollow = true;
        scene.pieces.push(hidden);
    }
    for probe in view.probes() {
        let (shape, meaning) =
            if probe.here { (Shape::Diamond, "found") } else { (Shape::Circle, "reading") };
        let mut reading = piece(probe.square, shape).label(probe.stations).meaning(meaning);
        reading.seat = (!probe.here).then_some(0);
        reading.highlighted = view.probes().last() == Some(probe);
        scene.pieces.push(reading);
    }
    let (found, attempts) = (view.found().count(), view.attempts());
    let left = match MAX_ATTEMPTS.checked_sub(attempts) {
        Some(left) => format!("{left} left"),
        None => format!("over the limit of {MAX_ATTEMPTS}"),
    };
    scene.axes = Axes::Chess;
    scene.legend = vec![(Fill::Dim, "ruled out".into())];
    scene.charts =
        vec![("attempts".into(), vec![attempts.into()]), ("found".into(), vec![found as f64])];
    scene.status = format!("{found} of {} found; attempts: {attempts}, {left}", view.spies());
    scene.mark = view.probes().last().filter(|probe| probe.here).map(|_| "find".into());
    scene
}
