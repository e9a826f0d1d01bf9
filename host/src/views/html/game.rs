//! A replay as a page draws it: a frame for each position, holding what changed since the last.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use serde_json::{Value, json};
use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::{Fill, Piece, Shape};

use crate::contracts::{SeatResult, SeatTurn};
use crate::records::Replay;
use crate::views::squares;

pub fn game(replay: &Replay) -> Value {
    let (record, info) = (&replay.record, replay.game());
    let (mut pieces, mut charts, mut legend) =
        (Numbering::new(), Numbering::new(), Numbering::new());
    let (mut shown, mut previous) = (BTreeSet::new(), None::<&Scene>);
    let mut frames = Vec::new();
    for (turn, step) in replay.scenes.steps().iter().enumerate() {
        let scene = &step.scene;
        let stacked = count_repeats(&scene.pieces, |piece| (piece.x, piece.y));
        let present: BTreeSet<usize> = stacked.map(|piece| pieces.number(piece)).collect();
        let figures = count_repeats(&scene.charts, |(name, _)| name)
            .map(|((name, values), repeat)| (charts.number((name, repeat)), values));
        for (fill, meaning) in &scene.legend {
            legend.number((code(*fill), meaning));
        }
        let fills = step.changes.iter().flat_map(|&(index, fill)| [index, code(fill)]);
        let play = |seat: SeatTurn| json!([seat.action, seat.think_us, seat.out]);
        let mut frame = json!({
            "fills": fills.collect::<Vec<_>>(),
            "pieces": present.symmetric_difference(&shown).collect::<Vec<_>>(),
            "charts": figures.collect::<Vec<_>>(),
            "status": scene.status,
            "mark": scene.mark,
            "plays": replay.decision(turn).seats.into_iter().map(play).collect::<Vec<_>>(),
        });
        let layout = |scene: &Scene| (scene.width, scene.height, scene.axes);
        if previous.map(layout) != Some(layout(scene)) {
            frame["grid"] = grid(scene);
        }
        if previous.is_none_or(|previous| previous.lines != scene.lines) {
            frame["text"] = scene.lines.join("\n").into();
        }
        frames.push(frame);
        (shown, previous) = (present, Some(scene));
    }
    let seat = |seat: &SeatResult| {
        let SeatResult { bot, build, score, rank, out, metrics, .. } = seat;
        json!({ "bot": bot, "build": build, "score": score, "rank": rank, "out": out, "metrics": metrics })
    };
    json!({
        "id": info.id,
        "match": record.name.as_ref().unwrap_or(&record.match_id),
        "index": record.index.to_string(),
        "budget_ms": record.budget_ms,
        "pace_ms": info.pace.as_millis() as u64,
        "score_name": info.score_name,
        "seats": record.seats.iter().map(seat).collect::<Vec<_>>(),
        "won": record.won,
        "mismatch": replay.mismatch,
        "pieces": pieces.items.into_iter().map(piece).collect::<Vec<_>>(),
        "charts": charts.items.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "legend": legend.items,
        "events": record.events,
        "frames": frames,
    })
}

fn grid(scene: &Scene) -> Value {
    json!({
        "columns": (0..scene.width).map(|x| squares::column(scene, x)).collect::<Vec<_>>(),
        "rows": (0..scene.height).map(|y| squares::row(scene, y)).collect::<Vec<_>>(),
        "lines": (0..scene.height).map(|y| squares::flip(scene, y)).collect::<Vec<_>>(),
        "axes": scene.axes,
    })
}

/// The kind of fill in the low three bits, and its seat above them.
fn code(fill: Fill) -> u16 {
    match fill {
        Fill::Solid => 1,
        Fill::Dim => 2,
        Fill::Seat(seat) => 3 | u16::from(seat) << 3,
        Fill::Tint(seat) => 4 | u16::from(seat) << 3,
        _ => 0,
    }
}

/// Fields at their defaults are left out, since a long game has thousands of pieces.
fn piece((piece, layer): (&Piece, usize)) -> Value {
    let mut value = json!(piece);
    if let Shape::Arrow(turns) = piece.shape {
        (value["shape"], value["turns"]) = ("arrow".into(), turns.into());
    }
    value["layer"] = layer.into();
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, field| !(field.is_null() || *field == false || *field == ""));
    }
    value
}

/// Each item, with how many before it have the same key.
fn count_repeats<'a, T, K: Hash + Eq>(
    items: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> impl Iterator<Item = (&'a T, usize)> {
    let mut counts = HashMap::new();
    items
        .iter()
        .map(move |item| (item, *counts.entry(key(item)).and_modify(|it| *it += 1).or_insert(0)))
}

/// Numbers distinct items, so that one which many frames have is written only once.
struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T: Copy + Hash + Eq> Numbering<T> {
    fn new() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}
