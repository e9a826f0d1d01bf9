//! The data of an entrant's page in a site: its row, its faults, its opponents and all its games.

use serde_json::{Value, json};

use super::links::Links;
use super::section;
use crate::stats::{GameEntry, Standings};
use crate::views::columns::Table;
use crate::views::{names, tables};

/// `place` counts the bots' rows and then the skipped entries. `bots` is the table of them all.
pub fn entrant(standings: &Standings, bots: &Table, place: usize, links: &Links) -> Value {
    let score_name = &standings.score_name;
    let mut page = json!({
        "title": bots.rows[place][1],
        "facts": format!("{} · {}", standings.game, tables::subject(standings)),
        "row": { "header": bots.header, "rows": [bots.rows[place]] },
    });
    let Some(row) = standings.bots.get(place) else {
        let entry = &standings.skipped[place - standings.bots.len()];
        page["problem"] =
            json!({ "bot": entry.bot, "what": tables::SKIPPED, "reason": entry.reason });
        return page;
    };
    page["problem"] = json!(section::fault(standings, row, links));
    page["histogram"] = json!(tables::histogram(score_name, std::slice::from_ref(row)));
    let mut pairs = tables::pairs(score_name, standings.solo, standings.pairs_of(row));
    pairs.header.remove(0);
    pairs.rows.iter_mut().for_each(|cells| drop(cells.remove(0)));
    page["pairs"] = json!(pairs);
    page["pairs"]["links"] = pairs.rows.iter().map(|it| links.entrant(standings, &it[0])).collect();

    let (mut rows, mut addresses) = (Vec::new(), Vec::new());
    let header = ["game", "result", "against", ">score", ">faults"];
    for game in &standings.examples.all {
        if let Some(seat) = game.seats.iter().position(|seat| seat.row == place) {
            rows.push(game_row(standings, game, seat));
            addresses
                .push(links.game(&game.address, game.seats[seat].first_fault.unwrap_or(0)).ok());
        }
    }
    page["games"] = json!(Table::new(&header, rows));
    page["games"]["links"] = json!(addresses);
    page
}

fn game_row(standings: &Standings, game: &GameEntry, seat: usize) -> Vec<String> {
    let own = || game.seats.iter().filter(|it| it.row == game.seats[seat].row);
    let rank = own().map(|it| it.rank).min().unwrap_or(1);
    let is_shared = game.seats.iter().filter(|it| it.rank == rank).count() > 1;
    let result = match (game.won, game.seats.len()) {
        (None, 1) => "-".into(),
        (Some(false), _) => "lost".into(),
        _ if rank == 1 => if is_shared { "drawn" } else { "won" }.into(),
        (_, 2) => "lost".into(),
        _ => format!("place {rank}"),
    };
    let names = names::of_rows(standings, game.seats.iter().map(|seat| seat.row));
    let others =
        || names.iter().zip(&game.seats).enumerate().filter(|it| it.0 != seat).map(|it| it.1);
    let opponents = Vec::from_iter(others().map(|(name, _)| name.as_str())).join(", ");
    let scores = [&game.seats[seat]].into_iter().chain(others().map(|(_, other)| other));
    let scores = scores.map(|seat| names::score(seat.score, seat.out));
    let faults: u64 = own().map(|it| u64::from(it.faults)).sum();
    let scores = scores.collect::<Vec<_>>().join(" : ");
    vec![format!("game {}", game.index), result, opponents, scores, faults.to_string()]
}
