//! Plays an exported bot beside its plugin, and says whether their actions agree.

use std::time::{Duration, Instant};

use crate::base::rng::Rng;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::Bot;
use crate::commands::exit_status::Status;
use crate::contracts::{
    Action, Boards, Choice, EventKind, Fault, Notes, Player, Referee, Seat, Timing, play_turns,
};

const GAMES: u64 = 3;
/// A game is left unfinished after this long.
const TIME_PER_GAME: Duration = Duration::from_secs(5);
/// The comparison ends once the plugin has faulted this often.
const MOST_FAULTS: usize = 20;

/// The plugin and the program in one seat.
type Pair = [Box<dyn Seat>; 2];

struct Comparison {
    timing: Timing,
    actions: u64,
    differences: Vec<String>,
    /// The plugin's faults, each with its place. They leave nothing to compare.
    faults: Vec<(String, Fault)>,
}

/// The plugin takes every seat, and its actions are played. The program is asked the same.
pub fn compare(plugin: &Bot, program: &Bot, boards: &dyn Boards, timing: Timing) -> Result<Status> {
    let mut comparison =
        Comparison { timing, actions: 0, differences: Vec::new(), faults: Vec::new() };
    for game in 0..GAMES {
        let seated = |number: usize| {
            let seed = Rng::new("export", &[game, number as u64]).seed();
            let mut pair = [plugin.seat(), program.seat()];
            pair.iter_mut().for_each(|seat| drop(seat.begin(seed)));
            pair
        };
        let mut pairs: Vec<Pair> = (0..boards.seats()).map(seated).collect();
        let began = Instant::now();
        let mut choose = |referee: &mut dyn Referee, seat: usize| {
            let is_enough =
                began.elapsed() > TIME_PER_GAME || comparison.faults.len() >= MOST_FAULTS;
            if is_enough || interrupt::is_raised() {
                return Ok(Choice::Stop);
            }
            comparison.ask(game, referee, seat, &mut pairs[seat]).map(Choice::from)
        };
        let played = play_turns(&mut *boards.open(game)?, boards.seats(), &mut choose);
        if interrupt::is_raised() {
            return Ok(Status::Interrupted);
        }
        played?;
    }
    comparison.check_faults()?;
    notice::print(comparison.describe());
    Ok(Status::Success)
}

impl Comparison {
    /// Asks both, and gives the plugin's action.
    fn ask(
        &mut self,
        game: u64,
        referee: &mut dyn Referee,
        seat: usize,
        [plugin, program]: &mut Pair,
    ) -> Result<Option<Action>> {
        let place = format!("in game {game}, turn {}, seat {seat}", referee.turn());
        // The plugin comes last, since it is its time that the referee is to hear of.
        let found = program.ask_and_check(referee, seat, self.timing, &mut Notes::default())?;
        let expected = plugin.ask_and_check(referee, seat, self.timing, &mut Notes::default())?;
        let Some(expected) = expected else { return Ok(None) };
        let expected = match expected.action {
            Ok(action) => action,
            Err(fault) => {
                self.faults.push((place, fault));
                return Ok(None);
            }
        };
        // A program that is gone had faulted together with the plugin.
        let Some(found) = found else { return Ok(Some(expected)) };
        let found = found.action.map_err(|fault| {
            Error::new(format!("the exported bot faults {place}, and the plugin does not"))
                .detail(fault)
        })?;
        let said = referee.action_text(&expected)?;
        let answered = referee.action_text(&found)?;
        self.actions += 1;
        if said != answered {
            self.differences
                .push(format!("{place}: the plugin plays {said}, and it plays {answered}"));
        }
        Ok(Some(expected))
    }

    /// A bot that moves may yet be late now and then, on a busy machine. Any other fault is a failure.
    fn check_faults(&self) -> Result<()> {
        let grave = self.faults.iter().find(|(_, fault)| fault.kind != EventKind::Timeout);
        let Some((place, fault)) = grave.or(self.faults.first()) else { return Ok(()) };
        let headline = match self.actions {
            0 => "the bot never made a move, so there is nothing to compare".into(),
            _ => format!("the bot faulted in {}", text::count(self.faults.len(), "turn")),
        };
        let error = Error::new(headline).detail(format!("{place}: {fault}"));
        if self.actions == 0 || grave.is_some() {
            return Err(error.hint("mend it, and export it again"));
        }
        notice::warn(error);
        Ok(())
    }

    fn describe(&self) -> String {
        let actions = format!("{} of {GAMES} games", text::count(self.actions, "action"));
        match self.differences.first() {
            None => format!("it agreed with the plugin in all {actions}"),
            Some(first) => format!(
                "it differed from the plugin in {} of {actions}\n  first {first}\n  \
                 a bot does that if it goes by the clock, or keeps state that `save` leaves out",
                self.differences.len()
            ),
        }
    }
}
