//! All seats bid at once, twice, and each scores the sum of its bids. One library holds the rules
//! and a bot.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const TURNS: u32 = 2;

#[derive(Serialize)]
struct Description {
    id: &'static str,
    min_seats: usize,
    max_seats: usize,
    budget_ms: u64,
    max_turns: u32,
}

#[derive(Deserialize)]
struct New {
    seats: usize,
    settings: ByteBuf,
}

#[derive(Deserialize)]
struct Advance {
    actions: Vec<Option<ByteBuf>>,
}

#[derive(Default, Serialize)]
struct Position {
    to_act: Vec<(usize, ByteBuf)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    played: Vec<Option<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    illegal: Vec<(usize, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<Vec<&'static str>>,
}

#[derive(Deserialize)]
struct ReadAction {
    text: String,
}

#[derive(Deserialize)]
struct Check {
    action: ByteBuf,
}

#[derive(Serialize)]
struct Refusal {
    text: &'static str,
    parameter: Option<&'static str>,
    known: Option<Vec<&'static str>>,
}

#[derive(Serialize)]
struct Catalog {
    strategies: Vec<Listing>,
}

#[derive(Serialize)]
struct Listing {
    game: &'static str,
    name: &'static str,
}

#[derive(Deserialize)]
struct Start {
    params: ByteBuf,
}

#[derive(Serialize)]
struct Started {
    known: Option<Vec<&'static str>>,
}

#[derive(Deserialize)]
struct Ask {
    view: ByteBuf,
}

#[derive(Serialize)]
struct Answer {
    action: ByteBuf,
    values: Vec<(u8, u8, f32)>,
    metrics: Vec<(&'static str, f64)>,
    value_names: Vec<(f32, &'static str)>,
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    rmp_serde::from_slice(bytes).unwrap()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).unwrap()
}

fn refusal(text: &'static str, known: Option<&'static str>) -> Vec<u8> {
    encode(&Refusal { text, parameter: None, known: known.map(|name| vec![name]) })
}

const NO_BID: &str = "a bid is a whole number";

fn bid(action: &[u8]) -> Option<u32> {
    rmp_serde::from_slice(action).ok()
}

struct Auction {
    turn: u32,
    panics: bool,
    sums: Vec<f64>,
}

impl Auction {
    fn position(&self) -> Position {
        let seats = (0..self.sums.len()).filter(|_| self.turn < TURNS);
        let to_act = seats.map(|seat| (seat, encode(&self.turn).into())).collect();
        Position { to_act, ..Position::default() }
    }

    fn advance(&mut self, turn: &Advance) -> Position {
        let mut played = Vec::new();
        let mut illegal = Vec::new();
        for (seat, action) in turn.actions.iter().enumerate() {
            let bid = action.as_ref().and_then(|action| bid(action));
            if action.is_some() && bid.is_none() {
                illegal.push((seat, NO_BID.into()));
            }
            self.sums[seat] += f64::from(bid.unwrap_or(0));
            played.push(bid.map(|bid| bid.to_string()));
        }
        self.turn += 1;
        Position { played, illegal, ..self.position() }
    }
}

struct Rules;

impl turncoat_abi::Entry for Rules {
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
        static GAME: Mutex<Auction> =
            Mutex::new(Auction { turn: 0, panics: false, sums: Vec::new() });
        let game = &mut *GAME.lock().unwrap();
        let output = match operation {
            1 => encode(&Description {
                id: "auction",
                min_seats: 1,
                max_seats: 4,
                budget_ms: 0,
                max_turns: 100,
            }),
            2 => {
                let new: New = decode(input);
                let settings: BTreeMap<String, String> = decode(&new.settings);
                let flaw = settings.get("flaw").map(String::as_str);
                if flaw == Some("refusal") {
                    return (2, refusal("the hall is closed", Some("flaw")));
                }
                let sums = vec![0.0; new.seats];
                *game = Auction { turn: 0, panics: flaw == Some("panic"), sums };
                encode(&Position { known: Some(vec!["flaw"]), ..game.position() })
            }
            3 if game.panics => return (3, refusal("the hammer broke", None)),
            3 => encode(&game.advance(&decode(input))),
            4 => encode(&game.sums),
            5 => encode(&()),
            6 => encode(&game.turn),
            7 => encode(&game.turn.to_string()),
            8 => match decode::<ReadAction>(input).text.trim().parse::<u32>() {
                Ok(bid) => encode(&bid),
                Err(_) => return (2, refusal(NO_BID, None)),
            },
            9 | 14 => match bid(input) {
                Some(bid) => encode(&bid.to_string()),
                None => return (2, refusal(NO_BID, None)),
            },
            10 => encode(&["0"; 0]),
            11 if bid(&decode::<Check>(input).action).is_some() => Vec::new(),
            11 => return (2, refusal(NO_BID, None)),
            12 => encode(&Some(ByteBuf::from(encode(&1)))),
            13 => match std::io::stdin().lines().next() {
                Some(line) => encode(&line.unwrap().parse::<u32>().unwrap()),
                None => Vec::new(),
            },
            _ => return (1, Vec::new()),
        };
        (0, output)
    }
}

/// Bids 3 more than the turn's number. With the parameter `words`, its actions are of another type.
struct Bidder;

impl turncoat_abi::Entry for Bidder {
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
        static WORDS: Mutex<bool> = Mutex::new(false);
        let words = &mut *WORDS.lock().unwrap();
        let output = match operation {
            1 => encode(&Catalog { strategies: vec![Listing { game: "auction", name: "bidder" }] }),
            2 => {
                let params: BTreeMap<String, bool> = decode(&decode::<Start>(input).params);
                *words = params.contains_key("words");
                encode(&Started { known: Some(vec!["words"]) })
            }
            3 => {
                let turn: u32 = decode(&decode::<Ask>(input).view);
                encode(&Answer {
                    action: if *words { encode(&"three") } else { encode(&(turn + 3)) }.into(),
                    values: vec![(0, 0, 1.0)],
                    metrics: vec![("turn", turn.into())],
                    value_names: vec![(1.0, "wanted")],
                })
            }
            6 => Vec::new(),
            7 if bid(input).is_some() != *words => Vec::new(),
            7 => return (2, refusal("it is of another type", None)),
            _ => return (1, Vec::new()),
        };
        (0, output)
    }
}

#[unsafe(export_name = "turncoat_game_v1")]
static RULES: turncoat_abi::LibHeader = turncoat_abi::header::<Rules>();

#[unsafe(export_name = "turncoat_plugin_v1")]
static BOT: turncoat_abi::LibHeader = turncoat_abi::header::<Bidder>();
