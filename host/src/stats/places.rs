//! The order of a table's rows, and their places.

use std::cmp::Ordering;

use super::Row;

/// Sorts the best first. Rows that no figure tells apart share a place, and go by label.
pub fn assign(rows: &mut [(usize, Row)], forfeits_come_first: bool) {
    let merits = |row: &Row| {
        let per_game = |count: u64| count as f64 / row.games as f64;
        let forfeits = per_game(row.forfeits);
        let faults = per_game(row.faults.values().sum());
        let (first, second) =
            if forfeits_come_first { (-forfeits, row.merit) } else { (row.merit, -forfeits) };
        [first, second, row.rate().unwrap_or(0.0), row.share.unwrap_or(0.0), -faults]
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

    #[test]
    fn ties_are_broken_by_points_share_and_faults_or_else_shared() {
        let row = |(label, merit, wins, share, faults): (&str, f64, u64, f64, u64)| {
            let row = Row {
                label: label.into(),
                merit,
                wins,
                losses: 4 - wins,
                games: 4,
                share: Some(share),
                faults: [("crash", faults)].into(),
                ..Row::default()
            };
            (0, row)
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
        assign(&mut rows, false);
        let places = rows.map(|(_, row)| format!("{}{}", row.place, row.label));
        assert_eq!(places, ["1f", "2e", "3d", "4b", "4c", "6a"]);
    }
}
