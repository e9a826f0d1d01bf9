//! Reads record files, one line at a time.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::damage::Damage;
use crate::base::limits::RECORD_LINE;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::builds::current_build;
use crate::contracts::{FORMAT, Record};
use crate::platform::{files, own_files};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const OPENING: &[u8] = own_files::RECORD_OPENING.as_bytes();
/// Bounds what one record can make the statistics allocate.
const MOST_SEATS: usize = crate::base::limits::SEATS;

/// How a record file ends.
#[derive(Debug, PartialEq)]
pub enum Tail {
    Clean,
    /// With a whole line that lacks its line break.
    Unterminated,
    /// With the start of a record, as a kill leaves, or with zeros, as a power cut does.
    Torn {
        offset: u64,
        /// Whether the line before `offset` lacks its line break.
        unterminated: bool,
    },
}

/// Gives `visit` each record of a file that is only read.
pub fn read_file(path: &Path, visit: impl FnMut(Record)) -> Result<()> {
    let file = files::open(path).map_err(|error| Error::file("read", path, error))?;
    if let Tail::Torn { .. } = read(file, path, visit)? {
        notice::warn(format_args!(
            "{} ends with an unfinished record, which is left out",
            path.display()
        ));
    }
    Ok(())
}

pub fn read(source: impl Read, path: &Path, mut visit: impl FnMut(Record)) -> Result<Tail> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let (mut line, mut offset, mut tail) = (Vec::new(), 0, Tail::Clean);
    let (mut damage, mut has_records) = (None::<Damage>, false);
    let file: Arc<Path> = path.into();
    for number in 1u64.. {
        let refuse = |cause: String| {
            Error::new(format!("{}:{number}: this is not a game record: {cause}", path.display()))
        };
        line.clear();
        let length = (&mut source).take(RECORD_LINE.0 as u64 + 1).read_until(b'\n', &mut line);
        match length.map_err(|error| Error::file("read", path, error))? {
            0 => break,
            length if length > RECORD_LINE.0 => {
                let error = refuse(format!("it is longer than the limit of {RECORD_LINE}"));
                damage.get_or_insert_with(|| Damage::new(error, &line[..400])).add(number);
                break;
            }
            _ if interrupt::is_raised() => return Err(Error::new("interrupted")),
            _ => {}
        }
        let is_last = !line.ends_with(b"\n");
        let written = line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        tail = match is_last {
            true if written < line.len() => {
                Tail::Torn { offset: offset + written as u64, unterminated: written > 0 }
            }
            true => Tail::Unterminated,
            false => Tail::Clean,
        };
        let json = &line[..written];
        let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json).trim_ascii();
        match parse(json) {
            _ if json.is_empty() => {}
            Ok(_) if damage.is_some() => has_records = true,
            Ok(record) => {
                has_records = true;
                visit(Record { file: Some(Arc::clone(&file)), ..record });
            }
            Err(_) if is_last && is_torn(json) => tail = Tail::Torn { offset, unterminated: false },
            Err(_)
                if number == 1
                    && (json.starts_with(b"\xff\xfe") || json.starts_with(b"\xfe\xff")) =>
            {
                return Err(refuse("the file is UTF-16".into()).hint("iconv -f UTF-16 -t UTF-8"));
            }
            // Such a line is whole, and nobody must be told to drop it.
            Err(cause) if format_of(json) > FORMAT => {
                return Err(refuse(cause).hint("update Turncoat"));
            }
            Err(cause) => {
                if !damage.get_or_insert_with(|| Damage::new(refuse(cause), json)).add(number) {
                    break;
                }
            }
        }
        offset += line.len() as u64;
    }
    damage.map_or(Ok(tail), |damage| Err(damage.explain(path, has_records)))
}

/// A torn line is dropped, so one that begins with a whole record is never taken for one.
fn is_torn(json: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(json).into_iter::<IgnoredAny>();
    let cut_short = values.next().is_some_and(|first| first.is_err());
    cut_short && (json.starts_with(OPENING) || OPENING.starts_with(json))
}

fn format_of(json: &[u8]) -> u32 {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    serde_json::from_slice::<Version>(json).map_or(FORMAT, |version| version.format)
}

fn parse(json: &[u8]) -> Result<Record, String> {
    let record = serde_json::from_slice::<Record>(json);
    let format = record.as_ref().map_or_else(|_| format_of(json), |record| record.format);
    if format > FORMAT {
        return Err(format!("it has format {format}, which takes a later release of Turncoat"));
    }
    let mut record = record.map_err(|error| error.to_string().replace("line 1 ", ""))?;
    bring_up_to_date(&mut record);
    if !(1..=MOST_SEATS).contains(&record.seats.len()) {
        return Err(format!("it has {} seats", record.seats.len()));
    }
    if record.tuning.as_ref().is_some_and(|tuning| !tuning.is_sound()) {
        return Err("its `tuning` describes no run".into());
    }
    match record.events.iter().find(|event| event.seat >= record.seats.len()) {
        Some(event) => Err(format!("an event names seat {}, which it does not have", event.seat)),
        None => Ok(record),
    }
}

/// Gives the game and the builds the names that they have today, so that nothing else need ask.
fn bring_up_to_date(record: &mut Record) {
    record.game = text::canonical(&record.game);
    for seat in &mut record.seats {
        seat.current_build = Some(current_build(&record.game, seat).to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOLDEN: &str = include_str!("../../tests/data/format-1.jsonl");

    #[test]
    fn records_round_trip() {
        for line in GOLDEN.lines() {
            assert_eq!(text::json_line(&parse(line.as_bytes()).unwrap()).trim_end(), line);
        }
    }

    #[test]
    fn a_line_cut_anywhere_is_torn() {
        let line = GOLDEN.lines().next_back().unwrap().as_bytes();
        assert!((1..line.len()).all(|length| is_torn(&line[..length])));
    }

    #[test]
    fn a_games_name_may_be_in_any_case() {
        let line = GOLDEN.lines().next().unwrap().replace("\"khiva\"", "\"Khiva\"");
        assert_eq!(parse(line.as_bytes()).unwrap().game, "khiva");
    }
}
