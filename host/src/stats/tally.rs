//! Adds up the records of one match, or of several with the same conditions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::breakdown::{By, Parts};
use super::examples::{Examples, Recall};
use super::histogram::Histogram;
use super::metrics::MetricMeans;
use super::never_moved::NeverMovedCheck;
use super::notable::{Notable, Notables};
use super::repetition::Repetition;
use super::samples::Samples;
use super::sequence::{Question, Sequence};
use super::standings::{FaultExample, Pair, Row, Standings};
use super::warnings::{Coverage, Warning};
use super::{labels, places};
use crate::base::text;
use crate::bots::current_build;
use crate::contracts::{EventKind, Record, SeatResult, Skipped};
use crate::records::Entrant;

/// Shares are added in whole units of this, so that their order cannot matter.
const SHARE_UNIT: f64 = 1e-9;

#[derive(Default)]
pub struct Tally {
    pool: bool,
    merges: bool,
    parts: Option<Parts>,
    head: Standings,
    numbers: BTreeMap<Identity, usize>,
    bots: Vec<BotTotals>,
    /// By bots' numbers, the lower first: its losses, draws and wins.
    results: BTreeMap<(usize, usize), [u64; 3]>,
    rounds: Samples,
    /// The first round on each board. These are the samples if all others only repeat them.
    originals: Samples,
    repetition: Repetition,
    coverage: Coverage,
    test: Option<Sequence>,
    /// Whether a score was negative, which leaves shares without a meaning.
    negative: bool,
    notables: Notables,
    recall: Recall,
    examples: Examples,
    /// The last reason given for each entry that was skipped.
    skipped: BTreeMap<String, String>,
}

/// What makes seats count as one bot.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Name(String),
    NameAndBuild(String, String),
    Entrant(Entrant),
}

#[derive(Default)]
struct BotTotals {
    row: Row,
    builds: BTreeSet<String>,
    shares: u64,
    times: Histogram,
    metrics: MetricMeans,
    never_moved: NeverMovedCheck,
}

impl Tally {
    /// With `pool`, all builds of one name count as one bot.
    pub fn new(pool: bool) -> Self {
        Self { pool, ..Self::default() }
    }

    /// The same, with a sequential test of `question`.
    pub fn asking(self, question: Option<Question>) -> Self {
        Self { test: question.map(Sequence::new), ..self }
    }

    /// The same, with a breakdown.
    pub fn by(self, by: Option<By>) -> Self {
        Self { parts: by.map(Parts::new), ..self }
    }

    /// The same, for matches that have the same conditions.
    pub fn merging(self, merges: bool) -> Self {
        Self { merges, ..self }
    }

    /// The same, remembering games for pages to link to.
    pub fn recalling(self, recall: Recall) -> Self {
        Self { recall, ..self }
    }

    pub fn note_skipped(&mut self, skipped: &[Skipped]) {
        self.skipped.extend(skipped.iter().map(|it| (it.bot.clone(), it.reason.clone())));
    }

    /// Notes that a game was played, whether it counts or is counted from another record.
    pub fn note(&mut self, record: &Record) {
        if self.head.game.is_empty() {
            let conditions = record.conditions.as_ref().filter(|_| self.merges);
            self.head.match_id = conditions.unwrap_or(&record.match_id).clone();
            (self.head.game, self.head.name) = (record.game.clone(), record.name.clone());
            self.head.seed = record.seed;
            self.head.solo = record.is_solo();
            self.head.higher_is_better = record.higher_is_better || !record.is_solo();
        }
        self.head.ladder |= record.is_of_a_ladder();
        if self.merges {
            self.head.merged.insert(record.match_id.clone());
            self.head.name.take_if(|name| record.name.as_ref() != Some(name));
        }
        self.coverage.add(record);
        self.note_skipped(&record.skipped);
    }

    /// Whether the games may be from runs that listed different bots.
    fn is_open(&self) -> bool {
        self.merges || self.head.ladder
    }

    pub fn question(&self) -> Option<&Question> {
        self.test.as_ref().map(|test| &test.question)
    }

    pub fn llr(&self) -> Option<f64> {
        self.test.as_ref().map(Sequence::llr)
    }

    pub fn test_has_ended(&self) -> bool {
        self.test.as_ref().is_some_and(Sequence::has_ended)
    }

