//! What matches, seats and results are called.

use std::cmp::Ordering;

use crate::base::text;
use crate::contracts::{Record, SeatResult};
use crate::stats::{Notable, Standings};

/// A heading names no more bots than this.
const MOST_NAMED: usize = 4;

/// As `a vs b`, or `a, b and 6 others`.
pub fn title(bots: &[String]) -> String {
    match bots {
        [first, second, rest @ ..] if bots.len() > MOST_NAMED => {
            format!("{first}, {second} and {}", text::count(rest.len(), "other"))
        }
        _ => bots.join(" vs "),
    }
}

/// The match's name, or else its bots.
pub fn of_match(standings: &Standings) -> String {
    let mut labels: Vec<String> = standings.bots.iter().map(|row| row.label.clone()).collect();
    if let Some(test) = standings.sprt.as_ref().filter(|_| labels.len() == 2) {
        labels = test.bots.to_vec();
    }
    let bots = || if labels.is_empty() { standings.game.clone() } else { title(&labels) };
    standings.name.clone().unwrap_or_else(bots)
}

/// A name for each seat of a game that is seen by itself.
pub fn of_seats(record: &Record) -> Vec<String> {
    let label = |seat: &SeatResult| match record
        .seats
        .iter()
        .any(|it| it.bot == seat.bot && it.build != seat.build)
    {
        true => format!("{} ({})", seat.bot, seat.build),
        false => seat.bot.clone(),
    };
    distinct(record.seats.iter().map(label).collect())
}

/// A name for each seat, given its bot's place among the rows.
pub fn of_rows(standings: &Standings, rows: impl IntoIterator<Item = usize>) -> Vec<String> {
    distinct(rows.into_iter().map(|row| standings.bots[row].label.clone()).collect())
}

pub fn of_notable(standings: &Standings, game: &Notable) -> Vec<String> {
    match game.rows.is_empty() {
        true => of_seats(&game.record),
        false => of_rows(standings, game.rows.iter().copied()),
    }
}

fn distinct(labels: Vec<String>) -> Vec<String> {
    let name =
        |(seat, label): (usize, &String)| match labels.iter().filter(|it| *it == label).count() {
            1 => label.clone(),
            _ => format!("{label} (seat {seat})"),
        };
    labels.iter().enumerate().map(name).collect()
}

pub fn score(score: f64, out: bool) -> String {
    text::score(score, 2) + if out { " (out)" } else { "" }
}

/// Each seat's name with its score.
pub fn scores(names: &[String], record: &Record) -> String {
    let seats = names.iter().zip(&record.seats);
    let seats = seats.map(|(name, seat)| format!("{name} {}", score(seat.score, seat.out)));
    seats.collect::<Vec<_>>().join(", ")
}

/// As `a`, `a and b`, or `a, b and c`.
pub fn list(names: &[&str]) -> String {
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// Who beat whom in a duel, and in any other game the [`result`].
pub fn who_won(score_name: &str, names: &[String], record: &Record) -> String {
    let result = result(score_name, names, record);
    let ([one, other], [first, second]) = (&record.seats[..], names) else {
        return if record.is_solo() { format!("{}: {result}", names.concat()) } else { result };
    };
    let [one_score, other_score] = [one, other].map(|seat| score(seat.score, seat.out));
    match one.rank.cmp(&other.rank) {
        Ordering::Less => format!("{first} beat {second}, {one_score} : {other_score}"),
        Ordering::Greater => format!("{second} beat {first}, {other_score} : {one_score}"),
        Ordering::Equal => format!("{first} drew with {second}, {one_score} : {other_score}"),
    }
}

/// How the game ended for `seat`.
pub fn seat_result(record: &Record, seat: &SeatResult) -> String {
    let is_shared = record.seats.iter().filter(|other| other.rank == seat.rank).count() > 1;
    let outcome = match (record.won, record.seats.len(), seat.rank) {
        (None, 1, _) => "ended".into(),
        (Some(false), ..) | (_, 2, 2) => "lost".into(),
        (_, 2, _) if is_shared => "drew".into(),
        (.., 1) if !is_shared => "won".into(),
        (.., rank) => format!("place {rank}"),
    };
    format!("{outcome} with {}", score(seat.score, seat.out))
}

/// Who won a game, or tied for it. The winner's score comes first.
pub fn result(score_name: &str, names: &[String], record: &Record) -> String {
    let seats = || names.iter().zip(&record.seats);
    let (leaders, ranked_first): (Vec<&str>, Vec<_>) =
        seats().filter(|(_, seat)| seat.rank == 1).map(|(name, seat)| (&**name, seat)).unzip();
    let mut by_rank = Vec::from_iter(&record.seats);
    by_rank.sort_by_key(|seat| seat.rank);
    let scores: Vec<String> = match record.seats.len() {
        ..=2 => by_rank.iter().map(|seat| score(seat.score, seat.out)).collect(),
        _ => ranked_first.iter().take(1).map(|seat| score(seat.score, seat.out)).collect(),
    };
    let scores = scores.join(" : ");
    match (record.seats.len(), leaders.len()) {
        (1, _) => {
            let outcome = record.won.map_or("", |won| if won { "won, " } else { "lost, " });
            format!("{outcome}{score_name}: {scores}")
        }
        (2, 1) => format!("{} wins, {scores}", leaders[0]),
        (2, _) => format!("drawn, {scores}"),
        (_, 1) => format!("{} wins with {scores}", leaders[0]),
        _ => format!("{} tie with {scores}", list(&leaders)),
    }
}
