//! Draws a picture: as large as fits, or else the part around what is followed.

use ratatui::style::{Modifier, Style};

use super::look::Look;
use super::palette::{self, Ink, Palette};
use super::pen::Pen;
use super::scene::Scene;
use crate::base::text;
use crate::contracts::{Axes, Cell, Picture, TokenKind};

/// The columns and rows of a square, from the largest.
const SCALES: [(usize, usize); 4] = [(6, 3), (4, 2), (3, 1), (2, 1)];
/// The columns of the row labels.
const GUTTER: usize = 3;

const FACINGS: [char; 4] = ['▲', '▶', '▼', '◀'];
const CANCELLED_FACINGS: [char; 4] = ['△', '▷', '▽', '◁'];
const SMALL_DIGITS: [char; 8] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇'];
const SHADES: [char; 4] = ['.', '░', '▒', '▓'];

/// How one square looks.
struct Face {
    fill: char,
    label: String,
    style: Style,
}

/// The columns and rows that `picture` takes of those on offer, labels included.
pub fn size(picture: &Picture, columns: usize, rows: usize) -> (usize, usize) {
    let (across, down) = scale(picture, columns, rows);
    ((GUTTER + picture.width * across).min(columns), (1 + picture.height * down).min(rows))
}

fn scale(picture: &Picture, columns: usize, rows: usize) -> (usize, usize) {
    let fits = |&(across, down): &(usize, usize)| {
        // Readings need air between them, but a map keeps its proportions.
        let suits = across == 2 * down || picture.axes == Axes::Chess;
        suits && GUTTER + picture.width * across <= columns && picture.height * down < rows
    };
    SCALES.into_iter().find(fits).unwrap_or((2, 1))
}

pub fn draw(pen: &mut Pen, scene: &Scene, look: &mut Look) {
    let (picture, palette) = (&scene.picture, look.palette);
    let (across, down) = scale(picture, pen.width(), pen.rows());
    let columns = (pen.width().saturating_sub(GUTTER) / across).min(picture.width);
    let lines = (pen.rows().saturating_sub(1) / down).min(picture.height);
    let focus = focus(scene, look.seat).filter(|_| look.follows);
    let left = scroll(look.origin.0, focus.map(|(x, _)| x), columns, picture.width);
    let top = scroll(look.origin.1, focus.map(|(_, y)| picture.flip(y)), lines, picture.height);
    look.origin = (left, top);

    let faint = palette.text(palette::FAINT);
    let crowded = across == 2 && picture.axes == Axes::Screen && picture.width > 10;
    for x in left..left + columns {
        let label = match x {
            _ if x == left && left > 0 => "←".into(),
            _ if x + 1 == left + columns && x + 1 < picture.width => "→".into(),
            _ if crowded && x % 2 == 1 => continue,
            _ => picture.axes.column(x),
        };
        pen.put(GUTTER + (x - left) * across, 0, &centred(&label, ' ', across), faint);
    }
    let heated = scene.seats.get(look.seat).filter(|_| look.shows_heat(scene));
    let heated = heated.and_then(|seat| Some((seat, seat.range()?)));
    for line in top..top + lines {
        let (y, row, middle) = (picture.flip(line), 1 + (line - top) * down, (down - 1) / 2);
        let label = match line {
            _ if line == top && top > 0 => "↑".into(),
            _ if line + 1 == top + lines && line + 1 < picture.height => "↓".into(),
            _ => picture.axes.row(y),
        };
        pen.put(0, row + middle, &format!("{label:>2}"), faint);
        for x in left..left + columns {
            let heat = heated.and_then(|(seat, (low, high))| {
                seat.value(x, y).map(|value| {
                    (value, if high > low { (value - low) / (high - low) } else { 1.0 })
                })
            });
            let mut face = face(picture, (x, y), heat, across, palette);
            if scene.cursor == Some((x, y)) {
                let label = match across {
                    2 if matches!(face.label.as_str(), "" | "·") => "[]".into(),
                    2 => face.label,
                    _ => Some(format!("[{:1}]", face.label))
                        .filter(|it| it.chars().count() <= across)
                        .unwrap_or(face.label),
                };
                face = Face { fill: ' ', label, style: palette.badge(palette::WHITE) };
            }
            for part in 0..down {
                let text =
                    centred(if part == middle { &face.label } else { "" }, face.fill, across);
                pen.put(GUTTER + (x - left) * across, row + part, &text, face.style);
            }
        }
    }
}

/// The name of a square, as it is typed.
pub fn name(picture: &Picture, (x, y): (usize, usize)) -> String {
    picture.axes.column(x) + &picture.axes.row(y)
}

/// The square that `text` names.
pub fn find(picture: &Picture, text: &str) -> Option<(usize, usize)> {
    let mut squares = (0..picture.width).flat_map(|x| (0..picture.height).map(move |y| (x, y)));
    squares.find(|&square| name(picture, square) == text)
}

