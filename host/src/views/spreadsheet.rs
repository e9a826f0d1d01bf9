//! Standings as CSV: a row for each bot of each match.

use crate::arena::stats::{Estimate, Standings};
use crate::base::text;
use crate::contracts::EventKind;

const HEADER: &str = "game,match,name,bot,build,games,wins,draws,losses,rate,elo,elo_margin,share,mean,mean_margin,\
                      timeout,crash,panic,illegal,out,median_think_us,worst_think_us";

pub fn csv<'a>(matches: impl Iterator<Item = &'a Standings>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER.split(','))?;
    let number = |value: Option<f64>| value.map(|value| text::number(value, 4)).unwrap_or_default();
    let estimate =
        |it: Option<Estimate>| [it.map(|it| it.value), it.and_then(|it| it.margin)].map(number);
    for (standings, row) in
        matches.flat_map(|standings| standings.bots.iter().map(move |row| (standings, row)))
    {
        let name = standings.name.clone().unwrap_or_default();
        let mut cells =
            [&standings.game, &standings.match_id, &name, &row.bot, &row.builds.join(" ")]
                .map(|it| as_text(it))
                .to_vec();
        cells.extend([row.games, row.wins, row.draws, row.losses].map(|count| count.to_string()));
        cells.push(number(row.rate()));
        cells.extend(
            estimate(row.elo).into_iter().chain([number(row.share)]).chain(estimate(row.mean)),
        );
        cells.extend(EventKind::FAULTS.map(|kind| row.faults[kind.name()].to_string()));
        cells.extend(
            [row.out, row.median_think_us.into(), row.worst_think_us.into()]
                .map(|count| count.to_string()),
        );
        writer.write_record(cells)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// A leading apostrophe keeps a spreadsheet from reading a cell as a formula, a number or a date.
fn as_text(cell: &str) -> String {
    let cell = text::one_line(cell);
    let is_figure = |c: char| c.is_ascii_digit() || "eE.,-/:% ".contains(c);
    let is_misread = cell.trim_start().starts_with(['=', '+', '-', '@'])
        || cell.starts_with(|c: char| c.is_ascii_digit()) && cell.chars().all(is_figure);
    if is_misread { format!("'{cell}") } else { cell }
}
