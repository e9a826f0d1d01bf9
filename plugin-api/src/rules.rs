//! The trait that a game's rules implement.

use std::ops::RangeInclusive;

use crate::{Controls, Error, Game, Scene, Start};

/// One game of `G` in progress.
///
/// The host asks the seats in [`to_act`](Self::to_act), checks their actions, and calls
/// [`advance`](Self::advance), until no seat is left to ask. Replays do the same with the recorded
/// actions, so all chance must come from [`Start::seed`].
///
/// ```
/// use std::ops::RangeInclusive;
/// use turncoat_plugin_api::{Error, Game, Rules, Start, export_game};
///
/// /// Both seats bid once, at the same time, and the higher bid wins.
/// pub struct Auction;
///
/// impl Game for Auction {
///     const ID: &'static str = "auction";
///     type View = u32;
///     type Action = u32;
/// }
///
/// pub struct Bids {
///     purse: u32,
///     bids: Vec<u32>,
/// }
///
/// impl Rules<Auction> for Bids {
///     const SEATS: RangeInclusive<usize> = 2..=2;
///
///     fn new(start: &Start) -> Result<Self, Error> {
///         Ok(Self { purse: (start.seed() % 100) as u32, bids: vec![] })
///     }
///
///     fn to_act(&self) -> Vec<usize> {
///         if self.bids.is_empty() { vec![0, 1] } else { vec![] }
///     }
///
///     fn view(&self, _seat: usize) -> u32 {
///         self.purse
///     }
///
///     fn check(&self, _seat: usize, &bid: &u32) -> Result<(), Error> {
///         if bid <= self.purse { Ok(()) } else { Err(Error::new("the bid is over the purse")) }
///     }
///
///     fn advance(&mut self, actions: &[Option<u32>]) {
///         self.bids = actions.iter().map(|bid| bid.unwrap_or(0)).collect();
///     }
///
///     fn scores(&self) -> Vec<f64> {
///         self.bids.iter().map(|&bid| bid.into()).collect()
///     }
/// }
///
/// export_game!(Auction => Bids);
///
/// let mut game = Bids::new(&Start::new(7, 2))?;
/// assert!(game.check(0, &8).is_err());
/// game.advance(&[Some(5), None]);
/// assert_eq!(game.scores(), [5.0, 0.0]);
/// # Ok::<(), Error>(())
/// ```
pub trait Rules<G: Game>: Sized + 'static {
    /// The numbers of seats that the game can be played with.
    const SEATS: RangeInclusive<usize>;

    /// The time for a turn, unless the match sets `budget_ms`.
    const BUDGET_MS: u64 = 1000;

    /// The time for the first turn that a seat must answer, unless the match sets
    /// `first_budget_ms`. A program's start-up then counts towards it.
    const FIRST_BUDGET_MS: Option<u64> = None;

    /// Time on top of each turn's, which bots are not told of.
    const GRACE_MS: u64 = 0;

    /// A game that is not over after this many turns is taken to be endless, and is void. A match
    /// can set another limit with `max_turns`.
    const MAX_TURNS: u32 = 100_000;

    /// What tables call a score.
    const SCORE_NAME: &'static str = "score";

    /// Whether a score is a cost, so that the lowest wins.
    const LOWER_IS_BETTER: bool = false;

    /// Whether a turn in which no seat gives a legal action is asked again, and not played. A game
    /// that waits only for seats that are out then ends unfinished.
    const ASKS_AGAIN: bool = false;

    /// In a game for one seat, the thinking time for all of its turns. A turn gets at most an equal
    /// share of what remains for the [`turns_left`](Self::turns_left), and a game that runs over it
    /// is not [`won`](Self::won).
    const GAME_BUDGET_MS: Option<u64> = None;

    /// Whether a person who plays must not see the other seats' actions and notes.
    const HAS_SECRETS: bool = true;

    /// How a person chooses an action.
    const CONTROLS: Controls = Controls::Line;

    /// The time per turn at which a person can follow a game.
    const PACE_MS: u64 = 250;

    /// The position before the first turn.
    fn new(start: &Start) -> Result<Self, Error>;

    /// The seats to ask now: one, some or all. None means that the game is over.
    fn to_act(&self) -> Vec<usize>;

    /// All that the rules let `seat` know. Nothing else reaches a bot.
    fn view(&self, seat: usize) -> G::View;

    /// The time that `seat` has now, if it is not [`BUDGET_MS`](Self::BUDGET_MS) or
    /// [`FIRST_BUDGET_MS`](Self::FIRST_BUDGET_MS).
    fn budget_ms(&self, seat: usize) -> Option<u64> {
        let _ = seat;
        None
    }

    /// Says why `seat` may not play `action` now, if it may not.
    fn check(&self, seat: usize, action: &G::Action) -> Result<(), Error>;

    /// Plays one turn. Each seat has an entry: its checked action, or `None` if it was not asked,
    /// faulted or is out. The rules decide what that costs.
    fn advance(&mut self, actions: &[Option<G::Action>]);

    /// Each seat's score at the end. A seat that is out ranks last.
    fn scores(&self) -> Vec<f64>;

    /// In a game for one seat that has a goal, whether it has been reached.
    fn won(&self) -> Option<bool> {
        None
    }

    /// In a game for one seat, what standings count in place of its score if it ends here, because
    /// the bot is out. [`scores`](Self::scores) is then called before the end.
    fn unfinished_score(&self) -> Option<f64> {
        None
    }

    /// The turns among which what remains of [`GAME_BUDGET_MS`](Self::GAME_BUDGET_MS) is shared.
    fn turns_left(&self) -> u32 {
        1
    }

    /// The actions that `seat` may play now, for the bundled `random` and for a person's menu.
    /// By default none are listed, and `random` makes up actions until [`check`](Self::check)
    /// accepts one.
    fn legal_actions(&self, seat: usize) -> Vec<G::Action> {
        let _ = seat;
        Vec::new()
    }

    /// The position as the terminal and the pages draw it. `viewer` is the seat of a person who is
    /// playing, and must be shown no secrets; it is `None` for a spectator. By default the views
    /// are shown as text.
    fn scene(&self, viewer: Option<usize>) -> Option<Scene> {
        let _ = viewer;
        None
    }
}
