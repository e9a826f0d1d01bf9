//! Results as text: one game, standings, and a sequential test's verdict.

use super::{columns, plain};
use crate::arena::Replay;
use crate::arena::stats::{Estimate, Finding, Row, Standings, Verdict};
use crate::base::text;
use crate::contracts::{Profile, Record};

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
        format!(">{}", replay.game.profile().measures[0]),
        if record.is_solo() { "result" } else { ">rank" },
    );
    let table =
        columns::layout(&["seat", "bot", "build", &score, result, ">faults", ">worst time"], seats);
    format!("{}\n\n{table}", plain::board(&replay.picture(replay.turns())))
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

fn interval(estimate: Option<Estimate>, scale: f64, decimals: usize) -> String {
    let Some(Estimate { value, margin }) = estimate else { return "-".into() };
    let margin =
        margin.map(|margin| format!(" ± {:.decimals$}", margin * scale)).unwrap_or_default();
    format!("{:.decimals$}{margin}", value * scale)
}

pub fn standings(profile: &Profile, standings: &Standings) -> String {
    let Standings { game, match_id, name, solo, games, samples, reloaded, .. } = standings;
    let (name, boards) = (
        name.as_deref().unwrap_or(game),
        text::count(*samples, if *solo { "layout" } else { "map" }),
    );
    let remark = if *samples < 2 { "too few for intervals" } else { "± gives 95% intervals" };
    let mut parts = vec![format!(
        "{}, match {match_id}: {} on {boards}; {remark}",
        text::one_line(name),
        text::count(*games, "game")
    )];
    if *reloaded > 0 {
        parts[0] += &format!("\n{} with a reload left out", text::count(*reloaded, "game"));
    }
    if *games > 0 {
        parts.push(bots(profile, standings));
    }
    if !standings.pairs.is_empty() && standings.pairs.len() <= PAIRS_SHOWN {
        parts.push(pairs(profile, standings));
    }
    parts.extend(
        standings
            .bots
            .iter()
            .filter(|row| row.games >= 10 && *solo)
            .take(4)
            .map(|row| distribution(profile, row)),
    );
    if !standings.notable.is_empty() {
        parts.push(notable(standings));
    }
    parts.join("\n\n")
}

fn bots(profile: &Profile, standings: &Standings) -> String {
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
            vec![row.label.clone(), row.builds.join(" "), row.games.to_string()],
            results,
            times,
            vec![faults],
        ]
        .concat()
    };
    let measure = format!(">{}", profile.measures[0]);
    let results: &[&str] =
        if standings.solo { &[&measure, ">won"] } else { &[">Elo", ">points", ">share"] };
    let header =
        [&["bot", "build", ">games"], results, &[">median time", ">worst", "faults"]].concat();
    columns::layout(&header, standings.bots.iter().map(row))
}

fn pairs(profile: &Profile, standings: &Standings) -> String {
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
    let difference = format!(">difference in {}", profile.measures[0]);
    let results = if standings.solo {
        [">better", ">equal", ">worse", &difference]
    } else {
        [">wins", ">draws", ">losses", ">points, %"]
    };
    columns::layout(&[&["bot", "against"], &results[..]].concat(), rows)
}

/// A histogram of at most a dozen bars.
fn distribution(profile: &Profile, row: &Row) -> String {
    let scores = || row.distribution.keys().copied();
    let (least, most) = (scores().min().unwrap_or(0), scores().max().unwrap_or(0));
    let step = (most - least) / 12 + 1;
    let bucket = |start: u64| {
        (
            start,
            row.distribution
                .range(start..=start.saturating_add(step - 1))
                .map(|(_, games)| games)
                .sum(),
        )
    };
    let buckets: Vec<(u64, u64)> = (least..=most).step_by(step as usize).map(bucket).collect();
    let tallest = buckets.iter().map(|&(_, games)| games).max().unwrap_or(1);
    let bars = buckets.into_iter().map(|(start, games)| {
        let range = if step == 1 {
            start.to_string()
        } else {
            format!("{start}-{}", start.saturating_add(step - 1))
        };
        vec![range, games.to_string(), "#".repeat((games * BAR).div_ceil(tallest) as usize)]
    });
    columns::layout(&[&format!(">{}", profile.measures[0]), ">games", &row.label], bars)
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
        let (file, id) = (text::shell_word(&game.file), &standings.match_id);
        vec![
            game.reason.into(),
            game.summary.clone(),
            format!("turncoat replay {file} --match {id} --index {}{builds}", game.index),
        ]
    });
    columns::layout(&["worth a look", "scores", "to see it"], rows)
}

/// The test's outcome, in one sentence.
pub fn verdict(profile: &Profile, verdict: &Verdict, [first, second]: [&str; 2]) -> String {
    let Verdict { bounds, elo, finding, llr, mean, games } = *verdict;
    let unit = if elo { "Elo".to_owned() } else { format!("{} saved", profile.measures[0]) };
    let (low, high) = (bounds.low, bounds.high);
    let claim = match finding {
        Some(Finding::High) if low >= 0.0 => format!(
            "{first} is better than {second}: the evidence is for a gain of {high} {unit} over one of {low}"
        ),
        Some(Finding::High) => format!(
            "{first} passes against {second}: the evidence is for a gain of {high} {unit} over one of {low}"
        ),
        Some(Finding::Low) => format!(
            "{first} is not better than {second} by {high} {unit}: the evidence is for a gain of {low} or less"
        ),
        Some(Finding::Between) => format!(
            "{first} is about level with {second}: its gain lies between {low} and {high} {unit}"
        ),
        None => format!("It is not yet clear whether {first} is better than {second}"),
    };
    let seen = match mean {
        Some(mean) if elo => format!("it scored {:.1}% in ", 100.0 * mean),
        Some(mean) => format!("{mean:.2} {unit} on average in "),
        None => String::new(),
    };
    text::one_line(&format!(
        "{claim} ({seen}{}; LLR {llr:.2}, limits ±{:.2}).",
        text::count(games, "game"),
        Verdict::THRESHOLD
    ))
}
