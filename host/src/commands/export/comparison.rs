//! Plays an exported bot beside its plugin, and says whether their actions agree.

use std::time::{Duration, Instant};

use crate::base::rng::Rng;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::Bot;
use crate::commands::exit_status::Status;
use crate::contracts::{Action, Boards, Budget, EventKind, Fault, Notes, Player, Referee, Seat};

const GAMES: u64 = 3;
/// A game is left unfinished after this long.
const TIME_PER_GAME: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Tally {
    actions: u64,
    differences: u64,
    first_difference: Option<String>,
    /// The turns in which the plugin gave no action, and so could not be compared.
    faults: u64,
    /// The first that the machine's load cannot explain, or else the first timeout.
    fault: Option<(String, Fault)>,
}

/// The plugin takes every seat, and its actions are played. The program is asked the same.
pub fn compare(plugin: &Bot, program: &Bot, boards: &dyn Boards, budget: Budget) -> Result<Status> {
    let mut tally = Tally::default();
    for game in 0..GAMES {
        let seated = |number: usize| {
            let (mut seats, seed) = (
                [plugin.seat(), program.seat()],
                Rng::new("export", &[game, number as u64]).seed(),
            );
            seats.iter_mut().for_each(|seat| drop(seat.begin(seed)));
            seats
        };
        let mut seats: Vec<_> = (0..boards.seats()).map(seated).collect();
        match play(game, &mut *boards.open(game)?, &mut seats, budget, &mut tally) {
            _ if interrupt::is_raised() => return Ok(Status::Interrupted),
            played => played?,
        }
    }
    if let Some((place, fault)) = &tally.fault {
        let error = match tally.actions {
            0 => Error::new("the bot never made a move, so there is nothing to compare"),
            _ => Error::new(format!("the bot faulted in {}", text::count(tally.faults, "turn"))),
        };
        let error = error.detail(format!("{place}: {fault}"));
        if tally.actions == 0 || fault.kind != EventKind::Timeout {
            return Err(error.hint("mend it, and export it again"));
        }
        notice::warn(error);
    }
    let actions = format!("{} of {GAMES} games", text::count(tally.actions, "action"));
    notice::print(match tally.first_difference {
        None => format!("it agreed with the plugin in all {actions}"),
        Some(first) => format!(
            "it differed from the plugin in {} of {actions}\n  first {first}\n  \
             a bot does that if it goes by the clock, or keeps state that `save` leaves out",
            tally.differences
        ),
    });
    Ok(Status::Success)
}

fn play(
    game: u64,
    referee: &mut dyn Referee,
    seats: &mut [[Box<dyn Seat>; 2]],
    budget: Budget,
    tally: &mut Tally,
) -> Result<()> {
    let began = Instant::now();
    while !referee.to_act().is_empty() && began.elapsed() < TIME_PER_GAME && !interrupt::is_raised()
    {
        let mut actions = vec![None; seats.len()];
        for number in referee.to_act() {
            let place = format!("in game {game}, turn {}, seat {number}", referee.turn());
            let mut ask = |seat: &mut dyn Seat| {
                seat.act_and_check(referee, number, budget, &mut Notes::default())
            };
            let [plugin, program] = &mut seats[number];
            let (expected, found) = (ask(&mut **plugin)?.action, ask(&mut **program)?.action);
            actions[number] = tally.add(referee, place, expected, found)?;
        }
        referee.advance(&actions, Duration::ZERO)?;
    }
    Ok(())
}

impl Tally {
    /// Counts the plugin's answer and the program's, and gives the action to play.
    fn add(
        &mut self,
        referee: &mut dyn Referee,
        place: String,
        expected: Result<Action, Fault>,
        found: Result<Action, Fault>,
    ) -> Result<Option<Action>> {
        let expected = match expected {
            Ok(action) => action,
            Err(fault) => {
                self.faults += 1;
                let is_worse =
                    |known: &Fault| known.kind == EventKind::Timeout && fault.kind != known.kind;
                if self.fault.as_ref().is_none_or(|(_, known)| is_worse(known)) {
                    self.fault = Some((place, fault));
                }
                return Ok(None);
            }
        };
        let found = found.map_err(|fault| {
            Error::new(format!("the exported bot faults {place}, and the plugin does not"))
                .detail(fault)
        })?;
        let said = referee.action_text(&expected)?;
        let answered = referee.action_text(&found)?;
        self.actions += 1;
        if said != answered {
            self.differences += 1;
            let difference = format!("{place}: the plugin plays {said}, and it plays {answered}");
            self.first_difference.get_or_insert(difference);
        }
        Ok(Some(expected))
    }
}