    pub fn add(&mut self, record: &Record, file: &Path) {
        self.note(record);
        self.test.iter_mut().for_each(|test| test.add(record));
        if record.reloads().next().is_some() {
            self.head.reloaded += 1;
            let is_listed = self.recall == Recall::EveryGame;
            self.examples.uncounted.extend(is_listed.then(|| (record.key(), record.index)));
            return;
        }
        self.head.games += 1;
        self.notables.consider(record, file);
        let numbers: Vec<usize> =
            (0..record.seats.len()).map(|seat| self.add_seat(record, seat)).collect();
        for event in record.events.iter().filter(|event| event.kind.is_fault()) {
            *self.bots[numbers[event.seat]].row.faults.entry(event.kind.name()).or_default() += 1;
        }
        for (&i, one) in numbers.iter().zip(&record.seats) {
            for (&j, other) in numbers.iter().zip(&record.seats).filter(|&(&j, _)| i < j) {
                let half_points = usize::from(one.half_points_against(other));
                self.results.entry((i, j)).or_default()[half_points] += 1;
            }
        }
        self.examples.add(record, &numbers, self.recall);
        let open = self.is_open();
        self.parts.iter_mut().for_each(|parts| parts.add(record, &numbers, open));
        self.rounds.add(record.round().index, record, &numbers, open);
        if self.repetition.add(record, open) {
            self.originals.add(record.round().board.unwrap_or(0), record, &numbers, open);
        }
    }

    fn identity(&self, record: &Record, seat: &SeatResult) -> Identity {
        match current_build(&record.game, seat) {
            _ if self.pool => Identity::Name(seat.bot.clone()),
            _ if self.is_open() => Identity::Entrant(Entrant::of_seat(record, seat)),
            build => Identity::NameAndBuild(seat.bot.clone(), build.to_owned()),
        }
    }

    /// Enters what concerns one seat alone, and gives its bot's number.
    fn add_seat(&mut self, record: &Record, place: usize) -> usize {
        let seat = &record.seats[place];
        let by_entrant = self.is_open() && !self.pool;
        let key = self.identity(record, seat);
        let number = *self.numbers.entry(key).or_insert(self.bots.len());
        if number == self.bots.len() {
            let faults = EventKind::FAULTS.map(|kind| (kind.name(), 0)).into();
            self.bots.push(BotTotals {
                row: Row { bot: seat.bot.clone(), faults, ..Row::default() },
                ..BotTotals::default()
            });
        }
        let BotTotals { row, builds, shares, times, metrics, never_moved } = &mut self.bots[number];
        builds.insert(seat.build.clone());
        if by_entrant {
            row.params.get_or_insert_with(|| seat.params.clone());
            labels::note_entry(row, seat);
        }
        never_moved.add(record, place);
        metrics.add(&seat.metrics);
        row.games += 1;
        row.out += u64::from(seat.out);
        seat.think_us.iter().flatten().for_each(|&time| times.add(time));
        self.negative |= seat.score < 0.0;
        if record.is_solo() {
            row.distribution.add(seat.standing_score());
            row.wins += u64::from(record.won == Some(true));
            row.losses += u64::from(record.won == Some(false));
        } else {
            let all: f64 = record.seats.iter().map(|seat| seat.score).sum();
            let share = if all > 0.0 { seat.score / all } else { 1.0 / record.seats.len() as f64 };
            *shares += (share.clamp(0.0, 1.0) / SHARE_UNIT) as u64;
        }
        number
    }

    pub fn standings(mut self) -> Standings {
        if self.head.merged.len() == 1 {
            self.head.match_id = self.head.merged.pop_first().unwrap_or_default();
        }
        let repeated = self.repetition.is_total();
        let samples = if repeated { &mut self.originals } else { &mut self.rounds };
        let samples = std::mem::take(samples).closed();
        let mut warnings = self.coverage.warnings(self.merges || self.test_has_ended());
        warnings.extend(repeated.then(|| Warning::repeated(self.repetition.repeats)));
        let rows = self.rows(&samples, &mut warnings);
        let labels: Vec<(usize, &str)> = rows.iter().map(|(it, row)| (*it, &*row.label)).collect();
        warnings.extend(self.unconnected(&labels));
        let (solo, least) = (self.head.solo, self.least_mean());
        let breakdown = self.parts.take().map(|it| it.into_breakdown(&labels, solo, least));
        let mut pairs = Vec::new();
        for (place, bot) in rows.iter().enumerate() {
            pairs.extend(rows[place + 1..].iter().filter_map(|it| self.pair(&samples, bot, it)));
        }
        let given = self.coverage.given_boards().or(repeated.then(|| self.repetition.boards()));
        let noun = if self.head.solo { "layout" } else { "map" };
        let drawn = if repeated { 0 } else { self.coverage.drawn_boards() };
        let scope = given.map(|boards| match boards {
            _ if drawn > 0 => {
                let given = text::count(boards, &format!("given {noun}"));
                format!("these results hold for this mix of generated {noun}s and {given} only")
            }
            1 => format!("these results hold for this {noun} only"),
            _ => format!("these results hold for these {} only", text::count(boards, noun)),
        });
        let mut row_of = vec![0; rows.len()];
        rows.iter().enumerate().for_each(|(row, (number, _))| row_of[*number] = row);
        let mut bots: Vec<Row> = rows.into_iter().map(|(_, row)| row).collect();
        let notable = self.notable(&row_of, &mut bots);
        // An entry that has been mended since has games, and a row like any other.
        self.skipped.retain(|name, _| bots.iter().all(|row| row.bot != *name));
        Standings {
            skipped: self
                .skipped
                .into_iter()
                .map(|(bot, reason)| Skipped { bot, reason })
                .collect(),
            examples: self.examples.renumber(&row_of),
            samples: samples.count,
            boards: given.map_or(samples.count, |given| given + drawn),
            scope,
            warnings,
            sprt: self.test.as_ref().map(Sequence::verdict),
            bots,
            pairs,
            notable,
            breakdown,
            ..self.head
        }
    }

