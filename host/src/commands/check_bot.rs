//! `check` on a bot: tries it on awkward positions.

use std::time::Duration;

use crate::base::{Result, notice, text};
use crate::bots::{self, Bot, Build};
use crate::builds::{BotSettings, BotSpec, Code};
use crate::contracts::{Budget, Fault, Notes, Player};
use crate::games::{Game, TestPosition};
use crate::views::columns;

/// The turns that the bot plays from each position.
const TURNS: usize = 10;

/// Prints a report on one bot, and tells whether it is sound.
pub fn examine(
    spec: &BotSpec,
    code: Code,
    game: &dyn Game,
    settings: &BotSettings,
) -> Result<bool> {
    let is_plugin = matches!(code, Code::Bundled | Code::Library(_));
    let budget = settings.budget(game.info().budget);
    let bot = Bot::new(Build::validate(spec, code, game.info(), settings)?);

    let (mut rows, mut faults) = (Vec::new(), 0);
    for mut position in game.test_positions()? {
        let (mut times, fault) = play(&bot, &mut position, budget)?;
        times.sort();
        let median = times.get(times.len() / 2).copied().unwrap_or_default();
        let worst = times.last().copied().unwrap_or_default();
        let used = budget.time.map(|time| format!("{:.0}%", 100.0 * worst.div_duration_f64(time)));
        faults += u32::from(fault.is_some());
        let outcome = match fault {
            Some(fault) => format!("turn {}: {fault}", position.referee.turn()),
            None => "ok".into(),
        };
        rows.push(vec![
            position.name,
            times.len().to_string(),
            text::duration(median),
            text::duration(worst),
            used.unwrap_or_default(),
            outcome,
        ]);
    }
    let state = match game.test_positions()?.first_mut().filter(|_| is_plugin) {
        Some(first) => {
            bots::check_state(&bot.newest(), &mut *first.referee, first.seats, budget, TURNS)
        }
        None => Ok("a program keeps its own"),
    };
    faults += u32::from(state.is_err());
    let limit = budget
        .millis()
        .map_or_else(|| "no time limit".into(), |millis| format!("a budget of {millis} ms"));
    notice::print(format_args!(
        "{}, build {}, playing {} with {limit}\n\n{}\n\nsave and restore: {}\n{}: {}\n",
        spec.name,
        bot.version().build,
        game.info().id,
        columns::layout(&["position", ">turns", ">median", ">worst", ">of budget", "result"], rows),
        state.map_or_else(|cause| cause.to_string(), str::to_owned),
        spec.name,
        if faults == 0 { "no faults".into() } else { text::count(faults, "fault") },
    ));
    Ok(faults == 0)
}

/// Plays a few turns in the seat that is first to act, and gives the think times and any fault.
fn play(
    bot: &Bot,
    position: &mut TestPosition,
    budget: Budget,
) -> Result<(Vec<Duration>, Option<Fault>)> {
    let mut seat = bot.seat();
    seat.begin(0);
    let mut times = Vec::new();
    let mut fault = None;
    bots::play_one_seat(&mut *position.referee, position.seats, TURNS, |referee, number| {
        let answer = seat.act_and_check(referee, number, budget, &mut Notes::default())?;
        times.push(answer.thought);
        fault = answer.action.as_ref().err().cloned();
        Ok(answer.action.ok())
    })?;
    Ok((times, fault))
}
