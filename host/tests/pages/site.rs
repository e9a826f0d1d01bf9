//! The pages of `report --site`, and what every format says of a contest's entries.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{Sandbox, assert_has};
use crate::replay::turn;
use crate::{checks, play, print, troubled_league};

checks![a_site_leads_to_every_game_from_a_file_and_from_a_server];

/// Serves `folder` under `/contest/`. Gives its address, and the paths that are asked for.
fn serve(folder: PathBuf) -> (String, Receiver<String>) {
    let (listener, (sender, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}/contest/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (folder, sender) = (folder.clone(), sender.clone());
            // A browser opens connections that it never uses.
            std::thread::spawn(move || {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head.first()?.split(' ').nth(1)?.strip_prefix("/contest/")?;
                sender.send(path.to_owned()).ok()?;
                let kind = path.rsplit('.').next()?.replace("js", "javascript");
                let body = std::fs::read_to_string(folder.join(path)).ok()?;
                let fields = format!("Content-Type: text/{kind}\r\nContent-Length: {}", body.len());
                stream
                    .write_all(format!("HTTP/1.0 200 OK\r\n{fields}\r\n\r\n{body}").as_bytes())
                    .ok()
            });
        }
    });
    (address, asked)
}

fn a_site_leads_to_every_game_from_a_file_and_from_a_server(
    browser: &mut Browser,
    sandbox: &Sandbox,
) {
    let records = troubled_league(sandbox);
    print(sandbox, "report --site site --with-logs", &records);
    browser.open(&sandbox.path("site/index.html"), "");
    let (standings, mut games) = (browser.table(".standings"), BTreeSet::new());
    for (url, row) in browser.each(".standings a", "it.href").iter().zip(&standings[1..]) {
        browser.visit(url);
        assert_eq!(browser.table(".standings")[1], *row);
        let links = browser.each(".games a", "it.pathname");
        assert_eq!(links.len(), if row[1] == "dud" { 0 } else { 6 });
        games.extend(links);
    }
    assert_has(&browser.text(".problems"), &["did not build or start", "<b>oops"]);
    assert!(games.len() == records.len() && games.iter().all(|it| PathBuf::from(it).is_file()));

    let (address, asked) = serve(sandbox.path("site"));
    browser.use_phone();
    browser.visit(&format!("{address}index.html"));
    let asked: BTreeSet<String> = asked.try_iter().collect();
    assert_eq!(Vec::from_iter(asked), ["index.html", "turncoat.css", "turncoat.js"]);
    browser.follow(".standings a");
    let listed = browser.table(".games").remove(1);
    browser.follow(".games a");
    assert!(browser.text(".viewer .masthead .faint").ends_with(&listed[0]));
    browser.click("[title=Forward]");
    assert_eq!(turn(browser), 1);
    browser.follow(".trail a");
    assert_eq!(browser.table(".standings"), standings);
}

#[test]
fn every_format_has_places_reasons_and_a_row_for_an_entry_that_did_not_build() {
    let sandbox = Sandbox::new();
    let mut records = troubled_league(&sandbox);
    assert_eq!(records.iter().filter(|record| record["skipped"].is_array()).count(), 1);
    let table = print(&sandbox, "report", &records);
    assert_has(&table, &["place  bot", "dud did not build or start:", "dud.c:1", "KeyError"]);
    let report: Value = print(&sandbox, "report --json", &records).parse().unwrap();
    let standings = &report["matches"][0];
    assert_eq!(
        json!([standings["bots"][0]["place"], standings["skipped"][0]["bot"]]),
        json!([1, "dud"])
    );
    let once =
        standings["bots"].as_array().unwrap().iter().find(|row| row["bot"] == "once").unwrap();
    assert_has(once["fault"]["reason"].as_str().unwrap(), &["crash", "KeyError"]);
    for command in ["report --csv", "report --csv --by seat"] {
        let csv = print(&sandbox, command, &records);
        let rows = csv::Reader::from_reader(csv.as_bytes()).into_records();
        let last = rows.map(Result::unwrap).last().unwrap();
        assert_eq!(&last[3], "dud");
        assert!(last.iter().any(|cell| cell.contains("dud.c:1")), "{last:?}");
    }

    // An entry that has games was mended.
    records[0]["skipped"][0]["bot"] = json!("once");
    assert!(!print(&sandbox, "report", &records).contains("did not build"));
}

#[test]
fn a_site_is_renewed_in_place_and_costs_no_other_file() {
    let sandbox = Sandbox::new();
    let mut records = play(&sandbox, "khiva greedy random --games 4 --size 6");
    let pages = || -> BTreeSet<PathBuf> {
        sandbox.path("site/games").read_dir().unwrap().map(|it| it.unwrap().path()).collect()
    };
    print(&sandbox, "report --site site", &[&records[..], &records[..]].concat());
    let before = pages();
    sandbox.write("site/games/mine.html", "mine");
    print(&sandbox, "report --site site", &records[..2]);
    assert_eq!((before.len(), pages().len(), pages().intersection(&before).count()), (4, 3, 2));

    sandbox
        .write("own/index.html", "mine")
        .run("report games.jsonl --site own")
        .fails(1, &["holds other files"]);
    sandbox.run("report games.jsonl --site games.jsonl").fails(1, &["cannot write a site in"]);
    sandbox.run("report /dev/null --site site").fails(1, &["reads its records twice"]);
    assert_eq!(sandbox.read("own/index.html"), "mine");

    records[0]["map"] = json!(7);
    sandbox.write("r", records[0].to_string());
    sandbox.run("report r --site site").fails(1, &["no replay of 1 game"]);
}
