//! Khiva's referee.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use turncoat_plugin_api::khiva::{Action, Board, MAX_PLAYERS, Score, Step, View};
use turncoat_plugin_api::wire;

use crate::contracts::{
    Axes, Cell, Outcome, Picture, Record, Referee, Reopened, Token, TokenKind, Void,
};

/// In a record, the letter of a seat that faulted.
const NOTHING: char = '-';

/// Khiva's own fields of a record.
#[derive(Serialize, Deserialize)]
struct Details {
    map: Vec<String>,
    #[serde(default)]
    map_name: String,
    max_turns: u32,
    actions: Vec<String>,
}

pub struct Judge {
    start: Board,
    name: String,
    board: Board,
    max_turns: u32,
    turn: u32,
    separated: bool,
    last: Step,
    /// One per seat and turn.
    letters: String,
}

impl Judge {
    pub fn new(board: Board, name: String, max_turns: Option<u32>) -> Self {
        let max_turns = max_turns.unwrap_or(board.turn_limit());
        let (separated, last) = (board.is_separated(), Step::default());
        Self {
            start: board,
            name,
            board,
            max_turns,
            turn: 0,
            separated,
            last,
            letters: String::new(),
        }
    }

    fn seats(&self) -> std::ops::Range<usize> {
        0..self.board.players().len()
    }

    fn seen_by(&self, seat: usize) -> Option<View> {
        View::new(self.board, seat, self.turn, self.max_turns).ok()
    }

    fn scores(&self) -> Vec<Score> {
        self.seats().map(|seat| self.board.score(seat)).collect()
    }
}

impl Referee for Judge {
    fn turn(&self) -> u32 {
        self.turn
    }

    fn is_over(&self) -> bool {
        self.separated || self.turn >= self.max_turns
    }

    fn plays_on_without_a_seat(&self) -> bool {
        true
    }

    fn view(&self, seat: usize) -> Vec<u8> {
        wire::encode(&self.seen_by(seat))
    }

    fn position(&self, seat: usize) -> String {
        self.seen_by(seat).map(|view| view.to_string()).unwrap_or_default()
    }

    fn check(&self, action: &[u8]) -> Result<(), String> {
        wire::decode::<Action>(action)
            .map(drop)
            .map_err(|error| format!("its answer is no action: {error}"))
    }

    fn advance(&mut self, actions: &[Option<Vec<u8>>], _thought: Duration) -> Result<(), Void> {
        let mut played = [None; MAX_PLAYERS];
        for (played, action) in played.iter_mut().zip(actions) {
            *played = action.as_deref().and_then(|action| wire::decode(action).ok());
            self.letters.push(played.map_or(NOTHING, Action::letter));
        }
        self.last = self.board.step(&played);
        self.separated = self.last.any_built() && self.board.is_separated();
        self.turn += 1;
        Ok(())
    }

    fn picture(&self) -> Picture {
        let (board, scores) = (&self.board, self.scores());
        let (width, height) = (board.width(), board.height());
        let mut cells = vec![Cell::Wall; width * height];
        let mut paint = |squares: turncoat_plugin_api::khiva::Squares, cell| {
            squares.iter().for_each(|square| {
                cells[usize::from(square.y) * width + usize::from(square.x)] = cell
            });
        };
        paint(board.floor(), Cell::Spent);
        board.players().iter().for_each(|player| paint(board.area(player.square), Cell::Open));
        let (mut tokens, mut trends) = (Vec::new(), Vec::new());
        for (index, player) in board.players().iter().enumerate() {
            let (seat, territory) = (index as u8, board.territory(index));
            paint(
                territory,
                if scores[index].players() == 1 { Cell::Held(seat) } else { Cell::Near(seat) },
            );
            trends.push(territory.len() as f64);
            let kind = TokenKind::Player {
                seat,
                facing: player.facing as u8,
                cancelled: self.last.cancelled(index),
            };
            tokens.push(Token { x: player.square.x, y: player.square.y, kind });
            if self.last.built(index) {
                tokens.push(Token {
                    x: player.ahead().x,
                    y: player.ahead().y,
                    kind: TokenKind::Built { seat },
                });
            }
        }
        let ending = if self.separated { ", all walled off" } else { "" };
        Picture {
            width,
            height,
            axes: Axes::Screen,
            cells,
            tokens,
            scores: scores.into_iter().map(Score::value).collect(),
            trends,
            status: format!("turn {} of {}{ending}", self.turn, self.max_turns),
            milestone: self.last.any_built().then_some("wall"),
        }
    }

    fn outcome(&self, out: &[bool]) -> Outcome {
        let scores = self.scores();
        let merit = |seat: usize| (!out[seat]).then_some(scores[seat]);
        let rank =
            |seat| 1 + self.seats().filter(|&other| merit(other) > merit(seat)).count() as u32;
        let turns = self.letters.as_bytes().chunks(self.seats().len());
        let details = Details {
            map: self.start.to_string().lines().map(str::to_owned).collect(),
            map_name: self.name.clone(),
            max_turns: self.max_turns,
            actions: turns.map(|turn| String::from_utf8_lossy(turn).into_owned()).collect(),
        };
        let (ranks, scores) =
            (self.seats().map(rank).collect(), scores.iter().map(|score| score.value()).collect());
        Outcome { scores, ranks, ..Outcome::with_details(&details) }
    }
}

pub fn reopen(record: &Record) -> Result<Reopened, String> {
    let details = Details::deserialize(Value::Object(record.details.clone()))
        .map_err(|error| error.to_string())?;
    let board: Board =
        details.map.join("\n").parse().map_err(|error| format!("its map is damaged: {error}"))?;
    let seats = record.seats.len();
    if board.players().len() != seats {
        return Err(format!(
            "it has {seats} seats, but its map has {} starts",
            board.players().len()
        ));
    }
    let turn = |(turn, letters): (usize, &String)| {
        let known = |letter| letter == NOTHING || Action::from_letter(letter).is_some();
        if letters.len() != seats || !letters.chars().all(known) {
            return Err(format!(
                "the actions of turn {turn} are {letters:?}, and not one letter per seat"
            ));
        }
        Ok(letters
            .chars()
            .map(|letter| Action::from_letter(letter).map(|action| wire::encode(&action)))
            .collect())
    };
    let actions = details.actions.iter().enumerate().map(turn).collect::<Result<_, _>>()?;
    Ok(Reopened {
        referee: Box::new(Judge::new(board, details.map_name, Some(details.max_turns))),
        actions,
    })
}
