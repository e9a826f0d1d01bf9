//! A whole game between strategies, within a unit test.

use std::time::Duration;

use crate::{Error, Game, Lines, Rules, Setup, Strategy, Turn};

/// Plays one game of any [`Rules`] in this process, for a unit test.
///
/// It is stricter than the host. A parameter that a strategy does not know, or an illegal action,
/// ends the game with an error, and a panic is not caught.
///
/// ```
/// use turncoat_plugin_api::khiva::{Action, Khiva, Position, View};
/// use turncoat_plugin_api::{Rules, Setup, Strategy, TestGame, Turn};
///
/// struct Always(Action);
///
/// impl Strategy<Khiva> for Always {
///     fn act(&mut self, _view: &View, _turn: &mut Turn) -> Action {
///         self.0
///     }
/// }
///
/// let end = TestGame::new(Position::on(">...<".parse()?, None))
///     .seat(Always(Action::Move), Setup::new(1))
///     .seat(Always(Action::Build), Setup::new(2))
///     .play()?;
/// assert_eq!(end.scores(), [3.0, 1.0]);
/// # Ok::<(), turncoat_plugin_api::Error>(())
/// ```
#[must_use = "nothing happens until `play` is called"]
pub struct TestGame<G: Game, R> {
    rules: R,
    seats: Vec<(Box<dyn Strategy<G>>, Setup)>,
    budget: Option<Duration>,
}

impl<G: Game, R: Rules<G>> TestGame<G, R> {
    /// A game from the position in `rules`, with no seat taken and no time limit.
    pub fn new(rules: R) -> Self {
        Self { rules, seats: Vec::new(), budget: None }
    }

    /// Gives the next seat to `strategy`, with the seed and the parameters in `setup`.
    pub fn seat(mut self, strategy: impl Strategy<G>, setup: Setup) -> Self {
        self.seats.push((Box::new(strategy), setup));
        self
    }

    /// Gives each turn a deadline, for a strategy that thinks until its time is up. A late answer
    /// still counts, so that a busy machine fails no test.
    pub fn budget(self, time: Duration) -> Self {
        Self { budget: Some(time), ..self }
    }

    /// Plays to the end, and gives the last position.
    pub fn play(mut self) -> Result<R, Error> {
        let taken = self.seats.len();
        if !R::SEATS.contains(&taken) {
            return Err(Error::new(format_args!("the game cannot be played with {taken} seat(s)")));
        }
        for (seat, (strategy, setup)) in self.seats.iter_mut().enumerate() {
            let refuse = |cause: String| Error::new(format_args!("seat {seat}: {cause}"));
            strategy
                .start(setup)
                .and_then(|()| setup.mistake())
                .map_err(|error| refuse(error.to_string()))?;
            if let Some(name) = setup.unknown_parameter() {
                return Err(refuse(format!("the strategy has no parameter `{name}`")));
            }
        }
        let mut turn = 0;
        while let to_act = self.rules.to_act()
            && !to_act.is_empty()
        {
            if turn == R::MAX_TURNS {
                return Err(Error::new(format_args!("the game is not over after {turn} turns")));
            }
            self.play_turn(turn, &to_act)?;
            turn += 1;
        }
        let seats = self.rules.scores().len();
        if seats != taken {
            return Err(Error::new(format_args!("the game has {seats} seats, not {taken}")));
        }
        Ok(self.rules)
    }

    fn play_turn(&mut self, turn: u32, to_act: &[usize]) -> Result<(), Error> {
        let mut actions: Vec<_> = self.seats.iter().map(|_| None).collect();
        for &seat in to_act {
            let Some((strategy, _)) = self.seats.get_mut(seat) else {
                return Err(Error::new(format_args!("seat {seat} has no strategy")));
            };
            let view = self.rules.view(seat);
            if G::answer_lines(&view) == Lines::NONE {
                continue;
            }
            let action =
                strategy.act(&view, &mut self.budget.map_or_else(Turn::unlimited, Turn::new));
            self.rules.check(seat, &action).map_err(|cause| {
                Error::new(format_args!("seat {seat}, turn {turn}: illegal action: {cause}"))
            })?;
            actions[seat] = Some(action);
        }
        self.rules.advance(&actions);
        Ok(())
    }
}
