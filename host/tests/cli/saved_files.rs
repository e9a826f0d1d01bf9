//! Files as people really save them give the same result as clean ones.

use crate::harness::{Sandbox, letters, untimed};
use crate::tournaments::report;
use crate::{CALM, with_unruly};

/// `text` in each way of saving it. The UTF-16 ones come last.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect();
    let narrow = [
        text.replace('\n', "\r\n"),
        windows.clone(),
        text.replace('\n', " \t\n"),
        format!("\n{}", text.replace('\n', "\n\n")),
        text.trim_end().into(),
    ];
    narrow
        .map(String::into_bytes)
        .into_iter()
        .chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)])
        .collect()
}

#[test]
fn configs_and_maps() {
    let (config, map) =
        ("[matches.m]\ngame = 'khiva'\nbots = ['greedy', 'random']\nmap = 'm'\n", "#>..\n..#<\n");
    let play = |config: &[u8], map: &[u8]| {
        untimed(
            Sandbox::new()
                .write("config.toml", config)
                .write("m", map)
                .record(&format!("run {CALM}")),
        )
    };
    let clean = play(config.as_bytes(), map.as_bytes());
    for (config, map) in variants(config).iter().zip(variants(map)) {
        assert_eq!(play(config, &map), clean);
    }
    assert_eq!(
        play(
            config.as_bytes(),
            format!("Two doors, v2.\n# a comment\n// and another\n{map}").as_bytes()
        ),
        clean
    );
}

#[test]
fn map_in_and_the_letter() {
    let sandbox = with_unruly("");
    for map_in in variants("7 1\n0 9 60000\n2 0\n4 0 E\n6 0 W\n.......\n") {
        sandbox.write("map.in", map_in).run("khiva turn greedy --name me").ok();
        assert_eq!(sandbox.read("me.out"), "M\n");
    }
    for letter in variants("a\n") {
        sandbox.write("p/letter", letter).write("p/p.sh", "cp letter p.out");
        assert_eq!(
            letters(
                &sandbox.record(&format!("play khiva p still --map m --max-turns 1 {CALM}")),
                0
            ),
            "A"
        );
    }
}

#[test]
fn record_files() {
    let sandbox = Sandbox::new();
    let play = format!("play khiva greedy random --max-turns 9 {CALM}");
    sandbox.run(&format!("{play} --games 2 --out clean")).ok();
    let mut saved = variants(&sandbox.read("clean"));
    for utf16 in saved.split_off(saved.len() - 2) {
        sandbox.write("r", utf16).run("report r").fails(1, &["UTF-16"]);
    }
    for variant in saved {
        assert_eq!(report(sandbox.write("r", variant), "r"), report(&sandbox, "clean"));
        assert_eq!(sandbox.records(&format!("{play} --games 3 --out r")).len(), 1);
        assert_eq!(report(&sandbox, "r")[0]["games"], 3);
    }
}

#[test]
fn names_in_any_case_with_either_dash() {
    let id = |description: &str| {
        Sandbox::new().record(&format!("play {description} {CALM}"))["match"].clone()
    };
    assert_eq!(id("Radio_Spies greedy"), id("radio-spies greedy"));
    assert_eq!(id("KHIVA greedy random --map Caves"), id("khiva greedy random --map caves"));
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("Khiva map MAZE").ok().stdout,
        sandbox.run("khiva map maze").ok().stdout
    );
}

#[test]
fn an_ambiguous_map_gets_its_line_and_a_suggestion() {
    let maps: [(&str, &[&str]); 7] = [
        (">...\n..<\n", &["m:2: ..<", "3 squares", "equally long"]),
        (">...\n.x.<\n", &["m:2", "'x' in column 2", "use # ."]),
        ("..o.\n>..<\n", &["m:1", "'o'"]),
        (">...\n...V\n", &["m:2", "lower-case v"]),
        ("title\n>...\n", &["m:2", "1 player", "mark 2 to 8"]),
        (&format!(">{}<", ".".repeat(63)), &["m:1", "64 by 64"]),
        (&".".repeat(70_000), &["limit of 64 KiB"]),
    ];
    for (map, phrases) in maps {
        Sandbox::new().write("m", map).run("play khiva greedy random --map m").fails(1, phrases);
    }
    Sandbox::new()
        .write("m", ">>>>")
        .run("play khiva greedy random --map m")
        .fails(1, &["for 4 players", "--seats 4"]);
}
