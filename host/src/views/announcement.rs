//! What is said of a match as it was entered, beside what its games show.

use super::tables;
use crate::base::text;
use crate::matches::Match;
use crate::stats::Standings;

pub fn title(matchup: &Match) -> String {
    let id = &matchup.game.info().id;
    matchup.name.as_ref().map_or_else(|| id.to_string(), |name| format!("{name} ({id})"))
}

/// What will make the results mean less than they seem to.
pub fn warnings(matchup: &Match) -> Vec<String> {
    let mut warnings = Vec::new();
    if let (Some(_), [first, second, ..]) = (matchup.settings.sprt, matchup.players.as_slice())
        && first.version() == second.version()
    {
        warnings.push(format!(
            "{} and {} are the same code with the same parameters, so any difference is chance",
            first.name(),
            second.name()
        ));
    }
    let (games, round) = (matchup.games(), matchup.seating().games_per_round());
    if 1 < games && games < round && round > matchup.boards.seats() as u64 {
        warnings.push(format!(
            "a round is {round} games, so {games} are unbalanced: the first bots play the most; \
             play whole rounds, with fewer seats or bots if need be"
        ));
    }
    warnings
}

/// A line for each bot that a ladder has under another name, and has no game of under this one.
pub fn new_names(matchup: &Match, standings: &Standings) -> Vec<String> {
    let mut lines = Vec::new();
    for player in &matchup.players {
        let version = Some(player.version());
        let Some(row) = standings.bots.iter().find(|row| row.version == version) else { continue };
        if row.bot != player.name() && !row.other_names.contains(player.name()) {
            lines.push(tables::other_name(player.name(), row));
        }
    }
    lines
}

/// How many games are to come, and how long they can take.
pub fn prospect(matchup: &Match, resumed: u64, planned: u64) -> String {
    let left = planned.saturating_sub(resumed);
    let up_to = if matchup.settings.sprt.is_some() { "up to " } else { "" };
    let stored =
        if resumed > 0 { format!(", {resumed} of them already recorded") } else { String::new() };
    // A sequential test mostly ends long before its last game.
    let is_foreseeable = left > 0 && !matchup.is_unrepeatable() && matchup.settings.sprt.is_none();
    let longest = matchup.longest(left).filter(|_| is_foreseeable);
    let longest = longest.map(|time| {
        format!("; at most {} if every turn takes its whole budget", text::duration(time))
    });
    format!(
        "{}: {up_to}{}{stored}{}",
        title(matchup),
        text::count(planned, "game"),
        longest.unwrap_or_default()
    )
}
