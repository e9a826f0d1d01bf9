//! The report page.

use serde_json::json;

use crate::browser::Browser;
use crate::harness::{Sandbox, assert_has, library, parse_records};
use crate::replay::turn;
use crate::{checks, page, play, print, troubled_league};

checks![
    a_pages_tables_are_those_of_the_terminal,
    the_first_screen_says_who_won_and_who_faulted_and_why,
    a_sequential_test_shows_its_verdict_bounds_and_course,
    a_card_brings_its_replay_into_view_every_time,
    names_stay_pinned_while_a_table_scrolls,
    replays_that_do_not_fit_are_left_out_with_their_commands,
    a_tuning_run_is_drawn_above_its_closing_test,
];

/// The cells of the first table in `printed` whose header has `title`, without a histogram's bars.
fn printed_table(printed: &str, title: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| -> Vec<String> {
        let cells =
            line.split("  ").map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        cells.map(str::to_owned).collect()
    };
    let rows =
        printed.lines().map(cells).skip_while(|cells| cells.first().is_none_or(|it| it != title));
    rows.take_while(|cells| cells.len() > 1).collect()
}

fn a_pages_tables_are_those_of_the_terminal(browser: &mut Browser, sandbox: &Sandbox) {
    let mut duel = play(sandbox, "khiva greedy random --games 40 --size 6 --max-turns 6");
    // 26.5 points in 40 games are 66.25%, which can be rounded either way.
    for (index, record) in duel.iter_mut().enumerate() {
        for seat in record["seats"].as_array_mut().unwrap() {
            let lost = if seat["bot"] == "greedy" { index > 26 } else { index < 26 };
            seat["rank"] = json!(1 + u8::from(lost));
        }
    }
    let ladder =
        play(sandbox, "khiva greedy random --schedule ladder --size 6 --size 8 --rounds 4");
    let solo = play(sandbox, "radio-spies greedy random --rounds 12");
    for records in [&duel[..8], &duel, &ladder, &solo] {
        let printed = print(sandbox, "report --by size", records);
        browser.open(&page(sandbox, "report --by size", records), "");
        assert_eq!(browser.table(".standings"), printed_table(&printed, "place"), "{printed}");
        assert_has(&printed, &[&browser.text(".tie-break")]);
        let by_size =
            printed.split("\n\n").find(|it| it.lines().next().unwrap().contains(" size ")).unwrap();
        assert_eq!(browser.table(".breakdown"), printed_table(by_size, "bot"));
        let pair = printed_table(&printed, "bot").remove(1);
        assert_eq!(browser.text(".pairs b"), pair[5]);
        let [wins, draws, losses] = [&pair[2], &pair[3], &pair[4]];
        let both_ways =
            [format!("+{wins} ={draws} −{losses}"), format!("+{losses} ={draws} −{wins}")];
        assert_eq!(browser.texts(".pairs small"), both_ways);
        assert_eq!(browser.texts(".standings .error-bar i").len(), 2);
        if records == duel {
            assert_eq!(
                browser.text(".headline"),
                "greedy is first of 2, with 66.2% of the points."
            );
        } else if records == solo {
            assert_eq!(browser.table(".histogram"), printed_table(&printed, "attempts"));
            assert_has(
                &browser.text(".sure .detail"),
                &["greedy is ahead of random with 95% confidence"],
            );
        }
    }

    browser.open(&page(sandbox, "report", &[&solo, &duel[22..32], &ladder[..]].concat()), "");
    let facts = browser.texts(".match > .masthead .faint");
    let kinds: Vec<_> = facts.iter().map(|it| it.split(' ').take(3).collect::<String>()).collect();
    assert_eq!(kinds, ["radio-spies·match", "khiva·match", "khiva·ladder"]);
    assert_eq!(browser.text("h2"), "greedy vs random");
    assert_has(&browser.texts(".answer .detail")[1], &["may be chance"]);
}

