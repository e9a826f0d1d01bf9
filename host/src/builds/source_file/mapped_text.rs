//! Text that is put together from source files, and knows where each part is from.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::base::{Error, Location, Result, limits};
use crate::platform::files;

pub struct SourceText {
    pub path: PathBuf,
    pub text: String,
}

impl SourceText {
    pub fn read(path: &Path) -> Result<Rc<Self>> {
        let text = files::read_text(path, limits::SOURCE_FILE)?;
        Ok(Rc::new(Self { path: path.to_owned(), text }))
    }

    pub fn location(&self, offset: usize) -> Location {
        let here = std::env::current_dir().unwrap_or_default();
        Location::offset(self.path.strip_prefix(here).unwrap_or(&self.path), &self.text, offset)
    }

    pub fn error(&self, offset: usize, complaint: impl std::fmt::Display) -> Error {
        Error::new(complaint).at(&self.location(offset))
    }
}

#[derive(Clone, Default)]
pub struct MappedText {
    pub text: String,
    /// Where each copied part begins in the text, its file, and its place there.
    parts: Vec<(usize, Rc<SourceText>, Range<usize>)>,
}

impl MappedText {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn append(&mut self, other: &Self) {
        let moved = other.parts.iter().cloned();
        self.parts.extend(moved.map(|(start, file, range)| (self.text.len() + start, file, range)));
        self.push(&other.text);
    }

    fn copy(&mut self, file: &Rc<SourceText>, range: Range<usize>) {
        self.parts.push((self.text.len(), Rc::clone(file), range.clone()));
        self.push(&file.text[range]);
    }

    /// Where the text at `line` and `column`, both from 1, is from. What an edit wrote counts as
    /// the end of the part before it.
    pub fn origin(&self, line: usize, column: usize) -> Option<Location> {
        let lines = self.text.split_inclusive('\n').take(line.checked_sub(1)?);
        let offset = lines.map(str::len).sum::<usize>() + column.saturating_sub(1);
        let (start, file, range) = self.parts.iter().rfind(|(start, ..)| *start <= offset)?;
        Some(file.location(range.end.min(range.start + offset - start)))
    }
}

pub enum Piece {
    Text(String),
    /// A part of the same file, with its own edits.
    Copy(Range<usize>),
    File(MappedText),
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// Replacements in one file. One that lies within another counts only in the pieces that copy it.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Vec<Piece>)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.rewrite(range, vec![text.into()]);
    }

    pub fn rewrite(&mut self, range: Range<usize>, pieces: Vec<Piece>) {
        self.0.push((range, pieces));
    }

    pub fn apply(mut self, file: &Rc<SourceText>) -> Result<MappedText> {
        self.0.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let mut output = MappedText::default();
        self.write(file, 0..file.text.len(), &mut output)?;
        Ok(output)
    }

    fn write(
        &self,
        file: &Rc<SourceText>,
        part: Range<usize>,
        output: &mut MappedText,
    ) -> Result<()> {
        if output.text.len() > limits::SOURCE_FILE.0 {
            return Err(file.error(part.start, format!("it grows beyond {}", limits::SOURCE_FILE)));
        }
        let mut place = part.start;
        let first = self.0.partition_point(|(range, _)| range.start < part.start);
        for (range, pieces) in self.0[first..].iter().take_while(|(it, _)| it.start < part.end) {
            if range.start < place || range.end > part.end {
                continue;
            }
            output.copy(file, place..range.start);
            for piece in pieces {
                match piece {
                    Piece::Text(text) => output.push(text),
                    Piece::Copy(inner) => self.write(file, inner.clone(), output)?,
                    Piece::File(text) => output.append(text),
                }
            }
            place = range.end;
        }
        output.copy(file, place..part.end);
        Ok(())
    }
}
