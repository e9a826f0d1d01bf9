//! `replay --ask`: puts a recorded position to a bot.

use std::path::Path;
use std::time::Duration;

use super::builder::Builder;
use super::exit_status::Status;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::{Bot, Patience};
use crate::contracts::{Budget, EventKind, Notes, Player};
use crate::records::Replay;
use crate::views::plain;

pub fn ask(
    replay: &Replay,
    (turn, seat): (usize, usize),
    text: &str,
    builder: &Builder,
) -> Result<Status> {
    match replay.walk(turn, |_| Ok(()))?.to_act().as_slice() {
        [] => Err(format!("the game is over after {turn} turns, so there is nothing to ask")),
        to_act if to_act.contains(&seat) => Ok(()),
        [first, ..] => {
            Err(format!("seat {seat} is not to act in turn {turn}, but seat {first} is"))
        }
    }
    .map_err(Error::usage)?;
    // A record has no budget if its game had no limit.
    let budget = builder.settings.budget(replay.record.budget_ms.map(Duration::from_millis));
    let mut spec = builder.resolve(text, Path::new(""))?;
    spec.borrow_params(&replay.record.seats[seat].params);
    let bot = builder.build(spec, None, Path::new(""), Patience::Compiling)?;

    notice::print(format_args!(
        "{}\n\n{}",
        plain::board(&replay.scenes.get(turn)),
        recorded(replay, turn, seat)
    ));
    loop {
        let version = bot.version();
        let (answer, is_sound) = answer(replay, (turn, seat), &bot, budget)?;
        if !interrupt::is_raised() {
            notice::print(format_args!(
                "asked:    {} (build {}) {answer}",
                bot.name(),
                version.build
            ));
        }
        let Some(builds) = &builder.watch else {
            let status = if is_sound { Status::Success } else { Status::Failure };
            return Ok(if interrupt::is_raised() { Status::Interrupted } else { status });
        };
        if builds.wait_for(|| (bot.version() != version).then_some(())).is_none() {
            return Ok(Status::Success);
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
    let mut referee = replay.walk(turn, |earlier| {
        if !interrupt::is_raised() && earlier.to_act().contains(&number) {
            seat.act_and_check(earlier, number, budget, &mut Notes::default())?;
        }
        Ok(())
    })?;
    let mut notes = Notes::default();
    let reply = seat.act_and_check(&mut *referee, number, budget, &mut notes)?;
    let said = match &reply.action {
        Ok(action) => {
            format!("plays {} in {}", referee.action_text(action)?, text::duration(reply.thought))
        }
        Err(fault) => format!("faults: {fault}"),
    };
    Ok((said + &indented(&notes.output.text()), reply.action.is_ok()))
}

fn indented(notes: &str) -> String {
    notes.lines().map(|line| format!("\n  | {line}")).collect()
}
