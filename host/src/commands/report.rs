//! `report`: standings from record files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::arena::stats::Tally;
use crate::arena::{self, Seen, recent};
use crate::base::{Problem, Result, notice, text};
use crate::config::Config;
use crate::games;
use crate::views::{html, results, spreadsheet};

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
    /// Count all builds of one name as one bot
    #[arg(long)]
    pool: bool,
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

pub fn report(arguments: &Arguments, config: Option<&Path>) -> Result<()> {
    let files = if arguments.files.is_empty() {
        vec![recent::latest(&Config::home_of(config))?]
    } else {
        arguments.files.clone()
    };
    let (mut tallies, mut seen, mut duplicates) = (BTreeMap::new(), Seen::default(), 0u64);
    for file in &files {
        arena::read_file(file, |record| {
            if seen.insert(&record) {
                let key = (record.game.clone(), record.match_id.clone());
                tallies.entry(key).or_insert_with(|| Tally::new(arguments.pool)).add(&record, file);
            } else {
                duplicates += 1;
            }
        })?;
    }
    if tallies.is_empty() {
        return Err(Problem::new(format!("there are no records in {}", files[0].display())));
    }
    if duplicates > 0 {
        notice::say(format_args!("dropped {}", text::count(duplicates, "duplicate")));
    }
    let section =
        |((game, _), tally): ((String, _), Tally)| Ok((games::find(&game)?, tally.standings()));
    let sections = tallies.into_iter().map(section).collect::<Result<Vec<_>>>()?;
    if let Some(path) = &arguments.html {
        return super::write_page(path, &html::report_page(&sections));
    }
    let standings = sections.iter().map(|(_, standings)| standings);
    match arguments.format {
        Format::Table => {
            let tables = sections
                .iter()
                .map(|(game, standings)| results::standings(game.profile(), standings));
            notice::print(tables.collect::<Vec<_>>().join("\n\n\n"));
        }
        Format::Json => {
            let report = serde_json::json!({ "matches": standings.collect::<Vec<_>>() });
            notice::print_exactly(text::json_line(&report).as_bytes());
        }
        Format::Csv => notice::print_exactly(&spreadsheet::csv(standings).map_err(Problem::new)?),
    }
    Ok(())
}
