//! A Khiva plugin whose `restore` is sound or flawed, as its parameter `restore` says. Its state
//! and its actions also depend on the clock and on unseeded chance.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::khiva::{Action, Khiva, View};
use turncoat_plugin_api::{Error, Setup, State, Strategy, Turn, export_strategies};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Params {
    restore: String,
}

#[derive(Default, Clone, Serialize, Deserialize)]
struct Memory {
    last_turn: u32,
    history: Vec<u32>,
    seen: HashSet<u32>,
    visits: HashMap<u32, u32>,
    restores: u32,
    dice: u64,
    saved_at: Option<SystemTime>,
}

#[derive(Default)]
struct Forgetful {
    params: Params,
    memory: Memory,
    put_aside: Option<Memory>,
}

fn chance() -> u64 {
    RandomState::new().hash_one(0)
}

impl Strategy<Khiva> for Forgetful {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.params = setup.params()?;
        Ok(())
    }

    fn act(&mut self, view: &View, _: &mut Turn) -> Action {
        if let Some(memory) = self.put_aside.take() {
            self.memory = memory;
        }
        self.memory.last_turn = view.turn();
        self.memory.history.push(view.turn());
        self.memory.seen.insert(view.turn());
        self.memory.visits.insert(view.turn(), 1);
        if chance().is_multiple_of(2) { Action::Clockwise } else { Action::AntiClockwise }
    }

    fn save(&self) -> Result<State, Error> {
        match self.params.restore.as_str() {
            "nothing" | "later" => State::of(&self.memory),
            "unready" if self.memory.history.is_empty() => panic!("there has been no turn"),
            _ => State::of(&Memory { saved_at: Some(SystemTime::now()), ..self.memory.clone() }),
        }
    }

    fn restore(&mut self, state: &State) -> Result<(), Error> {
        let mut memory = Memory::default();
        state.read_into(&mut memory)?;
        match self.params.restore.as_str() {
            "nothing" => {}
            "later" => self.put_aside = Some(memory),
            "part" => self.memory = Memory { last_turn: 0, ..memory },
            "clipped" => {
                memory.history.truncate(3);
                self.memory = memory;
            }
            _ => self.memory = Memory { restores: memory.restores + 1, dice: chance(), ..memory },
        }
        Ok(())
    }
}

export_strategies!(Khiva: "forgetful" => Forgetful);
