//! Think times, to within 1%.

/// A time's bucket keeps its seven leading bits.
const BITS: u32 = 7;

#[derive(Default, Clone)]
pub struct Histogram {
    counts: Vec<u64>,
    pub worst: u32,
}

impl Histogram {
    pub fn add(&mut self, micros: u32) {
        let shift = (u32::BITS - micros.leading_zeros()).saturating_sub(BITS);
        let bucket = ((shift << BITS) + (micros >> shift)) as usize;
        if bucket >= self.counts.len() {
            self.counts.resize(bucket + 1, 0);
        }
        self.counts[bucket] += 1;
        self.worst = self.worst.max(micros);
    }

    pub fn median(&self) -> u32 {
        let (half, mut below) = (self.counts.iter().sum::<u64>().div_ceil(2), 0);
        let reaches_half = |&count: &u64| {
            below += count;
            below >= half
        };
        let bucket = self.counts.iter().position(reaches_half).unwrap_or(0) as u32;
        let (shift, leading) = (bucket >> BITS, bucket % (1 << BITS));
        ((leading << shift) + (1 << shift) / 2).min(self.worst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_within_one_percent() {
        for middle in [0, 1, 127, 128, 5_000, 299_999, u32::MAX - 1] {
            let mut histogram = Histogram::default();
            [0, middle, u32::MAX].into_iter().for_each(|time| histogram.add(time));
            assert!(histogram.median().abs_diff(middle) <= middle / 100, "{middle}");
        }
    }
}
