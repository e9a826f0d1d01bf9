//! What is said of a match before its first game.

use crate::arena::Match;
use crate::base::text;

pub fn title(matchup: &Match) -> String {
    let id = matchup.game.profile().id;
    matchup.terms.name.as_ref().map_or_else(|| id.to_owned(), |name| format!("{name} ({id})"))
}

/// How many games are to come, and how long they can take.
pub fn prospect(matchup: &Match, resumed: u64) -> String {
    let left = matchup.share().saturating_sub(resumed);
    let up_to = if matchup.terms.sprt.is_some() { "up to " } else { "" };
    let stored =
        if resumed > 0 { format!(", {resumed} of them already recorded") } else { String::new() };
    let longest = matchup.longest(left).filter(|_| left > 0 && !matchup.unrepeatable);
    let longest = longest.map(|time| {
        format!("; at most {} if every turn takes its whole budget", text::duration(time))
    });
    format!(
        "{}: {up_to}{}{stored}{}",
        title(matchup),
        text::count(matchup.share(), "game"),
        longest.unwrap_or_default()
    )
}
