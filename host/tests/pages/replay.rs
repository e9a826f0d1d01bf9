//! The replay page.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{Sandbox, library};
use crate::{page, play, print};

fn khiva(sandbox: &Sandbox) -> Value {
    play(sandbox, "khiva greedy random --games 2 --max-turns 40").remove(0)
}

fn open(sandbox: &Sandbox, record: &Value, fragment: &str) -> Browser {
    let mut browser = Browser::start();
    browser.open(&page(sandbox, "replay", std::slice::from_ref(record)), fragment);
    browser
}

fn turn(browser: &mut Browser) -> usize {
    browser.text("output").split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn keys_buttons_and_links_move_through_a_game() {
    let sandbox = Sandbox::new();
    let record = khiva(&sandbox);
    let last = record["actions"].as_array().unwrap().len();
    let mut browser = open(&sandbox, &record, "#turn=3");
    assert_eq!(turn(&mut browser), 3);
    let board = browser.each(".board", "it.outerHTML");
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
        assert_eq!(turn(&mut browser), expected, "after {key}");
    }
    browser.click("input");
    assert!(turn(&mut browser).abs_diff(last / 2) <= 1);
    browser.click("[title=Start]");
    browser.click("[title=Forward]");
    assert_eq!(browser.each(".turn-link", "it.hash"), ["#turn=1"]);
    browser.until("location.hash === '#turn=1'");

    browser.evaluate("location.hash = '#turn=3'");
    browser.until("document.querySelector('input').value === '3'");
    assert_eq!(browser.each(".board", "it.outerHTML"), board);

    browser.press("+");
    assert_eq!(browser.each(".controls select", "it.value"), ["2"]);
    browser.press(" ");
    browser.until("document.querySelector('[title=Play]')");
    assert_eq!(turn(&mut browser), last);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs Chromium"]
fn the_last_position_has_the_walls_and_scores_of_the_record() {
    let sandbox = Sandbox::new();
    let record = khiva(&sandbox);
    let mut browser = open(&sandbox, &record, "#turn=999999");
    for (seat, result) in record["seats"].as_array().unwrap().iter().enumerate() {
        let shown: f64 = browser.texts(".measure b")[2 * seat].parse().unwrap();
        assert!((shown - result["score"].as_f64().unwrap()).abs() < 0.01);
    }
    let printed = print(&sandbox, "replay", &[record]);
    let walls = browser.each(".solid .ground", "it.getAttribute('d')")[0].matches('M').count();
    assert_eq!(walls, printed.matches("##").count(), "{printed}");
    assert!(browser.texts(".notice").is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn a_turn_shows_its_faults_reloads_logs_times_and_values() {
    let sandbox = Sandbox::new();
    let mut record = khiva(&sandbox);
    record["budget_ms"] = json!(10);
    record["seats"][1]["think_us"][5] = json!(12_500);
    record["events"] = json!([
        { "turn": 2, "seat": 0, "kind": "log", "text": "hello", "values": [[], [null, -2, 7.5, 0, 1, 2]] },
        { "turn": 5, "seat": 1, "kind": "timeout", "text": "too slow" },
        { "turn": 8, "seat": 0, "kind": "reload", "text": "rebuilt", "build": "feedface" },
    ]);
    let mut browser = open(&sandbox, &record, "#turn=2");
    assert_eq!(browser.texts(".log"), ["hello", ""]);
    let places = browser.each(".heat g", "it.getAttribute('transform') + it.textContent");
    assert_eq!(places[..2], ["translate(1 1)-2", "translate(2 1)7.5"]);
    browser.click(".heat .hot");
    assert_eq!(browser.text(".readout"), "(2, 1) = 7.5");
    browser.press("h");
    assert!(browser.texts(".heat g").is_empty());

    browser.click(".mark.fault");
    assert_eq!(browser.texts(".log"), ["", "timeout too slow"]);
    assert_eq!(browser.text(".over + .time"), "12.5 ms of 10 ms");
    assert_eq!(browser.text(".seat code"), record["seats"][0]["build"]);
    browser.click(".mark.reload");
    assert_eq!((turn(&mut browser), browser.text(".seat code")), (8, "feedface".into()));
    browser.press("[");
    assert!((5..8).contains(&turn(&mut browser)));
    browser.assert_quiet();
}

#[test]
#[ignore = "needs Chromium"]
fn radio_spies_is_drawn_upwards_with_its_finds_marked() {
    let sandbox = Sandbox::new();
    let mut record = play(&sandbox, "radio-spies greedy --games 1").remove(0);
    record["events"] = json!([{ "turn": 0, "seat": 0, "kind": "log", "values": [[1]] }]);
    let spies = record["spies"].as_u64().unwrap() as usize;
    let mut browser = open(&sandbox, &record, "");
    browser.click(".heat g");
    assert_eq!(browser.text(".readout"), "a1 = 1");
    let bottom_left = format!("translate(0 {})", record["size"].as_u64().unwrap() - 1);
    assert_eq!(browser.each(".heat g", "it.getAttribute('transform')"), [bottom_left]);
    assert_eq!(browser.texts(".mark.change").len(), spies);
    for found in 0..=spies {
        assert_eq!(browser.texts(".board .diamond:not(.hollow)").len(), found);
        assert_eq!(browser.texts(".board .hollow").len(), spies - found);
        browser.press("]");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_from_a_plugin_is_drawn_from_its_scenes_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("libttt.so", library("tic_tac_toe"));
    let record = play(&sandbox, "./libttt.so libttt.so:alert libttt.so:first --games 2").remove(0);
    let mut browser = Browser::start();
    for command in ["report", "replay"] {
        browser.open(&page(&sandbox, command, std::slice::from_ref(&record)), "#turn=3");
        let mut marks = browser.texts(".board .circle");
        marks.sort();
        assert_eq!(marks, ["O", "X", "X"]);
        assert_eq!(browser.text(".status"), "5 squares free");
        assert_eq!(browser.texts(".board .solid").len(), 1);
        assert_eq!(browser.text(".legend"), "");
        let actions = browser.texts(".action");
        assert!(actions[0] == "waits" && actions[1].starts_with("plays "), "{actions:?}");
        assert!(browser.texts(".mark.fault, .viewer .notice").is_empty());
        browser.assert_quiet();
    }
}

#[test]
#[ignore = "needs Chromium"]
fn seats_differ_without_colour_in_light_and_dark() {
    let sandbox = Sandbox::new();
    let mut browser = open(&sandbox, &khiva(&sandbox), "");
    assert_eq!(browser.texts(".board .arrow"), ["0", "1"]);
    let shapes = browser.each(".seat-key :first-child", "it.getAttribute('d')");
    let dashes = browser.each(".plot .line", "getComputedStyle(it).strokeDasharray");
    assert!(shapes[0] != shapes[1] && dashes[0] != dashes[1]);
    for (scheme, is_dark) in [("light", false), ("dark", true)] {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        let mut red = |property: &str| {
            let code = format!(r"getComputedStyle(document.body).{property}.match(/\d+/)[0] | 0");
            browser.evaluate(&code).as_u64().unwrap()
        };
        assert_eq!((red("backgroundColor") < 64, red("color") > 192), (is_dark, is_dark));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_record_that_plays_out_differently_says_so() {
    let sandbox = Sandbox::new();
    let mut record = khiva(&sandbox);
    record["seats"][0]["score"] = json!(999);
    let warning = open(&sandbox, &record, "").text(".warning");
    assert!(warning.contains("differs from its record") && warning.contains("999"), "{warning}");
}

#[test]
#[ignore = "needs Chromium"]
fn what_others_say_stays_text_in_both_pages() {
    let markup = "</script><!--<script>window.ran=1</script><img src=x onerror=window.ran=1>{data}";
    let sandbox = Sandbox::new();
    let mut record = khiva(&sandbox);
    for field in ["name", "match"] {
        record[field] = json!(markup);
    }
    record["seats"][0]["bot"] = json!(markup);
    record["seats"][0]["build"] = json!(markup);
    record["seats"][0]["faults"] = json!(1);
    let text = format!("{markup}\u{202e}");
    record["events"] = json!([{ "turn": 0, "seat": 0, "kind": "panic", "text": text }]);
    let mut browser = Browser::start();
    for command in ["replay", "report"] {
        browser.open(&page(&sandbox, command, std::slice::from_ref(&record)), "");
        assert_eq!(browser.text(".seat h3"), format!("0 {markup}"));
        assert_eq!(browser.text(".log"), format!(r"panic {markup}\u{{202e}}"));
        assert!(browser.text(".viewer .masthead .faint").contains(&format!("match {markup}")));
        let traces = "[window.ran, document.images.length, document.scripts.length]";
        assert_eq!(browser.evaluate(traces), json!([null, 0, 2]));
    }
    let fetched = browser.evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')");
    assert_eq!(fetched, "refused");
}
