//! The characters and colours of one square.

use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use turncoat_plugin_api::scene::{Fill, Piece, Shape};
use unicode_width::UnicodeWidthStr;

use super::palette::{self, Colour, Palette};
use super::view_state::ViewState;
use crate::base::text;

/// Each filled, and hollow.
const ARROWS: [[char; 2]; 4] = [['▲', '△'], ['▶', '▷'], ['▼', '▽'], ['◀', '◁']];
const SMALL_DIGITS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];
const SHADES: [char; 4] = ['.', '░', '▒', '▓'];

/// A bot's value for a square.
#[derive(Clone, Copy)]
pub struct Heat {
    pub value: f64,
    /// From 0 for the turn's lowest value to 1 for its highest.
    pub level: f64,
}

pub struct SquareStyle {
    /// What surrounds the label.
    padding: char,
    label: String,
    pub style: Style,
}

impl SquareStyle {
    fn labelled(label: impl Into<String>, style: Style) -> Self {
        Self { padding: ' ', label: label.into(), style }
    }

    fn filled(padding: char, style: Style) -> Self {
        Self { padding, label: String::new(), style }
    }

    /// One of the square's rows, exactly `width` columns wide.
    pub fn row(&self, has_label: bool, width: usize) -> String {
        let mut label = if has_label {
            text::one_line(&text::clip(&self.label, 2 * width))
        } else {
            String::new()
        };
        while label.width() > width {
            label.pop();
        }
        let spare = width - label.width();
        let before = if width == 2 { spare } else { spare / 2 };
        let padding = |count| String::from(self.padding).repeat(count);
        padding(before) + &label + &padding(spare - before)
    }
}

/// What all squares of a board have in common.
pub struct SquareStyles {
    pub palette: Palette,
    pub seats: usize,
    /// A square's columns.
    pub width: usize,
}

impl SquareStyles {
    pub fn square(
        &self,
        fill: Fill,
        piece: Option<&Piece>,
        heat: Option<Heat>,
        is_chequered: bool,
    ) -> SquareStyle {
        let is_plain = self.palette == Palette::Monochrome;
        let heat = heat.filter(|_| fill != Fill::Solid);
        let ground = match (heat, fill) {
            (Some(heat), _) => Colour::heat(heat.level),
            (_, Fill::Solid) => palette::SOLID,
            (_, Fill::Dim) => palette::DIM,
            (_, Fill::Seat(seat)) => Colour::seat(seat.into()).muted(),
            (_, Fill::Tint(seat)) => Colour::tint(seat.into()),
            _ if is_chequered => palette::CHEQUER,
            _ => palette::EMPTY,
        };
        let legible =
            heat.map(|heat| if heat.level > 0.55 { palette::BLACK } else { palette::WHITE });
        let on_ground = |colour| self.palette.on(legible.unwrap_or(colour), ground);
        match (piece, heat, fill) {
            (Some(piece), ..) => self.piece(piece, on_ground),
            (_, Some(Heat { value, level }), _) => SquareStyle {
                padding: if is_plain {
                    SHADES[(level * 3.0).round() as usize % SHADES.len()]
                } else {
                    ' '
                },
                label: if self.width >= 6 { figure(value, self.width - 2) } else { String::new() },
                style: on_ground(palette::WHITE),
            },
            (.., Fill::Solid) if is_plain => SquareStyle::filled('█', Style::new()),
            (.., Fill::Seat(seat)) if is_plain => {
                SquareStyle::labelled(seat.to_string(), Style::new())
            }
            (.., Fill::Tint(seat)) if is_plain => {
                let small = |digit: u8| SMALL_DIGITS[usize::from(digit - b'0')];
                SquareStyle::labelled(
                    seat.to_string().bytes().map(small).collect::<String>(),
                    Style::new(),
                )
            }
            (.., Fill::Solid | Fill::Seat(_) | Fill::Dim) => {
                SquareStyle::filled(' ', on_ground(palette::SOLID))
            }
            (.., Fill::Tint(seat)) => {
                SquareStyle::labelled("·", on_ground(Colour::seat(seat.into())))
            }
            _ => SquareStyle::labelled("·", on_ground(palette::FAINT)),
        }
    }

