//! Adds up the records of one match.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Estimate;
use super::histogram::Histogram;
use super::mean::Mean;
use super::notable::Notables;
use super::rating::{Meeting, Ratings};
use super::standings::{Pair, Row, Standings};
use crate::bots::current_build;
use crate::contracts::{EventKind, Record, SeatResult};

/// Samples stay open for games that come late, until they hold this many sums between them.
const OPEN_SUMS: usize = 20_000;
/// Shares are added in whole units of this, so that their order cannot matter.
const SHARE_UNIT: f64 = 1e-9;

#[derive(Default)]
pub struct Tally {
    pool: bool,
    head: Standings,
    /// By name, and by build unless builds are pooled.
    numbers: BTreeMap<(String, String), usize>,
    bots: Vec<Account>,
    /// By bots' numbers, the lower first.
    pairs: BTreeMap<(usize, usize), Rivalry>,
    /// By whether the match will meet its board again, and then by the board or the round.
    open: BTreeMap<(bool, u64), Sample>,
    open_sums: usize,
    crowded_at: usize,
    ratings: Ratings,
    notables: Notables,
}

#[derive(Default)]
struct Account {
    row: Row,
    builds: BTreeSet<String>,
    shares: u64,
    mean: Mean,
    times: Histogram,
}

#[derive(Default)]
struct Rivalry {
    /// By the first bot's half points: losses, draws, wins.
    results: [u64; 3],
    mean: Mean,
}

/// The games on one board. A solo bot's scores are summed as a meeting with itself.
#[derive(Default)]
struct Sample {
    missing: i64,
    sums: BTreeMap<(usize, usize), (f64, u64)>,
}

impl Tally {
    /// With `pool`, all builds of one name count as one bot.
    pub fn new(pool: bool) -> Self {
        Self { pool, crowded_at: OPEN_SUMS, ..Self::default() }
    }

    pub fn add(&mut self, record: &Record, file: &Path) {
        if self.head.game.is_empty() {
            (self.head.game, self.head.match_id) = (record.game.clone(), record.match_id.clone());
            (self.head.name, self.head.solo) = (record.name.clone(), record.is_solo());
        }
        if record.reloads().next().is_some() {
            self.head.reloaded += 1;
            return;
        }
        self.head.games += 1;
        self.notables.consider(record, file);
        let numbers: Vec<usize> = record.seats.iter().map(|seat| self.book(record, seat)).collect();
        for event in record.events.iter().filter(|event| event.kind.is_fault()) {
            *self.bots[numbers[event.seat]].row.faults.entry(event.kind.name()).or_default() += 1;
        }

        let round = record.round();
        let key = (round.board.is_some(), round.board.unwrap_or(round.index));
        let sample = self
            .open
            .entry(key)
            .or_insert_with(|| Sample { missing: round.games as i64, ..Sample::default() });
        sample.missing = sample.missing.saturating_sub(1);
        self.open_sums -= sample.sums.len();
        let mut sum = |bots, value: f64| {
            let (total, games) = sample.sums.entry(bots).or_default();
            (*total, *games) = (*total + value, *games + 1);
        };
        let seats = || numbers.iter().copied().zip(&record.seats);
        for ((i, one), (j, other)) in seats().flat_map(|one| seats().map(move |other| (one, other)))
        {
            if record.is_solo() {
                sum((i, i), one.standing_score());
            } else if i < j {
                let half_points = one.half_points_against(other);
                self.pairs.entry((i, j)).or_default().results[usize::from(half_points)] += 1;
                sum((i, j), f64::from(half_points) / 2.0);
            }
        }
        self.open_sums += sample.sums.len();
        if self.open_sums + self.open.len() > self.crowded_at {
            self.close(|&(recurs, _), sample| !recurs && sample.missing <= 0);
            self.crowded_at = OPEN_SUMS.max(2 * (self.open_sums + self.open.len()));
        }
    }

    /// Enters what concerns one seat alone, and gives its bot's number.
    fn book(&mut self, record: &Record, seat: &SeatResult) -> usize {
        let build = if self.pool { "" } else { current_build(&record.game, seat) };
        let key = (seat.bot.clone(), build.to_owned());
        let number = *self.numbers.entry(key).or_insert(self.bots.len());
        if number == self.bots.len() {
            let faults = EventKind::FAULTS.map(|kind| (kind.name(), 0)).into();
            self.bots.push(Account {
                row: Row { bot: seat.bot.clone(), faults, ..Row::default() },
                ..Account::default()
            });
        }
        let Account { row, builds, shares, times, .. } = &mut self.bots[number];
        builds.insert(seat.build.clone());
        row.games += 1;
        row.out += u64::from(seat.out);
        seat.think_us.iter().flatten().for_each(|&time| times.add(time));
        if record.is_solo() {
            *row.distribution.entry(seat.standing_score() as u64).or_default() += 1;
            *(if record.won == Some(true) { &mut row.wins } else { &mut row.losses }) += 1;
        } else {
            let all: f64 = record.seats.iter().map(|seat| seat.score).sum();
            *shares += ((seat.score / all).clamp(0.0, 1.0) / SHARE_UNIT) as u64;
        }
        number
    }

