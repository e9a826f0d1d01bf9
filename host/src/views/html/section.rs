//! The data of a match's section and of a tuning run's, in a report and in a site alike.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::links::Links;
use crate::base::text;
use crate::stats::{Estimate, GameEntry, Notable, Row, Standings, TuningRun, Verdict};
use crate::views::columns::Table;
use crate::views::{names, outcome, results, tables, tuning, verdict};

/// With more bots, the table of each against each is left to the JSON and to a site's entrants.
const MOST_CROSSED: usize = 40;
/// The chart of a test is thinned to about this many points.
const CHART_POINTS: usize = 400;

/// The data of a page with a section for each tuning run and each match.
pub fn report(matches: &[Standings], tunings: &[TuningRun], links: &Links) -> Value {
    let sections: Vec<Value> = matches.iter().map(|it| of_match(it, links)).collect();
    let tunings: Vec<Value> = tunings.iter().map(|run| of_tuning(run, matches)).collect();
    json!({ "report": { "tunings": tunings, "sections": sections } })
}

fn of_match(standings: &Standings, links: &Links) -> Value {
    let Standings { score_name, solo, .. } = standings;
    let facts = [standings.game.clone(), tables::subject(standings)];
    let labels = standings.bots.iter().map(|row| &row.label);
    let labels = labels.chain(standings.skipped.iter().map(|entry| &entry.bot));
    let mut bots =
        with_bars(tables::bots(standings), standings.bots.iter().map(|row| row.elo.or(row.mean)));
    bots["links"] = labels.map(|label| links.entrant(standings, label)).collect();
    let breakdown = standings.breakdown.as_ref().map(|it| {
        let estimates = it.rows.iter().map(|row| row.score.or(row.mean));
        json!({ "by": it.by.name(), "table": with_bars(tables::breakdown(score_name, *solo, it), estimates) })
    });
    let faults = standings.bots.iter().filter_map(|row| fault(standings, row, links));
    let skipped = standings.skipped.iter();
    let skipped =
        skipped.map(|it| json!({ "bot": it.bot, "what": tables::SKIPPED, "reason": it.reason }));
    let notable = standings.notable.iter().map(|game| notable(standings, game, links));
    json!({
        "title": names::of_match(standings),
        "facts": facts.into_iter().chain(tables::caveats(standings)).collect::<Vec<_>>().join(" · "),
        "answer": answer(standings, links),
        "test": standings.sprt.as_ref().map(llr_chart),
        "warnings": standings.warnings.iter().map(|it| &it.text).collect::<Vec<_>>(),
        "problems": faults.chain(skipped).collect::<Vec<_>>(),
        "bots": bots,
        "tie_break": (standings.bots.len() > 1).then(|| tables::tie_break(standings)),
        "metrics": tables::metrics(standings),
        "pairs": crossed(standings),
        "breakdown": breakdown,
        "histogram": tables::histogram(score_name, &standings.bots),
        "notable": notable.collect::<Vec<_>>(),
        "uncounted": standings.examples.uncounted.iter().map(|(key, index)| {
            json!({ "text": format!("game {index}"), "href": links.game(key, 0).ok() })
        }).collect::<Vec<_>>(),
    })
}

/// Who won, how sure that is, and games that show it.
fn answer(standings: &Standings, links: &Links) -> Option<Value> {
    let (headline, detail, is_sure) = match &standings.sprt {
        Some(test) => {
            let headline =
                format!("The sequential test's verdict: {}.", test.name().replace('-', " "));
            (headline, verdict::sentence(standings), test.finding.is_some())
        }
        None => {
            let (detail, is_sure) = outcome::certainty(standings).unzip();
            (outcome::winner(standings)?, detail, is_sure == Some(true))
        }
    };
    let link = |(text, game): (String, &GameEntry)| {
        Some(json!({ "text": text, "href": links.game(&game.address, 0).ok()? }))
    };
    let games: Vec<Value> = examples(standings).into_iter().filter_map(link).collect();
    Some(json!({ "headline": headline, "detail": detail, "sure": is_sure, "games": games }))
}

/// The first two bots, each at its best against the other.
pub fn examples(standings: &Standings) -> Vec<(String, &GameEntry)> {
    let example = |(row, rival): (usize, usize)| {
        let rival = if standings.solo { row } else { rival };
        let (game, won) = standings.examples.best(row, rival)?;
        let (bot, other) = (&standings.bots[row].label, &standings.bots[rival].label);
        let what = match won {
            _ if standings.solo => format!("the best game of {bot}"),
            true => format!("{bot} beats {other}"),
            false if row > 0 => return None,
            false => format!("{bot} draws with {other}"),
        };
        Some((format!("{what}: game {}", game.index), game))
    };
    [(0, 1), (1, 0)].into_iter().filter_map(example).collect()
}

