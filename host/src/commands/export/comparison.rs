//! Plays an exported bot beside its plugin, and says whether their actions agree.

use std::time::{Duration, Instant};

use crate::base::rng::Rng;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::{Bot, IGNORED_OUTPUT};
use crate::contracts::{
    Action, Boards, Choice, EventKind, Fault, Illegal, Notes, Player, Referee, Seat, Seats, Timing,
    play_turns,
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
    /// A text bot that is exported takes its own answers to have been played. So they are, and the
    /// plugin is told of them. Otherwise the plugin's actions are played.
    is_text_bot: bool,
    actions: u64,
    differences: Vec<String>,
    /// The plugin's faults, each with its place. They leave nothing to compare.
    faults: Vec<(String, Fault)>,
    game: u64,
    began: Instant,
    pairs: Vec<Pair>,
}

/// Both take every seat, and are asked the same. Gives how far they agree, unless it is interrupted.
pub fn compare(
    plugin: &Bot,
    program: &Bot,
    boards: &dyn Boards,
    timing: Timing,
) -> Result<Option<String>> {
    let mut comparison = Comparison {
        timing,
        is_text_bot: plugin.newest().is_text_bot(),
        actions: 0,
        differences: Vec::new(),
        faults: Vec::new(),
        game: 0,
        began: Instant::now(),
        pairs: Vec::new(),
    };
    for game in 0..GAMES {
        let seated = |number: usize| {
            let seed = Rng::new("export", &[game, number as u64]).seed();
            let mut pair = [plugin.seat(), program.seat()];
            pair.iter_mut().for_each(|seat| drop(seat.begin(seed)));
            pair
        };
        let mut referee = boards.open(game)?;
        comparison.pairs = (0..boards.seats()).map(seated).collect();
        comparison.game = game;
        comparison.began = Instant::now();
        let played = play_turns(&mut *referee, boards.seats(), &mut comparison);
        if interrupt::is_raised() {
            return Ok(None);
        }
        played?;
    }
    comparison.check_faults()?;
    Ok(Some(comparison.describe()))
}

impl Seats for Comparison {
    fn ask(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Choice> {
        let is_enough = self.began.elapsed() > TIME_PER_GAME || self.faults.len() >= MOST_FAULTS;
        if is_enough || interrupt::is_raised() {
            return Ok(Choice::Stop);
        }
        self.ask_both(referee, seat).map(Choice::from)
    }

    fn end_turn(
        &mut self,
        referee: &mut dyn Referee,
        _actions: Vec<Option<Action>>,
        illegal: Vec<Illegal>,
    ) -> Result<()> {
        for Illegal { seat, cause } in illegal {
            let place = self.place(referee.turn().saturating_sub(1), seat);
            self.faults.push((place, Fault::new(EventKind::Illegal, cause)));
        }
        Ok(())
    }
}

impl Comparison {
    fn place(&self, turn: u32, seat: usize) -> String {
        format!("in game {}, turn {turn}, seat {seat}", self.game)
    }

    /// Gives the action to play.
    fn ask_both(&mut self, referee: &mut dyn Referee, seat: usize) -> Result<Option<Action>> {
        let place = self.place(referee.turn(), seat);
        let [plugin, program] = &mut self.pairs[seat];
        let mut notes = Notes::default();
        let found = program.ask_and_check(referee, seat, self.timing, &mut notes)?;
        let found = found.map(|answer| answer.action);
        if let Some(Ok(action)) = found.as_ref().filter(|_| self.is_text_bot) {
            if notes.output.text().contains(IGNORED_OUTPUT) {
                return Err(Error::new(format!("the exported bot answers out of turn {place}"))
                    .detail("on a pipe it cannot see where a turn ends, and takes the rest for the next")
                    .hint("make `read` take in all of each turn's input"));
            }
            plugin.overrule(Some(referee.program_answer(action)?));
        }
        let expected = plugin.ask_and_check(referee, seat, self.timing, &mut Notes::default())?;
        let expected = match expected.map(|answer| answer.action) {
            None => return Ok(None),
            Some(Ok(action)) => action,
            Some(Err(fault)) => {
                self.faults.push((place, fault));
                return Ok(found.and_then(Result::ok).filter(|_| self.is_text_bot));
            }
        };
        // A program that is gone had faulted together with the plugin.
        let Some(found) = found else { return Ok(Some(expected)) };
        let found = found.map_err(|fault| {
            Error::new(format!("the exported bot faults {place}, and the plugin does not"))
                .detail(fault)
        })?;
        let said = referee.action_text(&expected)?;
        let answered = referee.action_text(&found)?;
        self.actions += 1;
        if said != answered {
            let [said, answered] = [said, answered].map(|it| text::clip(&text::one_line(&it), 80));
            self.differences
                .push(format!("{place}: the plugin plays {said}, and it plays {answered}"));
        }
        Ok(Some(if self.is_text_bot { found } else { expected }))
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
        let other_cause = match self.is_text_bot {
            true => "by a hash map's order",
            false => "keeps state that `save` leaves out",
        };
        match self.differences.first() {
            None => format!("it agreed with the plugin in all {actions}"),
            Some(first) => format!(
                "it differed from the plugin in {} of {actions}\n  first {first}\n  \
                 a bot does that if it goes by the clock, or {other_cause}",
                self.differences.len()
            ),
        }
    }
}
