//! How a person plays a game in the terminal.

/// How a person chooses an action. With [`Keys`](Self::Keys) or [`Cursor`](Self::Cursor), the game's
/// [`read_action`](crate::Game::read_action) reads what was chosen, and its
/// [`write_action`](crate::Game::write_action) shows what was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Controls {
    /// A key for each action, at most 32. An entry has the action's text, which is a key too if it
    /// is one letter; a key, which may be `' '` or one of `←↑↓→`; and a label.
    Keys(&'static [(&'static str, char, &'static str)]),
    /// A cursor on a grid with chess axes. The action's text is the square's name, such as `d4`.
    Cursor,
    /// The action is typed, or picked from the legal ones.
    Line,
}