/// Why `row` faulted, with a link to the turn.
pub fn fault(standings: &Standings, row: &Row, links: &Links) -> Option<Value> {
    let fault = row.fault.as_ref()?;
    let game = &standings.notable[fault.notable];
    let link = json!({
        "text": format!("game {}, turn {}", game.index, fault.turn),
        "href": links.game(&game.record.address(), fault.turn).ok(),
    });
    Some(
        json!({ "bot": row.label, "what": tables::faults(row), "reason": fault.reason, "game": link }),
    )
}

fn notable(standings: &Standings, game: &Notable, links: &Links) -> Value {
    let faults = game.record.events.iter().filter(|event| event.kind.is_fault());
    let link = links.game(&game.record.address(), faults.map(|it| it.turn).min().unwrap_or(0));
    json!({
        "title": format!("game {}", game.index),
        "reason": results::reason(game),
        "scores": names::scores(&names::of_notable(standings, game), &game.record),
        "href": link.as_ref().ok(),
        "absent": link.as_ref().err().map(|why| [why.clone(), results::replay_command(standings, game)]),
    })
}

/// A table whose rows have error bars.
fn with_bars(table: Table, estimates: impl Iterator<Item = Option<Estimate>>) -> Value {
    let mut table = json!(table);
    table["bars"] =
        estimates.map(|it| json!(it.map(|it| [it.low, Some(it.value), it.high]))).collect();
    table
}

/// Each bot against each other.
fn crossed(standings: &Standings) -> Option<Value> {
    let score_name = &standings.score_name;
    let bots = &standings.bots;
    if standings.pairs.is_empty() || bots.len() > MOST_CROSSED {
        return None;
    }
    let cells = |row: &Row| {
        let pairs: Vec<_> = standings.pairs_of(row).collect();
        let cell = |other: &Row| {
            let pair = pairs.iter().find(|pair| pair.opponent == other.label)?;
            let (wins, draws, losses) = (pair.wins, pair.draws, pair.losses);
            let lead = (wins as f64 - losses as f64) / (wins + draws + losses).max(1) as f64;
            Some(json!([
                tables::pair_result(pair),
                format!("+{wins} ={draws} −{losses}"),
                lead as f32
            ]))
        };
        bots.iter().map(cell).collect::<Vec<_>>()
    };
    let remark = match standings.solo {
        true => format!(
            "the row's {score_name} less the column's in the same round; +better =equal −worse"
        ),
        false => "the row's points against the column, in %; +wins =draws −losses".into(),
    };
    Some(json!({
        "remark": remark,
        "labels": bots.iter().map(|row| &row.label).collect::<Vec<_>>(),
        "cells": bots.iter().map(cells).collect::<Vec<_>>(),
    }))
}

/// The LLR over the games, between the limits at which the test ends.
fn llr_chart(test: &Verdict) -> Value {
    let every = test.llr_by_games.len().div_ceil(CHART_POINTS).max(1);
    let thinned = test.llr_by_games.iter().rev().step_by(every).rev().copied();
    let points: Vec<_> = [(0, 0.0)].into_iter().chain(thinned).collect();
    let reach = points.iter().fold(Verdict::THRESHOLD, |reach, it| reach.max(it.1.abs())) * 1.15;
    let limit = |llr: f64, gain| json!([llr, format!("{llr:+.2}: a gain of {gain}")]);
    json!({
        "title": format!("LLR for the bounds {} and {}", test.bounds.low, test.bounds.high),
        "remark": format!("{:.2} after {}", test.llr, text::count(test.games, "game")),
        "range": [-reach, reach],
        "limits": [limit(Verdict::THRESHOLD, test.bounds.high), limit(-Verdict::THRESHOLD, test.bounds.low)],
        "points": points,
    })
}

fn of_tuning(run: &TuningRun, matches: &[Standings]) -> Value {
    // The games are linked from the test's own section, which is where they open.
    let no_links = Links::Within(&HashMap::new());
    let table = tuning::values(run);
    let courses = run.parameters.iter().zip(&table.rows).map(|(parameter, cells)| {
        let (low, high) = (parameter.range.low, parameter.range.high);
        json!({
            "title": parameter.range.name,
            "remark": format!("from {} to {} in {}", cells[2], cells[3], text::count(run.games, "game")),
            "range": [low, high],
            "limits": ([high, low].map(|end| json!([end, end.to_string()]))),
            "points": parameter.history.iter().enumerate().collect::<Vec<_>>(),
        })
    });
    json!({
        "title": format!("tuning {}", run.bot),
        "facts": format!("{} · match {} · {}", run.game, run.match_id, tuning::headline(run)),
        "answer": run.closing_test(matches).and_then(|test| answer(test, &no_links)),
        "warnings": tuning::remarks(run),
        "courses": courses.collect::<Vec<_>>(),
        "table": table,
    })
}
