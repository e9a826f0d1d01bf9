//! The replay page.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{Sandbox, assert_has, library};
use crate::{checks, page, play, print};

checks![
    keys_buttons_and_links_move_through_a_game,
    the_board_has_the_walls_and_scores_of_the_record_in_light_and_dark,
    a_turn_shows_its_faults_first_and_its_time_against_the_margin,
    a_square_is_read_by_touch_and_by_keys,
    every_value_but_0_is_shaded_and_marks_lead_to_the_deciding_turn,
    a_copied_link_has_the_turn_and_the_heat_map,
    a_late_turn_on_a_large_board_has_its_notes_and_named_values,
    eight_seats_are_all_in_reach_and_told_apart,
    a_game_from_a_plugin_is_drawn_from_its_scenes_alone,
    what_others_say_stays_text,
    a_phone_scrolls_over_a_chart_and_its_board_holds_still,
    a_heat_map_covers_a_board_of_100,
    eight_seats_on_a_large_board_show_their_squares_and_hold_still,
    walls_have_their_builders_and_letters_their_meanings,
];

fn khiva(sandbox: &Sandbox) -> Value {
    play(sandbox, "khiva greedy random --games 1 --max-turns 40 --size 10").remove(0)
}

fn open(browser: &mut Browser, sandbox: &Sandbox, record: &Value, fragment: &str) {
    browser.open(&page(sandbox, "replay", std::slice::from_ref(record)), fragment);
}

pub fn turn(browser: &mut Browser) -> usize {
    browser.text("output").split(' ').nth(1).unwrap().parse().unwrap()
}

/// The colour of each square of a board of `side`, row after row from the top, above its middle.
fn colours(browser: &mut Browser, side: usize) -> Vec<[i64; 3]> {
    let colours = browser.evaluate(&format!(
        "(({{ data, width, height }}) => Array.from({{ length: {side} ** 2 }}, (_, square) => {{
            const x = Math.floor((square % {side} + 0.55) * width / {side});
            const y = Math.floor((Math.floor(square / {side}) + 0.25) * height / {side});
            return [0, 1, 2].map(part => data[4 * (y * width + x) + part]);
        }}))((it => {{
            const copy = new OffscreenCanvas(it.width, it.height).getContext('2d');
            copy.drawImage(it, 0, 0);
            return copy.getImageData(0, 0, it.width, it.height);
        }})(document.querySelector('canvas')))"
    ));
    serde_json::from_value(colours).unwrap()
}

fn distance(one: [i64; 3], other: [i64; 3]) -> i64 {
    one.iter().zip(other).map(|(a, b)| (a - b).abs()).sum()
}

fn keys_buttons_and_links_move_through_a_game(browser: &mut Browser, sandbox: &Sandbox) {
    let record = khiva(sandbox);
    let last = record["actions"].as_array().unwrap().len();
    browser.open(&page(sandbox, "replay --turn 3", &[record]), "");
    assert_eq!(browser.text("output"), format!("turn 3 of {last}"));
    assert_eq!(browser.text(".status"), "", "there is one turn counter");
    let board = (browser.each(".board", "it.outerHTML"), colours(browser, 10));
    for (key, expected) in [
        ("ArrowRight", 4),
        ("Shift+ArrowRight", 14),
        ("End", last),
        ("ArrowRight", last),
        ("ArrowLeft", last - 1),
        ("Home", 0),
        ("ArrowLeft", 0),
    ] {
        browser.press(key);
        assert_eq!(turn(browser), expected, "after {key}");
    }
    browser.click("input");
    assert!(turn(browser).abs_diff(last / 2) <= 1);
    browser.click("[title=Start]");
    browser.click("[title=Forward]");
    browser.until("location.hash === '#turn=1'");

    browser.evaluate("location.hash = '#turn=3'");
    browser.until("document.querySelector('input').value === '3'");
    assert_eq!(colours(browser, 10), board.1);
    assert_eq!(browser.each(".board", "it.outerHTML"), board.0);

    browser.press("+");
    assert_eq!(browser.each(".controls select", "it.value"), ["2"]);
    browser.press(" ");
    // The address moves while the game plays.
    browser.until("location.hash !== '#turn=3' && document.querySelector('[title=Pause]')");
    (0..2).for_each(|_| browser.press("+"));
    browser.until("document.querySelector('[title=Play]')");
    assert_eq!(turn(browser), last);
}

