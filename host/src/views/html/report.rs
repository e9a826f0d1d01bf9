//! A report's data: the standings, and replays of as many notable games as there is room for.

use serde_json::{Value, json};

use super::{document, game};
use crate::base::limits::Limit;
use crate::games;
use crate::records::Replay;
use crate::stats::{Notable, Standings, TuningRun};
use crate::views::{tuning, verdict};

/// The replays of one report, all together.
const REPLAYS: Limit = Limit(4 * 1024 * 1024);

pub fn report(matches: &[Standings], tunings: &[TuningRun]) -> Value {
    let mut room = REPLAYS.0;
    let mut replays = vec![Vec::new(); matches.len()];
    let most = matches.iter().map(|standings| standings.notable.len()).max().unwrap_or(0);
    // The matches take turns, so that the first cannot use up the room.
    for place in 0..most {
        for (standings, replays) in matches.iter().zip(&mut replays) {
            replays.extend(standings.notable.get(place).map(|notable| replay(notable, &mut room)));
        }
    }
    let section = |(standings, replays): (&Standings, Vec<Value>)| {
        let score_name = games::score_name(&standings.game);
        let verdict = verdict::sentence(score_name, standings);
        json!({ "score_name": score_name, "verdict": verdict, "standings": standings, "replays": replays })
    };
    let sections: Vec<Value> = matches.iter().zip(replays).map(section).collect();
    let tuning =
        |run| json!({ "headline": tuning::headline(run), "edges": tuning::edges(run), "run": run });
    let tunings: Vec<Value> = tunings.iter().map(tuning).collect();
    json!({ "limit": REPLAYS.to_string(), "tunings": tunings, "sections": sections })
}

/// The game's data, if it can be played again and fits in `room`.
fn replay(notable: &Notable, room: &mut usize) -> Value {
    let game = match Replay::open(notable.record.clone()) {
        Ok(replay) => game::game(&replay),
        Err(error) => return json!({ "error": error.to_string() }),
    };
    let Some(left) = room.checked_sub(document::inert_json(game.clone()).len()) else {
        return json!({});
    };
    *room = left;
    json!({ "game": game })
}
