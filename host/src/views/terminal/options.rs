//! How a person has chosen to see a game, and the keys for that, which both views share.

use super::keys::Key;
use super::palette::Palette;
use super::view_state::ViewState;

pub const HELP: &[(&str, &str)] = &[
    ("+ -", "faster, slower"),
    ("tab", "choose the next seat, and follow it"),
    ("v", "the chosen seat's values as a heat map"),
    ("h j k l", "scroll a board that is larger than the window"),
    ("o", "the chosen seat's notes in full"),
    ("t", "the game's text in full"),
    ("e", "the events in full"),
    ("ctrl-l", "draw the window again"),
    ("q ctrl-c", "quit"),
];

/// The squares that one key scrolls the board by, and the rows for a page key.
const STRIDE: usize = 4;
const PAGE: usize = 10;

/// Text that takes the board's place.
#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Help,
    Notes,
    Text,
    Events,
}

pub struct ViewOptions {
    pub palette: Palette,
    /// The seat that is followed, and whose notes and values are shown.
    pub seat: usize,
    /// `None` until the key is pressed.
    heat: Option<bool>,
    /// The board's first visible column and line. Drawing keeps it in range.
    pub origin: (usize, usize),
    pub follows: bool,
    pub page: Option<Page>,
    /// The page's first visible row. Drawing keeps it in range.
    pub scroll: usize,
}

impl ViewOptions {
    pub fn new(palette: Palette) -> Self {
        Self { palette, seat: 0, heat: None, origin: (0, 0), follows: true, page: None, scroll: 0 }
    }

    /// Values would cover the areas of rivals, so they show unasked only in a game for one.
    pub fn shows_heat(&self, view: &ViewState) -> bool {
        self.heat.unwrap_or(view.seats.len() == 1)
    }

    /// Tells whether `key` was one of these.
    pub fn press(&mut self, key: Key, view: &ViewState) -> bool {
        let (x, y) = self.origin;
        match (key, self.page.is_some()) {
            (Key::Char('?'), _) => self.turn_to(Page::Help, 0),
            (Key::Char('o'), _) => self.turn_to(Page::Notes, 0),
            (Key::Char('t'), _) => self.turn_to(Page::Text, 0),
            (Key::Char('e'), _) => self.turn_to(Page::Events, usize::MAX),
            (Key::Tab, _) => {
                (self.seat, self.follows) = ((self.seat + 1) % view.seats.len().max(1), true)
            }
            (Key::Char('v'), _) => self.toggle_heat(view),
            (Key::Escape | Key::Enter | Key::Char('q'), true) => self.page = None,
            (Key::Up | Key::Char('k'), true) => self.scroll = self.scroll.saturating_sub(1),
            (Key::Down | Key::Char('j'), true) => self.scroll = self.scroll.saturating_add(1),
            (Key::PageUp, true) => self.scroll = self.scroll.saturating_sub(PAGE),
            (Key::PageDown, true) => self.scroll = self.scroll.saturating_add(PAGE),
            (Key::Home, true) => self.scroll = 0,
            (Key::End, true) => self.scroll = usize::MAX,
            (Key::Char('h'), false) => self.pan(x.saturating_sub(STRIDE), y),
            (Key::Char('j'), false) => self.pan(x, y + STRIDE),
            (Key::Char('k'), false) => self.pan(x, y.saturating_sub(STRIDE)),
            (Key::Char('l'), false) => self.pan(x + STRIDE, y),
            _ => return false,
        }
        true
    }

    fn turn_to(&mut self, page: Page, scroll: usize) {
        (self.page, self.scroll) = ((self.page != Some(page)).then_some(page), scroll);
    }

    fn pan(&mut self, x: usize, y: usize) {
        (self.origin, self.follows) = ((x, y), false);
    }

    fn toggle_heat(&mut self, view: &ViewState) {
        let shown = !self.shows_heat(view);
        self.heat = Some(shown);
        if shown && view.seats.get(self.seat).is_some_and(|seat| seat.values.is_empty()) {
            self.seat =
                view.seats.iter().position(|seat| !seat.values.is_empty()).unwrap_or(self.seat);
        }
    }
}
