//! The referees for OpenSpiel and for Kaggle, against those packages.

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, events, untimed, workspace};

const CALM: &str = "--budget-ms 60000 --first-budget-ms 60000 --jobs 1";

fn referee(name: &str) -> String {
    format!("{:?}", workspace().join("plugins/referees").join(name))
}

fn scores(record: &Value) -> Vec<f64> {
    record["seats"].as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap()).collect()
}

#[test]
#[ignore = "needs open_spiel"]
fn openspiel_plays_in_turn_at_once_with_chance_and_with_secrets() {
    let sandbox = Sandbox::new();
    let first =
        "import json, sys\nfor line in sys.stdin: print(json.loads(line)['names'][0], flush=True)";
    sandbox.write("first.py", first).write("wrong.sh", "while read -r _; do echo 999; done");
    let play = |bots: &str, game: &str| {
        format!("play {} {bots} --set game={game} {CALM}", referee("openspiel.py"))
    };
    for game in
        ["hex --set board_size=4", "goofspiel --set num_cards=4", "backgammon", "kuhn_poker"]
    {
        let games = || sandbox.records(&(play("first.py random", game) + " --games 2"));
        let records = Vec::from_iter(games().into_iter().map(untimed));
        assert_eq!(records, Vec::from_iter(games().into_iter().map(untimed)));
        for record in records {
            assert_eq!((scores(&record).iter().sum(), events(&record, "fault")), (0.0, vec![]));
        }
    }
    let input = sandbox.run("replay --input --turn 0").ok().stdout;
    let view: Value = input.parse().unwrap();
    assert_eq!((view["observation"].as_str().unwrap().len(), view.get("history")), (1, None));

    let record = sandbox.record(&play("wrong.sh random", "hex"));
    assert_eq!(events(&record, "illegal"), [(0, "'999' is no legal action".into())]);
    assert_eq!(record["seats"][0]["rank"], 2);
    sandbox.run(&play("random random", "hex --set sise=3")).fails(1, &["sise"]);
}

#[test]
#[ignore = "needs kaggle-environments"]
fn a_kaggle_agent_plays_unchanged_and_its_time_bank_drains() {
    let sandbox = Sandbox::new();
    let agent = "import time
def helper(): pass
def agent(obs, config):
    print('bank', obs.remainingOverageTime, config['columns'])
    if obs.step == 0: time.sleep(1.2)
    return 0";
    sandbox.write("stacker.py", agent).write("right.py", "def act(obs): return 6");
    sandbox.write("lines.py", "import sys\nfor _ in sys.stdin: print(9, flush=True)");
    let play = |bots: &str| {
        let settings = "--set game=connectx --set actTimeout=1 --jobs 1";
        format!("play {} {bots} {settings}", referee("kaggle.py"))
    };
    let record = sandbox.record(&play("stacker.py right.py"));
    assert_eq!((scores(&record), events(&record, "fault")), (vec![1.0, -1.0], vec![]));
    assert_eq!(record["times"][0], json!([0, 0, 1000.0, 60000.0]));
    let log = events(&record, "log").remove(1).1;
    let bank: f64 = log.split(' ').nth(1).unwrap().parse().unwrap();
    assert!(bank < 59.85 && log.ends_with(" 7"), "{log}");

    let record = sandbox.record(&play("random lines.py"));
    assert_has(&events(&record, "illegal")[0].1, &["INVALID: 9"]);
    assert_eq!(record["seats"][1]["out"], true);
}

#[test]
#[ignore = "needs kaggle-environments"]
fn four_agents_play_halite_at_once_on_the_rounds_board() {
    let sandbox = Sandbox::new();
    sandbox.write("idle.py", "def agent(obs): return {}");
    let settings = "--set game=halite --set episodeSteps=4 --seats 4 --games 5";
    let records =
        sandbox.records(&format!("play {} idle.py {settings} {CALM}", referee("kaggle.py")));
    assert_eq!(scores(&records[0]), [5000.0; 4]);
    assert_eq!(records[0]["transcript"], records[3]["transcript"]);
    assert_ne!(records[0]["transcript"], records[4]["transcript"]);
}
