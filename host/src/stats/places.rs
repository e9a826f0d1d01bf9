//! The order of a table's rows, and their places.

use std::cmp::Ordering;

use super::Row;

/// Sorts the best first. Rows that no figure tells apart share a place, and go by label.
pub fn assign(rows: &mut [(usize, Row)], higher_is_better: bool) {
    let sign = if higher_is_better { 1.0 } else { -1.0 };
    let merits = |row: &Row| {
        let rating = sign * row.elo.or(row.mean).map_or(0.0, |it| it.value);
        let faults = row.faults.values().sum::<u64>() as f64 / row.games as f64;
        [rating, row.rate().unwrap_or(0.0), row.share.unwrap_or(0.0), -faults]
    };
    let order = |one: &Row, other: &Row| {
        let pairs = merits(other).into_iter().zip(merits(one));
        pairs.fold(Ordering::Equal, |order, (a, b)| order.then((a + 0.0).total_cmp(&(b + 0.0))))
    };
    rows.sort_by(|(_, a), (_, b)| order(a, b).then_with(|| a.label.cmp(&b.label)));
    for at in 0..rows.len() {
        let level = rows[..at].last().filter(|(_, above)| order(above, &rows[at].1).is_eq());
        rows[at].1.place = level.map_or(at + 1, |(_, above)| above.place);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Estimate;

    #[test]
    fn ties_are_broken_by_points_share_and_faults_or_else_shared() {
        let row = |(label, elo, wins, share, faults): (&str, f64, u64, f64, u64)| {
            let (elo, faults) = (Some(Estimate::new(elo, None)), [("crash", faults)].into());
            let (label, share) = (label.into(), Some(share));
            (
                0,
                Row {
                    label,
                    elo,
                    wins,
                    losses: 4 - wins,
                    games: 4,
                    share,
                    faults,
                    ..Row::default()
                },
            )
        };
        let mut rows = [
            ("a", 0.0, 2, 0.5, 1),
            ("c", 0.0, 2, 0.5, 0),
            ("b", 0.0, 2, 0.5, 0),
            ("d", 0.0, 2, 0.6, 9),
            ("e", 0.0, 3, 0.1, 9),
            ("f", 1.0, 1, 0.1, 9),
        ]
        .map(row);
        assign(&mut rows, true);
        let places = rows.map(|(_, row)| format!("{}{}", row.place, row.label));
        assert_eq!(places, ["1f", "2e", "3d", "4b", "4c", "6a"]);
    }
}
