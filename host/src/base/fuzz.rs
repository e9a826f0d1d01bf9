//! A seeded mutation fuzzer for the tests of parsers.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::rng::Rng;

/// The inputs tried in an ordinary test run.
const QUICK: u64 = 3000;
const MOST_KEPT: usize = 2000;

#[rustfmt::skip]
const FRAGMENTS: &[&[u8]] = &[
    b"0", b"1", b"-1", b"64", b"65", b"255", b"256", b"4294967295", b"18446744073709551615", b"1e308",
    b"ffffffffffffffff", b"null", b"[]", b"{}", b"\r\n", b"\n", b" ", b":", b"\0", b"\xff\xfe",
    b"\xef\xbb\xbf", b"\xc3\xa9", b"\xff\xff\xff\xff", b"\x91\x91\x91\x91", b"\xdd\xff\xff\xff\xff",
];

/// Gives `parse` mutations of `samples`; it must not panic. It describes what it made of each, and
/// an input with a new kind of description is mutated further.
pub fn run(samples: &[&[u8]], parse: impl Fn(&[u8]) -> String + std::panic::RefUnwindSafe) {
    let seconds = std::env::var("FUZZ_SECONDS")
        .ok()
        .map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let (began, mut rng) = (Instant::now(), Rng::new("fuzz", &[]));
    let mut kept: Vec<Vec<u8>> = samples.iter().map(|sample| sample.to_vec()).collect();
    let mut kinds = HashSet::new();
    let mut tried = 0;
    while seconds.map_or(tried < QUICK, |time| began.elapsed() < time) {
        let among = if rng.below(2) == 0 { samples.len() } else { kept.len() };
        let mut input = kept[rng.below(among)].clone();
        (0..=rng.below(3)).for_each(|_| mutate(&mut input, samples, &mut rng));
        let Ok(description) = std::panic::catch_unwind(|| parse(&input)) else {
            panic!("the input was b\"{}\"", input.escape_ascii());
        };
        let kind: String = description.chars().filter(char::is_ascii_alphabetic).take(40).collect();
        if kept.len() < MOST_KEPT && kinds.insert(kind) {
            kept.push(input);
        }
        tried += 1;
    }
    println!("{tried} inputs, {} kinds of outcome", kinds.len());
    assert!(kinds.len() > 2, "the mutations reach too little of the parser");
}

fn mutate(input: &mut Vec<u8>, samples: &[&[u8]], rng: &mut Rng) {
    let start = rng.below(input.len() + 1);
    let end = input.len().min(start + [0, 1, 1, 2, 9][rng.below(5)]);
    let donor = samples[rng.below(samples.len())];
    let replacement = match rng.below(7) {
        0 => Vec::new(),
        1 => vec![rng.below(256) as u8],
        2 | 3 => FRAGMENTS[rng.below(FRAGMENTS.len())].to_vec(),
        4 => input[start..end].repeat(rng.below(70)),
        5 => donor[rng.below(donor.len())..].iter().take(rng.below(20)).copied().collect(),
        _ => return input.truncate(start.max(input.len() * 3 / 4)),
    };
    input.splice(start..end, replacement);
}
