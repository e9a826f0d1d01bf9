//! What the hunter knows at one turn, and its two encodings: text, and the ABI's payload.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{MAX_SIZE, Probe, Square};
use crate::ParseError;
use crate::error::numbered_lines;

/// All that the hunter knows: the size of the board, the number of transmitters, and the readings.
///
/// A unit test sets one up from text, which `turncoat replay --position` prints:
///
/// ```
/// use turncoat_plugin_api::radio_spies::View;
///
/// let view: View = "
///     size: 8
///     spies: 5
///     b8: 0
///     c5: 1 found
/// ".parse()?;
/// assert_eq!((view.attempts(), view.hidden()), (1, 4));
/// assert_eq!(view.unprobed().count(), 62);
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    size: usize,
    spies: usize,
    attempts: u32,
    probes: Vec<Probe>,
    /// One bit per probed square, by row.
    probed: [u32; MAX_SIZE],
}

impl View {
    /// The start of a game with `spies` transmitters on `size` × `size` squares.
    pub fn new(size: usize, spies: usize) -> Result<Self, ParseError> {
        if !(2..=MAX_SIZE).contains(&size) {
            return Err(ParseError::new(format!(
                "the size is {size}; it goes from 2 to {MAX_SIZE}"
            )));
        }
        let squares = size * size;
        if !(1..=squares).contains(&spies) {
            return Err(ParseError::new(format!(
                "there are {spies} spies; a {size} by {size} board holds 1 to {squares}"
            )));
        }
        Ok(Self { size, spies, attempts: 0, probes: Vec::new(), probed: [0; MAX_SIZE] })
    }

    /// Whether the rules allow probing `square` now: it is on the board, and not yet probed.
    pub fn check(&self, square: Square) -> Result<(), ParseError> {
        let size = self.size;
        if usize::from(square.x.max(square.y)) >= size {
            Err(ParseError::new(format!("{square} is off the {size} by {size} board")))
        } else if self.is_probed(square) {
            Err(ParseError::new(format!("{square} has been probed already")))
        } else {
            Ok(())
        }
    }

    /// Adds a reading, if the rules [allow](Self::check) its square.
    pub fn push(&mut self, probe: Probe) -> Result<(), ParseError> {
        self.check(probe.square)?;
        self.probed[usize::from(probe.square.y)] |= 1 << probe.square.x;
        self.attempts = self.attempts.saturating_add((!probe.here).into());
        self.probes.push(probe);
        Ok(())
    }

    /// Overrides the count of attempts, as a server's own count does.
    pub fn set_attempts(&mut self, attempts: u32) {
        self.attempts = attempts;
    }

    /// The length of the board's side.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of transmitters, found or not.
    pub fn spies(&self) -> usize {
        self.spies
    }

    /// The turns played so far: one per probe.
    pub fn turn(&self) -> u32 {
        self.probes.len() as u32
    }

    /// The misses so far.
    pub fn attempts(&self) -> u32 {
        self.attempts
    }

    /// The readings, oldest first.
    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// The squares on which transmitters were found.
    pub fn found(&self) -> impl Iterator<Item = Square> {
        self.probes.iter().filter(|probe| probe.here).map(|probe| probe.square)
    }

    /// The number of transmitters still to find.
    pub fn hidden(&self) -> usize {
        self.spies.saturating_sub(self.found().count())
    }

    /// Whether `square` has been probed.
    pub fn is_probed(&self, square: Square) -> bool {
        usize::from(square.x.max(square.y)) < self.size
            && self.probed[usize::from(square.y)] >> square.x & 1 == 1
    }

    /// Every square, row by row from `a1`.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let size = self.size as u8;
        (0..size).flat_map(move |y| (0..size).map(move |x| Square::new(x, y)))
    }

    /// The squares that may still be probed. There is one whenever a strategy is asked.
    pub fn unprobed(&self) -> impl Iterator<Item = Square> {
        self.squares().filter(|&square| !self.is_probed(square))
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "size: {}\nspies: {}", self.size, self.spies)?;
        for Probe { square, here, stations } in &self.probes {
            writeln!(f, "{square}: {stations}{}", if *here { " found" } else { "" })?;
        }
        if self.attempts as usize != self.probes.len() - self.found().count() {
            writeln!(f, "attempts: {}", self.attempts)?;
        }
        Ok(())
    }
}

impl FromStr for View {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut lines = numbered_lines(text);
        let mut heading = |name: &str| {
            let (number, line) = lines.next().unwrap_or((1, ""));
            let value = line.strip_prefix(name).and_then(|value| value.trim().parse().ok());
            value
                .ok_or_else(|| ParseError::new(format!("expected `{name} NUMBER`")).on_line(number))
        };
        let mut view = Self::new(heading("size:")?, heading("spies:")?)?;
        for (number, line) in lines {
            view.read_line(line).map_err(|error| error.on_line(number))?;
        }
        Ok(view)
    }
}

impl View {
    fn read_line(&mut self, line: &str) -> Result<(), ParseError> {
        let refuse = || ParseError::new(format!("expected `d4: 3` or `d4: 3 found`, not {line:?}"));
        let (key, value) = line.split_once(':').ok_or_else(refuse)?;
        if key == "attempts" {
            self.attempts = value.trim().parse().map_err(|_| refuse())?;
            return Ok(());
        }
        let count = value.strip_suffix("found");
        let stations = count.unwrap_or(value).trim().parse().map_err(|_| refuse())?;
        self.push(Probe { square: key.parse()?, here: count.is_some(), stations })
    }
}

/// The frozen payload.
#[derive(Serialize, Deserialize)]
struct Payload {
    size: usize,
    spies: usize,
    attempts: u32,
    /// Four bytes a probe: x, y, here, stations.
    #[serde(with = "serde_bytes")]
    probes: Vec<u8>,
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = |p: &Probe| [p.square.x, p.square.y, p.here.into(), p.stations];
        let probes = self.probes.iter().flat_map(bytes).collect();
        Payload { size: self.size, spies: self.spies, attempts: self.attempts, probes }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let payload = Payload::deserialize(deserializer)?;
        let mut view = Self::new(payload.size, payload.spies).map_err(de::Error::custom)?;
        view.probes.reserve(payload.probes.len() / 4);
        for &[x, y, here, stations] in payload.probes.as_chunks().0 {
            let probe = Probe { square: Square::new(x, y), here: here != 0, stations };
            view.push(probe).map_err(de::Error::custom)?;
        }
        view.attempts = payload.attempts;
        Ok(view)
    }
}
