//! A replay as a page draws it: a frame for each position, holding what changed since the last.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::arena::Replay;
use crate::contracts::{Cell, SeatResult, SeatTurn, Token};

pub fn film(replay: &Replay) -> Value {
    let (record, profile, start) = (&replay.record, replay.game.profile(), replay.picture(0));
    let mut tokens = Tokens::default();
    let frames = replay.steps().iter().enumerate().map(|(turn, step)| {
        let picture = &step.picture;
        let cells = step.changes.iter().flat_map(|&(index, cell)| [index, code(cell)]);
        let play = |seat: SeatTurn| json!([seat.action, seat.think_us, seat.out]);
        json!({
            "cells": cells.collect::<Vec<_>>(),
            "tokens": tokens.toggled(&picture.tokens),
            "scores": picture.scores,
            "trends": picture.trends,
            "status": picture.status,
            "milestone": picture.milestone,
            "plays": replay.decision(turn).seats.into_iter().map(play).collect::<Vec<_>>(),
        })
    });
    let frames: Vec<Value> = frames.collect();
    let seat = |seat: &SeatResult| {
        let SeatResult { bot, build, score, rank, out, .. } = seat;
        json!({ "bot": bot, "build": build, "score": score, "rank": rank, "out": out })
    };
    json!({
        "game": profile.id,
        "match": record.name.as_ref().unwrap_or(&record.match_id),
        "index": record.index.to_string(),
        "budget_ms": record.budget_ms,
        "pace_ms": profile.pace_ms,
        "measures": profile.measures,
        "seats": record.seats.iter().map(seat).collect::<Vec<_>>(),
        "won": record.won,
        "answer": record.answer,
        "error": record.error,
        "mismatch": replay.mismatch,
        "columns": (0..start.width).map(|x| start.axes.column(x)).collect::<Vec<_>>(),
        "rows": (0..start.height).map(|y| start.axes.row(y)).collect::<Vec<_>>(),
        "lines": (0..start.height).map(|y| start.flip(y)).collect::<Vec<_>>(),
        "axes": start.axes,
        "tokens": tokens.all,
        "events": record.events,
        "frames": frames,
    })
}

/// The kind of cell in the low three bits, and its seat above them.
fn code(cell: Cell) -> u16 {
    match cell {
        Cell::Open => 0,
        Cell::Wall => 1,
        Cell::Spent => 2,
        Cell::Held(seat) => 3 | u16::from(seat) << 3,
        Cell::Near(seat) => 4 | u16::from(seat) << 3,
    }
}

/// Numbers each distinct token, so that one which stays on the board is written only once.
#[derive(Default)]
struct Tokens {
    all: Vec<Token>,
    by_square: HashMap<(u8, u8), Vec<usize>>,
    shown: BTreeSet<usize>,
}

impl Tokens {
    /// The numbers of the tokens that came or went since the last call.
    fn toggled(&mut self, tokens: &[Token]) -> Vec<usize> {
        let shown: BTreeSet<usize> = tokens.iter().map(|&token| self.number(token)).collect();
        let toggled = shown.symmetric_difference(&self.shown).copied().collect();
        self.shown = shown;
        toggled
    }

    fn number(&mut self, token: Token) -> usize {
        let known = self.by_square.entry((token.x, token.y)).or_default();
        known.iter().copied().find(|&number| self.all[number] == token).unwrap_or_else(|| {
            known.push(self.all.len());
            self.all.push(token);
            self.all.len() - 1
        })
    }
}
