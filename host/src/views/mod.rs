//! What a person sees: text, the terminal view and pages, all drawn from pictures and records.

pub mod announcement;
pub mod columns;
pub mod html;
pub mod plain;
pub mod progress;
pub mod results;
pub mod spreadsheet;
pub mod terminal;
pub mod verdict;
