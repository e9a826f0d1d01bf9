//! The shapes of a replay: the game's own, and those that its bots drew.

use serde_json::{Value, json};

use super::document::without_defaults;
use super::numbering::Numbering;
use crate::base::shape::Shape;
use crate::records::Replay;

#[derive(Default)]
pub struct Drawings<'a> {
    lines: Numbering<&'a str>,
    /// See `Game.drawings` in `data.d.ts`.
    pub drawings: Vec<Value>,
}

impl<'a> Drawings<'a> {
    pub fn of(replay: &'a Replay) -> Self {
        let mut all = Self::default();
        let mut last: &[String] = &[];
        for (turn, step) in replay.scenes.steps().iter().enumerate() {
            if step.scene.shapes != last {
                all.add(turn, None, &step.scene.shapes);
            }
            last = &step.scene.shapes;
        }
        for event in replay.record.events.iter().filter(|event| !event.shapes.is_empty()) {
            all.add(event.turn as usize, Some(event.seat), &event.shapes);
        }
        all
    }

    fn add(&mut self, turn: usize, seat: Option<usize>, lines: &'a [String]) {
        let numbers = Vec::from_iter(lines.iter().map(|line| self.lines.number(line)));
        self.drawings.push(json!([turn, seat, numbers]));
    }

    /// A record that was edited may have a line that is no shape.
    pub fn shapes(&self) -> impl Iterator<Item = Value> {
        self.lines.items.iter().map(|line| shape(line))
    }
}

pub fn shape(line: &str) -> Value {
    Shape::parse(line).map_or(Value::Null, |shape| without_defaults(json!(shape)))
}
