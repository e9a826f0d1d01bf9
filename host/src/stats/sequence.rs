//! Feeds the sequential test with the first two bots' results, one round at a time and in order,
//! so that its verdict depends neither on `jobs` nor on a resume.

use std::collections::BTreeMap;

use super::never_moved::NeverMovedCheck;
use super::sprt::Sprt;
use super::verdict::{UndecidedReason, Verdict};
use crate::bots::current_build;
use crate::contracts::{Bounds, Record, Version};

/// The test gives up when so many rounds have only repeated earlier ones, and none has differed.
const MOST_REPEATS: u64 = 16;
/// It gives up on a bot that has made no move in so many rounds.
const MOST_ROUNDS_WITHOUT_MOVE: u64 = 3;

/// What a test asks: its bounds, and the build of each entry that they are asked of.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub bounds: Bounds,
    /// An entry that is not here counts with the first of its builds that is met.
    pub builds: BTreeMap<usize, String>,
}

pub struct Sequence {
    pub question: Question,
    /// Made for the first game, which shows the kind of score.
    test: Option<Sprt>,
    waiting: BTreeMap<u64, Partial>,
    next: u64,
    /// How the first round on each board went; `None` once any round has differed from it.
    courses: Option<BTreeMap<u64, u64>>,
    repeats: u64,
    editions: [Option<Version>; 2],
    never_moved_checks: [NeverMovedCheck; 2],
    verdict: Verdict,
    ended: bool,
}

#[derive(Default)]
struct Partial {
    games: u64,
    total: f64,
    results: u32,
    course: u64,
    /// Whether a build changed in one of its games.
    spoilt: bool,
}

impl Sequence {
    pub fn new(question: Question) -> Self {
        let verdict = Verdict {
            bounds: question.bounds,
            llr: 0.0,
            finding: None,
            worse: false,
            same_code: false,
            obstacle: None,
            bots: ["the first bot", "the second"].map(String::from),
            builds: Default::default(),
            mean: None,
            games: 0,
            samples: 0,
            course: Vec::new(),
        };
        let (test, waiting, next, repeats, editions, never_moved_checks, ended) =
            Default::default();
        let courses = Some(BTreeMap::new());
        Self {
            question,
            test,
            waiting,
            next,
            courses,
            repeats,
            editions,
            never_moved_checks,
            verdict,
            ended,
        }
    }

    pub fn add(&mut self, record: &Record) {
        let (round, builds) = (record.round(), &mut self.question.builds);
        let is_asked = record.seats.iter().all(|seat| {
            let build = current_build(&record.game, seat);
            *builds.entry(seat.entry).or_insert_with(|| build.to_owned()) == build
        });
        let spoilt = record.reloads().next().is_some();
        if self.ended || round.index < self.next || !is_asked && !spoilt {
            return;
        }
        self.test.get_or_insert_with(|| Sprt::new(self.question.bounds, !record.is_solo()));
        if !spoilt {
            self.note_bots(record);
        }
        self.waiting.entry(round.index).or_default().add(record, spoilt);

        let boards = round.boards.unwrap_or(1).max(1);
        while !self.ended && self.waiting.get(&self.next).is_some_and(|it| it.games >= round.games)
        {
            if let Some(sample) =
                self.waiting.remove(&self.next).filter(|it| it.results > 0 && !it.spoilt)
            {
                self.take(&sample, boards);
            }
            self.next += 1;
        }
    }

    /// Notes who the two bots are, and whether they move.
    fn note_bots(&mut self, record: &Record) {
        for (number, seat) in record.seats.iter().enumerate().filter(|(_, seat)| seat.entry < 2) {
            self.never_moved_checks[seat.entry].add(record, number);
            self.editions[seat.entry].get_or_insert_with(|| {
                self.verdict.bots[seat.entry] = seat.bot.clone();
                self.verdict.builds[seat.entry] = seat.build.clone();
                let build = current_build(&record.game, seat).to_owned();
                Version { build, strategy: seat.strategy.clone(), params: seat.params.clone() }
            });
        }
    }

    fn take(&mut self, sample: &Partial, boards: u64) {
        let first =
            self.courses.as_mut().and_then(|it| it.insert(self.next % boards, sample.course));
        match first {
            Some(first) if first == sample.course => self.repeats += 1,
            Some(_) => (self.courses, self.repeats) = (None, 0),
            None => {}
        }
        let obstacle = self.obstacle();
        let Some(test) = &mut self.test else { return };
        test.add(sample.total / f64::from(sample.results), 1);
        let verdict = &mut self.verdict;
        (verdict.games, verdict.samples) = (verdict.games + sample.games, verdict.samples + 1);
        // Copies of a round are no evidence, until some round shows that they could have differed.
        if self.repeats == 0 {
            (verdict.llr, verdict.mean) = ((test.llr() * 1e4).round() / 1e4 + 0.0, test.mean());
        }
        verdict.course.push((verdict.games, verdict.llr));
        self.ended = match obstacle {
            Some(UndecidedReason::NeverMoved { .. }) => verdict.samples >= MOST_ROUNDS_WITHOUT_MOVE,
            Some(UndecidedReason::Repeated) => self.repeats >= MOST_REPEATS,
            // A verdict on given boards must have met each of them equally often.
            None if !(self.next + 1).is_multiple_of(boards) => false,
            None => {
                (verdict.finding, verdict.worse) = (test.finding(), test.is_worse());
                verdict.finding.is_some()
            }
        };
    }

    fn obstacle(&self) -> Option<UndecidedReason> {
        let silent = self.never_moved_checks.iter().zip(&self.verdict.bots).find_map(
            |(never_moved, bot)| {
                Some(UndecidedReason::NeverMoved {
                    bot: bot.clone(),
                    reason: never_moved.reason()?.into(),
                })
            },
        );
        silent.or((self.repeats > 0).then_some(UndecidedReason::Repeated))
    }

    /// Whether it has a finding, or has given up.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn llr(&self) -> f64 {
        self.verdict.llr
    }

    pub fn verdict(&self) -> Verdict {
        let same_code = self.editions[0].is_some() && self.editions[0] == self.editions[1];
        Verdict { same_code, obstacle: self.obstacle(), ..self.verdict.clone() }
    }
}

impl Partial {
    fn add(&mut self, record: &Record, spoilt: bool) {
        self.games += 1;
        self.spoilt |= spoilt;
        let seats = |entry| record.seats.iter().filter(move |seat| seat.entry == entry);
        if record.seats.iter().any(|seat| seat.entry < 2) {
            self.course = self.course.wrapping_add(record.course());
        }
        if record.is_solo() {
            let merit = |entry| seats(entry).map(|seat| record.merit(seat)).sum::<f64>();
            (self.total, self.results) = (self.total + merit(0) - merit(1), 1);
        }
        for half_points in
            seats(0).flat_map(|first| seats(1).map(|second| first.half_points_against(second)))
        {
            self.total += f64::from(half_points) / 2.0;
            self.results += 1;
        }
    }
}
