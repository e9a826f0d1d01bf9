//! A bot with all that makes one file hard to write.
#![deny(warnings)]

#[macro_use]
extern crate tools;

mod dice;
#[path = "other/place.rs"]
mod placed;
#[cfg(feature = "slow")]
mod absent;
#[cfg(test)]
mod tests;

use ::turncoat_plugin_api::{Input, Setup, TextStrategy, Turn};
use tools::{add_inner, shapes::four};

include!("../data/items.in");

#[macro_export]
macro_rules! one {
    () => {
        $crate::dice::ONE
    };
}

#[derive(Default)]
struct Bot {
    word: String,
    factor: f64,
    has_opened: bool,
}

fn chain(mut rest: &[u32]) -> u32 {
    let mut sum = 0;
    while let [first, others @ ..] = rest
        && *first < 9
    {
        sum += if let Some(next) = others.first()
            && *next > 3
            && let Some(less) = next.checked_sub(1)
        {
            less
        } else if let Some(half) = first.checked_div(2)
            && half > 0
        {
            half
        } else {
            100
        };
        rest = others;
    }
    sum
}

impl TextStrategy for Bot {
    fn start(&mut self, setup: &Setup) {
        self.word = setup.param("word", String::new());
        self.factor = setup.param("factor", 1.0);
    }

    fn read(&mut self, input: &mut Input) {
        if !std::mem::replace(&mut self.has_opened, true) {
            input.line();
        }
        input.parse::<u32>();
        input.line();
    }

    fn act(&mut self, _turn: &mut Turn) -> String {
        let numbers = [
            one!(),
            dice::deep::TWO,
            placed::beside::THREE,
            four(),
            add_inner!(0),
            tools::twice!(3),
            seven!(),
            if cfg!(all(feature = "fast", not(feature = "slow"))) { 8 } else { 0 },
            include_str!("../data/nine.txt").trim().parse().unwrap(),
            include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/nine.txt"))[1].into(),
            ELEVEN,
            include!("../data/twelve.in") * 2,
            chain(&[2, 5, 2, 9, 1]) - 1,
            tools::WIDTH,
        ];
        let numbers = numbers.map(|number: u32| number.to_string()).join(" ");
        println!("ROLL {numbers} {} {}", self.word, self.factor);
        "ROLL".into()
    }
}

mod entry {
    turncoat_plugin_api::export_text_strategy!(super::Bot);
}
