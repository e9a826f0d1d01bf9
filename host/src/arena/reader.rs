//! Reads record files, one line at a time.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::limits::RECORD_LINE;
use crate::base::{Problem, Result, interrupt, notice, text};
use crate::contracts::{FORMAT, Record};
use crate::platform::files;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// How every line that the host writes begins.
const OPENING: &[u8] = b"{\"format\":";
/// Bounds what one record can make the statistics allocate.
const MOST_SEATS: usize = 64;

/// How a record file ends.
#[derive(Debug, PartialEq)]
pub enum Tail {
    Clean,
    /// With a whole line that lacks its line break.
    Unterminated,
    /// With the start of a record, from this offset: its writer was killed.
    Torn(u64),
}

/// Gives `visit` each record of a file that is only read.
pub fn read_file(path: &Path, visit: impl FnMut(Record)) -> Result<()> {
    let file = files::open(path).map_err(|error| Problem::file("read", path, error))?;
    if let Tail::Torn(_) = read(file, path, visit)? {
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
    for number in 1u64.. {
        let refuse = |cause: String| {
            Problem::new(format!("{}:{number}: this is not a game record: {cause}", path.display()))
        };
        line.clear();
        let length = (&mut source).take(RECORD_LINE.0 as u64 + 1).read_until(b'\n', &mut line);
        match length.map_err(|error| Problem::file("read", path, error))? {
            0 => break,
            length if length > RECORD_LINE.0 => {
                return Err(refuse(format!("it is longer than the limit of {RECORD_LINE}")));
            }
            _ if interrupt::is_raised() => return Err(Problem::new("interrupted")),
            _ => {}
        }
        tail = if line.ends_with(b"\n") { Tail::Clean } else { Tail::Unterminated };
        let json = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line).trim_ascii();
        match parse(json) {
            _ if json.is_empty() => {}
            Ok(record) => visit(record),
            Err(_) if tail == Tail::Unterminated && is_torn(json) => return Ok(Tail::Torn(offset)),
            Err(_) if json.starts_with(b"\xff\xfe") || json.starts_with(b"\xfe\xff") => {
                return Err(refuse("the file is UTF-16".into()).hint("iconv -f UTF-16 -t UTF-8"));
            }
            Err(cause) => {
                let start = text::clip(&String::from_utf8_lossy(&json[..json.len().min(400)]), 60);
                return Err(refuse(cause).detail(format!("the line begins {start:?}")));
            }
        }
        offset += line.len() as u64;
    }
    Ok(tail)
}

/// A torn line is dropped, so one that begins with a whole record is never taken for one.
fn is_torn(json: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(json).into_iter::<IgnoredAny>();
    let cut_short = values.next().is_some_and(|first| first.is_err());
    cut_short && (json.starts_with(OPENING) || OPENING.starts_with(json))
}

fn parse(json: &[u8]) -> Result<Record, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let record = serde_json::from_slice::<Record>(json);
    let version =
        || serde_json::from_slice::<Version>(json).map_or(FORMAT, |version| version.format);
    let format = record.as_ref().map_or_else(|_| version(), |record| record.format);
    if format > FORMAT {
        return Err(format!("it has format {format}, which takes a later release of Turncoat"));
    }
    let mut record = record.map_err(|error| error.to_string().replace("line 1 ", ""))?;
    record.game = text::canonical(&record.game);
    if !(1..=MOST_SEATS).contains(&record.seats.len()) {
        return Err(format!("it has {} seats", record.seats.len()));
    }
    match record.events.iter().find(|event| event.seat >= record.seats.len()) {
        Some(event) => Err(format!("an event names seat {}, which it does not have", event.seat)),
        None => Ok(record),
    }
}

/// Whether `path` is a file that begins like a record.
pub fn holds_records(path: &Path) -> bool {
    let mut start = [0; OPENING.len()];
    path.is_file()
        && files::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == OPENING
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{Replay, stats::Tally};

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

    #[test]
    fn fuzz_records() {
        crate::base::fuzz::run(&GOLDEN.lines().map(str::as_bytes).collect::<Vec<_>>(), |bytes| {
            let (mut tally, mut description) = (Tally::new(false), String::new());
            let tail = read(bytes, Path::new("f"), |record| {
                tally.add(&record, Path::new("f"));
                let replay =
                    crate::games::find(&record.game).and_then(|game| Replay::new(game, record));
                let ending = replay.map(|it| {
                    (it.picture(it.turns()).width, it.decision(0).seats.len(), it.mismatch)
                });
                description = format!("{ending:?}");
            });
            assert!(tally.standings().games <= bytes.len() as u64);
            description
                + &tail.err().map(|problem| problem.to_string().split_off(30)).unwrap_or_default()
        });
    }
}
