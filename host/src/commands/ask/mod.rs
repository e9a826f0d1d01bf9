//! `replay --ask`: puts a recorded position to a bot, or all of a seat's.

mod answers;

use std::path::Path;

use self::answers::{Doubt, Questions, Reply};
use super::builder::Builder;
use super::exit_status::Status;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::WaitOn;
use crate::config;
use crate::contracts::{EventKind, Lines, Player, Timing};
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
    let named = builder.resolve(text, Path::new(""));
    let mut spec = named.or_else(|error| config::shown_as(text, &builder.config).ok_or(error))?;
    let name = |name: &str| name.split(['@', ',']).next().map(str::to_owned);
    let own = replay.record.seats.iter().position(|seat| name(&seat.bot) == name(&spec.name));
    let seat = seat.or(own.filter(|_| turn.is_none())).unwrap_or(0);
    turn.map_or(Ok(()), |turn| check_is_to_act(replay, turn, seat))?;
    let timing = timing(replay, builder.settings.timing());
    spec.borrow_params(&replay.record.seats[seat].params);
    let bot = builder.build(spec, Path::new(""), WaitOn::CompileErrors)?;

    if let Some(turn) = turn {
        let board = plain::board(&replay.scenes.get(turn));
        notice::print(format_args!("{board}\n\n{}", recorded(replay, turn, seat)));
    }
    let questions = Questions { replay, seat, bot: &bot, timing };
    loop {
        let version = bot.version();
        let (answer, is_sound) = match turn {
            Some(turn) => answer(&questions, turn)?,
            None => differences(&questions)?,
        };
        if !interrupt::is_raised() {
            notice::print(format_args!(
                "asked:    {} (build {}) {answer}",
                bot.name(),
                version.build
            ));
        }
        let Some(watcher) = &builder.watcher else {
            let status = if is_sound { Status::Success } else { Status::Failure };
            return Ok(if interrupt::is_raised() { Status::Interrupted } else { status });
        };
        notice::stop_when_unread();
        if watcher.signal.wait_for(|| (bot.version() != version).then_some(())).is_none() {
            return Ok(Status::Success);
        }
    }
}

/// The times that are `given`, and where none are, those that the game was played with.
fn timing(replay: &Replay, given: Timing) -> Timing {
    let Timing { time, first_time, .. } = replay.timing();
    Timing { time: given.time.or(time), first_time: given.first_time.or(first_time), ..given }
}

fn check_is_to_act(replay: &Replay, turn: usize, seat: usize) -> Result<()> {
    let referee = replay.referee_at(turn)?;
    match referee.to_act().as_slice() {
        [] => Err(format!("the game is over after {turn} turns, so there is nothing to ask")),
        to_act if to_act.contains(&seat) => match referee.ask(seat).lines {
            Lines::NONE => {
                Err(format!("seat {seat} is sent input in turn {turn}, but owes no answer"))
            }
            _ => Ok(()),
        },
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
fn answer(questions: &Questions, turn: usize) -> Result<(String, bool)> {
    let replies = questions.ask(Some(turn))?;
    let Some(reply) = replies.last() else { return Ok(("was not asked".into(), false)) };
    if let (Err(fault), true) = (&reply.action, reply.turn < turn) {
        let cause = format!("in turn {} it faults: {fault}", reply.turn);
        return Ok((format!("cannot be brought to this position: {cause}"), false));
    }
    let mut text = match &reply.action {
        Ok(action) => format!("plays {action} in {}", text::duration(reply.thought)),
        Err(fault) => format!("faults: {fault}"),
    };
    text += &indented(&reply.log);
    if let Some((first, doubt)) =
        replies.iter().find(|it| it.differs()).zip(questions.doubt(&replies)?)
    {
        let cause = format!("it plays otherwise in turn {}, and {}", first.turn, explain(doubt));
        if doubt == Doubt::NotTold {
            return Ok((format!("cannot be brought to this position: {cause}"), false));
        }
        text += &format!("\n{cause}");
    }
    Ok((text, reply.action.is_ok()))
}

/// The turns in which the bot plays otherwise than the seat did, and whether it never faults.
fn differences(questions: &Questions) -> Result<(String, bool)> {
    let recorded = &questions.replay.record.seats[questions.seat];
    let name = text::one_line(&recorded.bot);
    let other = format!("{name} (build {}, seat {})", recorded.build, questions.seat);
    let replies = questions.ask(None)?;
    let turns = text::count(replies.len(), "turn");
    let doubt = questions.doubt(&replies)?;
    let mut differing: Vec<&Reply> = replies.iter().filter(|reply| reply.differs()).collect();
    let text = match (differing.first(), doubt) {
        (None, _) => format!("plays as {other} in all of its {turns}"),
        (Some(first), Some(doubt)) => {
            let turn = first.turn;
            differing.truncate(1);
            format!(
                "first differs from {other} in turn {turn}\n\n{}\n\nThe list stops there, since {}.",
                table(&differing),
                explain(doubt)
            )
        }
        (Some(_), None) => {
            let count = differing.len();
            format!("differs from {other} in {count} of {turns}\n\n{}\n", table(&differing))
        }
    };
    Ok((text, differing.iter().all(|reply| reply.action.is_ok())))
}

fn table(replies: &[&Reply]) -> String {
    let row = |reply: &&Reply| {
        let recorded = reply.recorded.clone().unwrap_or("nothing".into());
        let asked = reply.action.clone().unwrap_or_else(|fault| format!("faults: {fault}"));
        vec![reply.turn.to_string(), recorded, asked]
    };
    columns::layout(&[">turn", "recorded", "asked"], replies.iter().map(row))
}

fn explain(doubt: Doubt) -> String {
    let tells = match doubt {
        Doubt::NotTold => "does not tell",
        Doubt::MayNotBeTold => "may not tell",
    };
    format!(
        "it remembers earlier turns, while its input {tells} it that the recorded action was played \
         in place of its own"
    )
}

fn indented(notes: &str) -> String {
    notes.lines().map(|line| format!("\n  | {line}")).collect()
}
