//! Where a program's answer ends in what it has printed, and what of that counts.

use crate::base::limits::{Limit, PROGRAM_LINE, WHOLE_OUTPUT};
use crate::contracts::{Lines, ProgramProtocol};

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy)]
pub struct AnswerForm {
    pub lines: Lines,
    /// Whether blanks and blank lines are part of the answer, for its referee to judge.
    pub keeps_blanks: bool,
    pub needs_line_break: bool,
}

impl AnswerForm {
    pub fn new(lines: Lines, protocol: ProgramProtocol) -> Self {
        Self {
            lines,
            keeps_blanks: matches!(protocol, ProgramProtocol::Dialogue),
            needs_line_break: !matches!(
                protocol,
                ProgramProtocol::Lines { needs_line_break: false }
            ),
        }
    }

    pub fn limit(self) -> Limit {
        if self.lines == Lines::All { WHOLE_OUTPUT } else { PROGRAM_LINE }
    }

    /// The place after the answer's last line break, if it has all of its lines.
    pub fn end(self, printed: &[u8]) -> Option<usize> {
        let Lines::Exactly(owed) = self.lines else { return None };
        let mut whole = self.ends_of_lines(printed).filter(|&end| printed[end - 1] == b'\n');
        whole.nth(owed.checked_sub(1)? as usize)
    }

    /// Whether `printed` lacks only its last line break.
    pub fn is_nearly_whole(self, printed: &[u8]) -> bool {
        !printed.ends_with(b"\n") && Lines::Exactly(self.count(printed)) == self.lines
    }

    /// The lines that count in `printed`, a last one without a line break among them.
    pub fn count(self, printed: &[u8]) -> u32 {
        self.ends_of_lines(printed).count() as u32
    }

    fn ends_of_lines(self, printed: &[u8]) -> impl Iterator<Item = usize> {
        let mut end = 0;
        printed.split_inclusive(|&byte| byte == b'\n').filter_map(move |line| {
            end += line.len();
            (self.keeps_blanks || !trimmed(line).is_empty()).then_some(end)
        })
    }

    /// The answer in `printed`, without its last line break. An external referee that asked for all
    /// gets that too.
    pub fn read(self, printed: &[u8]) -> String {
        let text = String::from_utf8_lossy(printed);
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text);
        match self.lines {
            Lines::All if self.keeps_blanks => text.to_owned(),
            Lines::All => trimmed(printed),
            _ if self.keeps_blanks => Vec::from_iter(text.lines()).join("\n"),
            _ => {
                let lines = text.lines().map(|line| trimmed(line.as_bytes()));
                Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
            }
        }
    }
}

pub fn trimmed(text: &[u8]) -> String {
    let is_blank = |letter: char| letter.is_whitespace() || letter == BYTE_ORDER_MARK;
    String::from_utf8_lossy(text).trim_matches(is_blank).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(lines: u32, protocol: ProgramProtocol, printed: &str) -> Option<String> {
        let form = AnswerForm::new(Lines::Exactly(lines), protocol);
        Some(form.read(&printed.as_bytes()[..form.end(printed.as_bytes())?]))
    }

    #[test]
    fn a_referee_program_gets_blanks_and_rules_do_not() {
        let printed = "\u{feff} a \r\n\r\nb\nc";
        let for_rules = ProgramProtocol::Lines { needs_line_break: true };
        assert_eq!(answer(2, for_rules, printed).unwrap(), "a\nb");
        assert_eq!(answer(3, for_rules, printed), None);
        assert_eq!(answer(3, ProgramProtocol::Dialogue, printed).unwrap(), " a \n\nb");
    }
}