    /// The games worth a look. Each of the `bots` that faulted is given its first fault in them.
    fn notable(&mut self, row_of: &[usize], bots: &mut [Row]) -> Vec<Notable> {
        let mut games = std::mem::take(&mut self.notables).into_list();
        for (notable, Notable { record, rows, .. }) in games.iter_mut().enumerate() {
            let row = |seat| Some(row_of[*self.numbers.get(&self.identity(record, seat))?]);
            *rows = record.seats.iter().map(row).collect::<Option<_>>().unwrap_or_default();
            for (seat, &row) in rows.iter().enumerate() {
                if let Some((fault, reason)) = record.first_fault(seat) {
                    let turn = fault.turn;
                    bots[row].fault.get_or_insert(FaultExample { reason, notable, turn, seat });
                }
            }
        }
        games
    }

    /// A score to be kept low is a count of something.
    fn least_mean(&self) -> f64 {
        if self.head.higher_is_better || self.negative { f64::MIN } else { 0.0 }
    }

    /// A warning, if the `bots` fall into sets that have never met.
    fn unconnected(&self, bots: &[(usize, &str)]) -> Option<Warning> {
        let mut sets: Vec<usize> = (0..bots.len()).collect();
        for &(i, j) in self.results.keys() {
            let (kept, joined) = (sets[i], sets[j]);
            sets.iter_mut().filter(|set| **set == joined).for_each(|set| *set = kept);
        }
        let mut met = BTreeSet::new();
        let best: Vec<&str> =
            bots.iter().filter(|it| met.insert(sets[it.0])).map(|it| it.1).collect();
        (best.len() > 1 && !self.results.is_empty()).then(|| Warning::unconnected(&best))
    }

    /// Each bot's number and row, the best first.
    fn rows(&mut self, samples: &Samples, warnings: &mut Vec<Warning>) -> Vec<(usize, Row)> {
        let Standings { solo, higher_is_better, .. } = self.head;
        let ratings =
            if self.results.is_empty() { Vec::new() } else { samples.ratings.fit(self.bots.len()) };
        let (mut silent, least) = (Vec::new(), self.least_mean());
        let mut rows = Vec::new();
        for (number, totals) in self.bots.drain(..).enumerate() {
            let BotTotals { mut row, builds, shares, times, metrics, never_moved } = totals;
            row.builds = builds.into_iter().collect();
            row.metrics = metrics.into_means();
            let share = (shares as f64 * SHARE_UNIT / row.games as f64 * 1e4).round() / 1e4;
            row.share = (!solo && !self.negative).then_some(share);
            row.elo = ratings.get(number).copied();

            let mean = samples.means.get(&(number, number)).and_then(|mean| mean.estimate());
            row.mean = mean.map(|mean| mean.at_least(least));
            (row.median_think_us, row.worst_think_us) = (times.median(), times.worst);
            silent.extend(never_moved.reason().map(|reason| (number, reason.to_owned())));
            rows.push((number, row));
        }
        labels::label(&mut rows);
        let silent: BTreeMap<_, _> =
            silent.iter().map(|(bot, why)| (&rows[*bot].1.label, why)).collect();
        warnings.extend(silent.iter().map(|(bot, reason)| Warning::never_moved(bot, reason)));
        for (&(i, j), &[losses, draws, wins]) in &self.results {
            for (bot, wins, losses) in [(i, wins, losses), (j, losses, wins)] {
                let row = &mut rows[bot].1;
                (row.wins, row.draws, row.losses) =
                    (row.wins + wins, row.draws + draws, row.losses + losses);
            }
        }
        places::assign(&mut rows, higher_is_better);
        rows
    }

    fn pair(
        &self,
        samples: &Samples,
        (i, bot): &(usize, Row),
        (j, opponent): &(usize, Row),
    ) -> Option<Pair> {
        let Standings { solo, higher_is_better, .. } = self.head;
        let (key, flipped) = ((*i.min(j), *i.max(j)), i > j);
        let mut results = *if solo { &samples.comparisons } else { &self.results }.get(&key)?;
        if flipped != (solo && higher_is_better) {
            results.reverse();
        }
        let mean = *samples.means.get(&key)?;
        let mean = if flipped { mean.subtracted_from(f64::from(!solo)) } else { mean };
        let (score, difference) = if solo { (None, mean.estimate()) } else { (mean.score(), None) };
        let [losses, draws, wins] = results;
        let (bot, opponent) = (bot.label.clone(), opponent.label.clone());
        Some(Pair { bot, opponent, wins, draws, losses, score, difference })
    }
}
