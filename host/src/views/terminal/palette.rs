//! Colours, for as many as the terminal has. The board brings its own background, and text keeps
//! to tones that read on light and on dark.

use ratatui::style::{Color, Modifier, Style};

type Rgb = [u8; 3];

/// A colour, and the most alike of the 256 that every terminal has.
#[derive(Clone, Copy)]
pub struct Colour(Rgb, u8);

pub const EMPTY: Colour = Colour([32, 35, 43], 235);
/// Every other square of a chequered board.
pub const CHEQUER: Colour = Colour([41, 45, 55], 236);
pub const DIM: Colour = Colour([17, 18, 23], 233);
pub const SOLID: Colour = Colour([104, 111, 126], 249);
pub const FAINT: Colour = Colour([128, 134, 148], 244);
pub const BLACK: Colour = Colour([12, 12, 16], 16);
pub const WHITE: Colour = Colour([240, 242, 246], 255);
pub const GOOD: Colour = Colour([52, 178, 112], 35);
pub const WARNING: Colour = Colour([214, 154, 24], 172);
pub const BAD: Colour = Colour([235, 80, 80], 203);

/// Each seat's colour, with two darker ones of the 256: for its tint, and for its fill.
const SEATS: [(Colour, u8, u8); 8] = [
    (Colour([66, 153, 245], 33), 24, 25),
    (Colour([240, 134, 44], 208), 94, 130),
    (Colour([60, 180, 110], 35), 22, 28),
    (Colour([208, 104, 208], 170), 53, 90),
    (Colour([200, 170, 30], 178), 58, 100),
    (Colour([40, 180, 190], 37), 23, 30),
    (Colour([230, 90, 100], 167), 52, 88),
    (Colour([150, 130, 240], 105), 54, 61),
];

/// From the lowest value to the highest, growing lighter all the way.
const HEAT: [Colour; 6] = [
    Colour([44, 36, 78], 17),
    Colour([92, 44, 120], 54),
    Colour([150, 54, 124], 90),
    Colour([208, 78, 104], 167),
    Colour([244, 140, 84], 209),
    Colour([252, 214, 130], 222),
];

impl Colour {
    pub fn seat(seat: usize) -> Self {
        SEATS[seat % SEATS.len()].0
    }

    /// For pieces of no seat: a colour that none of `seats` has.
    pub fn spare(seats: usize) -> Self {
        SEATS.get(seats.max(2)).map_or(FAINT, |&(colour, ..)| colour)
    }

    /// A darker shade, on which white text can be read.
    pub fn muted(self) -> Self {
        let index = SEATS.iter().find(|(colour, ..)| colour.1 == self.1).map_or(240, |it| it.2);
        Self(mix(EMPTY.0, self.0, 0.48), index)
    }

    pub fn tint(seat: usize) -> Self {
        Self(mix(EMPTY.0, Self::seat(seat).0, 0.2), SEATS[seat % SEATS.len()].1)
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

    fn resolve(self, Colour([red, green, blue], index): Colour) -> Color {
        match self {
            Self::Monochrome => Color::Reset,
            Self::Indexed => Color::Indexed(index),
            Self::Full => Color::Rgb(red, green, blue),
        }
    }

    pub fn text(self, colour: Colour) -> Style {
        Style::new().fg(self.resolve(colour))
    }

    pub fn on(self, colour: Colour, ground: Colour) -> Style {
        self.text(colour).bg(self.resolve(ground))
    }

    /// Stands out with or without colour.
    pub fn badge(self, ground: Colour) -> Style {
        let reversed =
            if self == Self::Monochrome { Modifier::REVERSED } else { Modifier::empty() };
        self.on(BLACK, ground).add_modifier(Modifier::BOLD | reversed)
    }
}
