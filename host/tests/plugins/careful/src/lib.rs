//! A text bot for the dice game that `turncoat new --language python` makes.

use turncoat_plugin_api::{Input, Setup, TextStrategy, Turn, export_text_strategy};

#[derive(Default)]
struct Careful {
    hold: u32,
    goal: Option<u32>,
    at_stake: u32,
    rolls: u32,
}

impl TextStrategy for Careful {
    fn start(&mut self, setup: &Setup) {
        self.hold = setup.param("hold", 20);
    }

    fn read(&mut self, input: &mut Input) {
        if self.goal.is_none() {
            let _seats: usize = input.parse();
            self.goal = Some(input.parse());
        }
        self.at_stake = input.parse();
        let _scores = input.line();
    }

    fn act(&mut self, turn: &mut Turn) -> String {
        turn.note(format_args!("{} rolls so far", self.rolls));
        if self.at_stake < self.hold { "ROLL" } else { "HOLD" }.into()
    }

    fn played(&mut self, answer: &str) {
        self.rolls += u32::from(answer == "ROLL");
    }
}

export_text_strategy!(Careful);
