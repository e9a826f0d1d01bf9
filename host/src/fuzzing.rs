//! A harness for each parser, shared by the tests below and the `cargo fuzz` targets in `fuzz/`.
//!
//! A harness takes any bytes, panics only if it finds a bug, and describes what it made of them.

use std::path::Path;

pub use crate::games::{http_reply, http_request, map, map_in};
use crate::records::{Replay, Tail, read};
use crate::stats::StandingsBuilder;
pub use crate::worker::fuzzing::worker_message;

const SOUND_RECORDS: &str = include_str!("../tests/data/format-1.jsonl");

/// Records that are accepted can be counted and replayed, and their file can be appended to.
pub fn records(bytes: &[u8]) -> String {
    let mut table = StandingsBuilder::default();
    let mut description = String::new();
    let mut records = 0;
    let tail = read(bytes, Path::new("f"), |record| {
        records += 1;
        table.add(&record, Path::new("f"));
        let ending = Replay::open(record)
            .map(|it| (it.scenes.get(it.turns()).width, it.decision(0).seats.len(), it.mismatch));
        description = format!("{ending:?}");
    });
    assert!(table.standings().games <= records);
    // Repairing a file as the store does loses no record, and leaves room for the next.
    let (length, unterminated) = match tail {
        Ok(Tail::Torn { offset, unterminated }) => (offset as usize, unterminated),
        Ok(tail) => (bytes.len(), tail == Tail::Unterminated),
        Err(error) => return error.to_string(),
    };
    let line_break = if unterminated { "\n" } else { "" };
    let longer = [&bytes[..length], line_break.as_bytes(), SOUND_RECORDS.as_bytes()].concat();
    let mut found = 0;
    read(longer.as_slice(), Path::new("f"), |_| found += 1).unwrap();
    assert_eq!(found, records + SOUND_RECORDS.lines().count() as u64);
    description
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::HashSet;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{RngSeed, TestRunner};

    use super::*;

    /// What parsers tend to get wrong: numbers at a limit, delimiters, marks and huge lengths.
    #[rustfmt::skip]
    const FRAGMENTS: &[&[u8]] = &[
        b"0", b"1", b"-1", b"64", b"65", b"255", b"256", b"4294967295", b"18446744073709551615",
        b"1e308", b"ffffffffffffffff", b"null", b"[]", b"{}", b"\r\n", b"\n", b" ", b":", b"\0",
        b"\xff\xfe", b"\xef\xbb\xbf", b"\xc3\xa9", b"\xff\xff\xff\xff", b"\x91\x91\x91\x91",
        b"\xdd\xff\xff\xff\xff",
    ];

    /// One of `samples`, with a few stretches replaced or repeated, and perhaps cut short.
    fn mutations(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
        let inserted = prop_oneof![vec(any::<u8>(), 0..2), select(FRAGMENTS).prop_map(Vec::from)];
        let repeats = prop_oneof![4 => Just(0), 1 => 1..70usize];
        let edit = (any::<Index>(), select(&[0usize, 1, 1, 2, 9][..]), repeats, inserted);
        let cut = proptest::option::weighted(0.1, any::<Index>());
        (select(samples), vec(edit, 0..4), cut).prop_map(|(mut input, edits, cut)| {
            for (start, length, repeats, inserted) in edits {
                let start = start.index(input.len() + 1);
                let stretch = start..input.len().min(start + length);
                let replacement = [input[stretch.clone()].repeat(repeats), inserted].concat();
                input.splice(stretch, replacement);
            }
            input.truncate(cut.map_or(input.len(), |cut| cut.index(input.len() + 1)));
            input
        })
    }

    fn check(target: &str, harness: fn(&[u8]) -> String) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/samples").join(target);
        let files = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let samples = files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
        let config = ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let outcomes = RefCell::new(HashSet::<String>::new());
        let run = TestRunner::new(config).run(&mutations(samples), |input| {
            let outcome = harness(&input).chars().filter(char::is_ascii_alphabetic).collect();
            outcomes.borrow_mut().insert(outcome);
            Ok(())
        });
        run.unwrap();
        assert!(outcomes.borrow().len() > 2, "the mutations reach too little of the parser");
    }

    #[test]
    fn mutated_maps() {
        check("map", map);
    }

    #[test]
    fn mutated_map_in_files() {
        check("map_in", map_in);
    }

    #[test]
    fn mutated_http_requests() {
        check("http_request", http_request);
    }

    #[test]
    fn mutated_http_replies() {
        check("http_reply", http_reply);
    }

    #[test]
    fn mutated_worker_messages() {
        check("worker_message", worker_message);
    }

    #[test]
    fn mutated_records() {
        check("records", records);
    }
}