/// The square to keep in sight.
fn focus(scene: &Scene, followed: usize) -> Option<(usize, usize)> {
    let token = scene.picture.tokens.iter().find(|token| match token.kind {
        TokenKind::Player { seat, .. } => usize::from(seat) == followed,
        TokenKind::Reading { latest, .. } => latest,
        _ => false,
    });
    scene.cursor.or(token.map(|token| (token.x.into(), token.y.into())))
}

/// The first of `visible` places out of `all`. It moves only when `focus` nears an edge.
fn scroll(first: usize, focus: Option<usize>, visible: usize, all: usize) -> usize {
    let margin = visible / 4;
    let first = focus.map_or(first, |at| {
        first.max((at + margin + 1).saturating_sub(visible)).min(at.saturating_sub(margin))
    });
    first.min(all - visible)
}

fn centred(label: &str, fill: char, width: usize) -> String {
    let spare = width.saturating_sub(label.chars().count());
    let before = if width == 2 { spare } else { spare / 2 };
    std::iter::repeat_n(fill, before)
        .chain(label.chars())
        .chain(std::iter::repeat(fill))
        .take(width)
        .collect()
}

/// `heat` is a bot's value for the square, and its level from 0 to 1.
fn face(
    picture: &Picture,
    (x, y): (usize, usize),
    heat: Option<(f64, f64)>,
    width: usize,
    palette: Palette,
) -> Face {
    let (cell, plain) = (picture.cell(x, y), palette == Palette::Monochrome);
    let heat = heat.filter(|_| cell != Cell::Wall);
    let ground = match (heat, cell) {
        (Some((_, level)), _) => Ink::heat(level),
        (_, Cell::Wall) => palette::WALL,
        (_, Cell::Spent) => palette::SPENT,
        (_, Cell::Held(seat)) => Ink::held(seat.into()),
        (_, Cell::Near(seat)) => Ink::near(seat.into()),
        (_, Cell::Open) if picture.axes == Axes::Chess && (x + y) % 2 == 1 => palette::CHEQUER,
        (_, Cell::Open) => palette::FLOOR,
    };
    let legible =
        if heat.is_some_and(|(_, level)| level > 0.55) { palette::BLACK } else { palette::WHITE };
    let labelled = |label: String, style| Face { fill: ' ', label, style };
    let filled = |fill, style| Face { fill, label: String::new(), style };
    let on_ground = |ink| palette.on(ink, ground);
    match (picture.token(x, y), heat, cell) {
        (Some(TokenKind::Player { seat, facing, cancelled }), ..) => {
            let arrow =
                if cancelled { CANCELLED_FACINGS } else { FACINGS }[usize::from(facing % 4)];
            let cross = if cancelled && width > 2 { "×" } else { "" };
            labelled(format!("{seat}{arrow}{cross}"), palette.badge(Ink::seat(seat.into())))
        }
        (Some(TokenKind::Built { seat }), ..) => filled('▒', on_ground(Ink::seat(seat.into()))),
        (Some(TokenKind::Reading { count, found, latest }), ..) => {
            let label = format!("{}{count}", if found { "◆" } else { "" });
            let style = match (found, latest) {
                (true, _) => palette.badge(palette::GOOD),
                (false, true) => palette.badge(Ink::seat(0)),
                (false, false) => {
                    palette.on(palette::WHITE, Ink::held(0)).add_modifier(Modifier::BOLD)
                }
            };
            labelled(
                label,
                if latest && plain { style.add_modifier(Modifier::UNDERLINED) } else { style },
            )
        }
        (Some(TokenKind::Hidden), ..) => {
            labelled("◇".into(), on_ground(legible).add_modifier(Modifier::BOLD))
        }
        (None, Some((value, level)), _) => Face {
            fill: if plain { SHADES[(level * 3.0).round() as usize % SHADES.len()] } else { ' ' },
            label: if width >= 6 { figure(value, width - 2) } else { String::new() },
            style: on_ground(legible),
        },
        (None, _, Cell::Wall) => filled(if plain { '█' } else { ' ' }, on_ground(palette::WALL)),
        (None, _, Cell::Held(seat)) if plain => labelled(seat.to_string(), Style::new()),
        (None, _, Cell::Near(seat)) if plain => {
            labelled(SMALL_DIGITS[usize::from(seat % 8)].into(), Style::new())
        }
        (None, _, Cell::Near(seat)) => labelled("·".into(), on_ground(Ink::seat(seat.into()))),
        (None, _, Cell::Open) => labelled("·".into(), on_ground(palette::FAINT)),
        (None, _, Cell::Held(_) | Cell::Spent) => filled(' ', on_ground(palette::WALL)),
    }
}

/// As many decimals as fit in `width`; nothing if the whole part does not.
fn figure(value: f64, width: usize) -> String {
    (0..=2)
        .rev()
        .map(|decimals| text::number(value, decimals))
        .find(|text| text.len() <= width)
        .unwrap_or_default()
}