    fn piece(&self, piece: &Piece, on_ground: impl Fn(Colour) -> Style) -> SquareStyle {
        let colour = piece.seat.map_or(Colour::spare(self.seats), |seat| Colour::seat(seat.into()));
        let is_plain = self.palette == Palette::Monochrome;
        // Without colour, only its number tells whose a piece is.
        let label =
            match piece.seat.filter(|_| is_plain && self.seats > 1 && piece.label.is_empty()) {
                Some(seat) => seat.to_string(),
                None => piece.label.clone(),
            };
        let is_bare = piece.label.is_empty() && !piece.highlighted;
        let style = match piece.shape {
            Shape::Square if is_bare && !piece.hollow && !piece.crossed => {
                let label = if self.width > 2 { label } else { String::new() };
                return SquareStyle { padding: '▒', label, style: on_ground(colour) };
            }
            _ if piece.highlighted && is_plain => {
                self.palette.badge(colour).add_modifier(Modifier::UNDERLINED)
            }
            _ if piece.highlighted => self.palette.badge(colour),
            _ if is_bare || piece.hollow => on_ground(colour),
            Shape::Circle => self.palette.on(palette::WHITE, colour.muted()),
            _ => self.palette.badge(colour),
        };
        let outline = usize::from(piece.hollow || piece.crossed);
        let shaped = match piece.shape {
            Shape::Arrow(turns) => format!("{label}{}", ARROWS[usize::from(turns % 4)][outline]),
            Shape::Diamond => format!("{}{label}", ['◆', '◇'][outline]),
            Shape::Square => format!("{}{label}", ['■', '□'][outline]),
            _ if !piece.label.is_empty() && !piece.hollow => label.clone(),
            _ => format!("{}{label}", ['●', '○'][outline]),
        };
        let crossed = piece.crossed.then(|| format!("{shaped}×"));
        let fitting = crossed.into_iter().chain([shaped]).find(|text| text.width() <= self.width);
        SquareStyle::labelled(fitting.unwrap_or(label), style.add_modifier(Modifier::BOLD))
    }

    pub fn under_cursor(&self, SquareStyle { label, .. }: SquareStyle) -> SquareStyle {
        let label = match self.width {
            2 if matches!(label.as_str(), "" | "·") => "[]".into(),
            width if label.width().max(1) + 2 <= width => format!("[{label:1}]"),
            _ => label,
        };
        SquareStyle::labelled(label, self.palette.badge(palette::WHITE))
    }
}

/// A row with a sample for each fill and each kind of piece that the scene explains.
pub fn legend(view: &ViewState, palette: Palette) -> Vec<Line<'static>> {
    let styles = SquareStyles { palette, seats: view.seats.len(), width: 4 };
    let mut entries: Vec<(Fill, Option<&Piece>, &String)> =
        view.scene.legend.iter().map(|(fill, meaning)| (*fill, None, meaning)).collect();
    for piece in view.scene.pieces.iter().filter(|piece| !piece.meaning.is_empty()) {
        if entries.iter().all(|&(.., meaning)| *meaning != piece.meaning) {
            entries.push((Fill::Empty, Some(piece), &piece.meaning));
        }
    }
    let row = |(fill, piece, meaning)| {
        let sample = styles.square(fill, piece, None, false);
        let sample = Span::styled(sample.row(true, styles.width), sample.style);
        Line::from(vec![" ".into(), sample, format!("       {meaning}").into()])
    };
    entries.into_iter().map(row).collect()
}

/// As many decimals as fit in `width`; nothing if the whole part does not.
fn figure(value: f64, width: usize) -> String {
    (0..=2)
        .rev()
        .map(|decimals| text::number(value, decimals))
        .find(|text| text.len() <= width)
        .unwrap_or_default()
}
