//! One shape of a drawing, as a line of text. See `docs/reference/drawing.md`.

use serde::Serialize;

use super::limits::SEATS;

/// What a bot's line for a shape begins with.
pub const MARK: &str = "draw ";
/// In bytes.
pub const LONGEST_LINE: usize = 2000;
const LARGEST_NUMBER: f64 = 1e9;
const COLORS: [&str; 12] = [
    "red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "gray", "ink",
    "paper",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Shape {
    pub kind: String,
    pub numbers: Vec<f64>,
    pub seat: Option<usize>,
    pub color: String,
    pub id: String,
    pub layer: String,
    pub label: String,
    pub tip: String,
    /// Of its lines, or the height of a label.
    pub size: Option<f64>,
    pub opacity: Option<f64>,
    pub hollow: bool,
    /// Whether it stays for the rest of the game.
    pub keep: bool,
}

impl Shape {
    /// Reads a line without its [`MARK`], or says why it is no shape.
    pub fn parse(line: &str) -> Result<Self, String> {
        if line.len() > LONGEST_LINE {
            return Err(format!("it has over {LONGEST_LINE} bytes"));
        }
        let mut words = shlex::split(line.trim_end()).ok_or("a quote is not closed")?.into_iter();
        let mut shape = Self { kind: words.next().unwrap_or_default(), ..Self::default() };
        for word in words {
            match (word.as_str(), word.split_once('=')) {
                (_, Some((key, value))) => shape.set(key, value)?,
                ("hollow", _) => shape.hollow = true,
                ("keep", _) => shape.keep = true,
                _ => shape.numbers.push(number(&word)?),
            }
        }
        shape.check_numbers().map(|()| shape)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let unfit = || format!("{key} cannot be {value:?}");
        match key {
            "id" => self.id = value.into(),
            "layer" => self.layer = value.into(),
            "label" => self.label = value.into(),
            "tip" => self.tip = value.into(),
            "seat" => {
                self.seat = Some(value.parse().ok().filter(|&it| it < SEATS).ok_or_else(unfit)?)
            }
            "size" => {
                self.size = Some(number(value).ok().filter(|&it| it > 0.0).ok_or_else(unfit)?)
            }
            "opacity" => self.opacity = Some(number(value)?.clamp(0.0, 1.0)),
            "color" if is_color(value) => self.color = value.into(),
            "color" => return Err(unfit()),
            _ => return Err(format!("a shape has no {key}")),
        }
        Ok(())
    }

    fn check_numbers(&self) -> Result<(), String> {
        let is_points =
            |least: usize| self.numbers.len() >= 2 * least && self.numbers.len().is_multiple_of(2);
        let (fits, form) = match (self.kind.as_str(), &self.numbers[..]) {
            ("circle", numbers) => {
                (matches!(*numbers, [_, _, radius] if radius >= 0.0), "X Y RADIUS")
            }
            ("rect" | "canvas", numbers) => (
                matches!(*numbers, [_, _, width, height] if width.min(height) > 0.0),
                "X Y WIDTH HEIGHT",
            ),
            ("line" | "arrow", _) => (is_points(2), "X Y of two points or more"),
            ("polygon", _) => (is_points(3), "X Y of three points or more"),
            ("label", numbers) => (numbers.len() == 2 && !self.label.is_empty(), "X Y label=TEXT"),
            (kind, _) => return Err(format!("there is no shape {kind:?}")),
        };
        if fits { Ok(()) } else { Err(format!("{} takes {form}", self.kind)) }
    }
}

fn number(word: &str) -> Result<f64, String> {
    let number = word.parse().ok().filter(|it: &f64| it.abs() <= LARGEST_NUMBER);
    number.ok_or_else(|| format!("{word:?} is no number up to {LARGEST_NUMBER:e}"))
}

fn is_color(word: &str) -> bool {
    let is_code =
        |it: &str| matches!(it.len(), 3 | 6) && it.bytes().all(|it| it.is_ascii_hexdigit());
    COLORS.contains(&word) || word.strip_prefix('#').is_some_and(is_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_a_shape_or_says_why_not() {
        let shape = Shape::parse("circle 1 -2.5 3 color=#f00 tip=\"it's <b>\" keep\r\n").unwrap();
        assert_eq!(
            (shape.numbers, &*shape.tip, shape.keep),
            (vec![1.0, -2.5, 3.0], "it's <b>", true)
        );
        for (line, cause) in [
            ("by repetition", "is no number"),
            ("circle 1 2 -3", "X Y RADIUS"),
            ("circle NaN 2 3", "is no number"),
            ("polygon 1 2 3 4 5", "three points"),
            ("line 0 0 1 1 color=url(x)", "color cannot be"),
            ("label 0 0 label=\"open", "not closed"),
        ] {
            assert!(Shape::parse(line).unwrap_err().contains(cause), "{line}");
        }
    }
}
