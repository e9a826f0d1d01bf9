//! Ranges of scores that several bots' histograms can share.

use super::distribution::Distribution;

/// Each bot's usual scores are spread over about this many ranges, or more.
const RANGES_PER_BOT: f64 = 10.0;
/// This share of a bot's games at either end is not usual.
const TAIL: f64 = 0.02;

/// The scores from `from` up to but not including `to`. The last bin includes `to` as well.
pub struct Bin {
    pub from: f64,
    pub to: f64,
    /// For each bot.
    pub games: Vec<u64>,
}

/// Bins are as narrow as the steadiest bot that plays there needs, so none is squeezed into a bar
/// or two by the spread of another. Also tells whether all scores are whole numbers.
pub fn common_bins(bots: &[&Distribution]) -> (Vec<Bin>, bool) {
    let counts: Vec<_> = bots.iter().map(|bot| bot.counts()).collect();
    let scores = || counts.iter().flatten().map(|&(score, _)| score);
    let whole = scores().all(|score| score.fract() == 0.0 && score.abs() < 1e15);
    let Some(mut from) = scores().reduce(f64::min) else { return (Vec::new(), whole) };
    let end = scores().fold(from, f64::max) + f64::from(whole);
    let spans = counts.iter().filter_map(|counts| usual(counts)).map(|(low, high)| {
        let high = high + f64::from(whole);
        let step = (high - low) / RANGES_PER_BOT;
        (low, high, if whole { step.ceil() } else { step })
    });
    let spans: Vec<_> = spans.collect();
    let mut bins = Vec::new();
    loop {
        // The margin keeps a sum of steps from falling just short of its span's end.
        let limits = spans.iter().filter_map(|&(low, high, step)| match from < low {
            true => Some(low),
            false => (from + step / 100.0 < high).then_some(from + step),
        });
        let to = limits.filter(|&to| to > from).fold(end, f64::min);
        let to = if whole || end - to > (to - from) / 100.0 { to } else { end };
        let games = |counts: &Vec<(f64, u64)>| {
            let inside = counts.iter().filter(|it| from <= it.0 && (it.0 < to || to == end));
            inside.map(|&(_, games)| games).sum()
        };
        bins.push(Bin { from, to, games: counts.iter().map(games).collect() });
        if to == end {
            return (bins, whole);
        }
        from = to;
    }
}

fn usual(counts: &[(f64, u64)]) -> Option<(f64, f64)> {
    let tail = (counts.iter().map(|it| it.1).sum::<u64>() as f64 * TAIL) as u64;
    let past_the_tail = || {
        let mut seen = 0;
        move |&&(_, games): &&(f64, u64)| {
            seen += games;
            seen > tail
        }
    };
    Some((counts.iter().find(past_the_tail())?.0, counts.iter().rev().find(past_the_tail())?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(scores: impl IntoIterator<Item = f64>) -> Distribution {
        let mut distribution = Distribution::default();
        scores.into_iter().for_each(|score| distribution.add(score, 1));
        distribution
    }

    #[test]
    fn a_steady_bot_is_not_squeezed_by_a_wild_one_and_no_game_is_lost() {
        for unit in [1.0, 0.013, -1e300] {
            let steady = of((0..100).map(|game| f64::from(20 + game % 10) * unit));
            let wild = of((0..100).map(|game| f64::from(game * 7) * unit));
            let (bins, _) = common_bins(&[&steady, &wild, &of([25.0 * unit; 100])]);
            for (bot, least) in [9, 9, 1].into_iter().enumerate() {
                assert_eq!(bins.iter().map(|bin| bin.games[bot]).sum::<u64>(), 100);
                assert!(bins.iter().filter(|bin| bin.games[bot] > 0).count() >= least, "{unit}");
            }
            assert!(bins.len() < 30);
        }
    }
}