fn the_first_screen_says_who_won_and_who_faulted_and_why(browser: &mut Browser, sandbox: &Sandbox) {
    let page = page(sandbox, "report", &troubled_league(sandbox));
    for _ in ["desktop", "phone"] {
        browser.open(&page, "");
        assert!(browser.shows(
            ".headline, .detail, .answer a, .to-problems, .standings tbody tr:first-child th"
        ));
        assert_has(&browser.text(".headline"), &["first", "of 4"]);
        let problems = browser.texts(".problems li");
        let of = |bot| problems.iter().position(|it| it.starts_with(bot)).unwrap();
        for (bot, reason) in
            [("once", "KeyError: 'north'"), ("quits", "two"), ("mute", "mute.out"), ("dud", "oops")]
        {
            assert_has(&problems[of(bot)], &[reason]);
        }
        browser.click(&format!(".problems li:nth-child({}) > a", of("once") + 1));
        assert_eq!(turn(browser), 1);
        assert_has(&browser.text(".side"), &["crash", "KeyError"]);
        let example = browser.text(".answer a");
        browser.click(".answer a");
        assert!(
            browser
                .text(".viewer .masthead .faint")
                .ends_with(example.rsplit(": ").next().unwrap())
        );
        browser.use_phone();
    }
    assert_eq!(browser.table(".standings")[5][..2], ["-", "dud"]);
}

fn a_sequential_test_shows_its_verdict_bounds_and_course(browser: &mut Browser, sandbox: &Sandbox) {
    let records = play(sandbox, "khiva greedy random --sprt 0,100 --size 8 --jobs 1");
    for (records, headline, tone) in [
        (&records[..6], "It is not yet clear whether greedy is better than random.", "open"),
        (&records[..], "greedy is better than random.", "good"),
    ] {
        let printed = print(sandbox, "report", records);
        browser.open(&page(sandbox, "report", records), "");
        assert_eq!(browser.text(&format!(".{tone} .headline")), headline);
        assert_eq!(browser.text(".detail"), printed.lines().last().unwrap());
        assert_eq!(browser.texts(".limit"), ["+2.94: a gain of 100", "-2.94: a gain of 0"]);
        let path = browser.each(".course .line", "it.getAttribute('d')").remove(0);
        assert_eq!(path.matches('L').count(), records.len() / 2);
        assert!(browser.shows(".course"));
    }

    for (bounds, tone, headline) in [
        ("0,0.5", ".bad", "random is worse than greedy."),
        // It passes, and that must not read as "better".
        ("-100,-50", ".open", "random is behind greedy, but within the bounds."),
    ] {
        let test = format!("radio-spies random greedy --sprt={bounds} --size 4 --spies 4");
        browser.open(&page(sandbox, "report", &play(sandbox, &test)), "");
        assert_eq!(browser.text("h2"), "random vs greedy");
        assert_eq!(browser.text(&format!("{tone} .headline")), headline);
    }
}

fn a_card_brings_its_replay_into_view_every_time(browser: &mut Browser, sandbox: &Sandbox) {
    let mut records = play(sandbox, "radio-spies greedy --games 4");
    records[3]["seats"][0]["build"] = json!("0badc0de");
    let page = page(sandbox, "report", &records);
    browser.open(&page, "");
    assert!(browser.texts(".notable span > div").iter().all(|card| card.starts_with("greedy (")));
    let game = browser.texts(".notable b").remove(1);
    for _ in 0..2 {
        browser.click(".notable a:nth-child(2)");
        assert!(browser.shows(".viewer .masthead, .stage, .controls > button"));
        browser.press("ArrowRight");
        browser.press("+");
        assert_eq!(turn(browser), 1);
    }
    browser.click(".share button");
    assert_eq!(browser.each(".controls select", "it.value"), ["4"]);
    browser.until("location.hash.includes('turn=1')");
    let address = browser.evaluate("location.href");
    browser.visit(address.as_str().unwrap());
    assert!(browser.text(".viewer .masthead .faint").ends_with(&game));
    assert_has(&browser.text(".viewer h3"), &["greedy ("]);
    assert_eq!(browser.texts(".board .piece:not(.hollow)").len(), 1);

    browser.click(".close");
    browser.until("!document.querySelector('.viewer')");
    browser.click(".notable a");
    browser.evaluate("history.back()");
    browser.until("!document.querySelector('.viewer')");
}

