//! Layouts as a bit matrix, so that the replies to a probe are computed for 64 layouts at a time.
//!
//! A layout "takes" a square if it has a transmitter there.

use turncoat_plugin_api::radio_spies::{Layouts, MAX_SIZE, Square, View};

use super::simd;

/// The most hidden transmitters that a table takes: a reading is added up in four bits.
pub(super) const MAX_HIDDEN: usize = 15;
/// The columns are padded to a multiple of this, so that loops over them are whole vectors.
pub(super) const LANES: usize = 8;
/// The blocks whose readings are added up together.
const BLOCKS_PER_VECTOR: usize = 4;

/// Layouts that are equally likely: all that fit, or a sample of them.
#[derive(Debug)]
pub(super) struct LayoutTable {
    /// The square of each column.
    pub(super) squares: Vec<Square>,
    /// The chance of a transmitter on each.
    pub(super) chances: Vec<f32>,
    /// The squares not yet probed that a reply has made certain. They have no column.
    pub(super) certain: Vec<Square>,
    /// The base 2 logarithm of the number of layouts that this table stands for.
    pub(super) bits: f32,
    /// Whether it holds only a sample of them.
    pub(super) sampled: bool,
    pub(super) len: usize,
    /// The columns of each layout's transmitters, one layout after another.
    rows: Vec<u16>,
    /// For each block of 64 layouts, a word per column.
    blocks: Vec<u64>,
    /// A copy of `blocks` in groups of `BLOCKS_PER_VECTOR`, interleaved so that one vector holds
    /// the same column of each block in a group. Blocks that fill no whole group are left out.
    interleaved: Vec<[u64; BLOCKS_PER_VECTOR]>,
}

/// The layouts of a table that give the same reply to a probe.
#[derive(Debug, Clone, Copy)]
pub(super) struct ReplyGroup {
    pub(super) hit: bool,
    pub(super) chance: f32,
    pub(super) len: usize,
    /// Where its words are in [`Split::members`].
    start: usize,
}

/// A table's layouts, grouped by their reply to one probe. It is reused to save allocations.
#[derive(Debug, Default)]
pub(super) struct Split {
    pub(super) replies: Vec<ReplyGroup>,
    /// For each reply, a bit per layout.
    members: Vec<u64>,
    /// Five bit planes, one after another: four for each layout's reading, and one for a hit.
    planes: Vec<u64>,
    heard: Vec<u16>,
    probed: Option<Square>,
}

impl LayoutTable {
    /// The table of the layouts that `fill` hands over, or `None` if there are none. It
    /// hands over either each layout once, or a sample of fewer than there are.
    pub(super) fn new(
        view: &View,
        layouts: &Layouts,
        fill: impl FnOnce(&mut dyn FnMut(&[Square])),
    ) -> Option<Self> {
        let mut squares: Vec<Square> =
            view.unprobed().filter(|&square| layouts.probability(square) > 0.0).collect();
        // Equal chances are then tried from the centre outwards, where a probe hears the most.
        let off_centre = |at: u8| (2 * usize::from(at) + 1).abs_diff(view.size());
        squares.sort_by_key(|square| off_centre(square.x).max(off_centre(square.y)));
        let mut columns = [[0; MAX_SIZE]; MAX_SIZE];
        for (column, square) in (0..).zip(&squares) {
            columns[usize::from(square.y)][usize::from(square.x)] = column;
        }
        let (mut rows, mut len) = (Vec::new(), 0);
        fill(&mut |layout| {
            rows.extend(layout.iter().map(|spy| columns[usize::from(spy.y)][usize::from(spy.x)]));
            len += 1;
        });
        let chances = squares.iter().map(|&square| layouts.probability(square) as f32).collect();
        let bits = layouts.count().unwrap_or(len as f64).log2() as f32;
        let sampled = layouts.count() != Some(len as f64);
        let (certain, blocks, interleaved) = Default::default();
        let table =
            Self { squares, chances, certain, bits, sampled, len, rows, blocks, interleaved };
        (len > 0).then(|| table.with_blocks())
    }

