//! The trait that a bot implements.

use crate::{Error, Game, Setup, State, Turn};

/// A way of playing the game `G`.
///
/// Each game gets a new instance from `Default`, then [`start`](Self::start), then
/// [`act`](Self::act) once per turn. After a reload or a fault the same happens in mid-game, with
/// [`restore`](Self::restore) before the first `act`.
///
/// ```
/// use turncoat_plugin_api::khiva::{Action, Khiva, View};
/// use turncoat_plugin_api::{Error, State, Strategy, Turn};
///
/// /// Builds one wall, and turns on the spot from then on.
/// #[derive(Default)]
/// struct Mason {
///     built: bool,
/// }
///
/// impl Strategy<Khiva> for Mason {
///     fn act(&mut self, _view: &View, _turn: &mut Turn) -> Action {
///         if std::mem::replace(&mut self.built, true) { Action::Clockwise } else { Action::Build }
///     }
///
///     fn save(&self) -> Result<State, Error> {
///         State::of(&self.built)
///     }
///
///     fn restore(&mut self, state: &State) -> Result<(), Error> {
///         state.read_into(&mut self.built)
///     }
/// }
///
/// let view: View = ">...<".parse()?;
/// let mut old = Mason::default();
/// assert_eq!(old.act(&view, &mut Turn::unlimited()), Action::Build);
/// let mut new = Mason::default();
/// new.restore(&old.save()?)?;
/// assert_eq!(new.act(&view, &mut Turn::unlimited()), Action::Clockwise);
/// # Ok::<(), Error>(())
/// ```
pub trait Strategy<G: Game>: 'static {
    /// Chooses this turn's action. Answer before [`Turn::time_left`] reaches zero.
    fn act(&mut self, view: &G::View, turn: &mut Turn) -> G::Action;

    /// Reads the parameters and the seed, off the turn's clock.
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        let _ = setup;
        Ok(())
    }

    /// What should survive a reload or a fault. It is called after every turn, off the clock.
    fn save(&self) -> Result<State, Error> {
        Ok(State::never())
    }

    /// Takes back what [`save`](Self::save) gave, perhaps in an earlier build. On an error the
    /// host starts a new instance without the state.
    fn restore(&mut self, state: &State) -> Result<(), Error> {
        let _ = state;
        Err(Error::new("the strategy has no `restore` method"))
    }

    /// Reads the input file of a judge whose layout is not Turncoat's, such as another `map.in`.
    /// An exported bot and `turncoat khiva turn` try this first, and Turncoat's layout if it fails.
    fn parse_input(&self, text: &str) -> Result<G::View, Error> {
        let _ = text;
        Err(Error::new(""))
    }
}
