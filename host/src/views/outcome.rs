//! Who won a match and how sure that is, in words.

use super::{names, tables};
use crate::base::text;
use crate::stats::{Estimate, Pair, Row, Standings};

/// Who is first. A sequential test has its verdict in place of this.
pub fn winner(standings: &Standings) -> Option<String> {
    let score_name = &standings.score_name;
    let first = standings.bots.first()?;
    let leaders = standings.bots.iter().filter(|row| row.place == 1).map(|row| &*row.label);
    let (leaders, bots) = (leaders.collect::<Vec<_>>(), standings.bots.len());
    let result = match first.mean {
        _ if first.relative.is_some() => format!("{:.2}% of the best scores", first.merit),
        Some(_) => format!("a mean of {} in {score_name}", tables::rating(first)),
        None => format!("{} of the points", tables::percent(first.rate())),
    };
    Some(match leaders.len() {
        _ if bots == 1 && !standings.solo => format!("{} played only itself.", first.label),
        _ if bots == 1 => format!("{} has {result}.", first.label),
        _ if has_warning(standings, "unconnected") => "No bot is first.".into(),
        1 => format!("{} is first of {bots}, with {result}.", first.label),
        _ if leaders.len() == bots => "The bots are level.".into(),
        _ => format!("{} share first place of {bots}, with {result}.", names::list(&leaders)),
    })
}

/// How sure the lead of the first over the second is, and whether it is beyond chance.
pub fn certainty(standings: &Standings) -> Option<(String, bool)> {
    let score_name = &standings.score_name;
    let [first, second, ..] = &standings.bots[..] else { return None };
    if has_warning(standings, "unconnected") {
        return Some(("Not all of the bots are linked by common opponents.".into(), false));
    } else if has_warning(standings, "fixed-seating") {
        return Some(("The order round the table may have favoured a bot.".into(), false));
    } else if standings.samples < 2 {
        let rounds = text::count(standings.samples, "round");
        return Some((format!("With {rounds} to go by, this may be chance."), false));
    }
    let (one, other) = (&first.label, &second.label);
    let pair = standings.pairs_of(first).find(|pair| pair.opponent == *other);
    let elo = pair.as_ref().and_then(|pair| pair.elo);
    let direct = pair.as_ref().map(|pair| match pair.score {
        Some(score) => {
            let games = text::count(pair.wins + pair.draws + pair.losses, "game");
            let range = score.low.zip(score.high).map(|(low, high)| {
                format!(", which fits anything from {:.0}% to {:.0}%", 100.0 * low, 100.0 * high)
            });
            let points = 100.0 * score.value;
            format!(
                "{one} took {points:.0}% of the points in their {games}{}",
                range.unwrap_or_default()
            )
        }
        None if pair.relative.is_some() => {
            format!(
                "in the same rounds, the difference in percent is {}",
                tables::pair_result(pair)
            )
        }
        None => format!(
            "in the same rounds, the difference in {score_name} is {}",
            tables::pair_result(pair)
        ),
    });
    let ratings =
        format!("the ratings are {} and {}", tables::rating(first), tables::rating(second));
    let higher = standings.higher_is_better;
    let (evidence, is_clear) = match direct {
        Some(direct) if pair.is_some_and(|pair| is_decisive(&pair, higher)) => (direct, true),
        _ if first.relative.is_none() && are_apart(first, second, higher) => (ratings, true),
        direct => (direct.unwrap_or(ratings), false),
    };
    let claim = match is_clear {
        true => format!("{one} is ahead of {other} with 95% confidence"),
        false if first.place == second.place => format!("Nothing separates {one} and {other}"),
        false => format!("The lead of {one} over {other} may be chance"),
    };
    let elo = elo.map(|elo| format!(" The difference is {} Elo.", tables::elo(Some(elo))));
    Some((format!("{claim}: {evidence}.{}", elo.unwrap_or_default()), is_clear))
}

fn has_warning(standings: &Standings, kind: &str) -> bool {
    standings.warnings.iter().any(|warning| warning.kind == kind)
}

/// Whether all of `estimate`'s interval is on the better side of `mark`.
fn is_beyond(estimate: Option<Estimate>, mark: Option<f64>, higher_is_better: bool) -> bool {
    let end = estimate.and_then(|it| if higher_is_better { it.low } else { it.high });
    end.zip(mark).is_some_and(|(end, mark)| if higher_is_better { end > mark } else { end < mark })
}

fn is_decisive(pair: &Pair, higher_is_better: bool) -> bool {
    if pair.relative.is_some() {
        return is_beyond(pair.relative, Some(0.0), true);
    }
    is_beyond(pair.score, Some(0.5), true)
        || is_beyond(pair.difference, Some(0.0), higher_is_better)
}

fn are_apart(first: &Row, second: &Row, higher_is_better: bool) -> bool {
    let best =
        second.elo.or(second.mean).and_then(|it| if higher_is_better { it.high } else { it.low });
    is_beyond(first.elo.or(first.mean), best, higher_is_better)
}