    fn with_blocks(mut self) -> Self {
        let (width, spies) = (self.width(), self.spies());
        if spies > 0 {
            self.blocks = vec![0; self.words() * width];
            for (block, rows) in self.blocks.chunks_mut(width).zip(self.rows.chunks(64 * spies)) {
                for (bit, row) in rows.chunks_exact(spies).enumerate() {
                    row.iter().for_each(|&column| block[usize::from(column)] |= 1 << bit);
                }
            }
            for blocks in self.blocks.chunks_exact(BLOCKS_PER_VECTOR * width) {
                let group = |column| std::array::from_fn(|block| blocks[block * width + column]);
                self.interleaved.extend((0..width).map(group));
            }
        }
        self
    }

    /// The number of columns, with padding.
    pub(super) fn width(&self) -> usize {
        self.squares.len().next_multiple_of(LANES)
    }

    /// The words that hold a bit per layout.
    pub(super) fn words(&self) -> usize {
        self.len.div_ceil(64)
    }

    /// The transmitters in each row.
    pub(super) fn spies(&self) -> usize {
        self.rows.len() / self.len
    }

    /// Groups the layouts by their reply to a probe of `square`.
    pub(super) fn split(&self, square: Square, split: &mut Split) {
        simd::dispatch(
            #[inline(always)]
            || {
                let column = self.add_up_readings(square, split);
                self.group_by_reply(column, split);
            },
        );
    }

    /// Returns the column of `square`, if it has one.
    #[inline(always)]
    fn add_up_readings(&self, square: Square, split: &mut Split) -> Option<usize> {
        split.probed = Some(square);
        split.heard.resize(self.squares.len() + 1, 0);
        let (mut heard, mut own) = (0, None);
        for (column, &other) in self.squares.iter().enumerate() {
            split.heard[heard] = column as u16;
            heard += usize::from(square.hears(other));
            own = if other == square { Some(column) } else { own };
        }
        let (words, width) = (self.words(), self.width());
        split.planes.resize(5 * words, 0);
        let heard = &split.heard[..heard];
        for (group, columns) in self.interleaved.chunks_exact(width).enumerate() {
            for (plane, bits) in add_up(columns, heard, own).into_iter().enumerate() {
                split.planes[plane * words + group * BLOCKS_PER_VECTOR..][..BLOCKS_PER_VECTOR]
                    .copy_from_slice(&bits);
            }
        }
        let grouped = self.interleaved.len() / width * BLOCKS_PER_VECTOR;
        for (word, block) in self.blocks.chunks_exact(width).enumerate().skip(grouped) {
            for (plane, [bits]) in add_up(block.as_chunks().0, heard, own).into_iter().enumerate() {
                split.planes[plane * words + word] = bits;
            }
        }
        own
    }

    #[inline(always)]
    fn group_by_reply(&self, column: Option<usize>, split: &mut Split) {
        let words = self.words();
        let planes: [&[u64]; 5] = std::array::from_fn(|at| &split.planes[at * words..][..words]);
        split.replies.clear();
        split.members.resize(2 * (self.spies() + 1) * words, 0);
        let mut hits = 0;
        for hit in [false, true] {
            for heard in usize::from(hit)..=self.spies() {
                let reply = heard | usize::from(hit) << 4;
                let flips: [u64; 5] =
                    std::array::from_fn(|plane| (reply as u64 >> plane & 1).wrapping_sub(1));
                let start = split.replies.len() * words;
                let members = &mut split.members[start..][..words];
                for (word, member) in members.iter_mut().enumerate() {
                    *member = (0..5).fold(!0, |all, at| all & (planes[at][word] ^ flips[at]));
                }
                members[words - 1] &= !0 >> (words * 64 - self.len);
                let len = members.iter().map(|word| word.count_ones() as usize).sum();
                if len > 0 {
                    hits += if hit { len } else { 0 };
                    split.replies.push(ReplyGroup { hit, chance: 0.0, len, start });
                }
            }
        }
        // The table may be only a sample, so use the more exact chance of a hit where it is known.
        let hit_chance = match column {
            Some(column) if 0 < hits && hits < self.len => self.chances[column],
            _ => hits as f32 / self.len as f32,
        };
        for reply in &mut split.replies {
            let (chance, len) =
                if reply.hit { (hit_chance, hits) } else { (1.0 - hit_chance, self.len - hits) };
            reply.chance = chance * reply.len as f32 / len as f32;
        }
    }

