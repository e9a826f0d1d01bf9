//! The parameters. A weight is a share of a win, so 0.5 is half way from a draw to a win.

use std::ops::RangeInclusive;

use serde::Deserialize;
use turncoat_plugin_api::{Error, Setup};

use super::cuts::MAX_WALLS;
use super::scores::WIN;

/// Under a lower limit on nodes, forced wins and the other opponents are left out. They would take
/// many times as long as the search that was asked for.
const MIN_NODES_FOR_ALL: u64 = 500;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default)]
pub(super) struct Params {
    pub(super) nodes: Option<u64>,
    /// The most walls in the cut of a forced win.
    pub(super) forced_walls: usize,
    /// The most doors that are tried as the first wall of one.
    pub(super) doors: usize,
    /// The value of having the whole area as territory. A player needs a lead in territory to get
    /// ahead in a race, so this guides the search where no plan does.
    pub(super) territory: f32,
    /// The same among three or more.
    pub(super) crowd_territory: f32,
    /// A plan's chance falls by a factor of e for this many turns that it is behind. Ours keep their
    /// value longer, because we lose nothing by an attempt that the opponent blocks.
    pub(super) attack_turns: f32,
    pub(super) defence_turns: f32,
    /// The same among three or more, where a third player often spoils an opponent's plan.
    pub(super) crowd_defence_turns: f32,
    /// The cost of each repeat of an action in one position.
    pub(super) repeat: f32,
    /// The reward for each turn by which we come nearer to the wall that is our goal.
    pub(super) goal: f32,
    /// No goal is set before this turn, because early on one wasted turn can lose a race.
    pub(super) goal_from: u32,
    /// The reward for each turn by which we come nearer to an ambush.
    pub(super) ambush: f32,
    /// The reward for the chance that a careless opponent gives us a forced win.
    pub(super) pressure: f32,
    /// How much the plans of the other opponents count, if those of the nearest count as 1. At 0,
    /// it plays a crowd as it does a duel.
    pub(super) far_threats: f32,
    /// The turns by which the other opponents are taken to be nearer to our walls than they are.
    pub(super) far_lead: u8,
    /// From 0 to 1: whether our territory is compared with the opponents' mean, or the nearest's.
    pub(super) nearest: f32,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            nodes: None,
            forced_walls: 3,
            doors: 80,
            territory: 0.4,
            crowd_territory: 0.92,
            attack_turns: 12.0,
            defence_turns: 3.0,
            crowd_defence_turns: 1.15,
            repeat: 0.04,
            goal: 0.02,
            goal_from: 24,
            ambush: 0.05,
            pressure: 0.2,
            far_threats: 0.3,
            far_lead: 1,
            nearest: 0.93,
        }
    }
}

impl Params {
    /// Reads them, and refuses values that the search's sums could not hold.
    pub(super) fn read(setup: &Setup) -> Result<Self, Error> {
        let mut params: Self = setup.params()?;
        let limits: [(&str, f32, RangeInclusive<f32>); _] = [
            ("forced_walls", params.forced_walls as f32, 0.0..=MAX_WALLS as f32),
            ("territory", params.territory, 0.0..=4.0),
            ("crowd_territory", params.crowd_territory, 0.0..=4.0),
            ("attack_turns", params.attack_turns, 1.0..=100.0),
            ("defence_turns", params.defence_turns, 1.0..=100.0),
            ("crowd_defence_turns", params.crowd_defence_turns, 1.0..=100.0),
            ("repeat", params.repeat, 0.0..=1.0),
            ("goal", params.goal, 0.0..=1.0),
            ("ambush", params.ambush, 0.0..=1.0),
            ("pressure", params.pressure, 0.0..=1.0),
            ("far_threats", params.far_threats, 0.0..=2.0),
            ("nearest", params.nearest, 0.0..=1.0),
        ];
        match limits.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => Err(Error::new(format_args!(
                "parameter `{name}` must be from {} to {}, not {value}",
                range.start(),
                range.end()
            ))),
            None => {
                if params.nodes.is_some_and(|nodes| nodes < MIN_NODES_FOR_ALL) {
                    (params.forced_walls, params.far_threats) = (0, 0.0);
                }
                Ok(params)
            }
        }
    }

    /// Whether it reckons with several opponents, when so many `players` share its area.
    pub(super) fn is_crowd(&self, players: i32) -> bool {
        players > 2 && self.far_threats > 0.0
    }
}

/// A weight in the units of the search.
pub(super) fn value(weight: f32) -> i32 {
    (weight * WIN as f32).round() as i32
}
