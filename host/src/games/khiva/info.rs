//! The facts about Khiva that hold for every match.

use std::borrow::Cow;
use std::time::Duration;

use turncoat_plugin_api::Game;
use turncoat_plugin_api::khiva::Khiva;

use super::protocol;
use crate::contracts::{Controls, GameInfo, ProgramProtocol};

pub static INFO: GameInfo = GameInfo {
    id: Cow::Borrowed(Khiva::ID),
    budget: Some(Duration::from_millis(turncoat_standalone::khiva::BUDGET_MS)),
    pace: Duration::from_millis(100),
    score_name: "score",
    higher_is_better: true,
    bundled: turncoat_bundled::khiva::EXPORTS,
    controls: Controls::Keys(&[
        ("M", '↑', "move"),
        ("B", ' ', "build"),
        ("A", '←', "left"),
        ("C", '→', "right"),
    ]),
    programs: Some(ProgramProtocol::Files(&protocol::Files)),
    rules_check: None,
};
