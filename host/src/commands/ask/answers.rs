//! Feeds a bot the turns of a recorded seat, and finds out how far its answers can be trusted.
//!
//! The game goes on as recorded, whatever the bot plays. Once it has played otherwise, a bot that
//! keeps its own picture of the game may be answering for another position.

use std::time::Duration;

use crate::base::{Result, interrupt};
use crate::bots::Bot;
use crate::builds::Code;
use crate::contracts::{Choice, Fault, Lines, Notes, Player, Referee, Seat, Timing, play_turns};
use crate::records::{Replay, seat_text};

pub struct Questions<'a> {
    pub replay: &'a Replay,
    pub seat: usize,
    pub bot: &'a Bot,
    pub timing: Timing,
}

/// What the bot made of one turn. Actions are as a person reads them.
pub struct Reply {
    pub turn: usize,
    pub recorded: Option<String>,
    pub action: Result<String, Fault>,
    pub thought: Duration,
    pub log: String,
}

impl Reply {
    pub fn differs(&self) -> bool {
        self.action.is_err() || self.action.as_ref().ok() != self.recorded.as_ref()
    }
}

/// Why a bot that remembers earlier turns may have lost track of the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Its next input is the same whichever of the two actions is played.
    NotTold,
    /// It is a program, and the host cannot know whether its text holds the whole position.
    MayNotBeTold,
}