fn the_board_has_the_walls_and_scores_of_the_record_in_light_and_dark(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let mut record = khiva(sandbox);
    open(browser, sandbox, &record, "#turn=999999");
    for (seat, result) in record["seats"].as_array().unwrap().iter().enumerate() {
        let shown: f64 = browser.texts(".measure b")[2 * seat].parse().unwrap();
        assert!((shown - result["score"].as_f64().unwrap()).abs() < 0.01);
    }
    assert!(browser.texts(".notice").is_empty());
    let printed = print(sandbox, "replay", std::slice::from_ref(&record));
    let rows = printed.lines().skip(1).take(10);
    let walls =
        rows.flat_map(|row| (0..10).map(move |x| row[row.len() - 30 + 3 * x..].starts_with(" ##")));
    let walls: Vec<bool> = walls.collect();
    for (scheme, wall, page) in
        [("light", [0x3b, 0x41, 0x4e], "244"), ("dark", [0x59, 0x61, 0x73], "17")]
    {
        browser.driver.set_scheme(scheme);
        browser.until(&format!(
            "getComputedStyle(document.body).backgroundColor.startsWith('rgb({page},')"
        ));
        browser.until("document.getAnimations().length === 0");
        browser.settle();
        let drawn: Vec<bool> = colours(browser, 10).iter().map(|it| *it == wall).collect();
        assert_eq!(drawn, walls, "{scheme}\n{printed}");
    }

    record["seats"][0]["score"] = json!(999);
    open(browser, sandbox, &record, "");
    assert_has(&browser.text(".warning"), &["differs from its record", "999"]);
}

fn a_turn_shows_its_faults_first_and_its_time_against_the_margin(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let mut record = khiva(sandbox);
    (record["budget_ms"], record["margin_ms"]) = (json!(10), json!(20));
    record["seats"][0]["think_us"][5] = json!(20_200);
    record["seats"][1]["think_us"][5] = json!(30_500);
    record["events"] = json!([
        { "turn": 2, "seat": 0, "kind": "log", "text": "1\n2\n3\n4\n5" },
        { "turn": 5, "seat": 1, "kind": "log", "text": "line\n".repeat(90) },
        { "turn": 5, "seat": 1, "kind": "timeout", "text": "too slow" },
        { "turn": 8, "seat": 0, "kind": "reload", "text": "rebuilt", "build": "feedface" },
    ]);
    open(browser, sandbox, &record, "#turn=2");
    assert_eq!(browser.each(".log", "String(it.scrollHeight > it.clientHeight)"), ["false"; 2]);

    browser.click(".mark.fault");
    assert_eq!(browser.texts(".incidents"), ["", "timeout too slow"]);
    assert!(browser.shows(".incidents .fault"));
    assert_eq!(browser.text(".grace + .time"), "20.2 ms of 10 ms + 20 ms margin");
    assert_eq!(browser.texts(".over + .time"), ["30.5 ms of 10 ms + 20 ms margin"]);
    browser.click(".seat:nth-child(2) .log");
    browser.press("End");
    browser.until("document.activeElement.scrollTop > 0");
    assert_eq!(turn(browser), 5);

    assert_eq!(browser.text(".seat code"), record["seats"][0]["build"]);
    browser.click(".mark.reload");
    assert_eq!((turn(browser), browser.text(".seat code")), (8, "feedface".into()));
    browser.press("[");
    assert!((5..8).contains(&turn(browser)));
}

fn with_values(sandbox: &Sandbox) -> Value {
    let mut record = khiva(sandbox);
    let event = |seat, values| json!({ "turn": 2, "seat": seat, "kind": "log", "values": values });
    record["events"] = json!([event(0, json!([[], [null, -2, 7.125]])), event(1, json!([[9]]))]);
    record
}

