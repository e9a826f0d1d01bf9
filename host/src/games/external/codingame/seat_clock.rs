//! What the time that CodinGame's kit states means for one seat.
//!
//! A newer kit's time includes some grace, which a seat may use twice. A game with a time bank has
//! none. The kit does not say which it is, but a bank's time falls by exactly what was used.

/// The third use of the grace is a timeout.
const USES_OF_GRACE: u32 = 2;

#[derive(Clone, Default)]
pub struct SeatClock {
    /// What the kit would state next if this were a bank; `None` before the first answer.
    bank: Option<u64>,
    is_no_bank: bool,
    /// Whether the time was seen to fall, or may be about to, after a later answer than the first.
    has_drawn_twice: bool,
    graces_used: u32,
    /// Of the ask that is open: the time as stated, and without its grace.
    stated: u64,
    time: u64,
}

impl SeatClock {
    /// The time and the grace of an ask for which a kit with `kit_grace` has `stated` so much.
    pub fn terms(&mut self, stated: u64, kit_grace: u64) -> (u64, u64) {
        self.is_no_bank |= self.bank.is_some_and(|bank| bank != stated);
        let is_bank = self.has_drawn_twice && !self.is_no_bank;
        let grace = if is_bank { 0 } else { kit_grace.min(stated) };
        self.stated = stated;
        self.time = stated - grace;
        (self.time, if self.graces_used < USES_OF_GRACE { grace } else { 0 })
    }

    pub fn add_answer(&mut self, millis: u64) {
        self.has_drawn_twice |= self.bank.is_some() && millis > 0;
        self.bank = Some(self.stated.saturating_sub(millis));
        self.graces_used += u32::from(millis > self.time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The terms of each ask, given what was stated and what was then used.
    fn terms(asks: &[(u64, u64)], kit_grace: u64) -> Vec<(u64, u64)> {
        let mut clock = SeatClock::default();
        let ask = |&(stated, used): &(u64, u64)| {
            let terms = clock.terms(stated, kit_grace);
            clock.add_answer(used);
            terms
        };
        asks.iter().map(ask).collect()
    }

    #[test]
    fn the_grace_is_gone_after_two_uses_even_if_the_first_turn_looks_like_a_bank() {
        let asks = [(1050, 950), (100, 0), (100, 70), (100, 50), (100, 51), (100, 0)];
        assert_eq!(terms(&asks, 50), [(1000, 50), (50, 50), (50, 50), (50, 50), (50, 50), (50, 0)]);
        assert_eq!(terms(&asks[..2], 0), [(1050, 0), (100, 0)]);
    }

    #[test]
    fn a_bank_can_be_used_to_its_end() {
        let asks = [(1000, 960), (40, 10), (30, 10), (20, 10)];
        assert_eq!(terms(&asks, 50), [(950, 50), (0, 40), (30, 0), (20, 0)]);
    }
}
