//! The text that one seat of a recorded game was sent, and what it answered.

use super::Replay;
use crate::base::{Error, Result};
use crate::contracts::{Event, EventKind, Lines, Referee};

/// One turn of a seat, as a program has it.
pub struct Exchange {
    pub input: String,
    /// Without its last line break. `None` if none was owed, or none counted.
    pub answer: Option<String>,
}

/// The turns before `end` in which `seat` was sent something.
pub fn exchanges(replay: &Replay, seat: usize, end: usize) -> Result<Vec<Exchange>> {
    let game = replay.game();
    if !game.has_text_protocol() {
        return Err(Error::usage(format!("{} is not played through standard input", game.id))
            .hint("--turn N --position"));
    }
    let think_us = &replay.record.seats[seat].think_us;
    let events = replay.record.events.iter().filter(|event| event.seat == seat);
    let mut restarts = events.filter(|event| event.kind != EventKind::Log).peekable();
    let mut exchanges = Vec::new();
    let mut is_new_process = true;
    let mut is_gone = false;
    replay.walk(end, |referee: &mut dyn Referee, turn| {
        if !referee.to_act().contains(&seat) {
            return Ok(());
        }
        let is_answered = think_us.get(turn).is_some_and(Option::is_some);
        // A reload comes before its turn's input, and a fault after it.
        let precedes = |event: &&Event| {
            (event.turn as usize) < turn + usize::from(event.kind == EventKind::Reload)
        };
        while let Some(event) = restarts.next_if(precedes) {
            is_new_process = true;
            is_gone = event.kind != EventKind::Illegal && think_us.len() <= turn;
        }
        if !is_answered && (is_gone || referee.ask(seat).lines != Lines::NONE) {
            return Ok(());
        }
        let mut input = referee.program_input(seat)?;
        if std::mem::take(&mut is_new_process) {
            input.insert_str(0, &referee.program_opening(seat)?);
        }
        let answer = replay.action(turn, seat).map(|action| referee.program_answer(action));
        exchanges.push(Exchange { input, answer: answer.transpose()? });
        Ok(())
    })?;
    Ok(exchanges)
}