    fn close(&mut self, ripe: impl Fn(&(bool, u64), &Sample) -> bool) {
        for (_, sample) in self.open.extract_if(.., |key, sample| ripe(key, sample)) {
            self.open_sums -= sample.sums.len();
            self.head.samples += 1;
            let meeting = |(&bots, &(points, games)): (&_, &_)| Meeting { bots, points, games };
            let (alone, met): (Vec<_>, Vec<_>) =
                sample.sums.iter().map(meeting).partition(|it| it.bots.0 == it.bots.1);
            for meeting in &met {
                self.pairs
                    .entry(meeting.bots)
                    .or_default()
                    .mean
                    .add(meeting.points, meeting.games as f64);
            }
            if !met.is_empty() {
                self.ratings.add(&met);
            }
            for (place, one) in alone.iter().enumerate() {
                self.bots[one.bots.0].mean.add(one.points, one.games as f64);
                for other in &alone[place + 1..] {
                    let difference =
                        one.points / one.games as f64 - other.points / other.games as f64;
                    let rivalry = self.pairs.entry((one.bots.0, other.bots.0)).or_default();
                    rivalry.results
                        [usize::from(difference <= 0.0) + usize::from(difference < 0.0)] += 1;
                    rivalry.mean.add(difference, 1.0);
                }
            }
        }
    }

    pub fn standings(mut self) -> Standings {
        self.close(|_, _| true);
        let solo = self.head.solo;
        let ratings = if solo || self.pairs.is_empty() {
            Vec::new()
        } else {
            self.ratings.fit(self.bots.len())
        };
        let namesakes =
            |name: &str| self.numbers.keys().filter(|(other, _)| other == name).count() > 1;
        let row = |(number, Account { row, builds, shares, mean, times }): (usize, Account)| {
            let builds: Vec<String> = builds.into_iter().collect();
            let label = if namesakes(&row.bot) {
                format!("{} ({})", row.bot, builds.join("+"))
            } else {
                row.bot.clone()
            };
            let share = (!solo).then(|| {
                Estimate::new(shares as f64 * SHARE_UNIT / row.games as f64, 0.0, 0).value
            });
            let (elo, mean) = (ratings.get(number).copied(), mean.estimate());
            (
                number,
                Row {
                    label,
                    builds,
                    elo,
                    share,
                    mean,
                    median_think_us: times.median(),
                    worst_think_us: times.worst,
                    ..row
                },
            )
        };
        let mut rows: Vec<(usize, Row)> = self.bots.into_iter().enumerate().map(row).collect();
        for (&(i, j), &Rivalry { results: [losses, draws, wins], .. }) in
            self.pairs.iter().filter(|_| !solo)
        {
            for (bot, wins, losses) in [(i, wins, losses), (j, losses, wins)] {
                let row = &mut rows[bot].1;
                (row.wins, row.draws, row.losses) =
                    (row.wins + wins, row.draws + draws, row.losses + losses);
            }
        }
        let merit =
            |row: &Row| row.elo.map_or(0.0, |it| it.value) - row.mean.map_or(0.0, |it| it.value);
        rows.sort_by(|(_, a), (_, b)| {
            merit(b).total_cmp(&merit(a)).then_with(|| a.label.cmp(&b.label))
        });

        let mut pairs = Vec::new();
        for (place, (i, row)) in rows.iter().enumerate() {
            for (j, other) in &rows[place + 1..] {
                pairs.extend(
                    self.pairs
                        .get(&(*i.min(j), *i.max(j)))
                        .map(|it| it.pair(row, other, i > j, solo)),
                );
            }
        }
        let bots = rows.into_iter().map(|(_, row)| row).collect();
        Standings { bots, pairs, notable: self.notables.into_list(), ..self.head }
    }
}

impl Rivalry {
    /// `flipped` is whether `bot` is the second of the two that this was kept for.
    fn pair(&self, bot: &Row, opponent: &Row, flipped: bool, solo: bool) -> Pair {
        let [losses, draws, wins] = self.results;
        let (wins, losses) = if flipped { (losses, wins) } else { (wins, losses) };
        let mean = if flipped { self.mean.subtracted_from(f64::from(!solo)) } else { self.mean }
            .estimate();
        // With two or three maps the interval can be wider than scores can be.
        let capped =
            |mean: Estimate| Estimate { margin: mean.margin.map(|margin| margin.min(1.0)), ..mean };
        let (score, difference) = if solo { (None, mean) } else { (mean.map(capped), None) };
        Pair {
            bot: bot.label.clone(),
            opponent: opponent.label.clone(),
            wins,
            draws,
            losses,
            score,
            difference,
        }
    }
}
