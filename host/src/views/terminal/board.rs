//! Draws a scene's grid: as large as fits, or else the part around what is followed. A scene
//! with no grid has its text in the grid's place.

use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::{Axes, Piece, Shape};
use unicode_width::UnicodeWidthStr;

use super::options::ViewOptions;
use super::palette;
use super::square_style::{Heat, SquareStyles};
use super::view_state::ViewState;
use super::writer::{self, Writer};
use crate::views::squares;

/// The columns and rows of a square, from the largest.
const SCALES: [(usize, usize); 4] = [(6, 3), (4, 2), (3, 1), (2, 1)];

/// The columns and rows that `scene` takes of those on offer, labels included.
pub fn size(scene: &Scene, columns: usize, rows: usize) -> (usize, usize) {
    if !squares::has_grid(scene) {
        return (columns, writer::wrap_lines(&scene.lines, columns).take(rows).count());
    }
    let (across, down) = scale(scene, columns, rows);
    ((gutter(scene) + scene.width * across).min(columns), (1 + scene.height * down).min(rows))
}

/// The columns of the row labels.
fn gutter(scene: &Scene) -> usize {
    squares::row_name_width(scene) + 1
}

fn scale(scene: &Scene, columns: usize, rows: usize) -> (usize, usize) {
    let has_long_labels = scene.pieces.iter().any(|piece| piece.label.width() > 2);
    let smallest = if has_long_labels { (3, 1) } else { (2, 1) };
    let fits = |&(across, down): &(usize, usize)| {
        // Lettered squares get air between them, but a map keeps its proportions.
        let suits = across >= smallest.0 && (across == 2 * down || scene.axes == Axes::Chess);
        suits && gutter(scene) + scene.width * across <= columns && scene.height * down < rows
    };
    SCALES.into_iter().find(fits).unwrap_or(smallest)
}

pub fn draw(writer: &mut Writer, view: &ViewState, options: &mut ViewOptions) {
    let scene = &view.scene;
    if !squares::has_grid(scene) {
        return draw_text(writer, scene, options);
    }
    let ((across, down), gutter) = (scale(scene, writer.width(), writer.rows()), gutter(scene));
    let columns = (writer.width().saturating_sub(gutter) / across).min(scene.width);
    let lines = (writer.rows().saturating_sub(1) / down).min(scene.height);
    let focus = focus(view, options.seat).filter(|_| options.follows);
    let left = scroll(options.origin.0, focus.map(|(x, _)| x), columns, scene.width);
    let top =
        scroll(options.origin.1, focus.map(|(_, y)| squares::flip(scene, y)), lines, scene.height);
    options.origin = (left, top);

    let faint = options.palette.text(palette::FAINT);
    let crowded = squares::column(scene, scene.width - 1).len() >= across;
    for x in left..left + columns {
        let label = match x {
            _ if x == left && left > 0 => "←".into(),
            _ if x + 1 == left + columns && x + 1 < scene.width => "→".into(),
            _ if crowded && x % 2 == 1 => continue,
            _ => squares::column(scene, x),
        };
        // A label that is wider than its square reaches into the unlabelled one before it.
        let spare = across as isize - label.width() as isize;
        let indent = if across == 2 { spare } else { spare / 2 };
        if let Some(column) = ((x - left) * across).checked_add_signed(indent) {
            writer.put(gutter + column, 0, &label, faint);
        }
    }
    let heated = view.seats.get(options.seat).filter(|_| options.shows_heat(view));
    let heated = heated.and_then(|seat| Some((seat, seat.range()?)));
    let styles = SquareStyles { palette: options.palette, seats: view.seats.len(), width: across };
    let pieces = squares::top_pieces(scene);
    for line in top..top + lines {
        let (y, row, middle) =
            (squares::flip(scene, line), 1 + (line - top) * down, (down - 1) / 2);
        let label = match line {
            _ if line == top && top > 0 => "↑".into(),
            _ if line + 1 == top + lines && line + 1 < scene.height => "↓".into(),
            _ => squares::row(scene, y),
        };
        writer.put(0, row + middle, &format!("{label:>0$}", gutter - 1), faint);
        for x in left..left + columns {
            let heat = heated.and_then(|(seat, (low, high))| {
                let value = seat.value(x, y)?;
                let level = if high > low { (value - low) / (high - low) } else { 1.0 };
                Some(Heat { value, level })
            });
            let is_chequered = scene.axes == Axes::Chess && (x + y) % 2 == 1;
            let piece = pieces[y * scene.width + x];
            let mut square = styles.square(scene.fill_at(x, y), piece, heat, is_chequered);
            if view.cursor == Some((x, y)) {
                square = styles.under_cursor(square);
            }
            for part in 0..down {
                let text = square.row(part == middle, across);
                writer.put(gutter + (x - left) * across, row + part, &text, square.style);
            }
        }
    }
}

fn draw_text(writer: &mut Writer, scene: &Scene, options: &mut ViewOptions) {
    let (room, wanted) = (writer.rows(), options.origin.1);
    let rows: Vec<String> =
        writer::wrap_lines(&scene.lines, writer.width()).take(wanted + room + 1).collect();
    let top = wanted.min(rows.len().saturating_sub(room));
    options.origin = (0, top);
    let is_cut = rows.len() > top + room;
    let shown = if is_cut { room.saturating_sub(1) } else { room };
    rows.into_iter().skip(top).take(shown).for_each(|row| writer.line(row));
    if is_cut {
        writer.put(0, 0, "↓ (t)", options.palette.text(palette::FAINT));
    }
}

/// The square to keep in sight: the cursor, a highlighted piece, or a piece of the followed seat.
fn focus(view: &ViewState, followed: usize) -> Option<(usize, usize)> {
    let interest = |piece: &&Piece| {
        let is_own = piece.seat.map(usize::from) == Some(followed);
        (piece.highlighted, is_own, matches!(piece.shape, Shape::Arrow(_)))
    };
    let piece = view.scene.pieces.iter().max_by_key(interest);
    let piece = piece.filter(|piece| piece.highlighted || interest(piece).1);
    view.cursor.or(piece.map(|piece| (piece.x, piece.y)))
}

/// The first of `visible` places out of `all`. It moves only when `focus` nears an edge.
fn scroll(first: usize, focus: Option<usize>, visible: usize, all: usize) -> usize {
    let margin = visible / 4;
    let first = focus.map_or(first, |at| {
        first.max((at + margin + 1).saturating_sub(visible)).min(at.saturating_sub(margin))
    });
    first.min(all - visible)
}
