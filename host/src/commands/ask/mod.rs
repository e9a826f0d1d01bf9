//! `replay --ask`: puts a recorded position to a bot, or all of a seat's.

use std::path::Path;
use std::time::Duration;

use super::builder::Builder;
use super::exit_status::Status;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::{Bot, Patience};
use crate::contracts::{Budget, EventKind, Notes, Player};
use crate::records::Replay;
use crate::views::{columns, plain};

/// With no `turn`, every turn of the seat is asked.
pub fn ask(
    replay: &Replay,
    turn: Option<usize>,
    seat: Option<usize>,
    text: &str,
    builder: &Builder,
) -> Result<Status> {
    let mut spec = builder.resolve(text, Path::new(""))?;
    let name = |name: &str| name.split(['@', ',']).next().map(str::to_owned);
    let own = replay.record.seats.iter().position(|seat| name(&seat.bot) == name(&spec.name));
    let seat = seat.or(own.filter(|_| turn.is_none())).unwrap_or(0);
    turn.map_or(Ok(()), |turn| check_is_to_act(replay, turn, seat))?;
    // A record has no budget if its game had no limit.
    let budget = builder.settings.budget(replay.record.budget_ms.map(Duration::from_millis));
    spec.borrow_params(&replay.record.seats[seat].params);
    let bot = builder.build(spec, None, Path::new(""), Patience::Compiling)?;

    if let Some(turn) = turn {
        let board = plain::board(&replay.scenes.get(turn));
        notice::print(format_args!("{board}\n\n{}", recorded(replay, turn, seat)));
    }
    loop {
        let version = bot.version();
        let (answer, is_sound) = match turn {
            Some(turn) => answer(replay, (turn, seat), &bot, budget)?,
            None => differences(replay, seat, &bot, budget)?,
        };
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

fn check_is_to_act(replay: &Replay, turn: usize, seat: usize) -> Result<()> {
    match replay.walk(turn, |_| Ok(()))?.to_act().as_slice() {
        [] => Err(format!("the game is over after {turn} turns, so there is nothing to ask")),
        to_act if to_act.contains(&seat) => Ok(()),
        [first, ..] => {
            Err(format!("seat {seat} is not to act in turn {turn}, but seat {first} is"))
        }
    }
    .map_err(Error::usage)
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

/// The turns in which the bot plays otherwise than seat `number` did, and whether it never faults.
/// The game goes on as recorded, whatever the bot plays.
fn differences(
    replay: &Replay,
    number: usize,
    bot: &Bot,
    budget: Budget,
) -> Result<(String, bool)> {
    let (mut seat, recorded) = (bot.seat(), &replay.record.seats[number]);
    let (mut rows, mut turn, mut asked, mut is_sound) = (Vec::new(), 0, 0, true);
    seat.begin(recorded.seed);
    replay.walk(replay.turns(), |referee| {
        let played = replay.decision(turn).seats.swap_remove(number);
        if !interrupt::is_raised() && !played.out && referee.to_act().contains(&number) {
            let answer = seat.act_and_check(referee, number, budget, &mut Notes::default())?;
            (asked, is_sound) = (asked + 1, is_sound && answer.action.is_ok());
            let (said, differs) = match answer.action {
                Ok(action) => {
                    let said = referee.action_text(&action)?;
                    (said.clone(), played.action != Some(said))
                }
                Err(fault) => (format!("faults: {fault}"), true),
            };
            let played = played.action.unwrap_or("nothing".into());
            rows.extend(differs.then(|| vec![turn.to_string(), played, said]));
        }
        turn += 1;
        Ok(())
    })?;
    let (turns, other) = (text::count(asked, "turn"), text::one_line(&recorded.bot));
    let other = format!("{other} (build {}, seat {number})", recorded.build);
    let text = match rows.len() {
        0 => format!("plays as {other} in all of its {turns}"),
        count => {
            let table = columns::layout(&[">turn", "recorded", "asked"], rows);
            format!("differs from {other} in {count} of {turns}\n\n{table}\n")
        }
    };
    Ok((text, is_sound))
}

fn indented(notes: &str) -> String {
    notes.lines().map(|line| format!("\n  | {line}")).collect()
}
