//! The radio-spies client, against scripted servers on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use crate::harness::{Finished, Running, Sandbox, assert_has, flavour};
use crate::practice_server::serve;
use crate::{CALM, with_unruly};

const TOKEN: &str = "ab+c/d";
const OPENING: &str = "200 size: 3\r\nspies: 1\r\nattempts: 0\r\n";
const MISS: &str = "200 here: 0\nstations: 1\nattempts: 1\n";

/// Plays a bot that probes a1, b1, c1 and so on against a server that gives these replies: a
/// status and a body, `drop` to hang up, or `stall` to say nothing. Gives the requests too.
fn play(replies: &[&str]) -> (Finished, Vec<String>) {
    let (server, requests) = scripted(replies, &["POST /base/radio-spies.php HTTP/1.1"]);
    let sandbox = with_unruly("");
    let finished = sandbox.run(&format!(
        "play radio-spies bot --url http://{server}/base/ --token ' {TOKEN}\n' --json {CALM}"
    ));
    assert!(!finished.stdout.contains(TOKEN) && !finished.stderr.contains(TOKEN), "{finished:?}");
    if !finished.stdout.is_empty() {
        assert_eq!(sandbox.run("replay").ok().stderr, "");
    }
    (finished, requests.try_iter().collect())
}

/// A server that wants these `lines` in each request's head. Gives its address and the bodies.
fn scripted(replies: &[&str], lines: &'static [&str]) -> (SocketAddr, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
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
            assert!(lines.iter().all(|line| head.iter().any(|sent| sent == line)), "{head:?}");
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
        // A stalled request stays open for as long as the client waits.
        stalled.into_iter().for_each(|mut stream| drop(stream.read(&mut [0])));
    });
    (address, requests)
}

#[test]
fn setbacks_are_retried_and_the_servers_count_is_kept() {
    let twice = "200 here: 0\nstations: 1\nattempts: 2\n";
    let (played, requests) = play(&[
        "503 too busy for ab+c/d",
        OPENING,
        "429 slow down",
        "drop",
        twice,
        "stall",
        "200 end: An5wer+/",
    ]);
    let probe = |square| format!("token: {TOKEN}\nsquare: {square}\n");
    let opening = format!("token: {TOKEN}\n");
    assert_eq!(
        requests,
        [opening.clone(), opening, probe("a1"), probe("a1"), probe("a1"), probe("b1"), probe("b1")]
    );
    assert_has(&played.stderr, &["503", "too busy for [token]", "slow down"]);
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
        (&["200 end: time is out"], &["says: time is out", "0 of 1 found"], 1),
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
fn only_an_earned_answer_is_a_win() {
    let three = "200 size: 3\nspies: 3";
    for (opening, end) in [
        (three, "time is out"),
        (three, "An5wer"),
        (OPENING, "timeout"),
        (OPENING, "An5wer\nhere: 0\nstations: 1"),
        (OPENING, "An5wer\nattempts: 25"),
    ] {
        let played = play(&[opening, &format!("200 end: {end}")]).0;
        let record = played.fails(1, &[end.lines().next().unwrap()]).records().remove(0);
        assert!(record["won"] == false && record["answer"].is_null(), "{record}");
    }
}

#[test]
fn a_connection_that_fails_voids_the_game() {
    let (played, _) = play(&[OPENING, "drop", "200 error: game is not started"]);
    assert_eq!(played.fails(1, &["is void", "may have been lost on the way"]).stdout, "");
}

#[test]
fn an_interrupted_request_leaves_no_record() {
    let (server, requests) = scripted(&[OPENING, "stall"], &["POST /radio-spies.php HTTP/1.1"]);
    let sandbox = Sandbox::new();
    let host = sandbox.spawn(&format!(
        "play radio-spies greedy --url http://{server}/GAME-NAME.php --token t --json --out r {CALM}"
    ));
    assert_eq!(requests.iter().take(2).count(), 2);
    assert_eq!(host.interrupt().fails(130, &[]).stdout, "");
    assert_eq!(std::fs::read_to_string(sandbox.path("r")).unwrap_or_default(), "");
}

#[test]
fn plain_http_goes_through_its_own_proxy_as_a_plain_request() {
    let sandbox = Sandbox::new();
    let play = |url: &str, variables: &[(&str, String)]| {
        let mut command =
            sandbox.command(&format!("play radio-spies greedy --url {url} --token t {CALM}"));
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        let played = Running::new(command.envs(variables.iter().cloned())).finish();
        assert_has(&played.ok().stdout, &["answer: An5wer"]);
    };
    let game = [OPENING, "200 end: An5wer"];
    let head = &[
        "POST http://127.0.0.2:81/radio-spies.php HTTP/1.1",
        "host: 127.0.0.2:81",
        "proxy-authorization: Basic bWU6cHc=",
    ];
    let (proxy, _requests) = scripted(&game, head);
    let (unwanted, _none) = scripted(&["403 wrong proxy"], &[]);
    let unwanted = || format!("http://{unwanted}");
    play(
        "http://127.0.0.2:81",
        &[("http_proxy", format!("http://me:pw@{proxy}")), ("HTTPS_PROXY", unwanted())],
    );

    // The same loopback address, under a spelling that is not exempt from proxies.
    for variables in [
        vec![("HTTPS_PROXY", unwanted())],
        vec![("http_proxy", unwanted()), ("no_proxy", "127.1".into())],
    ] {
        let (server, _requests) = scripted(&game, &["POST /radio-spies.php HTTP/1.1"]);
        play(&format!("http://127.1:{}", server.port()), &variables);
    }
}

#[test]
fn an_address_that_drops_packets_is_given_up() {
    // Linux drops what comes to a listener whose queue is full.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    rustix::net::listen(&listener, 0).unwrap();
    let address = listener.local_addr().unwrap();
    let connect = |_| TcpStream::connect_timeout(&address, Duration::from_millis(200)).ok();
    let _queued: Vec<_> = (0..8).map_while(connect).collect();
    let played =
        Sandbox::new().run(&format!("play radio-spies greedy --url http://{address} --token t"));
    let played = played.fails(1, &["timeout", "gave up after"]);
    assert!(played.stderr.matches("trying again").count() <= 2, "{}", played.stderr);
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
