//! Standings as CSV: a row for each bot of each match, or for each part of its breakdown.

use crate::base::text;
use crate::contracts::{Entered, EventKind};
use crate::stats::{Breakdown, By, Estimate, Row, Standings};

const HEADER: &str = "game,match,name,bot,build,games,wins,draws,losses,rate,elo,elo_margin,share,mean,mean_margin,\
                      timeout,crash,panic,illegal,out,median_think_us,worst_think_us,\
                      sprt_low,sprt_high,llr,verdict,worse,scope,warnings,date,revision,dirty,params,place,reason,\
                      relative,relative_margin,total";

const BREAKDOWN_HEADER: &str = "game,match,name,bot,build,params,by,part,games,samples,wins,draws,losses,\
                                rate,rate_low,rate_high,mean,mean_low,mean_high,warnings,reason,relative";

type Writer = csv::Writer<Vec<u8>>;

pub fn csv(matches: &[Standings]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    match matches.iter().any(|standings| standings.breakdown.is_some()) {
        true => write_parts(&mut writer, matches)?,
        false => write_bots(&mut writer, matches)?,
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn write_parts(writer: &mut Writer, matches: &[Standings]) -> csv::Result<()> {
    writer.write_record(BREAKDOWN_HEADER.split(','))?;
    let ends = |it: Option<Estimate>| it.map_or([None; 3], |it| [Some(it.value), it.low, it.high]);
    for standings in matches {
        let Some(Breakdown { by, rows }) = &standings.breakdown else { continue };
        for row in &standings.bots {
            for part in rows.iter().filter(|part| part.bot == row.label) {
                let mut cells = names(standings, row);
                let name = if let By::Map = by { as_text(&part.part) } else { inert(&part.part) };
                cells.extend([params(row), by.name().into(), name]);
                let counts = [part.games, part.samples, part.wins, part.draws, part.losses];
                cells.extend(counts.map(|count| count.to_string()));
                cells.extend([part.score, part.mean].into_iter().flat_map(ends).map(number));
                cells.extend([warnings(standings), reason(row), number(part.relative)]);
                writer.write_record(cells)?;
            }
        }
        write_skipped(writer, BREAKDOWN_HEADER, standings)?;
    }
    Ok(())
}

fn write_bots(writer: &mut Writer, matches: &[Standings]) -> csv::Result<()> {
    writer.write_record(HEADER.split(','))?;
    let estimate =
        |it: Option<Estimate>| [it.map(|it| it.value), it.and_then(|it| it.margin)].map(number);
    for standings in matches {
        for row in &standings.bots {
            let mut cells = names(standings, row);
            cells.extend(
                [row.games, row.wins, row.draws, row.losses].map(|count| count.to_string()),
            );
            cells.push(row.rate().map(|rate| text::number(rate, 4)).unwrap_or_default());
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
            cells.extend([standings.scope.clone().unwrap_or_default(), warnings(standings)]);
            let Entered { date, revision, dirty } = row.entered.clone().unwrap_or_default();
            let dirty = revision.as_ref().map(|_| dirty.to_string()).unwrap_or_default();
            cells.extend([inert(&date), inert(&revision.unwrap_or_default()), dirty, params(row)]);
            cells.extend([row.place.to_string(), reason(row)]);
            let margin = row.relative_interval.and_then(|it| it.margin);
            cells.extend([row.relative, margin, row.total].map(number));
            writer.write_record(cells)?;
        }
        write_skipped(writer, HEADER, standings)?;
    }
    Ok(())
}

/// A row with no games and no figures for each entry that did not build or start.
fn write_skipped(writer: &mut Writer, header: &str, standings: &Standings) -> csv::Result<()> {
    for entry in &standings.skipped {
        let names = names(standings, &Row { bot: entry.bot.clone(), ..Row::default() });
        let rest = header.split(',').skip(names.len()).map(|column| match column {
            "games" => "0".into(),
            "reason" => inert(&entry.reason),
            _ => String::new(),
        });
        writer.write_record(names.into_iter().chain(rest))?;
    }
    Ok(())
}

fn reason(row: &Row) -> String {
    row.fault.as_ref().map(|fault| inert(&fault.reason)).unwrap_or_default()
}

fn names(standings: &Standings, row: &Row) -> Vec<String> {
    vec![
        as_text(&standings.game),
        inert(&standings.match_id),
        as_text(standings.name.as_deref().unwrap_or_default()),
        as_text(&row.bot),
        inert(&row.builds.join(" ")),
    ]
}

fn params(row: &Row) -> String {
    let params = row.params.clone().filter(|params| !params.is_empty());
    params.map(|params| inert(&serde_json::Value::Object(params).to_string())).unwrap_or_default()
}

fn warnings(standings: &Standings) -> String {
    standings.warnings.iter().map(|warning| warning.kind).collect::<Vec<_>>().join(" ")
}

/// Estimates come rounded to suit their scale.
fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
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
