//! The pictures of a table of many bots: its podium, and a ladder's course over its builds.

use serde_json::{Value, json};

use super::links::Links;
use crate::stats::{Row, Standings};
use crate::views::tables;

/// The first three, unless there are fewer or the table says nothing of their order.
pub fn podium(standings: &Standings, links: &Links) -> Option<Value> {
    let is_ordered = standings.bots.last()?.place > 1
        && standings.warnings.iter().all(|warning| warning.kind != "unconnected");
    let is_league = standings.sprt.is_none() && !standings.ladder && standings.task.is_none();
    let step = |row: &Row| {
        let result = match (row.relative, row.mean) {
            (Some(percent), _) => format!("{percent:.1}% of the best"),
            (_, Some(mean)) => tables::mean(mean.value),
            _ => format!("{} of the points", tables::percent(row.rate())),
        };
        let href = links.entrant(standings, &row.label);
        json!({ "place": row.place, "text": row.label, "href": href, "result": result })
    };
    Some(standings.bots.get(..3).filter(|_| is_league && is_ordered)?.iter().map(step).collect())
}

/// In a ladder, the builds of the bot that was last entered anew, oldest first.
fn builds(standings: &Standings) -> Vec<&Row> {
    let mut rows = Vec::from_iter(standings.bots.iter().filter(|row| row.entered.is_some()));
    rows.sort_by_key(|row| (row.entered.as_ref().map(|it| &it.date), row.first_met));
    let has_others = |row: &&&Row| rows.iter().filter(|other| other.bot == row.bot).count() > 1;
    let name = rows.iter().rfind(has_others).map(|row| row.bot.clone());
    rows.retain(|row| Some(&row.bot) == name.as_ref());
    rows
}

/// What stands beside each row's name in a ladder.
pub fn tags(standings: &Standings) -> Vec<String> {
    let builds = builds(standings);
    let tag = |row: &Row| {
        let age = builds.iter().position(|it| it.label == row.label).map(|place| {
            if place + 1 == builds.len() { "newest".into() } else { format!("build {}", place + 1) }
        });
        let revision = row.entered.as_ref().and_then(|it| it.revision_text());
        Vec::from_iter(age.into_iter().chain(revision)).join(" · ")
    };
    standings.bots.iter().map(tag).collect()
}

/// See `Scatter` in `data.d.ts`.
pub fn course(standings: &Standings) -> Option<Value> {
    let builds = builds(standings);
    let point = |(place, row): (usize, &&Row)| {
        let estimate = row.relative_interval.or(row.elo).or(row.mean)?;
        let ends = estimate.low.zip(estimate.high);
        Some(json!({ "x": place + 1, "y": estimate.value, "ends": ends, "tip": row.label }))
    };
    let measure = match standings.solo {
        true if standings.scoring.is_relative() => "% of best",
        true => &standings.score_name,
        false => "Elo",
    };
    let name = &builds.first()?.bot;
    let points = Vec::from_iter(builds.iter().enumerate().filter_map(point));
    Some(json!({
        "title": format!("{name}, build by build"),
        "x": "build, oldest first",
        "y": measure,
        "joined": true,
        "series": [{ "name": name, "points": points }],
    }))
}
