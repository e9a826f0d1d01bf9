//! Standings as CSV: a row for each bot of each match.

use crate::base::text;
use crate::contracts::EventKind;
use crate::stats::{Estimate, Standings};

const HEADER: &str = "game,match,name,bot,build,games,wins,draws,losses,rate,elo,elo_margin,share,mean,mean_margin,\
                      timeout,crash,panic,illegal,out,median_think_us,worst_think_us,\
                      sprt_low,sprt_high,llr,verdict,worse,scope,warnings";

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
        let mut cells = vec![
            as_text(&standings.game),
            inert(&standings.match_id),
            as_text(&name),
            as_text(&row.bot),
            inert(&row.builds.join(" ")),
        ];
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
        cells.extend(standings.sprt.as_ref().map_or_else(Default::default, |test| {
            let [low, high, llr] =
                [test.bounds.low, test.bounds.high, test.llr].map(Some).map(number);
            [low, high, llr, test.name().into(), test.worse.to_string()]
        }));
        let warnings: Vec<_> = standings.warnings.iter().map(|warning| warning.kind).collect();
        cells.extend([standings.scope.clone().unwrap_or_default(), warnings.join(" ")]);
        writer.write_record(cells)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// An apostrophe keeps a spreadsheet from reading a formula. Where `;` separates cells, one
/// begins after each `;`, quoted or not.
fn inert(cell: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.to_owned() }
    };
    text::one_line(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

/// A name is also kept from being read as a number or a date. Hashes are not: scripts match them.
fn as_text(cell: &str) -> String {
    let cell = inert(cell);
    let is_figure = |c: char| c.is_ascii_digit() || "eE.,-/:% ".contains(c);
    let is_misread = cell.starts_with(|c: char| c.is_ascii_digit()) && cell.chars().all(is_figure);
    if is_misread { format!("'{cell}") } else { cell }
}
