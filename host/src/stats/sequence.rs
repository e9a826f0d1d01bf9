//! Feeds the sequential test with the first two bots' results, one round at a time and in order,
//! so that its verdict depends neither on `jobs` nor on a resume.

use std::collections::BTreeMap;

use super::mean::{Estimate, Mean, Sum};
use super::never_moved::NeverMovedCheck;
use super::rating::{PairResult, Ratings};
use super::relative::{Attempt, Bests};
use super::repetition::{Play, Repetition};
use super::sprt::{Finding, LEAST_SOLO_ROUNDS, Points, Sprt};
use super::verdict::{UndecidedReason, Verdict};
use crate::contracts::{Bounds, Record, Scoring, Version};

/// The test gives up when so many games have only repeated earlier ones, and none has differed.
/// Something that happens once in 20 games shows in these 19 times in 20.
const MOST_COPIES: u64 = 60;
/// It gives up on a bot that has made no move in so many rounds.
const MOST_ROUNDS_WITHOUT_MOVE: u64 = 3;
/// It gives up when no game has ended in so many rounds.
const MOST_UNFINISHED: u64 = 10;
/// A bot whose forfeits flatter it in more than this share of the rounds is not called better.
const MOST_FLATTERED: f64 = 0.01;
/// With so many such rounds, the test no longer waits for their share to fall.
const FLATTERED_TO_FAIL: f64 = 5.0;

/// What a test asks: its bounds, and the build of each entry that they are asked of.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub bounds: Bounds,
    /// An entry that is not here counts with the first of its builds that is met.
    pub builds: BTreeMap<usize, String>,
}

impl Question {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, builds: BTreeMap::new() }
    }
}

pub struct Sequence {
    pub question: Question,
    scoring: Scoring,
    is_of_a_task: bool,
    /// The rounds that cannot be taken yet.
    waiting: BTreeMap<u64, RoundResults>,
    next: u64,
    taken: TakenRounds,
    rounds_without_result: u64,
    versions: [Option<Version>; 2],
    never_moved_checks: [NeverMovedCheck; 2],
    verdict: Verdict,
    ended: bool,
}

#[derive(Default)]
struct RoundResults {
    games: u64,
    /// The first bot's against the second.
    points: Sum,
    /// In a solo game, those of each bot, turned so that more is better.
    scores: [Sum; 2],
    /// The same as the rules gave them, whether or not their games were forfeited.
    own_scores: Option<[f64; 2]>,
    /// The same as relative scoring takes them, with the best of all bots in the round.
    attempts: [Option<Attempt>; 2],
    bests: Bests,
    /// The games that are compared. What others do in theirs is no chance in these.
    plays: Vec<Play>,
    /// For each bot, those of them in which it faulted.
    faulted: [u64; 2],
    /// Whether a build changed in one of its games, or its seating may have favoured a bot.
    spoilt: bool,
}

#[derive(Default)]
struct TakenRounds {
    results: Mean,
    results_without_faults: Mean,
    points: Points,
    /// The same points game by game, as ratings take them.
    pair: Mean,
    ratings: Ratings,
    /// What a forfeit counts as. Only a solo game has one.
    worst: Option<f64>,
    /// The rounds in which the first bot forfeited and yet had the better score, less those in
    /// which the second did. Such a game may hide a loss of any size.
    flattered: f64,
    repetition: Repetition,
}

impl Sequence {
    pub fn new(question: Question, scoring: Scoring) -> Self {
        Self {
            scoring,
            is_of_a_task: false,
            verdict: Verdict::new(question.bounds),
            question,
            waiting: BTreeMap::new(),
            next: 0,
            taken: TakenRounds::default(),
            rounds_without_result: 0,
            versions: [None, None],
            never_moved_checks: Default::default(),
            ended: false,
        }
    }

