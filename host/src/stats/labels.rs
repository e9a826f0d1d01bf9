//! What the rows of a table are called, and in a ladder, since when and from which revision.

use super::Row;
use crate::contracts::{Entered, SeatResult};

/// Notes `seat` in a row that it may have reached under another name or on another day. The first
/// entry names the row, and a clean revision is worth more than a dirty one or none.
pub fn note_entry(row: &mut Row, seat: &SeatResult) {
    let rank = |entered: &Option<Entered>, name: &str| {
        (entered.is_none(), entered.as_ref().map(|it| it.date.clone()), name.len(), name.to_owned())
    };
    if rank(&seat.entered, &seat.bot) < rank(&row.entered, &row.bot) {
        row.bot = seat.bot.clone();
    }
    let Some(new) = &seat.entered else { return };
    let known = row.entered.get_or_insert_with(|| new.clone());
    let doubt = |it: &Entered| (it.revision.is_none(), it.dirty, it.date.clone());
    let date = known.date.clone().min(new.date.clone());
    if doubt(new) < doubt(known) {
        *known = new.clone();
    }
    known.date = date;
}

/// Whether the names are equal, or one is the other at a revision.
fn is_same_bot(one: &str, other: &str) -> bool {
    let source = |name| str::split(name, ['@', ',']).next();
    one == other || source(one) == source(other) && (one.contains('@') || other.contains('@'))
}

/// Gives each row a label of its own: its name, with what tells it from its namesakes, and the
/// parameters in which it differs from the same bot at another revision.
pub fn label(rows: &mut [(usize, Row)]) {
    let label = |(place, (_, row)): (usize, &(usize, Row))| {
        let namesakes = || rows.iter().enumerate().filter(|(_, (_, it))| it.bot == row.bot);
        let twins = || namesakes().filter(|(_, (_, it))| it.builds == row.builds);
        let alike = || twins().filter(|(_, (_, it))| it.params == row.params);
        let mut marks = Vec::new();
        if twins().count() < namesakes().count() {
            marks.push(row.builds.join("+"));
        }
        let versions = || rows.iter().map(|(_, it)| it).filter(|it| is_same_bot(&it.bot, &row.bot));
        for (key, value) in row.first_params.iter().flatten() {
            let differs = |other: &Row| {
                other.first_params.as_ref().is_some_and(|params| params.get(key) != Some(value))
            };
            if versions().any(differs) && !row.bot.contains(&format!(",{key}=")) {
                marks.push(format!("{key}={value}"));
            }
        }
        if alike().count() > 1 {
            marks.push(format!("#{}", alike().filter(|&(other, _)| other <= place).count()));
        }
        if marks.is_empty() {
            row.bot.clone()
        } else {
            format!("{} ({})", row.bot, marks.join(", "))
        }
    };
    let labels: Vec<String> = rows.iter().enumerate().map(label).collect();
    rows.iter_mut().zip(labels).for_each(|((_, row), label)| row.label = label);
}