fn names_stay_pinned_while_a_table_scrolls(browser: &mut Browser, sandbox: &Sandbox) {
    let mut records = play(sandbox, "khiva greedy random --games 2 --size 6");
    records[0]["seats"][0]["bot"] = json!("long".repeat(20));
    browser.use_phone();
    browser.open(&page(sandbox, "report", &records), "");
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    let (sign, last) = (".table:has(.standings) .more", ".standings td:last-child");
    browser.evaluate("document.querySelector('.standings').scrollIntoView({ block: 'center' })");
    assert!(browser.shows(sign) && !browser.shows(last));
    browser.evaluate("document.querySelector('.scrolls').scrollLeft = 1e4");
    browser.settle();
    assert!(!browser.shows(sign) && browser.shows(last) && browser.shows(".standings .name"));
}

fn replays_that_do_not_fit_are_left_out_with_their_commands(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let mut records = play(sandbox, "radio-spies greedy --games 3");
    for record in &mut records[..2] {
        // Each of these characters takes six bytes in a page.
        let text = "<".repeat(400_000);
        record["events"] = json!([{ "turn": 1, "seat": 0, "kind": "log", "text": text }]);
    }
    records[2]["seats"][0]["think_us"] = json!(vec![1; 20_001]);
    let page = page(sandbox, "report", &records);
    assert!(page.metadata().unwrap().len() < 4 << 20);
    browser.open(&page, "");
    assert_eq!(browser.texts(".notable a").len(), 1);
    let cards = browser.texts(".left-out").concat();
    assert_has(&cards, &["holds 4 MiB", "over 20000 turns", "turncoat replay games.jsonl"]);
}

fn a_tuning_run_is_drawn_above_its_closing_test(browser: &mut Browser, sandbox: &Sandbox) {
    sandbox.write("race.so", library("race"));
    let ranges = "--range e=-1.0..0.0 --range idle=0..9";
    let tune = |games: u32| {
        let command =
            format!("tune race.so race.so {ranges} --games {games} --budget-ms 0 --out r");
        sandbox.run(&command).ok().stdout
    };
    let tuned = tune(400);
    let records = parse_records(&sandbox.read("r"));
    browser.open(&page(sandbox, "report", &records), "");
    assert!(tuned.contains(&browser.text(".params pre")), "{tuned}");
    let headings = browser.texts("h2");
    assert!(headings[0].starts_with("tuning ") && headings[1] == "closing test", "{headings:?}");
    let verdicts = browser.texts(".answer .detail");
    assert!(verdicts.len() == 2 && verdicts[0] == verdicts[1], "{verdicts:?}");
    assert!(browser.text(".warning").starts_with("e ended at the high edge"));
    let mut printed = printed_table(&print(sandbox, "report", &records), "parameter");
    printed.iter_mut().for_each(|row| row.truncate(4));
    assert_eq!(browser.table(".tuned"), printed);
    let paths = browser.each(".courses .line", "it.getAttribute('d')");
    assert_eq!((paths.len(), paths[0].matches('L').count()), (2, 200));
    let last_height: u32 = paths[0].rsplit(' ').next().unwrap().parse().unwrap();
    assert!(paths[0].starts_with("M0 500L") && last_height < 100, "{}", paths[0]);

    [20, 10].into_iter().for_each(|games| drop(tune(games)));
    sandbox.run("report r --html page.html").ok();
    browser.open(&sandbox.path("page.html"), "");
    let facts = browser.texts(".match > .masthead .faint");
    for (facts, games) in facts.chunks(2).zip([400, 20, 10]) {
        assert_has(&facts[0], &["UTC", &format!("tuned in {games} games")]);
    }
}
