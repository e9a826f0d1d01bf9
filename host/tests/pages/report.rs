//! The report page.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::Sandbox;
use crate::{page, play, print};

#[test]
#[ignore = "needs Chromium"]
fn each_match_shows_the_figures_of_its_json() {
    let sandbox = Sandbox::new();
    let duel = play(&sandbox, "khiva greedy random --games 6 --max-turns 40");
    let records = [duel, play(&sandbox, "radio-spies greedy random --games 12")].concat();
    let report: Value = print(&sandbox, "report --json", &records).parse().unwrap();
    let (duel, solo) = (&report["matches"][0], &report["matches"][1]);
    let mut browser = Browser::start();
    browser.open(&page(&sandbox, "report", &records), "");
    assert_eq!(browser.texts("h2"), ["khiva", "radio-spies"]);
    assert_eq!(browser.texts(".error-bar i").len(), 4);

    let shown = browser.texts(".standings td:nth-child(2)");
    for (shown, estimate, precision) in
        [(&shown[0], &duel["bots"][0]["elo"], 0.51), (&shown[3], &solo["bots"][1]["mean"], 0.006)]
    {
        let (value, margin) = shown.split_once(" ± ").unwrap();
        for (figure, field) in [(value, "value"), (margin, "margin")] {
            let error = figure.parse::<f64>().unwrap() - estimate[field].as_f64().unwrap();
            assert!(error.abs() < precision, "{shown} is not {estimate}");
        }
    }

    let [wins, draws, losses] = ["wins", "draws", "losses"].map(|field| &duel["pairs"][0][field]);
    let both_ways = [format!("+{wins} ={draws} −{losses}"), format!("+{losses} ={draws} −{wins}")];
    assert_eq!(browser.texts(".pairs small")[..2], both_ways);

    let bars = browser.each(".histogram:first-child [title]", "it.title.split(' ').at(-2)");
    let games: u64 = bars.iter().map(|games| games.parse::<u64>().unwrap()).sum();
    assert_eq!(games, solo["bots"][0]["games"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_notable_game_opens_takes_keys_and_has_a_link() {
    let sandbox = Sandbox::new();
    let page = page(&sandbox, "report", &play(&sandbox, "radio-spies greedy --games 4"));
    let mut browser = Browser::start();
    browser.open(&page, "");
    let game = browser.texts(".notable b").remove(1);
    browser.click(".notable a:nth-child(2)");
    browser.until("document.querySelector('.notable a:nth-child(2)').ariaCurrent === 'true'");
    browser.press("ArrowRight");
    assert_eq!(browser.each(".turn-link", "it.hash"), ["#replay=1&turn=1"]);
    browser.assert_quiet();

    browser.open(&page, "#replay=1&turn=1");
    assert!(browser.text(".viewer .masthead").contains(&format!("{game} ·")));
    assert_eq!(browser.texts(".board .piece:not(.hollow)").len(), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn replays_that_do_not_fit_are_left_out_and_counted() {
    let sandbox = Sandbox::new();
    let mut records = play(&sandbox, "radio-spies greedy --games 3");
    for record in &mut records {
        // Each of these characters takes six bytes in a page.
        let text = "<".repeat(300_000);
        record["events"] = json!([{ "turn": 1, "seat": 0, "kind": "log", "text": text }]);
    }
    let page = page(&sandbox, "report", &records);
    assert!(page.metadata().unwrap().len() < 4 << 20);
    let mut browser = Browser::start();
    browser.open(&page, "");
    assert_eq!((browser.texts(".notable a").len(), browser.texts(".left-out").len()), (2, 1));
    assert!(browser.text(".notice").starts_with("1 replay left out: a report holds 4 MiB"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_tuning_run_is_drawn_above_its_closing_test() {
    let sandbox = Sandbox::new();
    sandbox.write("race.so", crate::harness::library("race"));
    let ranges = "--range e=-1.0..0.0 --range idle=0..9";
    sandbox.run(&format!("tune race.so race.so {ranges} --games 400 --budget-ms 0 --out r")).ok();
    let records = crate::harness::parse_records(&sandbox.read("r"));
    let mut browser = Browser::start();
    browser.open(&page(&sandbox, "report", &records), "");
    assert_eq!(browser.texts("h2")[..2], ["tuning", "closing test"]);
    assert!(browser.text(".warning").starts_with("e ended at the high edge"));
    let paths = browser.each(".course .line", "it.getAttribute('d')");
    assert_eq!((paths.len(), paths[0].matches('L').count()), (2, 200));
    let last_height: u32 = paths[0].rsplit(' ').next().unwrap().parse().unwrap();
    assert!(paths[0].starts_with("M0 500L") && last_height < 100, "{}", paths[0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_ladder_shows_its_dates_and_its_breakdown() {
    let sandbox = Sandbox::new();
    let ladder = "khiva greedy random --schedule ladder --size 6 --size 8 --rounds 4";
    let records = play(&sandbox, ladder);
    let report: Value = print(&sandbox, "report --json", &records).parse().unwrap();
    let mut browser = Browser::start();
    browser.open(&page(&sandbox, "report --by size", &records), "");
    let date = report["matches"][0]["bots"][0]["date"].as_str().unwrap().replace('T', " ");
    assert_eq!(browser.texts(".standings td:nth-child(4)")[0], date[..16]);
    assert_eq!(browser.texts(".breakdown td:nth-child(2)"), ["6x6", "8x8", "6x6", "8x8"]);
    assert_eq!(browser.texts(".breakdown .error-bar i").len(), 4);
}
