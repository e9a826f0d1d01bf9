//! `report`: standings from record files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::exit_status::Status;
use super::page_file::write_page;
use super::{report_input, report_site};
use crate::base::{Error, Result, notice, text};
use crate::config::Config;
use crate::contracts::Record;
use crate::records::{self, Published, recent};
use crate::stats::{LinkedGames, Standings, TuningRun, Verdict};
use crate::views::{html, results, spreadsheet, tuning, verdict};

#[derive(Args)]
pub struct Arguments {
    /// Record files [default: the latest run]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to print the standings
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    #[arg(default_value_ifs([("json", "true", "json"), ("csv", "true", "csv")]))]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with_all = ["csv", "format"])]
    json: bool,
    /// Short for --format csv
    #[arg(long, conflicts_with = "format")]
    csv: bool,
    #[command(flatten)]
    counting: report_input::Counting,
    /// Exit with 3 unless there is a sequential test, and every verdict is better
    #[arg(long)]
    require_better: bool,
    /// Write a self-contained page instead
    #[arg(long, value_name = "OUT", conflicts_with_all = ["json", "csv", "format"])]
    html: Option<PathBuf>,
    /// Write static pages instead: the standings, each entrant and every game
    #[arg(long, value_name = "DIR", conflicts_with_all = ["html", "json", "csv", "format"])]
    site: Option<PathBuf>,
    #[command(flatten)]
    published: Published,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
}

#[derive(Serialize)]
struct Json<'a> {
    matches: &'a [Standings],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tunings: &'a [TuningRun],
}

pub fn report(arguments: &Arguments, config: Option<&Path>) -> Result<Status> {
    let files = if arguments.files.is_empty() {
        vec![recent::latest(&Config::home_of(config))?]
    } else {
        arguments.files.clone()
    };
    arguments.site.iter().try_for_each(|folder| report_site::check(folder, &files))?;
    let linked = match (&arguments.site, &arguments.html) {
        (Some(_), _) => LinkedGames::EveryGame,
        (_, Some(_)) => LinkedGames::Examples,
        _ => LinkedGames::Nothing,
    };
    let published = arguments.site.as_ref().map(|_| arguments.published);
    let (matches, tunings) =
        report_input::standings(&files, &arguments.counting, linked, published)?;
    if matches.is_empty() && tunings.is_empty() {
        return Err(Error::new(format!("there are no records in {}", files[0].display())));
    }
    let mut verdicts = matches.iter().filter_map(|it| it.sprt.as_ref()).peekable();
    let better = verdicts.peek().is_some() && verdicts.all(Verdict::is_better);
    let better = better && tunings.iter().all(|run| run.closing_test(&matches).is_some());
    show(arguments, &files, matches, &tunings)?;
    Ok(if arguments.require_better && !better { Status::NotBetter } else { Status::Success })
}

fn show(
    arguments: &Arguments,
    files: &[PathBuf],
    mut matches: Vec<Standings>,
    tunings: &[TuningRun],
) -> Result<()> {
    let is_page = arguments.html.is_some() || arguments.site.is_some();
    let is_table = matches!(arguments.format, Format::Table);
    if is_page || is_table {
        matches.sort_by_key(|standings| standings.order);
    }
    let standings = matches.iter();
    if is_page || !is_table {
        for standings in standings.clone() {
            for warning in &standings.warnings {
                notice::warn(format_args!("match {}: {}", standings.match_id, warning.text));
            }
        }
    }
    let report = html::Report { matches: &matches, tunings, date: last_played(files) };
    if let Some(path) = &arguments.html {
        return write_page(path, &html::report_page(&report, &linked_records(files, &matches)?));
    } else if let Some(folder) = &arguments.site {
        return report_site::write_site(folder, files, arguments.published, &report);
    }
    match arguments.format {
        Format::Table => {
            let tables = standings.map(|standings| {
                let verdict = verdict::sentence(standings).map(|it| format!("\n\n{it}"));
                results::standings(standings) + &verdict.unwrap_or_default()
            });
            let tables = tunings.iter().map(tuning::table).chain(tables);
            notice::print(tables.collect::<Vec<_>>().join("\n\n\n"));
        }
        Format::Json => {
            notice::print_exactly(text::json_line(&Json { matches: &matches, tunings }).as_bytes());
        }
        Format::Csv => notice::print_exactly(&spreadsheet::csv(&matches).map_err(Error::new)?),
    }
    Ok(())
}

/// When a record was last added to any of the `files`.
fn last_played(files: &[PathBuf]) -> Option<String> {
    let files = files.iter().filter(|file| file.is_file());
    files.filter_map(|file| file.metadata().ok()?.modified().ok()).max().map(text::date)
}

/// By key, the further records that a page links to. A pipe cannot be read again, and gives none.
fn linked_records(files: &[PathBuf], matches: &[Standings]) -> Result<HashMap<String, Record>> {
    let (wanted, mut found) = (html::linked_games(matches), HashMap::new());
    for file in files.iter().filter(|file| file.is_file()) {
        records::read_file(file, |record| {
            if found.len() < wanted.len()
                && let Some(key) = wanted.get(&record.address())
            {
                found.insert(key.clone(), record);
            }
        })?;
    }
    Ok(found)
}