fn a_square_is_read_by_touch_and_by_keys(browser: &mut Browser, sandbox: &Sandbox) {
    let record = with_values(sandbox);
    open(browser, sandbox, &record, "#turn=2");
    ["Tab", "Tab", "ArrowDown", "ArrowRight"].into_iter().for_each(|key| browser.press(key));
    assert_eq!((browser.text(".readout"), turn(browser)), ("(1, 1) = -2".into(), 2));
    ["Escape", "ArrowRight"].into_iter().for_each(|key| browser.press(key));
    assert_eq!((browser.text(".readout"), turn(browser)), ("".into(), 3));
    assert_eq!(browser.each(".picked", "it.getAttribute('visibility')"), ["hidden"]);

    browser.use_phone();
    open(browser, sandbox, &record, "#turn=2");
    browser.click_at("canvas", [0.25, 0.15]);
    assert_eq!(browser.text(".readout"), "(2, 1) = 7.125");
    browser.evaluate("scrollTo(0, 0)");
    assert!(browser.shows(".stage, .controls > button, .readout"));
    browser.click("[title=Forward]");
    assert_eq!(turn(browser), 3);
}

fn every_value_but_0_is_shaded_and_marks_lead_to_the_deciding_turn(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let mut record = play(sandbox, "radio-spies greedy --games 1").remove(0);
    record["events"] =
        json!([{ "turn": 0, "seat": 0, "kind": "log", "values": [[0, 0.005, 0.047, 0.07]] }]);
    let side = record["size"].as_u64().unwrap() as usize;
    browser.use_phone();
    open(browser, sandbox, &record, "");
    // Its first row is drawn at the bottom.
    let row = colours(browser, side).split_off(side * (side - 1));
    let shades: Vec<i64> = row[..4].iter().map(|&colour| distance(colour, row[4])).collect();
    assert!(shades[0] == 0 && shades.windows(2).all(|it| it[1] > it[0] + 40), "{shades:?}");
    assert_eq!(browser.texts(".scale > span"), ["0", "0.0050.07"]);
    browser.click_at("canvas", [1.5 / side as f64, 1.0 - 0.5 / side as f64]);
    assert_eq!(browser.text(".readout"), "b1 = 0.005");

    let probes = record["probes"].as_array().unwrap().iter().enumerate();
    let finds: Vec<_> = probes.filter(|(_, probe)| probe["here"] == 1).collect();
    assert_eq!(browser.texts(".mark.change").len(), finds.len());
    browser.click(".mark.change:last-child");
    let (last, probe) = finds[finds.len() - 1];
    assert_eq!(turn(browser), last);
    assert_eq!(browser.text(".action kbd"), probe["square"]);
    assert_eq!(browser.texts(".board .hollow").len(), 1);
    browser.press("End");
    browser.click(".board .piece:has(text)");
    let reading = browser.text(".board .piece text");
    assert!(
        browser.text(".readout").ends_with(&reading) && browser.text(".readout").contains(": ")
    );
}

fn a_copied_link_has_the_turn_and_the_heat_map(browser: &mut Browser, sandbox: &Sandbox) {
    open(browser, sandbox, &with_values(sandbox), "#turn=2");
    browser.press("h");
    let link = browser.copied_by(".share");
    assert!(link.ends_with("page.html#turn=2&values=1"), "{link}");
    browser.visit(&link);
    assert_eq!(browser.text(".scale"), "9");

    browser.evaluate("document.querySelector('.heat-control select').focus()");
    browser.press("ArrowUp");
    assert_eq!(browser.text(".scale"), "-27.125");
    browser.press(" ");
    browser.until("document.querySelector('input').value > 2");
}

fn a_late_turn_on_a_large_board_has_its_notes_and_named_values(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let arguments =
        "khiva search greedy --size 64 --map open --max-turns 140 --budget-ms 2 --margin-ms 60000";
    let record = sandbox.record(&format!("play {arguments} --seed 1 --setup-ms 60000"));
    let mut events = record["events"].as_array().unwrap().iter();
    assert!(events.any(|it| it["turn"] == 135 && it["value_changes"].is_array()));
    open(browser, sandbox, &record, "#turn=135");
    assert_has(&browser.text(".log"), &["squares"]);
    assert_has(&browser.text(".scale"), &["expects to hold"]);
    let painted = colours(browser, 64);
    for key in ["Home", "End", "Shift+ArrowLeft"].into_iter().chain(["ArrowRight"; 5]) {
        browser.press(key);
    }
    assert!(turn(browser) == 135 && colours(browser, 64) == painted);
    browser.press("h");
    let shaded = colours(browser, 64).iter().zip(&painted).filter(|(a, b)| a != b).count();
    assert!(shaded > 1000, "{shaded}");
}

