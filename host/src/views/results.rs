//! Results as text: one game, and standings.

use super::{columns, plain};
use crate::base::text;
use crate::contracts::Record;
use crate::records::Replay;
use crate::stats::{Breakdown, Estimate, PartRow, Row, Standings};

/// Beyond this many pairs, the table is left to the JSON and the page.
const PAIRS_SHOWN: usize = 45;
const BAR: u64 = 30;

/// The final board, and how each seat did.
pub fn game(replay: &Replay) -> String {
    let record = &replay.record;
    let seats = record.seats.iter().enumerate().map(|(number, seat)| {
        let result = match record.won {
            Some(true) => "won".into(),
            Some(false) => "lost".into(),
            None => seat.rank.to_string(),
        };
        let faults = format!("{}{}", seat.faults, if seat.out { " (out)" } else { "" });
        let worst = plain::micros(seat.think_us.iter().flatten().copied().max().unwrap_or(0));
        vec![
            number.to_string(),
            seat.bot.clone(),
            seat.build.clone(),
            text::number(seat.score, 2),
            result,
            faults,
            worst,
        ]
    });
    let (score, result) = (
        format!(">{}", replay.game().score_name),
        if record.is_solo() { "result" } else { ">rank" },
    );
    let table =
        columns::layout(&["seat", "bot", "build", &score, result, ">faults", ">worst time"], seats);
    format!("{}\n\n{table}", plain::board(&replay.scenes.get(replay.turns())))
}

/// One game in a line.
pub fn game_line(record: &Record) -> String {
    let seats =
        record.seats.iter().map(|seat| format!("{} {}", seat.bot, text::number(seat.score, 2)));
    seats.collect::<Vec<_>>().join(", ")
}

/// A match in a line.
pub fn standings_line(standings: &Standings) -> String {
    let row = |row: &Row| match row.mean {
        Some(mean) => format!("{} {:.2}", row.label, mean.value),
        None => format!(
            "{} {} (+{} ={} -{})",
            row.label,
            percent(row.rate()),
            row.wins,
            row.draws,
            row.losses
        ),
    };
    standings.bots.iter().take(4).map(row).collect::<Vec<_>>().join(", ")
}

fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// As `5 ± 2`, or as `5 (1 to 6)` if the interval is longer on one side.
fn interval(estimate: Option<Estimate>, scale: f64, decimals: usize) -> String {
    let Some(Estimate { value, margin, low, high }) = estimate else { return "-".into() };
    let (Some(margin), Some(low), Some(high)) = (margin, low, high) else {
        return format!("{:.decimals$}", value * scale);
    };
    // Enough decimals that no margin shows as 0.
    let decimals = decimals.max(-(margin * scale).log10().floor() as usize).min(12);
    let figure = |number: f64| format!("{:.decimals$}", number * scale);
    match (high + low - 2.0 * value).abs() < margin / 50.0 {
        true => format!("{} ± {}", figure(value), figure(margin)),
        false => format!("{} ({} to {})", figure(value), figure(low), figure(high)),
    }
}

pub fn standings(score_name: &str, standings: &Standings) -> String {
    let Standings { game, match_id, name, solo, games, samples, reloaded, .. } = standings;
    let (name, boards) = (
        name.as_deref().unwrap_or(game),
        text::count(standings.boards, if *solo { "layout" } else { "map" }),
    );
    let remark = if *samples < 2 { "too few for intervals" } else { "intervals are 95%" };
    let subject = match standings.merged.len() {
        0 if standings.ladder => format!("ladder {match_id}"),
        0 => format!("match {match_id}"),
        _ => format!("matches {}", Vec::from_iter(standings.merged.iter().cloned()).join(" + ")),
    };
    let mut parts = vec![format!(
        "{}, {subject}: {} on {boards}; {remark}",
        text::one_line(name),
        text::count(*games, "game")
    )];
    if *reloaded > 0 {
        parts[0] += &format!("\n{} with a reload left out", text::count(*reloaded, "game"));
    }
    if let Some(scope) = &standings.scope {
        parts[0] += &format!("\n{scope}");
    }
    for warning in &standings.warnings {
        parts[0] += &format!("\nwarning: {}", text::one_line(&warning.text));
    }
    if *games > 0 {
        parts.push(bots(score_name, standings));
        parts.extend(metrics(standings));
    }
    if !standings.pairs.is_empty() && standings.pairs.len() <= PAIRS_SHOWN {
        parts.push(pairs(score_name, standings));
    }
    parts.extend(standings.breakdown.iter().map(|it| breakdown(score_name, *solo, it)));
    parts.extend(
        standings
            .bots
            .iter()
            .filter(|row| row.games >= 10 && *solo)
            .take(4)
            .map(|row| distribution(score_name, row)),
    );
    if !standings.notable.is_empty() {
        parts.push(notable(standings));
    }
    parts.join("\n\n")
}

