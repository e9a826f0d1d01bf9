//! Bots that read a game's text and write their answers, and so need none of its types.

mod adapter;
mod input;

pub use adapter::{AsText, Text};
pub use input::Input;

use crate::{Setup, Turn};

/// A way of playing any game that has a text protocol.
///
/// Each game gets a new instance from `Default`, then [`start`](Self::start), and then for each
/// turn [`read`](Self::read), [`act`](Self::act) and [`played`](Self::played).
///
/// A new build, or one that is started again after a fault, catches up: it gets `start`, and then
/// `read` and `played` for each earlier turn. So change your picture of the game only in those
/// two. What `act` keeps, such as a search tree, is a cache.
///
/// ```
/// use turncoat_plugin_api::{Input, Setup, TextStrategy, Turn, export_text_strategy};
///
/// #[derive(Default)]
/// struct Careful {
///     hold: u32,
///     at_stake: u32,
/// }
///
/// impl TextStrategy for Careful {
///     fn start(&mut self, setup: &Setup) {
///         self.hold = setup.param("hold", 20);
///     }
///
///     fn read(&mut self, input: &mut Input) {
///         self.at_stake = input.parse();
///         let _scores = input.line();
///     }
///
///     fn act(&mut self, _turn: &mut Turn) -> String {
///         if self.at_stake < self.hold { "ROLL" } else { "HOLD" }.into()
///     }
/// }
///
/// export_text_strategy!(Careful);
///
/// let mut bot = Careful::default();
/// bot.start(&Setup::new(0));
/// bot.read(&mut Input::new("21 0 0\n"));
/// assert_eq!(bot.act(&mut Turn::unlimited()), "HOLD");
/// ```
pub trait TextStrategy: 'static {
    /// Reads the parameters and the seed, off the turn's clock.
    fn start(&mut self, setup: &Setup) {
        let _ = setup;
    }

    /// Takes in one turn's input. As on a pipe, what it leaves unread is there on the next turn.
    fn read(&mut self, input: &mut Input);

    /// The answer, in one line or several. The last line break is optional.
    fn act(&mut self, turn: &mut Turn) -> String;

    /// Takes in the answer that counted, without its last line break. It follows every `act`. In
    /// catching up, it is left out for a turn that was lost to a fault.
    fn played(&mut self, answer: &str) {
        let _ = answer;
    }
}

/// Exports a [`TextStrategy`] that implements `Default` from a `cdylib` crate. Call it once.
#[macro_export]
macro_rules! export_text_strategy {
    ($strategy:ty $(,)?) => {
        $crate::export_strategies!($crate::export::Text: "text" => $crate::export::AsText<$strategy>);
    };
}
