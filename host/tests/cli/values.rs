//! A view or an action arrives as it is, or an error names its type.

use crate::CALM;
use crate::harness::{Sandbox, assert_has, events, library, parse_records};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("odd.so", library("odd_values"));
    sandbox
}

#[test]
fn an_action_that_json_would_change_is_played_stored_and_replayed_as_it_is() {
    for kind in ["wide", "far", "tagged", "pairs"] {
        let sandbox = sandbox();
        sandbox.run(&format!("play odd.so odd.so random --set kind={kind} --out r {CALM}")).ok();
        for record in parse_records(&sandbox.read("r")) {
            assert_eq!(events(&record, "fault"), [], "{kind}");
            assert_eq!(record["seats"][0]["score"], 1.0, "{kind}");
        }
        assert_eq!(sandbox.run("replay r").ok().stderr, "", "{kind}");
        assert_has(&sandbox.run("replay r --ask odd.so").ok().stdout, &["in all of its 1 turn"]);
        sandbox.run(&format!("check --game odd.so --set kind={kind}")).ok();
    }
}

#[test]
fn a_record_shows_every_digit_of_a_wide_number() {
    let record = sandbox().record(&format!("play odd.so odd.so --set kind=wide {CALM}"));
    assert_has(&record["actions"].to_string(), &[&(u128::MAX - 1).to_string()]);
}

#[test]
fn a_value_that_would_arrive_as_another_is_an_error_that_names_its_type() {
    let sandbox = sandbox();
    sandbox.write("bot.sh", "read -r _; echo '\"Plain\"'");
    let cases: [(&str, &str, &[&str]); 3] = [
        ("odd.so", "nested", &["odd_values::Action", "Option<u8>"]),
        ("odd.so", "nested view", &["odd_values::View", "Option<u8>"]),
        ("bot.sh", "far view", &["odd_values::View", "`f64` inf"]),
    ];
    for (bot, kind, phrases) in cases {
        let played = sandbox.run(&format!("play odd.so {bot} --set 'kind={kind}' --json {CALM}"));
        assert_eq!(played.fails(1, phrases).stdout, "");
    }
    let record = sandbox.record(&format!("play odd.so odd.so --set 'kind=far view' {CALM}"));
    assert_eq!(record["seats"][0]["score"], 1.0);
}

#[test]
fn check_finds_a_view_that_is_written_in_one_form_and_read_in_another() {
    let checked = sandbox().run("check --game odd.so --set 'kind=own text'");
    checked.fails(1, &["`Game::read_view` cannot read what `Game::write_view` wrote", "5 5"]);
}
