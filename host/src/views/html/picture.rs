//! A small picture of how a game ended, for its card in a report.

use serde_json::{Value, json};

use super::{drawings, game};
use crate::contracts::Record;
use crate::records::{Replay, Replayer};
use crate::views::squares;

/// A larger board or a longer game goes without a picture.
const MOST_SQUARES: usize = 100 * 100;
const MOST_SHAPES: usize = 600;
const MOST_TURNS: usize = 5000;

/// See `Picture` in `data.d.ts`.
pub fn of(replayer: &mut Replayer, record: &Record) -> Option<Value> {
    let is_long = record.seats.iter().any(|seat| seat.think_us.len() > MOST_TURNS);
    if is_long || record.is_of_a_task() {
        return None;
    }
    let replay = replayer.open(record.clone()).ok()?;
    let scene = replay.scenes.get(replay.turns());
    if scene.fills.is_empty() {
        return last_shapes(&replay);
    } else if scene.fills.len() > MOST_SQUARES {
        return None;
    }
    let rows = (0..scene.height).map(|line| squares::flip(&scene, line));
    let fills = rows.flat_map(|y| (0..scene.width).map(move |x| (x, y)));
    let fills = Vec::from_iter(fills.map(|(x, y)| game::code(scene.fill_at(x, y))));
    let runs = fills.chunk_by(u16::eq).map(|run| (run[0], run.len()));
    let pieces = scene.pieces.iter().take(MOST_SHAPES);
    let pieces = pieces.map(|piece| (piece.x, squares::flip(&scene, piece.y), piece.seat));
    Some(json!({ "grid": {
        "width": scene.width,
        "height": scene.height,
        "runs": Vec::from_iter(runs),
        "pieces": Vec::from_iter(pieces),
    }}))
}

/// The game's own, or else those of the first seat that drew any.
fn last_shapes(replay: &Replay) -> Option<Value> {
    let own = Vec::from_iter(replay.scenes.steps().iter().map(|step| &step.scene.shapes));
    let events = || replay.record.events.iter().filter(|event| !event.shapes.is_empty());
    let seat =
        events().map(|event| event.seat).min().filter(|_| own.iter().all(|it| it.is_empty()));
    let drawings = match seat {
        Some(seat) => events().filter(|it| it.seat == seat).map(|event| &event.shapes).collect(),
        None => own,
    };
    let (first, last) = (drawings.first()?, drawings.last()?);
    let kept = first.iter().map(|line| drawings::shape(line)).filter(|it| it["keep"] == true);
    let shapes = Vec::from_iter(kept.chain(last.iter().map(|line| drawings::shape(line))));
    (1..=MOST_SHAPES).contains(&shapes.len()).then(|| json!({ "shapes": shapes, "seat": seat }))
}
