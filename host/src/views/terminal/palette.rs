//! Colours, for as many as the terminal has. The board brings its own background, and text keeps
//! to tones that read on light and on dark.

use ratatui::style::{Color, Modifier, Style};

type Rgb = [u8; 3];

/// A colour, and the nearest in look of the 256 that every terminal has.
#[derive(Clone, Copy)]
pub struct Ink(Rgb, u8);

pub const FLOOR: Ink = Ink([32, 35, 43], 235);
/// Every other square of a chequered board.
pub const CHEQUER: Ink = Ink([41, 45, 55], 236);
pub const SPENT: Ink = Ink([17, 18, 23], 233);
pub const WALL: Ink = Ink([104, 111, 126], 249);
pub const FAINT: Ink = Ink([128, 134, 148], 244);
pub const BLACK: Ink = Ink([12, 12, 16], 16);
pub const WHITE: Ink = Ink([240, 242, 246], 255);
pub const GOOD: Ink = Ink([52, 178, 112], 35);
pub const WARNING: Ink = Ink([214, 154, 24], 172);
pub const BAD: Ink = Ink([235, 80, 80], 203);

/// Each seat's colour, with two darker ones of the 256: for what is near it, and what it holds.
const SEATS: [(Ink, u8, u8); 8] = [
    (Ink([66, 153, 245], 33), 24, 25),
    (Ink([240, 134, 44], 208), 94, 130),
    (Ink([60, 180, 110], 35), 22, 28),
    (Ink([208, 104, 208], 170), 53, 90),
    (Ink([200, 170, 30], 178), 58, 100),
    (Ink([40, 180, 190], 37), 23, 30),
    (Ink([230, 90, 100], 167), 52, 88),
    (Ink([150, 130, 240], 105), 54, 61),
];

/// From the lowest value to the highest, growing lighter all the way.
const HEAT: [Ink; 6] = [
    Ink([44, 36, 78], 17),
    Ink([92, 44, 120], 54),
    Ink([150, 54, 124], 90),
    Ink([208, 78, 104], 167),
    Ink([244, 140, 84], 209),
    Ink([252, 214, 130], 222),
];

impl Ink {
    pub fn seat(seat: usize) -> Self {
        SEATS[seat % SEATS.len()].0
    }

    pub fn held(seat: usize) -> Self {
        Self(mix(FLOOR.0, Self::seat(seat).0, 0.48), SEATS[seat % SEATS.len()].2)
    }

    pub fn near(seat: usize) -> Self {
        Self(mix(FLOOR.0, Self::seat(seat).0, 0.2), SEATS[seat % SEATS.len()].1)
    }

    /// `level` goes from 0 to 1.
    pub fn heat(level: f64) -> Self {
        let place = level.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
        let (below, above) = (HEAT[place.floor() as usize], HEAT[place.ceil() as usize]);
        Self(mix(below.0, above.0, place.fract()), HEAT[place.round() as usize].1)
    }
}

fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|at| (f64::from(from[at]) * (1.0 - share) + f64::from(to[at]) * share) as u8)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Palette {
    Monochrome,
    Indexed,
    Full,
}

impl Palette {
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        if !variable("NO_COLOR").is_empty() {
            Self::Monochrome
        } else if matches!(variable("COLORTERM").to_str(), Some("truecolor" | "24bit")) {
            Self::Full
        } else {
            Self::Indexed
        }
    }

    fn colour(self, Ink([red, green, blue], index): Ink) -> Color {
        match self {
            Self::Monochrome => Color::Reset,
            Self::Indexed => Color::Indexed(index),
            Self::Full => Color::Rgb(red, green, blue),
        }
    }

    pub fn text(self, ink: Ink) -> Style {
        Style::new().fg(self.colour(ink))
    }

    pub fn on(self, ink: Ink, ground: Ink) -> Style {
        self.text(ink).bg(self.colour(ground))
    }

    /// Stands out with or without colour.
    pub fn badge(self, ground: Ink) -> Style {
        let reversed =
            if self == Self::Monochrome { Modifier::REVERSED } else { Modifier::empty() };
        self.on(BLACK, ground).add_modifier(Modifier::BOLD | reversed)
    }
}