fn bots(score_name: &str, standings: &Standings) -> String {
    let is_dated = standings.bots.iter().any(|row| row.entered.is_some());
    let entered = |row: &Row| {
        let entered = row.entered.clone().unwrap_or_default();
        let date = format!("{:.16}", entered.date.replace('T', " "));
        let cells = [date, entered.revision_text().unwrap_or_else(|| "-".into())];
        if is_dated { cells.into() } else { Vec::new() }
    };
    let row = |row: &Row| {
        let kinds = row
            .faults
            .iter()
            .filter(|&(_, &count)| count > 0)
            .map(|(kind, count)| format!("{count} {kind}"));
        let faults: Vec<String> =
            kinds.chain((row.out > 0).then(|| format!("out in {}", row.out))).collect();
        let results = match standings.solo {
            true => vec![interval(row.mean, 1.0, 2), percent(row.rate())],
            false => vec![interval(row.elo, 1.0, 0), percent(row.rate()), percent(row.share)],
        };
        let times = vec![plain::micros(row.median_think_us), plain::micros(row.worst_think_us)];
        let faults = if faults.is_empty() { "0".into() } else { faults.join(", ") };
        [
            vec![row.label.clone(), row.builds.join(" ")],
            entered(row),
            vec![row.games.to_string()],
            results,
            times,
            vec![faults],
        ]
        .concat()
    };
    let score_name = format!(">{score_name}");
    let results: &[&str] =
        if standings.solo { &[&score_name, ">won"] } else { &[">Elo", ">points", ">share"] };
    let dates: &[&str] = if is_dated { &["entered, UTC", "revision"] } else { &[] };
    let header =
        [&["bot", "build"], dates, &[">games"], results, &[">median time", ">worst", "faults"]]
            .concat();
    columns::layout(&header, standings.bots.iter().map(row))
}

fn metrics(standings: &Standings) -> Option<String> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in &standings.bots {
        let mean = |(name, mean): (&String, &f64)| {
            vec![name.clone(), row.label.clone(), text::figure(*mean)]
        };
        rows.extend(row.metrics.iter().map(mean));
    }
    rows.sort_by(|one, other| one[0].cmp(&other[0]));
    (!rows.is_empty()).then(|| columns::layout(&["metric", "bot", ">mean per turn"], rows))
}

fn pairs(score_name: &str, standings: &Standings) -> String {
    let rows = standings.pairs.iter().map(|pair| {
        let result = if standings.solo {
            interval(pair.difference, 1.0, 2)
        } else {
            interval(pair.score, 100.0, 1)
        };
        vec![
            pair.bot.clone(),
            pair.opponent.clone(),
            pair.wins.to_string(),
            pair.draws.to_string(),
            pair.losses.to_string(),
            result,
        ]
    });
    let difference = format!(">difference in {score_name}");
    let results = if standings.solo {
        [">better", ">equal", ">worse", &difference]
    } else {
        [">wins", ">draws", ">losses", ">points, %"]
    };
    columns::layout(&[&["bot", "against"], &results[..]].concat(), rows)
}

fn breakdown(score_name: &str, solo: bool, Breakdown { by, rows }: &Breakdown) -> String {
    let row = |row: &PartRow| {
        let mut cells = vec![row.bot.clone(), row.part.clone(), row.games.to_string()];
        if solo {
            cells.push(interval(row.mean, 1.0, 2));
        } else {
            cells.extend([row.wins, row.draws, row.losses].map(|count| count.to_string()));
            cells.push(interval(row.score, 100.0, 1));
        }
        cells
    };
    let score_name = format!(">{score_name}");
    let results: &[&str] =
        if solo { &[&score_name] } else { &[">wins", ">draws", ">losses", ">points, %"] };
    columns::layout(&[&["bot", by.name(), ">games"], results].concat(), rows.iter().map(row))
}

/// A histogram of at most a dozen bars.
fn distribution(score_name: &str, row: &Row) -> String {
    let counts = row.distribution.counts();
    let [least, most] = [counts.first(), counts.last()].map(|it| it.map_or(0.0, |it| it.0));
    let whole = counts.iter().all(|(score, _)| score.fract() == 0.0);
    let step = if whole { ((most - least) / 12.0).floor() + 1.0 } else { (most - least) / 12.0 };
    let place = |score: f64| (((score - least) / step) as usize).min(11);
    let mut buckets = vec![0; place(most) + 1];
    counts.iter().for_each(|&(score, games)| buckets[place(score)] += games);
    let tallest = buckets.iter().copied().max().unwrap_or(1).max(1);
    let bars = buckets.into_iter().enumerate().map(|(place, games)| {
        let start = least + place as f64 * step;
        let [from, to] = [start, start + step - f64::from(whole)].map(|it| text::number(it, 4));
        let dash = if least < 0.0 { " to " } else { "-" };
        let range = if from == to { from } else { format!("{from}{dash}{to}") };
        vec![range, games.to_string(), "#".repeat((games * BAR).div_ceil(tallest) as usize)]
    });
    columns::layout(&[&format!(">{score_name}"), ">games", &row.label], bars)
}

fn notable(standings: &Standings) -> String {
    let namesakes = |bot: &str| {
        standings
            .bots
            .iter()
            .any(|row| row.bot == bot && (row.label != bot || row.builds.len() > 1))
    };
    let rows = standings.notable.iter().map(|game| {
        let builds = game.record.seats.iter().filter(|seat| namesakes(&seat.bot));
        let builds: String = builds.map(|seat| format!(" --build {}", seat.build)).collect();
        let builds = game.lineup.as_ref().map_or(builds, |lineup| format!(" --lineup {lineup}"));
        let (file, id) = (text::shell_word(&game.file), &game.match_id);
        let seats = match game.record.seats.len() {
            _ if !game.every_seat => "",
            2 => " from both seats",
            _ => " from every seat",
        };
        vec![
            format!("{}{seats}", game.reason),
            game.summary.clone(),
            format!("turncoat replay {file} --match {id} --index {}{builds}", game.index),
        ]
    });
    columns::layout(&["worth a look", "scores", "to see it"], rows)
}
