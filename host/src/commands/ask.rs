//! `replay --ask`: puts a recorded position to a bot.

use std::path::Path;

use super::Ending;
use super::lineup::Recruiter;
use crate::arena::Replay;
use crate::base::{Problem, Result, interrupt, notice, text};
use crate::bots::Bot;
use crate::config::{Config, Plan};
use crate::contracts::{Budget, Entrant, EventKind, Notes, Settings};
use crate::views::plain;

pub fn ask(
    replay: &Replay,
    (turn, seat): (usize, usize),
    text: &str,
    flags: &Settings,
    config: Config,
) -> Result<Ending> {
    if replay.walk(turn, |_| Ok(()))?.is_over() {
        return Err(Problem::usage(format!(
            "the game is over after {turn} turns, so there is nothing to ask"
        )));
    }
    let (conditions, watch) = (Plan::conditions(flags)?, flags.switch("watch").unwrap_or(false));
    let mut budget = Plan::budget(flags, replay.game)?;
    if flags.text("budget_ms").is_none() && !conditions.debug {
        // A record has no budget if its game had no limit.
        budget.time = Budget::from_millis(replay.record.budget_ms.unwrap_or(0), 0).time;
    }
    let recruiter = Recruiter { game: replay.game, config, conditions, watch };
    let mut spec = recruiter.resolve(text, Path::new(""))?;
    // The seat's parameters win; they may have been written for another bot.
    spec.params.extend(replay.record.seats[seat].params.clone());
    spec.borrowed_params = true;
    let bot = recruiter.enlist(spec, None, Path::new(""), true)?;

    notice::print(format_args!(
        "{}\n\n{}",
        plain::board(&replay.picture(turn)),
        recorded(replay, turn, seat)
    ));
    loop {
        let edition = bot.edition();
        let (answer, is_sound) = answer(replay, (turn, seat), &bot, budget)?;
        if !interrupt::is_raised() {
            notice::print(format_args!(
                "asked:    {} (build {}) {answer}",
                bot.name(),
                edition.build
            ));
        }
        while watch && bot.edition() == edition && !interrupt::is_raised() {
            interrupt::sleep(interrupt::GLANCE);
        }
        match (watch, interrupt::is_raised()) {
            (true, false) => {}
            (true, true) => return Ok(Ending::Success),
            (false, true) => return Ok(Ending::Interrupted),
            (false, false) => return Ok(if is_sound { Ending::Success } else { Ending::Failure }),
        }
    }
}

fn recorded(replay: &Replay, turn: usize, seat: usize) -> String {
    let decision = replay.decision(turn);
    let played = &decision.seats[seat];
    let action = played.action.as_deref().unwrap_or("nothing");
    let mut text = format!("recorded: {} (build {}) played {action}", played.bot, played.build);
    for event in decision.events.iter().filter(|event| event.seat == seat) {
        let kind = if event.kind == EventKind::Log {
            String::new()
        } else {
            format!("{}: ", event.kind.name())
        };
        text += &indented(&(kind + &event.text));
    }
    text
}

/// What the bot says after the earlier turns, and whether that is an action.
fn answer(
    replay: &Replay,
    (turn, number): (usize, usize),
    bot: &Bot,
    budget: Budget,
) -> Result<(String, bool)> {
    let mut seat = bot.seat();
    seat.begin(replay.record.seats[number].seed);
    let referee = replay.walk(turn, |earlier| {
        if !interrupt::is_raised() {
            seat.play(earlier, number, budget, &mut Notes::default())?;
        }
        Ok(())
    })?;
    let mut notes = Notes::default();
    let reply = seat.play(&*referee, number, budget, &mut notes)?;
    let said = match &reply.action {
        Ok(action) => {
            format!("plays {} in {}", replay.game.describe(action), text::duration(reply.thought))
        }
        Err(fault) => format!("faults: {}: {}", fault.kind.name(), fault.text),
    };
    Ok((said + &indented(&notes.output.text()), reply.action.is_ok()))
}

fn indented(notes: &str) -> String {
    notes.lines().map(|line| format!("\n  | {line}")).collect()
}
