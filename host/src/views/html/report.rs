//! A report's data: the standings, and films of as many notable games as there is room for.

use serde_json::{Value, json};

use super::{document, film};
use crate::arena::Replay;
use crate::arena::stats::{Notable, Standings};
use crate::base::limits::Limit;
use crate::contracts::Game;
use crate::views::{results, verdict};

/// The films of one report, all together.
const FILMS: Limit = Limit(4 * 1024 * 1024);

pub fn report(sections: &[(Option<&'static dyn Game>, Standings)]) -> Value {
    let mut room = FILMS.0;
    let mut showings = vec![Vec::new(); sections.len()];
    let most = sections.iter().map(|(_, standings)| standings.notable.len()).max().unwrap_or(0);
    // The matches take turns, so that the first cannot use up the room.
    for place in 0..most {
        for ((game, standings), showings) in sections.iter().zip(&mut showings) {
            let notable = standings.notable.get(place);
            showings.extend(notable.map(|notable| showing(*game, notable, &mut room)));
        }
    }
    let section = |((game, standings), showings): (&(Option<&dyn Game>, Standings), Vec<Value>)| {
        let measure = results::measure(*game);
        let verdict = verdict::sentence(measure, standings);
        json!({ "measure": measure, "verdict": verdict, "standings": standings, "showings": showings })
    };
    let sections: Vec<Value> = sections.iter().zip(showings).map(section).collect();
    json!({ "limit": FILMS.to_string(), "sections": sections })
}

/// The game's film, if it can be played again and fits in `room`.
fn showing(game: Option<&'static dyn Game>, notable: &Notable, room: &mut usize) -> Value {
    let Some(game) = game else { return json!({ "problem": "its game is not known here" }) };
    let film = match Replay::new(game, notable.record.clone()) {
        Ok(replay) => film::film(&replay),
        Err(problem) => return json!({ "problem": problem.to_string() }),
    };
    let Some(left) = room.checked_sub(document::inert_json(film.clone()).len()) else {
        return json!({});
    };
    *room = left;
    json!({ "film": film })
}
