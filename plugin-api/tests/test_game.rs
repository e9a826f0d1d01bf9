//! `TestGame`, mostly on a game that the API does not know.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Deserialize;
use turncoat_plugin_api::khiva::{Action, Khiva, Position, View};
use turncoat_plugin_api::{Error, Game, Rules, Setup, Start, Strategy, TestGame, Turn};

/// Two seats take turns to add up to 9 to their own total, until one has 20.
struct Race {
    totals: [u64; 2],
    next: usize,
}

impl Game for Race {
    const ID: &'static str = "race";
    type View = ();
    type Action = u64;
}

impl Rules<Race> for Race {
    const SEATS: RangeInclusive<usize> = 2..=2;
    const MAX_TURNS: u32 = 39;

    fn new(_: &Start) -> Result<Self, Error> {
        Ok(Self { totals: [0; 2], next: 0 })
    }

    fn to_act(&self) -> Vec<usize> {
        if self.totals.iter().all(|&total| total < 20) { vec![self.next] } else { vec![] }
    }

    fn view(&self, _: usize) {}

    fn check(&self, _: usize, &step: &u64) -> Result<(), Error> {
        if step <= 9 { Ok(()) } else { Err(Error::new("too far")) }
    }

    fn advance(&mut self, actions: &[Option<u64>]) {
        assert_eq!(actions[1 - self.next], None);
        self.totals[self.next] += actions[self.next].unwrap();
        self.next = 1 - self.next;
    }

    fn scores(&self) -> Vec<f64> {
        self.totals.map(|total| total as f64).into()
    }
}

/// Steps by its seed plus `extra`, and by one more if it has a deadline.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Runner {
    extra: u64,
}

impl Strategy<Race> for Runner {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.extra = setup.params::<Self>()?.extra + setup.seed();
        Ok(())
    }

    fn act(&mut self, (): &(), turn: &mut Turn) -> u64 {
        self.extra + u64::from(turn.deadline().is_some())
    }
}

fn race(setups: impl IntoIterator<Item = Setup>) -> TestGame<Race, Race> {
    let game = TestGame::new(Race::new(&Start::new(0, 2)).unwrap());
    setups.into_iter().fold(game, |game, setup| game.seat(Runner::default(), setup))
}

fn with(name: &str, value: i32) -> Setup {
    Setup::new(2).with_params(&BTreeMap::from([(name, value)])).unwrap()
}

#[test]
fn each_seat_gets_its_seed_its_parameters_and_the_budget() {
    let game = || race([Setup::new(3), with("extra", 3)]);
    assert_eq!(game().play().unwrap().totals, [12, 20]);
    assert_eq!(game().budget(Duration::ZERO).play().unwrap().totals, [16, 24]);
}

#[test]
fn a_game_may_end_on_the_last_turn_that_the_rules_allow() {
    assert_eq!(race([1, 1].map(Setup::new)).play().unwrap().totals, [20, 19]);
}

#[test]
fn an_error_names_the_seat_and_the_cause() {
    for (game, expected) in [
        (race([Setup::new(1), with("exra", 1)]), "seat 1: the strategy has no parameter `exra`"),
        (race([with("extra", -1), Setup::new(1)]), "seat 0: parameter `extra`: "),
        (race([1, 10].map(Setup::new)), "seat 1, turn 1: illegal action: too far"),
        (race([0, 1].map(Setup::new)), "the game is not over after 39 turns"),
        (race([Setup::new(1)]), "the game cannot be played with 1 seat(s)"),
    ] {
        let error = game.play().err().unwrap().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn the_strategies_must_be_as_many_as_the_position_has_seats() {
    struct Builder;

    impl Strategy<Khiva> for Builder {
        fn act(&mut self, _: &View, _: &mut Turn) -> Action {
            Action::Build
        }
    }

    for (map, seats, expected) in
        [(">.>.<", 2, "seat 2 has no strategy"), (">..<", 3, "the game has 2 seats, not 3")]
    {
        let game = TestGame::new(Position::on(map.parse().unwrap(), None));
        let game = (0..seats).fold(game, |game, seed| game.seat(Builder, Setup::new(seed)));
        assert_eq!(game.play().err().unwrap().to_string(), expected);
    }
}
