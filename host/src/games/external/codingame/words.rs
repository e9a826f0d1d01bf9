//! What a CodinGame referee says in its summaries and tooltips. Only there does it report a bad
//! answer, so these words and the final score must tell one from a plain loss.

use crate::games::external::protocol::Complaint;

const ERROR_MARK: &str = "¤RED¤";
const MARKS: [&str; 4] = [ERROR_MARK, "§RED§", "¤GREEN¤", "§GREEN§"];
/// The score of a seat that is disqualified, in nearly every game.
const DISQUALIFIED: f64 = -1.0;
const WORDS_OF_REFUSAL: [&str; 6] =
    ["invalid", "illegal", "unexpected", "unrecogni", "disqualif", "bad command"];
/// Of what is said of a seat, only so many lines are kept.
const MOST_LINES: usize = 20;

pub struct Words {
    /// Since the last step.
    text: Vec<String>,
    /// By seat, since its last answer.
    about: Vec<Vec<Remark>>,
}

#[derive(Clone)]
struct Remark {
    text: String,
    /// A seat that is put out with a reason gets a tooltip.
    is_tooltip: bool,
    is_marked_as_error: bool,
}

impl Remark {
    fn refuses(&self) -> bool {
        let text = self.text.to_lowercase();
        WORDS_OF_REFUSAL.iter().any(|word| text.contains(word))
    }
}

impl Words {
    pub fn new(seats: usize) -> Self {
        Self { text: Vec::new(), about: vec![Vec::new(); seats] }
    }

    /// A line that names no seat is about the one that the line before it names.
    pub fn add_summary(&mut self, lines: &[String]) {
        let mut subject = None;
        for line in lines {
            let named = (0..self.about.len()).filter_map(|it| Some((line.find(&token(it))?, it)));
            subject = named.min().map(|(_, seat)| seat).or(subject);
            self.add(subject, line, false);
        }
    }

    /// Each tooltip is its text, of any number of lines, and then its seat.
    pub fn add_tooltips(&mut self, lines: &[String]) {
        let mut text = Vec::new();
        for line in lines {
            match line.trim().parse() {
                Ok(seat) if !text.is_empty() => {
                    self.add(Some(seat), &std::mem::take(&mut text).join(" "), true);
                }
                _ => text.push(line.as_str()),
            }
        }
    }

    fn add(&mut self, seat: Option<usize>, line: &str, is_tooltip: bool) {
        let plain = MARKS.iter().fold(line.to_owned(), |line, mark| line.replace(mark, ""));
        let name = |line: String, seat| line.replace(&token(seat), &format!("seat {seat}"));
        let text = (0..self.about.len()).fold(plain, name).trim().to_owned();
        if text.is_empty() {
            return;
        }
        if !self.text.contains(&text) {
            self.text.push(text.clone());
        }
        let remarks = seat.and_then(|seat| self.about.get_mut(seat));
        if let Some(remarks) = remarks.filter(|remarks| remarks.len() < MOST_LINES) {
            remarks.push(Remark {
                text,
                is_tooltip,
                is_marked_as_error: line.contains(ERROR_MARK),
            });
        }
    }

    pub fn forget(&mut self, seat: usize) {
        self.about[seat].clear();
    }

    pub fn take_text(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.text).join("\n")).filter(|text| !text.is_empty())
    }

    /// The seats whose last answers the referee refused, given the game's `scores`.
    pub fn complaints(&self, scores: &[Option<f64>]) -> Vec<Complaint> {
        let complaint = |(seat, remarks): (usize, &Vec<Remark>)| {
            let is_disqualified = scores.get(seat) == Some(&Some(DISQUALIFIED));
            let tells = |remark: &Remark| match is_disqualified {
                true => remark.is_tooltip || remark.is_marked_as_error || remark.refuses(),
                false => remark.is_tooltip && remark.refuses(),
            };
            let first = remarks.iter().position(tells)?;
            let mut lines: Vec<&str> = Vec::new();
            for remark in &remarks[first..] {
                if !lines.iter().any(|line| line.contains(&remark.text)) {
                    lines.push(&remark.text);
                }
            }
            Some(Complaint { seat, reason: lines.join("; ") })
        };
        self.about.iter().enumerate().filter_map(complaint).collect()
    }
}

/// What stands for a seat's name.
fn token(seat: usize) -> String {
    format!("${seat}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reasons(summary: &str, tooltips: &str, scores: [f64; 2]) -> Vec<(usize, String)> {
        let lines = |text: &str| Vec::from_iter(text.lines().map(str::to_owned));
        let mut words = Words::new(2);
        words.add_summary(&lines(summary));
        words.add_tooltips(&lines(tooltips));
        words.complaints(&scores.map(Some)).into_iter().map(|it| (it.seat, it.reason)).collect()
    }

    #[test]
    fn a_refusal_is_its_seats_with_the_lines_that_follow_it() {
        let summary = "$0 waits\n¤RED¤$1 is out:§RED§\nexpected WAIT";
        let expected = [(1, "seat 1 is out:; expected WAIT".to_owned())];
        assert_eq!(reasons(summary, "", [3.0, -1.0]), expected);
        assert_eq!(reasons("", "Invalid\nmove\n0", [0.0, 1.0]), [(0, "Invalid move".into())]);
    }

    #[test]
    fn a_plain_loss_and_an_error_that_the_game_lets_pass_are_no_faults() {
        assert_eq!(reasons("$0 loses a snake", "$1 wins!\n1", [-1.0, 2.0]), []);
        assert_eq!(reasons("¤RED¤$0 invalid target§RED§", "", [4.0, 2.0]), []);
    }
}
