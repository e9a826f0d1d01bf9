//! Plays a game at random, to find rules that panic, never end, or do not repeat from the seed.

use std::time::{Duration, Instant};

use crate::base::msgpack::unordered_bytes;
use crate::base::rng::Rng;
use crate::base::{Error, Result, interrupt};
use crate::contracts::{Action, Boards, Choice, Illegal, Lines, Referee, Seats, play_turns};

const MOST_GAMES: u64 = 200;
/// After this long, no further game is begun.
const TIME: Duration = Duration::from_secs(3);
/// Of one game in four, one action in this many is left out, as after a fault.
const FAULT_ODDS: usize = 8;
/// Games whose scenes are drawn, and whose text protocol is tried, at every turn.
const GAMES_EXAMINED: u64 = 5;
/// A game in which no action is found for this many turns in a row is given up.
const MOST_IDLE_TURNS: usize = 200;

#[derive(Default)]
pub struct RulesReport {
    pub games: u64,
    pub turns: usize,
    pub longest: usize,
    /// The times that a seat was to act, and no legal action could be found for it.
    pub actions_not_found: usize,
}

/// One turn: a digest of what the rules showed, and what was then played.
type Step = (blake3::Hash, Vec<Option<Action>>);

/// Plays on `boards`, and then plays the same games again on `again`, which must be the same boards
/// in other processes. The first thing that is wrong is the error.
pub fn check_rules(boards: &dyn Boards, again: &dyn Boards) -> Result<RulesReport> {
    if boards.is_remote() {
        return Err(Error::usage("a server's rules cannot be checked").hint("leave out `url`"));
    }
    let began = Instant::now();
    let mut report = RulesReport::default();
    let mut games = Vec::new();
    let is_wanted = |&round: &u64| round < boards.count().max(2) || began.elapsed() < TIME;
    for round in (0..MOST_GAMES.max(boards.count())).take_while(is_wanted) {
        let mut referee = boards.open(round)?;
        let steps = play(&mut *referee, boards.seats(), round, &mut report)?;
        report.games += 1;
        report.turns += steps.len();
        report.longest = report.longest.max(steps.len());
        games.push((round, steps, result(&mut *referee)?));
    }
    // Backwards, so that what one game leaves in a static shows in another.
    for (round, steps, scores) in games.into_iter().rev() {
        let mut referee = again.open(round)?;
        for (turn, (shown, actions)) in steps.iter().enumerate() {
            if digest(&*referee) != *shown {
                return Err(unrepeatable(
                    round,
                    &format!("the position after {turn} turns differs"),
                ));
            }
            if let Some(illegal) = referee.advance(actions)?.first() {
                let cause = format!("in turn {turn} an action is illegal: {}", illegal.cause);
                return Err(unrepeatable(round, &cause));
            }
        }
        if result(&mut *referee)? != scores {
            return Err(unrepeatable(round, "it ends differently"));
        }
    }
    Ok(report)
}

fn play(
    referee: &mut dyn Referee,
    seats: usize,
    round: u64,
    report: &mut RulesReport,
) -> Result<Vec<Step>> {
    let rng = Rng::new("check", &[round]);
    let shown = digest(referee);
    let mut game = RandomGame { round, rng, shown, steps: Vec::new(), idle_turns: 0, report };
    game.examine(referee)?;
    play_turns(referee, seats, &mut game)?;
    Ok(game.steps)
}

struct RandomGame<'a> {
    round: u64,
    rng: Rng,
    /// The digest of the position to play in.
    shown: blake3::Hash,
    steps: Vec<Step>,
    idle_turns: usize,
    report: &'a mut RulesReport,
}

impl RandomGame<'_> {
    fn is_examined(&self) -> bool {
        self.round < GAMES_EXAMINED && self.steps.len() < 1000
    }

    fn examine(&self, referee: &mut dyn Referee) -> Result<()> {
        if self.is_examined() { referee.scene(None).map(drop) } else { Ok(()) }
    }
}

impl Seats for RandomGame<'_> {
    fn ask(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Choice> {
        if self.idle_turns >= MOST_IDLE_TURNS {
            return Ok(Choice::Stop);
        } else if interrupt::is_raised() {
            return Err(Error::new("interrupted"));
        } else if referee.ask(seat).lines == Lines::NONE
            || self.round % 4 == 3 && self.rng.below(FAULT_ODDS) == 0
        {
            return Ok(Choice::Pass);
        }
        let action = referee.random_action(seat, self.rng.seed())?;
        if let Some(action) = action.as_ref().filter(|_| self.is_examined()) {
            referee.check_protocol(seat, action)?;
        }
        self.report.actions_not_found += usize::from(action.is_none());
        Ok(action.into())
    }

    fn end_turn(
        &mut self,
        referee: &mut dyn Referee,
        actions: Vec<Option<Action>>,
        illegal: Vec<Illegal>,
    ) -> Result<()> {
        if let Some(Illegal { seat, cause }) = illegal.first() {
            let place = format!("game {}, turn {}, seat {seat}", self.round, self.steps.len());
            return Err(Error::new("`legal_actions` lists an action that `check` refuses")
                .detail(format!("{place}: {cause}")));
        }
        self.idle_turns = if actions.iter().any(Option::is_some) { 0 } else { self.idle_turns + 1 };
        self.steps.push((self.shown, actions));
        self.shown = digest(referee);
        self.examine(referee)
    }
}

/// The scores, if the game is over.
fn result(referee: &mut dyn Referee) -> Result<Option<Vec<f64>>> {
    referee.to_act().is_empty().then(|| Ok(referee.outcome()?.scores)).transpose()
}

fn unrepeatable(round: u64, cause: &str) -> Error {
    Error::new("the rules do not repeat from the seed")
        .detail(format!("played again with the same actions, game {round} is another: {cause}"))
        .hint("take all chance from `start.seed()`, and none from the clock, a static or a hash map's order")
}

/// Of who is to act, and what they see.
fn digest(referee: &dyn Referee) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for seat in referee.to_act() {
        hasher.update(format!("{seat} {}", unordered_bytes(&referee.view(seat))).as_bytes());
    }
    hasher.finalize()
}
