//! A site gives nothing private away, and loses no good page.

use crate::harness::{Sandbox, assert_has};
use crate::practice_server::serve;
use crate::{CALM, with_unruly};

/// The names and contents of all files of the site that `flags` make of the records `r`.
fn site(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.run(&format!("report r --site site {flags}")).ok();
    files(sandbox, "site")
}

fn files(sandbox: &Sandbox, folder: &str) -> String {
    sandbox.shell(&format!("find {folder} -type f | sort | xargs tail -v -n +1")).stdout
}

#[test]
fn logs_are_published_only_on_request_wherever_they_are_quoted() {
    let sandbox = with_unruly("chatty = true, mischief = 'panic', turns = [1]");
    sandbox
        .write(
            "talks.sh",
            "echo secret-log >&2; echo metric secret-metric 1 >&2; echo C > talks.out",
        )
        .write("dies.sh", "echo secret-last-words >&2; exit 1")
        .write("errs.sh", "echo secret-answer > errs.out")
        .write("dud.c", "secret_source");
    let bots = "dies.sh talks.sh errs.sh bot dud.c";
    sandbox
        .run(&format!(
            "play khiva {bots} --seats 2 --skip-broken --map m --max-turns 3 --out r {CALM}"
        ))
        .ok();
    let private = [
        "secret-log",
        "secret-metric",
        "secret-last-words",
        "secret-answer",
        "secret_source",
        "the plan has a hole",
        "count 1 seed",
        "unruly/src/lib.rs",
    ];
    assert_has(&site(&sandbox, "--with-logs"), &private);

    let public = site(&sandbox, "");
    assert_has(&public, &["never made a move", "did not build or start", "panic: (not published)"]);
    let folder = sandbox.path("").parent().unwrap().display().to_string();
    for text in private.into_iter().chain([&*folder]) {
        assert!(!public.contains(text), "{text} is published");
    }
}

#[test]
fn a_servers_token_is_published_only_on_request_and_its_address_never() {
    let sandbox = Sandbox::new();
    let (_server, url) = serve(&sandbox, "--size 4 --spies 2");
    let play = format!("play radio-spies bayes --url {url} --token secret-key --out r {CALM}");
    let token = sandbox.record(&play)["answer"].as_str().unwrap().to_owned();
    let with_token = site(&sandbox, "--with-answers");
    assert_has(&with_token, &[&token]);
    let address = url.trim_start_matches("http://");
    assert!(!with_token.contains(address) && !with_token.contains("secret-key"));
    assert!(!site(&sandbox, "--with-logs").contains(&token));
}

#[test]
fn a_good_page_is_never_replaced_by_an_error() {
    let sandbox = crate::with_lab();
    sandbox.run(&format!("play lab bot.py bot.py --out r {CALM}")).ok();
    site(&sandbox, "");
    let pages = files(&sandbox, "site/games");

    sandbox.shell("mkdir moved; cp r moved; rm -rf \"$XDG_CACHE_HOME\"");
    sandbox
        .run("report moved/r --site site")
        .fails(1, &["no replay of 2 games", "2 earlier pages"]);
    assert_eq!(files(&sandbox, "site/games"), pages);
    sandbox.shell("ulimit -f 1; ! $TURNCOAT report r --site site");
    assert_has(&sandbox.read("site/turncoat.js"), &["function thinkTime"]);

    sandbox.run("report moved/r --site new").fails(1, &["no replay of 2 games"]);
    assert_has(&files(&sandbox, "new/games"), &["the game cannot be replayed"]);
    assert!(!files(&sandbox, "new").contains("moved/"));
}
