//! The little linear algebra that ratings need, on symmetric matrices with a row for each bot.

#[derive(Clone)]
pub struct Matrix(pub Vec<Vec<f64>>);

impl Matrix {
    pub fn diagonal(entries: &[f64]) -> Self {
        let mut rows = vec![vec![0.0; entries.len()]; entries.len()];
        for (place, &entry) in entries.iter().enumerate() {
            rows[place][place] = entry;
        }
        Self(rows)
    }

    /// Adds the variance of something that one bot gains and the other loses.
    pub fn link(&mut self, (i, j): (usize, usize), variance: f64) {
        for (row, column, sign) in [(i, i, 1.0), (j, j, 1.0), (i, j, -1.0), (j, i, -1.0)] {
            self.0[row][column] += sign * variance;
        }
    }

    /// In a matrix of covariances, the variance of one bot's value less another's.
    pub fn between(&self, (i, j): (usize, usize)) -> f64 {
        self.0[i][i] + self.0[j][j] - 2.0 * self.0[i][j]
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
    }

    /// Each row less the mean of the rows, for values that are measured from their own mean.
    pub fn centred(mut self) -> Self {
        let means = self.times(&vec![1.0 / self.0.len() as f64; self.0.len()]);
        for row in &mut self.0 {
            row.iter_mut().zip(&means).for_each(|(entry, mean)| *entry -= mean);
        }
        self
    }

    /// The covariances of its rows' products with a vector that has these `covariances`.
    pub fn around(&self, covariances: &Self) -> Self {
        Self(self.0.iter().map(|row| self.times(&covariances.times(row))).collect())
    }

    /// Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting.
    pub fn inverse(self) -> Self {
        let Self(mut rows) = self;
        for k in 0..rows.len() {
            let mut pivot_row = std::mem::take(&mut rows[k]);
            let pivot = std::mem::replace(&mut pivot_row[k], 1.0);
            pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
            for row in rows.iter_mut().filter(|row| !row.is_empty()) {
                let factor = std::mem::take(&mut row[k]);
                row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
            }
            rows[k] = pivot_row;
        }
        Self(rows)
    }
}