    pub fn add(&mut self, record: &Record, play: Play) {
        let round = record.round();
        let is_asked = record.seats.iter().all(|seat| {
            let build = seat.code();
            *self.question.builds.entry(seat.entry).or_insert_with(|| build.to_owned()) == build
        });
        let spoilt = record.reloads().next().is_some();
        if self.ended || round.index < self.next || !is_asked && !spoilt {
            return;
        }
        if !spoilt {
            self.note_bots(record);
        }
        self.is_of_a_task = record.is_of_a_task();
        self.waiting.entry(round.index).or_default().add(record, play, spoilt);

        let boards = round.boards.unwrap_or(1).max(1);
        while !self.ended && self.waiting.get(&self.next).is_some_and(|it| it.games >= round.games)
        {
            let mut results = self.waiting.remove(&self.next).unwrap_or_default();
            if self.scoring.is_relative() {
                results.make_relative();
            }
            self.next += 1;
            if let Some(result) = results.result() {
                self.take(&results, result);
                // A verdict on given boards must have met each of them equally often.
                self.judge(self.next.is_multiple_of(boards));
            } else if !results.spoilt {
                self.rounds_without_result += 1;
                self.ended = self.has_no_result() && self.rounds_without_result >= MOST_UNFINISHED;
            }
        }
    }

    /// Notes who the two bots are, and whether they move.
    fn note_bots(&mut self, record: &Record) {
        for (number, seat) in record.seats.iter().enumerate().filter(|(_, seat)| seat.entry < 2) {
            self.never_moved_checks[seat.entry].add(record, number);
            self.versions[seat.entry].get_or_insert_with(|| {
                self.verdict.bots[seat.entry] = seat.bot.clone();
                self.verdict.builds[seat.entry] = seat.build.clone();
                seat.version()
            });
        }
    }

    fn take(&mut self, round: &RoundResults, result: Sum) {
        let taken = &mut self.taken;
        taken.results.add(result);
        if round.faulted == [0; 2] {
            taken.results_without_faults.add(result);
        }
        if let Some([first, second]) = round.own_scores {
            taken.worst = Some(first.min(second).min(taken.worst.unwrap_or(first)));
            if result.forfeits * (first - second) >= 0.0 {
                taken.flattered += result.forfeits;
            }
        } else {
            *taken.points.entry(result.total.to_bits()).or_default() += 1;
            let Sum { total: points, games, .. } = round.points;
            taken.ratings.add(&[PairResult { bots: (0, 1), points, games: games as u64 }]);
            taken.pair.add(round.points);
        }
        for &play in &round.plays {
            taken.repetition.add(play);
        }
        self.verdict.games += round.games;
        self.verdict.faulted[0] += round.faulted[0];
        self.verdict.faulted[1] += round.faulted[1];
    }

    fn judge(&mut self, may_decide: bool) {
        let TakenRounds { results, points, worst, flattered, repetition, .. } = &self.taken;
        let results = results.with_forfeits_as(worst.unwrap_or(0.0));
        let points = worst.is_none().then_some(points);
        let test = Sprt::new(self.question.bounds, &results, repetition.evidence(), points)
            .with_every_case(self.is_of_a_task);
        self.verdict.samples = results.thinned(repetition.evidence()).samples();
        self.verdict.llr = (test.llr() * 1e4).round() / 1e4 + 0.0;
        self.verdict.mean = test.mean();
        self.verdict.llr_by_games.push((self.verdict.games, self.verdict.llr));

        if self.never_moved().is_some() {
            let could_pass_a_case = self.is_of_a_task && !may_decide;
            self.ended = results.samples() >= MOST_ROUNDS_WITHOUT_MOVE && !could_pass_a_case;
        } else if may_decide {
            self.verdict.finding = test.finding();
            self.verdict.worse = test.is_worse();
            self.verdict.rests_on_faults_of = self.undone_by_faults(&test);
            if self.verdict.is_better() && *flattered > MOST_FLATTERED * results.games() {
                self.verdict.fails_by_forfeits = *flattered >= FLATTERED_TO_FAIL;
                self.verdict.finding = self.verdict.fails_by_forfeits.then_some(Finding::Low);
                self.verdict.rests_on_faults_of = None;
            }
            let is_futile = repetition.is_total()
                && repetition.copies >= MOST_COPIES
                && (worst.is_none() || results.samples() >= LEAST_SOLO_ROUNDS);
            self.ended = self.verdict.finding.is_some() || is_futile;
        }
    }