fn eight_seats_are_all_in_reach_and_told_apart(browser: &mut Browser, sandbox: &Sandbox) {
    let mut record =
        play(sandbox, "khiva greedy random --seats 8 --games 1 --max-turns 3").remove(0);
    for (number, seat) in record["seats"].as_array_mut().unwrap().iter_mut().enumerate() {
        (seat["rank"], seat["score"]) =
            if number < 2 { (json!(1), json!(9)) } else { (json!(3), json!(1)) };
    }
    (record["seats"][0]["bot"], record["seats"][0]["build"]) = (json!("random"), json!("0badc0de"));
    let build = record["seats"][1]["build"].as_str().unwrap();
    for _ in ["desktop", "phone"] {
        open(browser, sandbox, &record, "");
        assert_eq!(
            browser.text(".result"),
            format!("random (0badc0de) and random ({build}) (seat 1) tie with 9")
        );
        let is_cut =
            "String(it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1)";
        assert_eq!(browser.each(".side, .seat, .seat h3", is_cut), ["false"; 17]);
        browser.evaluate("scrollTo(0, 1e6)");
        assert!(browser.shows(".chart:last-child figcaption, .controls > button"));
        browser.use_phone();
    }
    for (selector, property) in [
        (".seat h3", "it.lastChild.textContent"),
        (".seat-key :first-child", "it.getAttribute('d')"),
        (".seat-key .line", "getComputedStyle(it).strokeDasharray"),
    ] {
        let different: std::collections::HashSet<_> =
            browser.each(selector, property).into_iter().collect();
        assert_eq!(different.len(), 8, "{selector}");
    }
    // A seat whose colour is near grey looks like a square that is out of play.
    let spread = r"(parts => String(Math.max(...parts) - Math.min(...parts) > 90))(getComputedStyle(it).fill.match(/\d+/g))";
    assert_eq!(browser.each(".seat-key", spread), ["true"; 8]);
}

fn a_game_from_a_plugin_is_drawn_from_its_scenes_alone(browser: &mut Browser, sandbox: &Sandbox) {
    sandbox.write("libttt.so", library("tic_tac_toe"));
    let records = play(sandbox, "./libttt.so libttt.so:alert libttt.so:first --games 1");
    for (command, fragment) in [("report", "#replay=0&turn=3"), ("replay", "#turn=3")] {
        browser.open(&page(sandbox, command, &records), fragment);
        let mut marks = browser.texts(".board .circle");
        marks.sort();
        assert_eq!(marks, ["O", "X", "X"]);
        assert_eq!(browser.text(".status"), "5 squares free");
        assert_eq!(browser.text(".legend"), "");
        let actions = browser.texts(".action");
        assert!(actions[0] == "waits" && actions[1].starts_with("plays "), "{actions:?}");
        assert!(browser.texts(".mark.fault, .viewer .notice").is_empty());
    }
}

fn what_others_say_stays_text(browser: &mut Browser, sandbox: &Sandbox) {
    let markup = "</script><!--<script>window.ran=1</script><img src=x onerror=window.ran=1>{data}";
    let mut record = khiva(sandbox);
    for field in ["name", "match"] {
        record[field] = json!(markup);
    }
    record["skipped"] = json!([{ "bot": format!("../{markup}"), "reason": markup }]);
    record["seats"][0]["bot"] = json!(markup);
    record["seats"][0]["build"] = json!(markup);
    record["seats"][0]["faults"] = json!(1);
    record["events"] = json!([
        { "turn": 0, "seat": 0, "kind": "log", "text": markup, "values": [[1]], "value_names": [[1, markup]] },
        { "turn": 0, "seat": 0, "kind": "panic", "text": format!("{markup}\u{202e}") },
    ]);
    let has_markup = "document.querySelector('img, main script') !== null";
    let check = |browser: &mut Browser| {
        assert_eq!(browser.text(".seat h3"), format!("0 {markup}"));
        assert_eq!(browser.text(".incidents"), format!(r"panic {markup}\u{{202e}}"));
        assert_eq!([browser.text(".log"), browser.text(".scale")], [markup; 2]);
        assert!(browser.text(".viewer .masthead .faint").contains(&format!("match {markup}")));
        assert_eq!(browser.evaluate(has_markup), false);
    };
    for command in ["replay", "report"] {
        browser.open(&page(sandbox, command, std::slice::from_ref(&record)), "#replay=0");
        check(browser);
    }
    sandbox.run("report games.jsonl --site site --with-logs").ok();
    for link in [".standings tr:last-child a", ".standings a", ".problems li > a"] {
        browser.open(&sandbox.path("site/index.html"), "");
        browser.follow(link);
        assert!(browser.text("main").contains(markup) && browser.evaluate(has_markup) == false);
    }
    check(browser);
}

