//! The one-turn cases that any Khiva judge must reproduce.

use serde::Deserialize;
use turncoat_plugin_api::khiva::{Action, Board};

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    before: Vec<String>,
    actions: String,
    after: Vec<String>,
    separated: Option<bool>,
    scores: Option<Vec<f64>>,
}

#[test]
fn the_judge_reproduces_every_case() {
    let cases: Cases = toml::from_str(include_str!("data/khiva-cases.toml")).unwrap();
    assert_eq!(cases.case.len(), 24);
    for Case { name, before, actions, after, separated, scores } in cases.case {
        let mut board: Board = before.join("\n").parse().unwrap();
        board.step(&actions.chars().map(Action::from_letter).collect::<Vec<_>>());
        assert_eq!(board.to_string().lines().collect::<Vec<_>>(), after, "{name}");
        if let Some(separated) = separated {
            assert_eq!(board.is_separated(), separated, "{name}");
        }
        for (player, score) in scores.into_iter().flatten().enumerate() {
            assert_eq!(board.score(player).value(), score, "{name}");
        }
    }
}
