//! The text that one seat of a recorded game was sent, and what it answered.

use super::Replay;
use crate::base::{Error, Result};
use crate::contracts::{Event, EventKind, Exchange, Lines, Referee};

/// All that the game had for `seat` before the turn `end`, as a text bot catches up on it.
pub fn past(replay: &Replay, seat: usize, end: usize) -> Result<Vec<Exchange>> {
    let mut exchanges = Vec::new();
    replay.walk(end, |referee, turn| {
        if referee.to_act().contains(&seat) {
            exchanges.push(exchange(replay, referee, turn, seat, exchanges.is_empty())?);
        }
        Ok(())
    })?;
    Ok(exchanges)
}

/// What was really sent of that, with each answer as it was printed. A program that is gone gets
/// nothing more, and one that is started again gets the game's opening again.
pub fn sent(replay: &Replay, seat: usize, end: usize) -> Result<Vec<Exchange>> {
    let game = replay.game();
    if !game.has_text_protocol() {
        return Err(Error::usage(format!("{} is not played through standard input", game.id))
            .hint("--turn N --position"));
    }
    let result = &replay.record.seats[seat];
    let is_program = result.strategy.is_none();
    let events = replay.record.events.iter().filter(|event| event.seat == seat && is_program);
    let mut restarts = events.filter(|event| event.kind != EventKind::Log).peekable();
    let mut exchanges = Vec::new();
    let mut is_new_process = true;
    let mut is_gone = false;
    replay.walk(end, |referee, turn| {
        if !referee.to_act().contains(&seat) {
            return Ok(());
        }
        // A reload comes before its turn's input, and a fault after it.
        let precedes = |event: &&Event| {
            (event.turn as usize) < turn + usize::from(event.kind == EventKind::Reload)
        };
        while let Some(event) = restarts.next_if(precedes) {
            is_new_process = true;
            is_gone = event.kind != EventKind::Illegal && result.think_us.len() <= turn;
        }
        let was_asked = result.think_us.get(turn).is_some_and(Option::is_some);
        if was_asked || !is_gone && referee.ask(seat).lines == Lines::NONE {
            let opens = std::mem::take(&mut is_new_process);
            let mut exchange = exchange(replay, referee, turn, seat, opens)?;
            let is_exact = game.is_dialogue() && referee.ask(seat).lines == Lines::All;
            exchange.answer.iter_mut().filter(|_| !is_exact).for_each(|answer| answer.push('\n'));
            exchanges.push(exchange);
        }
        Ok(())
    })?;
    Ok(exchanges)
}

fn exchange(
    replay: &Replay,
    referee: &mut dyn Referee,
    turn: usize,
    seat: usize,
    opens: bool,
) -> Result<Exchange> {
    let opening = if opens { referee.program_opening(seat)? } else { String::new() };
    let answer = replay.action(turn, seat).map(|action| referee.program_answer(action));
    Ok(Exchange {
        input: opening + &referee.program_input(seat)?,
        is_turn: referee.ask(seat).lines != Lines::NONE,
        answer: answer.transpose()?,
    })
}