fn a_phone_scrolls_over_a_chart_and_its_board_holds_still(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let mut record = with_values(sandbox);
    record["events"][0]["value_names"] = json!([[7.125, "a long name for what this value is"]]);
    browser.use_phone();
    open(browser, sandbox, &record, "#turn=2");
    browser.evaluate(
        "['pointerdown', 'pointermove', 'pointercancel'].forEach(type =>
            document.querySelector('.plot').dispatchEvent(
                new PointerEvent(type, { pointerType: 'touch', buttons: 1, clientX: 300 })))",
    );
    assert_eq!(turn(browser), 2);
    let place = "String(it.getBoundingClientRect().top + scrollY)";
    let before = browser.each(".stage", place);
    browser.click_at("canvas", [0.25, 0.15]);
    assert_has(&browser.text(".readout"), &["a long name"]);
    assert_eq!(browser.each(".stage", place), before);
}

fn a_heat_map_covers_a_board_of_100(browser: &mut Browser, sandbox: &Sandbox) {
    sandbox.write("tron.so", library("tron")).write("flood.so", library("tron_flood"));
    sandbox.write("quits.sh", "true");
    let flags = "--set size=100 --set generator=empty --games 1 --first-budget-ms 60000";
    open(
        browser,
        sandbox,
        &play(sandbox, &format!("tron.so flood.so:flood quits.sh {flags}"))[0],
        "",
    );
    browser.click_at("canvas", [0.955, 0.955]);
    assert_has(&browser.text(".readout"), &["(95, 95) = "]);
}

fn eight_seats_on_a_large_board_show_their_squares_and_hold_still(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let mut record =
        play(sandbox, "khiva greedy random --seats 8 --size 64 --games 1 --max-turns 2").remove(0);
    record["events"] = json!([
        { "turn": 0, "seat": 0, "kind": "log", "text": "short", "values": [[1]] },
        { "turn": 1, "seat": 0, "kind": "log", "text": "a note that wraps ".repeat(9) },
    ]);
    open(browser, sandbox, &record, "");
    assert_eq!(browser.each(".heat-control select", "it.value"), ["-1"]);
    let heights = browser.each(".seat", "String(it.offsetHeight)");
    browser.press("ArrowRight");
    assert_eq!(browser.each(".seat", "String(it.offsetHeight)"), heights);
    browser.click(".enlarge");
    browser.until("document.querySelector('.stage').offsetHeight > 0.8 * innerHeight");
}

fn walls_have_their_builders_and_letters_their_meanings(browser: &mut Browser, sandbox: &Sandbox) {
    sandbox.write("m", ">..\n...\n#.#\n#.#\n#^#\n");
    sandbox.write("ada.sh", "echo B > ada.out");
    sandbox.write("bob.sh", "[ -e was ] && echo B > bob.out || echo M > bob.out; touch was");
    open(browser, sandbox, &play(sandbox, "khiva ada.sh bob.sh --map m --games 1")[0], "");
    assert_eq!(browser.texts(".action"), ["plays B build", "plays M move"]);
    assert_eq!(
        browser.each(".mark", "it.title"),
        ["turn 0: wall, by ada", "turn 1: area split, by bob"]
    );
    let colours = browser.each(".mark", "getComputedStyle(it).backgroundColor");
    assert_eq!(colours, browser.each(".seat-key", "getComputedStyle(it).fill"));
}
