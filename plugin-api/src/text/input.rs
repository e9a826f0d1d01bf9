//! A text bot's input, word by word or line by line.
//!
//! An exported bot has its own `Input`, in the host's `templates/source/`, which must read alike.

use std::any::type_name;
use std::str::FromStr;

/// Of a line, a panic shows this many characters.
const LINE_SHOWN: usize = 200;

/// The text that a game has sent, and that has yet to be read.
///
/// ```
/// use turncoat_plugin_api::Input;
///
/// let mut input = Input::new("2 3 my map\n .#\n");
/// let size: (u32, u32) = (input.parse(), input.parse());
/// assert_eq!((size, input.line(), input.line()), ((2, 3), "my map".into(), " .#".into()));
/// ```
#[derive(Debug, Default)]
pub struct Input {
    /// From the start of the last line that was read, or an earlier one.
    text: String,
    /// How much of that has been read.
    place: usize,
    /// Whether a word of the current line has been taken.
    is_in_line: bool,
}

impl Input {
    /// An input that holds `text`, for a unit test.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// Adds `text` to what is unread.
    pub(crate) fn push(&mut self, text: &str) {
        let line_start = self.last_line_start();
        self.text.drain(..line_start);
        self.place -= line_start;
        self.text.push_str(text);
    }

    /// The next word as a `T`, from this line or a later one.
    ///
    /// # Panics
    ///
    /// If the input has no further word, or the word is no `T`.
    #[track_caller]
    pub fn parse<T: FromStr>(&mut self) -> T {
        let word = self.word(type_name::<T>());
        match word.parse() {
            Ok(value) => value,
            Err(_) => {
                let word = format!("{word:.LINE_SHOWN$}");
                self.fail(&format!("{word:?} is no `{}`, in the line", type_name::<T>()))
            }
        }
    }

    /// The rest of the line without the blanks before it, or the whole next line if nothing is left
    /// of this one. It has no line break.
    ///
    /// # Panics
    ///
    /// If the input has no further line.
    #[track_caller]
    pub fn line(&mut self) -> String {
        if std::mem::take(&mut self.is_in_line) {
            let rest = self.rest_of_line().trim_start();
            if !rest.is_empty() {
                return rest.to_owned();
            }
        }
        if self.place == self.text.len() {
            self.fail("a line is read past the end of the input, whose last line is");
        }
        self.rest_of_line().to_owned()
    }

    #[track_caller]
    fn word(&mut self, wanted: &str) -> &str {
        let rest = self.text[self.place..].trim_start();
        if rest.is_empty() {
            self.place = self.text.len();
            self.fail(&format!(
                "a `{wanted}` is read past the end of the input, whose last line is"
            ));
        }
        let start = self.text.len() - rest.len();
        self.place = start + rest.find(char::is_whitespace).unwrap_or(rest.len());
        self.is_in_line = true;
        &self.text[start..self.place]
    }

    fn rest_of_line(&mut self) -> &str {
        let rest = &self.text[self.place..];
        self.place += rest.find('\n').map_or(rest.len(), |end| end + 1);
        rest.lines().next().unwrap_or_default()
    }

    /// Of the last line from which anything has been read.
    fn last_line_start(&self) -> usize {
        let read = &self.text[..self.place];
        read.strip_suffix('\n').unwrap_or(read).rfind('\n').map_or(0, |end| end + 1)
    }

    /// Panics with `cause`, and then the line.
    #[track_caller]
    fn fail(&self, cause: &str) -> ! {
        let line = self.text[self.last_line_start()..].lines().next().unwrap_or_default();
        panic!("{cause} {:?}", format!("{line:.LINE_SHOWN$}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_unread_stays_and_a_finished_line_is_passed_over() {
        let mut input = Input::new("1 2 \r\n\nlast wo");
        assert_eq!((input.parse(), input.parse()), (1, '2'));
        assert_eq!(input.line(), "");
        input.push("rd\n7");
        assert_eq!((input.line(), input.parse()), ("last word".into(), 7.0));
    }

    #[test]
    #[should_panic(expected = r#""x" is no `u8`, in the line "2 x 3""#)]
    fn a_word_that_does_not_parse_is_shown_in_its_line() {
        let mut input = Input::new("1\n2 x 3\n4\n");
        let _words: [u8; 3] = std::array::from_fn(|_| input.parse());
    }

    #[test]
    #[should_panic(expected = r#"past the end of the input, whose last line is "1 2""#)]
    fn reading_past_the_end_shows_the_last_line() {
        let mut input = Input::new("0\n1 2\n");
        (0..3).for_each(|_| drop(input.line()));
    }
}
