//! `report`: standings from record files.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::page_file::write_page;

use super::exit_status::Status;
use super::report_input;
use crate::base::{Error, Result, notice, text};
use crate::config::Config;
use crate::games;
use crate::records::recent;
use crate::stats::{Standings, TuningRun, Verdict};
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
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
}

pub fn report(arguments: &Arguments, config: Option<&Path>) -> Result<Status> {
    let files = if arguments.files.is_empty() {
        vec![recent::latest(&Config::home_of(config))?]
    } else {
        arguments.files.clone()
    };
    let (matches, tunings) = report_input::standings(&files, &arguments.counting)?;
    if matches.is_empty() && tunings.is_empty() {
        return Err(Error::new(format!("there are no records in {}", files[0].display())));
    }
    let mut verdicts = matches.iter().filter_map(|it| it.sprt.as_ref()).peekable();
    let better = verdicts.peek().is_some() && verdicts.all(Verdict::is_better);
    show(arguments, matches, &tunings)?;
    Ok(if arguments.require_better && !better { Status::NotBetter } else { Status::Success })
}

fn show(arguments: &Arguments, matches: Vec<Standings>, tunings: &[TuningRun]) -> Result<()> {
    let standings = matches.iter();
    if arguments.html.is_some() || !matches!(arguments.format, Format::Table) {
        for standings in standings.clone() {
            for warning in &standings.warnings {
                notice::warn(format_args!("match {}: {}", standings.match_id, warning.text));
            }
        }
    }
    if let Some(path) = &arguments.html {
        return write_page(path, &html::report_page(&matches, tunings));
    }
    match arguments.format {
        Format::Table => {
            let tables = standings.map(|standings| {
                let score_name = games::score_name(&standings.game);
                let verdict =
                    verdict::sentence(score_name, standings).map(|it| format!("\n\n{it}"));
                results::standings(score_name, standings) + &verdict.unwrap_or_default()
            });
            let tables = tunings.iter().map(tuning::table).chain(tables);
            notice::print(tables.collect::<Vec<_>>().join("\n\n\n"));
        }
        Format::Json => {
            let mut report = serde_json::json!({ "matches": standings.collect::<Vec<_>>() });
            if !tunings.is_empty() {
                report["tunings"] = serde_json::json!(tunings);
            }
            notice::print_exactly(text::json_line(&report).as_bytes());
        }
        Format::Csv => notice::print_exactly(&spreadsheet::csv(&matches).map_err(Error::new)?),
    }
    Ok(())
}
