//! Plays an exported bot beside its plugin, and says whether their actions agree.

use std::time::{Duration, Instant};

use crate::base::rng::Rng;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::Bot;
use crate::commands::exit_status::Status;
use crate::contracts::{Action, Boards, Budget, Fault, Notes, Player, Referee, Seat};

const GAMES: u64 = 3;
/// A game is left unfinished after this long.
const TIME_PER_GAME: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Tally {
    actions: u64,
    differences: u64,
    first_difference: Option<String>,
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
            let found = match (&expected, found) {
                (Ok(_), Err(fault)) => {
                    return Err(Error::new(format!(
                        "the exported bot faults {place}, and the plugin does not"
                    ))
                    .detail(fault));
                }
                (_, found) => found,
            };
            let (said, answered) = (describe(referee, &expected)?, describe(referee, &found)?);
            tally.actions += 1;
            // Two faults are no evidence that the two play alike.
            if said != answered || expected.is_err() {
                tally.differences += 1;
                tally
                    .first_difference
                    .get_or_insert(format!("{place}: the plugin {said}, and it {answered}"));
            }
            actions[number] = expected.ok();
        }
        referee.advance(&actions, Duration::ZERO)?;
    }
    Ok(())
}

fn describe(referee: &mut dyn Referee, action: &Result<Action, Fault>) -> Result<String> {
    Ok(match action {
        Ok(action) => format!("plays {}", referee.action_text(action)?),
        Err(fault) => format!("faults ({fault})"),
    })
}