impl Questions<'_> {
    /// The replies of one instance of the bot, up to and with `last`, if that is given.
    pub fn ask(&self, last: Option<usize>) -> Result<Vec<Reply>> {
        let mut seat = self.new_seat();
        let mut replies = Vec::new();
        if let Some(turn) = last.filter(|_| self.bot.newest().is_text_bot()) {
            let joined = seat.join(Some(&seat_text::past(self.replay, self.seat, turn)?))?;
            let mut referee = self.replay.referee_at(turn)?;
            return Ok(Vec::from_iter(match joined {
                Ok(()) => self.reply(&mut *seat, &mut *referee, turn)?,
                Err(fault) => Some(self.reply_of(turn, Err(fault), Duration::ZERO, String::new())),
            }));
        }
        let mut end = self.replay.walk(last.unwrap_or(self.replay.turns()), |referee, turn| {
            if self.is_asked(referee, turn) {
                replies.extend(self.reply(&mut *seat, referee, turn)?);
            }
            Ok(())
        })?;
        if let Some(turn) = last {
            replies.extend(self.reply(&mut *seat, &mut *end, turn)?);
        }
        Ok(replies)
    }

    fn is_asked(&self, referee: &dyn Referee, turn: usize) -> bool {
        let is_out = self.replay.plays(turn)[self.seat].out;
        !interrupt::is_raised() && !is_out && referee.to_act().contains(&self.seat)
    }

    fn new_seat(&self) -> Box<dyn Seat> {
        let mut seat = self.bot.seat();
        seat.begin(self.replay.record.seats[self.seat].seed);
        seat
    }

    /// There is none if the turn needs no answer, or the bot is gone.
    fn reply(
        &self,
        seat: &mut dyn Seat,
        referee: &mut dyn Referee,
        turn: usize,
    ) -> Result<Option<Reply>> {
        let mut notes = Notes::default();
        if seat.past().is_some() && referee.ask(self.seat).lines != Lines::NONE {
            let recorded = self.replay.action(turn, self.seat);
            seat.overrule(recorded.map(|action| referee.program_answer(action)).transpose()?);
        }
        let Some(answer) = seat.ask_and_check(referee, self.seat, self.timing, &mut notes)? else {
            return Ok(None);
        };
        let action = match answer.action {
            Ok(action) => Ok(referee.action_text(&action)?),
            Err(fault) => Err(fault),
        };
        Ok(Some(self.reply_of(turn, action, answer.thought, notes.output.text())))
    }

    fn reply_of(
        &self,
        turn: usize,
        action: Result<String, Fault>,
        thought: Duration,
        log: String,
    ) -> Reply {
        let recorded = self.replay.plays(turn).into_iter().nth(self.seat).and_then(|it| it.action);
        Reply { turn, recorded, action, thought, log }
    }

    /// What speaks against the `replies` after the first that differs from the record.
    pub fn doubt(&self, replies: &[Reply]) -> Result<Option<Doubt>> {
        // A text bot is told what was played in place of its answers.
        let first = replies.iter().position(Reply::differs);
        let Some(first) = first.filter(|_| !self.bot.newest().is_text_bot()) else {
            return Ok(None);
        };
        // A record cannot tell what an external referee would have sent after another answer.
        let can_tell = !self.replay.game().is_dialogue();
        let doubt = if can_tell && self.is_never_told(&replies[first..])? {
            Doubt::NotTold
        } else if self.reads_lines() {
            Doubt::MayNotBeTold
        } else {
            return Ok(None);
        };
        Ok(self.remembers(&replies[first + 1..])?.then_some(doubt))
    }

    fn reads_lines(&self) -> bool {
        matches!(self.bot.newest().code, Code::Program(_, protocol) if protocol.files().is_none())
    }

    /// Whether a new instance of the bot, given only the one turn, departs from any of `replies`.
    fn remembers(&self, replies: &[Reply]) -> Result<bool> {
        for reply in replies.iter().take_while(|_| !interrupt::is_raised()) {
            let mut referee = self.replay.referee_at(reply.turn)?;
            let fresh = self.reply(&mut *self.new_seat(), &mut *referee, reply.turn)?;
            let fresh = fresh.and_then(|fresh| fresh.action.ok());
            if fresh.is_none() || fresh != reply.action.clone().ok() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the seat's next input was seen to be the same after another action, and never to differ.
    fn is_never_told(&self, replies: &[Reply]) -> Result<bool> {
        let mut was_the_same = false;
        for reply in replies.iter().filter(|reply| reply.differs()) {
            let (Ok(action), Some(recorded)) = (&reply.action, &reply.recorded) else { continue };
            let after_own = self.next_input(reply.turn, action)?;
            let after_recorded = self.next_input(reply.turn, recorded)?;
            match after_own.zip(after_recorded) {
                Some((own, recorded)) if own != recorded => return Ok(false),
                Some(_) => was_the_same = true,
                None => {}
            }
        }
        Ok(was_the_same)
    }

    /// What the seat is given next if it plays `action` in `turn`, and the others play as recorded.
    /// There is nothing if they cannot, or if it is not asked again.
    fn next_input(&self, turn: usize, action: &String) -> Result<Option<Vec<u8>>> {
        let mut input = None;
        let mut choose = |referee: &mut dyn Referee, seat: usize| {
            let now = referee.turn() as usize;
            if now >= self.replay.turns() {
                return Ok(Choice::Stop);
            } else if seat == self.seat && now > turn {
                input = Some(self.input(referee)?);
                return Ok(Choice::Stop);
            }
            let plays = self.replay.plays(now);
            let text = if seat == self.seat { Some(action) } else { plays[seat].action.as_ref() };
            let Some(text) = text else { return Ok(Choice::Pass) };
            Ok(match referee.parse_action(text)? {
                Ok(action) if referee.check(seat, &action)?.is_ok() => Choice::Act(action),
                _ => Choice::Stop,
            })
        };
        let mut referee = self.replay.referee_at(turn)?;
        play_turns(&mut *referee, self.replay.record.seats.len(), &mut choose)?;
        Ok(input)
    }

    fn input(&self, referee: &mut dyn Referee) -> Result<Vec<u8>> {
        match self.reads_lines() {
            true => Ok(referee.program_input(self.seat)?.into_bytes()),
            false => Ok(referee.view(self.seat)),
        }
    }
}
