//! Text in aligned columns.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::base::text;

/// Cells as they are shown, in the terminal and in a page alike.
#[derive(Serialize)]
pub struct Table {
    /// A title that begins with `>` is that of a column of figures.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let header = header.iter().map(|&title| title.into()).collect();
        Self { header, rows: rows.into_iter().collect() }
    }

    pub fn into_text(self) -> String {
        layout(&self.header.iter().map(String::as_str).collect::<Vec<_>>(), self.rows)
    }
}

/// Lays out `rows` under `header`. A column whose title begins with `>` is aligned to the right.
pub fn layout(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let titles = header.iter().map(|title| title.trim_start_matches('>').to_owned()).collect();
    let clean = |row: Vec<String>| row.iter().map(|cell| text::one_line(cell)).collect::<Vec<_>>();
    let rows: Vec<Vec<String>> = [titles].into_iter().chain(rows).map(clean).collect();
    let widths: Vec<usize> = (0..header.len())
        .map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0))
        .collect();
    let cell = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if header[column].starts_with('>') { padding + cell } else { format!("{cell}{padding}") }
    };
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
