//! Two seats take turns to add 1 or 2 to a total, and whoever reaches the goal wins. The rules use
//! every operation and payload of `turncoat_game_v1`.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Serialize)]
struct Description {
    id: &'static str,
    min_seats: usize,
    max_seats: usize,
    budget_ms: u64,
    max_turns: u32,
    /// No host knows this, and every host must pass over it.
    from_a_later_release: bool,
}

#[derive(Deserialize)]
struct New {
    seed: u64,
    seats: usize,
    settings: ByteBuf,
    map: Option<String>,
}

#[derive(Deserialize)]
struct Advance {
    actions: Vec<Option<ByteBuf>>,
}

#[derive(Default, Serialize)]
struct Position {
    to_act: Vec<(usize, ByteBuf)>,
    played: Vec<Option<String>>,
    illegal: Vec<(usize, String)>,
    known: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct WriteView {
    seat: usize,
    protocol: bool,
}

#[derive(Deserialize)]
struct ReadAction {
    text: String,
    protocol: bool,
}

#[derive(Deserialize)]
struct Check {
    seat: usize,
    action: ByteBuf,
}

#[derive(Serialize)]
struct Scene {
    width: usize,
    height: usize,
    axes: &'static str,
    fills: Vec<Fill>,
    pieces: Vec<Piece>,
    legend: Vec<(Fill, &'static str)>,
    status: String,
    lines: Vec<&'static str>,
    charts: Vec<(&'static str, [f64; 2])>,
    mark: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Fill {
    Empty,
    Solid,
    Dim,
    Seat(u8),
    Tint(u8),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Circle,
    Square,
    Diamond,
    Arrow(u8),
}

#[derive(Serialize)]
struct Piece {
    x: usize,
    y: usize,
    shape: Shape,
    seat: Option<u8>,
    label: &'static str,
    meaning: &'static str,
    hollow: bool,
    crossed: bool,
    highlighted: bool,
}

impl Scene {
    fn of(race: &Race) -> Self {
        let piece = |(x, shape)| Piece {
            x,
            y: 0,
            shape,
            seat: Some(race.mover as u8),
            label: "R",
            meaning: "runner",
            hollow: x == 1,
            crossed: x == 2,
            highlighted: x == 3,
        };
        let shapes = [Shape::Circle, Shape::Square, Shape::Diamond, Shape::Arrow(1)];
        Self {
            width: 5,
            height: 1,
            axes: "chess",
            fills: vec![Fill::Empty, Fill::Solid, Fill::Dim, Fill::Seat(0), Fill::Tint(1)],
            pieces: shapes.into_iter().enumerate().map(piece).collect(),
            legend: vec![(Fill::Solid, "hurdle")],
            status: format!("the total is {}", race.total),
            lines: vec!["first to the goal wins"],
            charts: vec![("total", [race.total as f64; 2])],
            mark: (race.total >= race.goal).then_some("goal"),
        }
    }
}
#[derive(Serialize)]
struct Refusal {
    text: &'static str,
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    rmp_serde::from_slice(bytes).unwrap()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).unwrap()
}

const ILLEGAL: &str = "add 1 or 2";

struct Race {
    total: u64,
    goal: u64,
    mover: usize,
}

impl Race {
    fn position(&self) -> Position {
        let to_act = (self.total < self.goal).then(|| (self.mover, encode(&self.total).into()));
        Position { to_act: to_act.into_iter().collect(), ..Position::default() }
    }

    fn advance(&mut self, turn: &Advance) -> Position {
        let (mut played, mut illegal) = (vec![None, None], Vec::new());
        match turn.actions[self.mover].as_ref().map(|bytes| decode::<u64>(bytes)) {
            Some(step @ (1 | 2)) => {
                self.total += step;
                played[self.mover] = Some(step.to_string());
            }
            Some(_) => illegal.push((self.mover, ILLEGAL.into())),
            None => {}
        }
        self.mover = 1 - self.mover;
        Position { played, illegal, ..self.position() }
    }
}

struct Frozen;

impl turncoat_abi::Entry for Frozen {
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
        static RACE: Mutex<Race> = Mutex::new(Race { total: 0, goal: 0, mover: 0 });
        let race = &mut *RACE.lock().unwrap();
        let refusal = (2, encode(&Refusal { text: ILLEGAL }));
        let output = match operation {
            1 => encode(&Description {
                id: "race",
                min_seats: 2,
                max_seats: 2,
                budget_ms: 60_000,
                max_turns: 100,
                from_a_later_release: true,
            }),
            2 => {
                let new: New = decode(input);
                let settings: BTreeMap<String, u64> = decode(&new.settings);
                let total = new.map.map_or(new.seed % 2, |map| map.trim().parse().unwrap());
                assert_eq!(new.seats, 2);
                *race =
                    Race { total, goal: settings.get("goal").map_or(9, |goal| *goal), mover: 0 };
                encode(&Position { known: Some(vec!["goal".into()]), ..race.position() })
            }
            3 => encode(&race.advance(&decode(input))),
            4 => encode(&[0, 1].map(|seat| f64::from(seat != race.mover))),
            5 => encode(&decode::<Option<usize>>(input).is_none().then(|| Scene::of(race))),
            6 => encode(&race.total),
            7 => {
                let WriteView { seat, protocol } = decode(input);
                let total = race.total;
                encode(&if protocol {
                    format!("seat {seat} at {total}")
                } else {
                    total.to_string()
                })
            }
            8 => {
                let ReadAction { text, protocol } = decode(input);
                match text.strip_prefix(if protocol { "add " } else { "" }).map(str::parse::<u64>) {
                    Some(Ok(step)) => encode(&step),
                    _ => return refusal,
                }
            }
            9 => encode(&decode::<u64>(input).to_string()),
            10 => encode(&["1", "2"]),
            11 => match decode(input) {
                Check { seat, action }
                    if seat == race.mover && matches!(decode(&action), 1 | 2) =>
                {
                    Vec::new()
                }
                _ => return refusal,
            },
            12 => {
                let (_, seed): (usize, u64) = decode(input);
                encode(&Some(ByteBuf::from(encode(&(1 + seed % 2)))))
            }
            _ => return (1, Vec::new()),
        };
        (0, output)
    }
}

#[unsafe(export_name = "turncoat_game_v1")]
static HEADER: turncoat_abi::LibHeader = turncoat_abi::header::<Frozen>();