    /// For each column, with padding, how many of the layouts behind `reply` take it.
    #[inline(always)]
    pub(super) fn count(&self, split: &Split, reply: ReplyGroup, counts: &mut Vec<u64>) {
        counts.clear();
        counts.resize(self.width(), 0);
        let members = &split.members[reply.start..][..self.words()];
        for (block, &members) in self.blocks.chunks_exact(self.width()).zip(members) {
            if members != 0 {
                for (count, &word) in counts.iter_mut().zip(block) {
                    *count += u64::from((word & members).count_ones());
                }
            }
        }
    }

    /// The table that is left after `reply`.
    pub(super) fn after(&self, split: &Split, reply: ReplyGroup) -> Self {
        let mut counts = Vec::new();
        simd::dispatch(
            #[inline(always)]
            || self.count(split, reply, &mut counts),
        );
        let mut certain = self.certain.clone();
        let mut squares = Vec::with_capacity(self.squares.len());
        let mut chances = Vec::with_capacity(self.squares.len());
        let mut columns = vec![None; self.squares.len()];
        for ((&square, &count), column) in self.squares.iter().zip(&counts).zip(&mut columns) {
            if count == reply.len as u64 {
                certain.push(square);
            } else if count > 0 {
                *column = Some(squares.len() as u16);
                squares.push(square);
                chances.push(count as f32 / reply.len as f32);
            }
        }
        certain.retain(|&square| Some(square) != split.probed);

        let spies = self.spies();
        let mut rows = Vec::with_capacity(reply.len * spies);
        for (word, &members) in split.members[reply.start..][..self.words()].iter().enumerate() {
            let mut members = members;
            while members != 0 {
                let layout = word * 64 + members.trailing_zeros() as usize;
                let row = &self.rows[layout * spies..][..spies];
                rows.extend(row.iter().filter_map(|&column| columns[usize::from(column)]));
                members &= members - 1;
            }
        }
        let bits = self.bits + reply.chance.log2();
        Self {
            squares,
            chances,
            certain,
            bits,
            sampled: self.sampled,
            len: reply.len,
            rows,
            blocks: vec![],
            interleaved: vec![],
        }
        .with_blocks()
    }
}

/// For each layout, the four bits of how many `heard` columns it takes, and whether it takes `own`.
#[inline(always)]
fn add_up<const N: usize>(
    columns: &[[u64; N]],
    heard: &[u16],
    own: Option<usize>,
) -> [[u64; N]; 5] {
    let (pairs, odd) = heard.as_chunks();
    let mut ones = odd.first().map_or([0; N], |&column| columns[usize::from(column)]);
    let [mut twos, mut fours, mut eights] = [[0; N]; 3];
    for &[a, b] in pairs {
        let (a, b) = (columns[usize::from(a)], columns[usize::from(b)]);
        for i in 0..N {
            let carry = a[i] & b[i] | ones[i] & (a[i] ^ b[i]);
            ones[i] ^= a[i] ^ b[i];
            eights[i] |= carry & twos[i] & fours[i];
            fours[i] ^= carry & twos[i];
            twos[i] ^= carry;
        }
    }
    [ones, twos, fours, eights, own.map_or([0; N], |column| columns[column])]
}
