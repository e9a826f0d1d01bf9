//! Map files, settings and generated maps.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tron::{Position, Territory, Tron, View};
use turncoat_plugin_api::{Game, Rules, Start};

const GENERATORS: [&str; 5] = ["mixed", "empty", "pillars", "bars", "rooms"];

/// What seat 0 is first sent, or why the game cannot start.
fn first(start: Start, settings: Value) -> Result<String, String> {
    let game = Position::new(&start.with_settings(&settings).unwrap());
    game.and_then(|game| Tron::write_view(&game.view(0))).map_err(|error| error.to_string())
}

fn read(map: &str) -> Result<String, String> {
    first(Start::new(0, 2).with_map(map), json!({}))
}

#[track_caller]
fn assert_fair(map: &str) {
    let rows = map.split_once('\n').unwrap().1.trim_end();
    let turned = rows.chars().rev().map(|square| match square {
        '1' => '2',
        '2' => '1',
        other => other,
    });
    assert_eq!(turned.collect::<String>(), rows);
    assert!(rows.lines().next().unwrap().chars().all(|square| square == '#'), "{map}");
    assert!(rows.lines().all(|row| row.starts_with('#')), "{map}");
    assert!(!Territory::of(&map.parse().unwrap()).is_separated, "{map}");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "4 4\n 1  \n    \n# 2 \n    \n";
    for saved in [
        clean,
        "4 4\n 1\n\n# 2\n\n",
        "\u{feff}4 4\r\n 1\r\n\r\n# 2\r\n\r\n",
        "4 4\n 1  \n    \n# 2 \n    ",
        "\n 4\t4 \n 1      \n\n# 2 \t\n\n\n  \n\n",
    ] {
        assert_eq!(read(saved).as_deref(), Ok(clean), "{saved:?}");
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_line() {
    for (map, cause) in [
        (" \n", "the map is empty"),
        ("###\n1 2\n", "line 1: expected `WIDTH HEIGHT`, each from 1 to 255, and found \"###\""),
        ("\n256 1\n12\n", "line 2: expected `WIDTH HEIGHT`"),
        ("0 1\n\n", "line 1: expected `WIDTH HEIGHT`"),
        ("2 1 1\n12\n", "line 1: expected `WIDTH HEIGHT`"),
        ("3 3\n1 2\n###\n", "line 3: the map ends after 2 of its 3 rows"),
        ("3 1\n1 2\n\n###\n", "line 4: there are more rows than the height, 1"),
        ("2 3\n1 2\n###\n", "line 2: the row has 3 squares, and the width is 2"),
        ("3 1\n1.2\n", "line 2: column 2 has '.'"),
        ("3 1\n1\t2\n", "line 2: column 2 has '\\t'"),
        ("3 2\n1 2\n 2\n", "line 3: column 2 has a second start `2`"),
        ("3 1\n  2\n", "the map has no start `1`"),
        ("3 1\n1\n", "the map has no start `2`"),
    ] {
        let error = read(map).unwrap_err();
        assert!(error.starts_with(cause), "{map:?}: {error}");
    }
}

#[test]
fn border_walls_in_only_a_map_that_is_open() {
    let walled = "5 3\n#####\n#1#2#\n#####\n";
    for map in ["3 1\n1#2\n", walled] {
        let sent = first(Start::new(0, 2).with_map(map), json!({ "border": true }));
        assert_eq!(sent.as_deref(), Ok(walled));
    }
}

#[test]
fn wrong_settings_are_refused_by_name() {
    for size in [json!(4), json!(256), json!(-9), json!("9x"), json!("9x4"), json!(9.5)] {
        let error = first(Start::new(0, 2), json!({ "size": size })).unwrap_err();
        assert!(error.contains("`size`") && error.contains("WIDTHxHEIGHT"), "{error}");
    }
    let error = first(Start::new(0, 2), json!({ "generator": "maze" })).unwrap_err();
    assert!(GENERATORS.iter().all(|name| error.contains(name)), "{error}");
    let error = first(Start::new(0, 2).with_map("2 1\n12"), json!({ "size": 9 })).unwrap_err();
    assert!(error.contains("for generated maps"), "{error}");
}

#[test]
fn the_shipped_maps_are_fair() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/maps")).unwrap();
    let maps: Vec<_> = folder.map(|it| std::fs::read_to_string(it.unwrap().path())).collect();
    assert!(maps.len() >= 3);
    maps.into_iter().for_each(|map| assert_fair(&read(&map.unwrap()).unwrap()));
}

#[test]
fn a_seed_keeps_its_map() {
    let digests = GENERATORS.map(|generator| {
        let sizes = [json!(null), json!(5), json!("24x13"), json!(50)];
        let maps = (0..40).map(|seed| {
            let size = &sizes[seed as usize % 4];
            first(Start::new(seed, 2), json!({ "generator": generator, "size": size })).unwrap()
        });
        let bytes = maps.flat_map(String::into_bytes);
        bytes.fold(0u32, |digest, byte| digest.wrapping_mul(31).wrapping_add(byte.into()))
    });
    assert_eq!(digests, [4235193656, 1127966544, 3121385197, 2651963333, 75074048]);
}

#[test]
fn the_least_and_the_greatest_sizes_give_maps() {
    for generator in GENERATORS {
        for size in ["5", "255x5", "5x255", "6x255", "255"] {
            let settings = json!({ "generator": generator, "size": size });
            assert_fair(&first(Start::new(1, 2), settings).unwrap());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn generated_maps_are_fair_and_read_back(
        seed: u64,
        generator in prop::sample::select(&GENERATORS[..]),
        (width, height) in (5..=50, 5..=50),
    ) {
        let settings = json!({ "generator": generator, "size": format!("{width}x{height}") });
        let map = first(Start::new(seed, 2), settings).unwrap();
        prop_assert_eq!(map.lines().next().unwrap(), format!("{width} {height}"));
        assert_fair(&map);
        prop_assert_eq!(read(&map), Ok(map));
    }

    #[test]
    fn any_text_is_refused_or_keeps_its_squares(
        (width, height) in (0..5usize, 0..4usize),
        rows in Just(vec!["1", "2", "\n", "\r\n", "#", " ", " ", "é"]).prop_shuffle(),
        length in 0..=8usize,
    ) {
        let rows = rows[..length].concat();
        if let Ok(view) = format!("{width} {height}\n{rows}").parse::<View>() {
            let sent = Tron::write_view(&view).unwrap();
            let trimmed: Vec<_> = sent.lines().skip(1).map(str::trim_end).collect();
            let given: Vec<_> = rows.lines().map(str::trim_end).collect();
            prop_assert_eq!(trimmed.join("\n").trim_end().to_owned(), given.join("\n").trim_end().to_owned());
        }
    }
}
