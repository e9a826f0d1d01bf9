//! The radio-spies client, against scripted servers on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use crate::harness::{Finished, Running, Sandbox, assert_has, flavour};
use crate::practice_server::serve;
use crate::{CALM, with_unruly};

const TOKEN: &str = "ab+c/d";
const OPENING: &str = "200 size: 3\r\nspies: 1\r\nattempts: 0\r\n";
const MISS: &str = "200 here: 0\nstations: 1\nattempts: 1\n";

/// Plays a bot that probes a1, b1, c1 and so on against a server that gives these replies: a
/// status and a body, `drop` to hang up, or `stall` to say nothing. Gives the requests too.
fn play(replies: &[&str]) -> (Finished, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/base/", listener.local_addr().unwrap());
    let (replies, (sender, requests)) =
        (replies.iter().map(|reply| reply.to_string()).collect::<Vec<_>>(), mpsc::channel());
    std::thread::spawn(move || {
        let mut stalled = Vec::new();
        for (reply, stream) in replies.iter().zip(listener.incoming()) {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<String> = (&mut stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            assert_eq!(head[0], "POST /base/radio-spies.php HTTP/1.1");
            let length =
                head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let mut body = vec![0; length.parse().unwrap()];
            stream.read_exact(&mut body).unwrap();
            sender.send(String::from_utf8(body).unwrap()).unwrap();
            if let Some((status, body)) = reply.split_once(' ') {
                let _ = write!(
                    stream.get_mut(),
                    "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                );
            }
            stalled.extend((reply == "stall").then_some(stream));
        }
    });
    let sandbox = with_unruly("");
    let finished = sandbox
        .run(&format!("play radio-spies bot --url {url} --token ' {TOKEN}\n' --json {CALM}"));
    assert!(!finished.stdout.contains(TOKEN) && !finished.stderr.contains(TOKEN), "{finished:?}");
    if !finished.stdout.is_empty() {
        assert_eq!(sandbox.run("replay").ok().stderr, "");
    }
    (finished, requests.try_iter().collect())
}

#[test]
fn setbacks_are_retried_and_the_servers_count_is_kept() {
    let twice = "200 here: 0\nstations: 1\nattempts: 2\n";
    let (played, requests) =
        play(&["503 busy", OPENING, "429 slow down", "drop", twice, "stall", "200 end: An5wer+/"]);
    let probe = |square| format!("token: {TOKEN}\nsquare: {square}\n");
    let opening = format!("token: {TOKEN}\n");
    assert_eq!(
        requests,
        [opening.clone(), opening, probe("a1"), probe("a1"), probe("a1"), probe("b1"), probe("b1")]
    );
    let record = played.ok().records().remove(0);
    assert_eq!(
        (&record["answer"], &record["attempts"], &record["size"]),
        (&"An5wer+/".into(), &2.into(), &3.into())
    );
    assert_eq!(record["probes"][1].to_string(), r#"{"square":"b1","here":1,"stations":1}"#);
}

#[test]
fn a_game_that_breaks_off_says_why_and_keeps_its_probes() {
    let huge = format!("200 {}", "x".repeat(100_000));
    let endings: [(&[&str], &[&str], usize); 6] = [
        (&["200 end: game is lost\nmessage: too slow"], &["game is lost (too slow)"], 2),
        (
            &["200 <!DOCTYPE html><html><style>\nend: 0\n</style>Suspended"],
            &["an HTML page", "Suspended"],
            1,
        ),
        (&["200 here: 0\nstations: 5\nattempts: 2"], &["contradict each other"], 2),
        (&["drop", "200 error: game is not started"], &["may have been lost on the way"], 1),
        (&["400 \u{1b}[2Jno such token ab+c/d"], &["status 400", "no such token [token]"], 1),
        (&[&huge], &["limit of 64 KiB"], 1),
    ];
    for (replies, phrases, probes) in endings {
        let played = play(&[&[OPENING, MISS], replies].concat()).0.fails(1, phrases);
        assert!(!played.stderr.contains('\u{1b}'));
        let record = played.records().remove(0);
        assert_eq!(
            (record["probes"].as_array().unwrap().len(), &record["won"]),
            (probes, &false.into()),
            "{phrases:?}"
        );
    }
}

#[test]
fn a_bad_opening_is_quoted() {
    play(&["200 error: token ab+c/d is wrong"])
        .0
        .fails(1, &["token [token] is wrong", "check the address and the token"]);
    play(&["200 size: 99\nspies: 3"]).0.fails(1, &["the size is 99"]);
}

#[test]
fn games_against_a_server_are_played_one_by_one_and_always_anew() {
    let sandbox = Sandbox::new();
    let (_server, url) = serve(&sandbox, "--size 5 --spies 3");
    for _ in 0..2 {
        let mut command = sandbox.command(&format!(
            "play radio-spies greedy --url {url}/radio-spies.php --games 3 --out r {CALM}"
        ));
        let played = Running::new(command.env("TURNCOAT_TOKEN", TOKEN)).finish().ok();
        assert_eq!(played.stdout.lines().filter(|line| line.starts_with("answer: ")).count(), 3);
    }
    assert_has(&sandbox.run("report r").ok().stdout, &["6 games"]);
}

#[test]
fn a_watched_match_does_not_replay_against_a_server() {
    let sandbox = with_unruly("");
    let (_server, url) = serve(&sandbox, "--size 2 --spies 1");
    let mut host =
        sandbox.spawn(&format!("play radio-spies bot --url {url} --token t --watch --json {CALM}"));
    host.says("Ctrl-C ends");
    for build in ['A', 'C'] {
        sandbox.save("libunruly.so", flavour(build));
        host.says("is ready");
    }
    assert_eq!(host.interrupt().ok().records().len(), 1);
}

#[test]
#[ignore = "needs openssl and socat"]
fn https_works_and_checks_the_certificate() {
    let sandbox = Sandbox::new();
    let (_server, url) = serve(&sandbox, "--size 4 --spies 1");
    sandbox.shell(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE",
    );
    let listen = "OPENSSL-LISTEN:0,bind=127.0.0.1,fork,cert=cert.pem,key=key.pem,verify=0";
    let mut proxy = Running::new(sandbox.program("socat").args([
        "-d",
        "-d",
        listen,
        &url.replace("http://", "TCP:"),
    ]));
    let port = proxy.says("listening on").rsplit(':').next().unwrap().to_owned();
    let play = format!("play radio-spies greedy --url https://127.0.0.1:{port} --token t {CALM}");
    sandbox.run(&play).fails(1, &["certificate"]);
    assert_has(
        &Running::new(sandbox.command(&play).env("SSL_CERT_FILE", "cert.pem")).finish().ok().stdout,
        &["answer: "],
    );
}
