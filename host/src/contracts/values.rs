//! A bot's values for squares, in the two forms that a record has: whole, and as changes.

use serde_json::Number;
use turncoat_plugin_api::wire::MAX_NOTE_VALUES;

/// A value for each square, as `[y][x]`. Rows stop after their last value.
pub type Values = Vec<Vec<Option<Number>>>;

/// Runs over a [`ValueGrid`]: the squares to pass over, the squares to set, and their value.
pub type ValueChanges = Vec<(u16, u16, Option<Number>)>;

/// The side of a grid, until a value lies beyond it.
const NARROW_SIDE: usize = 64;

/// One seat's values, row after row. It takes no room until it has any.
#[derive(Default, Clone)]
pub struct ValueGrid {
    squares: Vec<Option<Number>>,
    pub is_wide: bool,
}

impl ValueGrid {
    pub const WIDE_SIDE: usize = MAX_NOTE_VALUES.isqrt();

    pub fn side(&self) -> usize {
        if self.is_wide { Self::WIDE_SIDE } else { NARROW_SIDE }
    }

    pub fn needs_width(values: &Values) -> bool {
        values.len() > NARROW_SIDE || values.iter().any(|row| row.len() > NARROW_SIDE)
    }

    /// Goes over to the wide grid for good, if that `is_needed`.
    pub fn widen(&mut self, is_needed: bool) {
        if is_needed && !self.is_wide {
            let values = self.values();
            *self = Self { squares: Vec::new(), is_wide: true };
            self.replace(&values);
        }
    }

    /// Takes on `values`, and tells what that changed.
    pub fn replace(&mut self, values: &Values) -> ValueChanges {
        self.widen(Self::needs_width(values));
        let side = self.side();
        self.squares.resize(side * side, None);
        let (mut changes, mut end) = (ValueChanges::new(), 0);
        for (index, old) in self.squares.iter_mut().enumerate() {
            let row = values.get(index / side);
            let new = row.and_then(|row| row.get(index % side)).unwrap_or(&None);
            if old == new {
                continue;
            }
            old.clone_from(new);
            match changes.last_mut() {
                Some((_, length, value)) if end == index && value == new => *length += 1,
                _ => changes.push(((index - end) as u16, 1, new.clone())),
            }
            end = index + 1;
        }
        changes
    }

    /// Runs that leave the grid are cut off.
    pub fn apply(&mut self, changes: &ValueChanges, are_wide: bool) {
        self.widen(are_wide);
        self.squares.resize(self.side().pow(2), None);
        let mut squares = self.squares.iter_mut();
        for (gap, length, value) in changes {
            let run = squares.by_ref().take(usize::from(*gap) + usize::from(*length));
            run.skip(usize::from(*gap)).for_each(|square| square.clone_from(value));
        }
    }

    pub fn values(&self) -> Values {
        let row = |row: &[Option<Number>]| {
            row[..row.iter().rposition(Option::is_some).map_or(0, |last| last + 1)].to_vec()
        };
        let mut rows: Values = self.squares.chunks(self.side()).map(row).collect();
        rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        rows
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn changes_lead_to_the_values_that_they_were_made_from(
            turns in vec(vec(vec(proptest::option::of(0..2), 0..70), 0..4), 1..4)
        ) {
            let (mut writer, mut reader) = <(ValueGrid, ValueGrid)>::default();
            for turn in turns {
                let values: Values = serde_json::from_value(serde_json::json!(turn)).unwrap();
                reader.apply(&writer.replace(&values), writer.is_wide);
                prop_assert!(reader.clone().replace(&values).is_empty());
                prop_assert!(writer.replace(&reader.values()).is_empty());
            }
        }
    }

    #[test]
    fn runs_beyond_the_grid_are_cut_off() {
        let mut grid = ValueGrid::default();
        grid.apply(&vec![(4095, u16::MAX, Some(7.into())), (u16::MAX, 1, Some(8.into()))], false);
        assert_eq!(grid.values().concat().into_iter().flatten().collect::<Vec<_>>(), [7.into()]);
    }
}
