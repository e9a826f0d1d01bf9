//! The operations and payloads of release 0.1, around a strategy whose state counts its turns.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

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
    game: String,
    strategy: String,
    seed: u64,
    params: ByteBuf,
}

#[derive(Serialize)]
struct Started {
    known: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Ask {
    view: ByteBuf,
    micros: Option<u64>,
}

#[derive(Serialize)]
struct Answer {
    action: ByteBuf,
    text: String,
    values: Vec<(u8, u8, f32)>,
    /// No host knows this, and every host must pass over it.
    from_a_later_release: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    state: ByteBuf,
}

#[derive(Serialize)]
struct Refusal {
    text: String,
    parameter: Option<String>,
    known: Option<Vec<String>>,
}

pub type Params = BTreeMap<String, String>;

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    rmp_serde::from_slice(bytes).unwrap()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).unwrap()
}

/// An action and a note, or the text of a panic.
pub type Acted<A> = Result<(A, String), String>;

/// Performs one operation.
pub fn perform<V: DeserializeOwned, A: Serialize>(
    game: &'static str,
    operation: u32,
    input: &[u8],
    act: fn(V, &Params) -> Acted<A>,
) -> (u32, Vec<u8>) {
    static INSTANCE: Mutex<(Params, u64, u32)> = Mutex::new((Params::new(), 0, 0));
    let (params, seed, count) = &mut *INSTANCE.lock().unwrap();
    let output = match operation {
        1 => encode(&Catalog { strategies: vec![Listing { game, name: "frozen" }] }),
        2 => {
            let start: Start = decode(input);
            assert_eq!((start.game.as_str(), start.strategy.as_str()), (game, "frozen"));
            (*params, *seed, *count) = (decode(&start.params), start.seed, 0);
            encode(&Started { known: None })
        }
        3 => {
            let ask: Ask = decode(input);
            *count += 1;
            let (action, note) = match act(decode(&ask.view), params) {
                Ok(acted) => acted,
                Err(text) => return (3, encode(&Refusal { text, parameter: None, known: None })),
            };
            let text =
                format!("{note}; count {count}, seed {seed}, timed {}", ask.micros.is_some());
            encode(&Answer {
                action: encode(&action).into(),
                text,
                values: vec![(1, 0, 0.5)],
                from_a_later_release: true,
            })
        }
        4 => encode(&Saved { state: encode(count).into() }),
        5 => {
            *count = decode(&decode::<Saved>(input).state);
            Vec::new()
        }
        6 => Vec::new(),
        _ => return (1, Vec::new()),
    };
    (0, output)
}