    /// The bot that the finding goes against, if it faulted more often than the other, and the
    /// rounds without a fault point less than half as far that way.
    fn undone_by_faults(&self, test: &Sprt) -> Option<String> {
        let Verdict { bounds, finding, faulted, bots, .. } = &self.verdict;
        let undecided = match (*finding)? {
            Finding::Between => test.expected(0.0),
            _ => test.expected((bounds.low + bounds.high) / 2.0),
        };
        let lead = test.mean()? - undecided;
        let loser = usize::from(lead > 0.0);
        let without_faults = self.taken.results_without_faults.value();
        let stands = without_faults.is_some_and(|mean| (mean - undecided) / lead >= 0.5);
        (faulted[loser] > faulted[1 - loser] && !stands).then(|| bots[loser].clone())
    }

    fn has_no_result(&self) -> bool {
        self.rounds_without_result > 0 && self.verdict.games == 0
    }

    fn never_moved(&self) -> Option<UndecidedReason> {
        self.never_moved_checks.iter().zip(&self.verdict.bots).find_map(|(check, bot)| {
            Some(UndecidedReason::NeverMoved { bot: bot.clone(), reason: check.reason()?.into() })
        })
    }

    /// Whether it has a finding, or has given up.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn llr(&self) -> f64 {
        self.verdict.llr
    }

    pub fn verdict(&self) -> Verdict {
        let same_code = self.versions[0].is_some() && self.versions[0] == self.versions[1];
        let is_repeated = self.taken.repetition.is_total() && self.verdict.finding.is_none();
        let obstacle = self.never_moved().or(is_repeated.then_some(UndecidedReason::Repeated));
        let obstacle = obstacle.or(self.has_no_result().then_some(UndecidedReason::Unfinished));
        Verdict { same_code, obstacle, elo: self.taken.elo(), ..self.verdict.clone() }
    }
}

impl TakenRounds {
    /// The standings may hold games that ended after the test did, and so depend on `jobs`.
    fn elo(&self) -> Option<Estimate> {
        let share = self.repetition.evidence();
        let fit = self.ratings.fit(2, &[((0, 1), self.pair.thinned(share))].into(), share)?;
        Some(fit.difference((0, 1))).filter(|lead| lead.margin.is_some())
    }
}

impl RoundResults {
    fn add(&mut self, record: &Record, play: Play, spoilt: bool) {
        self.games += 1;
        self.spoilt |= spoilt || record.has_fixed_seating();
        if record.is_solo() {
            let attempt = Attempt::of(record);
            self.bests.add(record, attempt);
            if let Some(own) = self.attempts.get_mut(record.seats[0].entry) {
                *own = Some(attempt);
            }
        }
        let seats = |entry| record.seats.iter().filter(move |seat| seat.entry == entry);
        match record.seats.as_slice() {
            [seat] if seat.entry < 2 => {
                let merit = record.merit(seat);
                let forfeit = record.is_forfeit().then(|| Sum::of_solo(record));
                self.scores[seat.entry].add(forfeit.unwrap_or(Sum::of(merit)));
                self.own_scores.get_or_insert_default()[seat.entry] = merit;
            }
            _ if seats(0).next().is_none() || seats(1).next().is_none() => return,
            _ => {
                for half_points in record.half_points_of_first(|entry| entry == 1) {
                    self.points.add(Sum::of(f64::from(half_points) / 2.0));
                }
            }
        }
        self.plays.push(play);
        for (entry, faulted) in self.faulted.iter_mut().enumerate() {
            *faulted += u64::from(seats(entry).any(|seat| seat.faults > 0));
        }
    }

    /// Puts percentages in place of a solo game's scores.
    fn make_relative(&mut self) {
        if let [Some(first), Some(second)] = self.attempts {
            let percents = [first, second].map(|attempt| self.bests.percent(attempt));
            self.scores = percents.map(Sum::of);
            self.own_scores = Some(percents);
            self.spoilt |= self.bests.has_negative;
        }
    }

    /// The first bot's share of the points, or in a solo game its gain.
    fn result(&self) -> Option<Sum> {
        let [first, second] = self.scores;
        match self.own_scores {
            _ if self.spoilt => None,
            Some(_) => (first.games > 0.0 && second.games > 0.0).then(|| first.less(second)),
            None => {
                (self.points.games > 0.0).then(|| Sum::of(self.points.total / self.points.games))
            }
        }
    }
}
