//! A plugin for several games that misbehaves as its parameters say. Its state counts its turns.

use std::cell::RefCell;
use std::hint::black_box;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::export::{AsText, Text};
use turncoat_plugin_api::khiva::{self, Action, Khiva};
use turncoat_plugin_api::radio_spies::{self, RadioSpies, Square};
use turncoat_plugin_api::{
    Error, Game, Input, Setup, State, Strategy, TextStrategy, Turn, export_strategies,
};

/// Tests patch the last byte to get another build without compiling one: `C` and `A` play that
/// letter, `S` cannot read the others' state, `P` panics on every turn, `R` refuses to start,
/// `H` hangs while it loads, and `L` while it catches up.
static FLAVOUR: [u8; 17] = *b"unruly flavour: C";

fn flavour() -> u8 {
    black_box(&FLAVOUR)[16]
}

#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn on_load() {
        if flavour() == b'H' {
            spin();
        }
    }
    on_load
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Params {
    mischief: String,
    /// The turns on which it misbehaves.
    turns: Vec<u32>,
    /// Where children's process numbers go.
    file: PathBuf,
    /// A file that it makes as it misbehaves. While that exists, it behaves.
    once: Option<PathBuf>,
    /// Which of its legal actions it plays.
    choice: usize,
    /// The command through which children are started.
    detach: String,
    /// How long it has a core for, on its `turns` or else on all.
    think_us: u64,
    /// How long it then sleeps.
    sleep_us: u64,
    /// How many threads of its own spin meanwhile.
    spinners: u8,
    /// Whether it notes its count, its seed and its process.
    chatty: bool,
}

#[derive(Default)]
struct Unruly {
    params: Params,
    seed: u64,
    count: u32,
    misbehaving: bool,
}

fn spin() -> ! {
    loop {
        std::hint::spin_loop();
    }
}

/// This thread's.
fn time_on_a_core() -> Duration {
    const THREAD_CLOCK: i32 = if cfg!(target_os = "macos") { 16 } else { 3 };
    unsafe extern "C" {
        safe fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32;
    }
    let mut time = [0; 2];
    assert_eq!(clock_gettime(THREAD_CLOCK, &mut time), 0);
    Duration::new(time[0] as u64, time[1] as u32)
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { recurse(depth + 1) + black_box([depth; 64])[7] }
}

thread_local!(static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

impl Unruly {
    fn take_turn(&mut self, number: u32, turn: &mut Turn) {
        let is_first_time = |once: &PathBuf| std::fs::File::create_new(once).is_ok();
        self.misbehaving = self.params.turns.contains(&number)
            && self.params.once.as_ref().is_none_or(is_first_time);
        let takes_time = self.misbehaving || self.params.turns.is_empty();
        if takes_time && self.params.think_us + self.params.sleep_us > 0 {
            self.take_time();
        }
        self.count += 1;
        if self.params.chatty {
            turn.note(format_args!(
                "count {} seed {} pid {}",
                self.count,
                self.seed,
                std::process::id()
            ));
        }
        assert!(flavour() != b'P', "this flavour cannot play");
        if self.misbehaving {
            self.misbehave();
        }
    }

    fn take_time(&self) {
        let is_done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            for _ in 0..self.params.spinners {
                scope.spawn(|| {
                    while !is_done.load(Ordering::Relaxed) {
                        std::hint::spin_loop()
                    }
                });
            }
            let end = time_on_a_core() + Duration::from_micros(self.params.think_us);
            while time_on_a_core() < end {}
            std::thread::sleep(Duration::from_micros(self.params.sleep_us));
            is_done.store(true, Ordering::Relaxed);
        });
    }

    fn misbehave(&self) {
        match self.params.mischief.as_str() {
            "loop" => spin(),
            "sleep" => std::thread::sleep(Duration::from_secs(3600)),
            "panic" => panic!("the plan has a hole"),
            // SAFETY: none; the crash is the point.
            "segfault" => unsafe { black_box(8 as *mut u8).write_volatile(1) },
            "exit" => std::process::exit(7),
            "overflow" => drop(black_box(recurse(0))),
            "print" => print!("half a line \u{1b}[2J{:?}", std::env::var("TURNCOAT_TOKEN")),
            "flood" => loop {
                print!("{:x<4096}", "");
            },
            "chatter" => print!("{}", "x".repeat(300_000)),
            "allocate" => loop {
                black_box(vec![1u8; 1 << 20]).leak();
            },
            "cores" => print!("{} cores", std::thread::available_parallelism().unwrap()),
            "stdin" => assert_eq!(std::io::stdin().read(&mut [0]).unwrap(), 0),
            "thread" => {
                SCRATCH.with_borrow_mut(|scratch| scratch.push(1));
                std::thread::spawn(|| SCRATCH.with_borrow_mut(|_| spin()));
            }
            mischief @ ("children" | "children-then-hang") => {
                let script = format!(
                    "{} sleep 600 & echo $! {} >> {:?}",
                    self.params.detach,
                    std::process::id(),
                    self.params.file
                );
                std::process::Command::new("sh").args(["-c", &script]).status().unwrap();
                if mischief.ends_with("hang") {
                    spin();
                }
            }
            _ => {}
        }
    }

    fn begin(&mut self, setup: &Setup) -> Result<(), Error> {
        (self.params, self.seed) = (setup.params()?, setup.seed());
        if flavour() == b'R' { Err(Error::new("this flavour will not start")) } else { Ok(()) }
    }

    fn is_straying(&self) -> bool {
        self.misbehaving && self.params.mischief == "stray"
    }

    fn choose<T: Copy>(&self, actions: &[T]) -> T {
        actions[self.params.choice % actions.len()]
    }

    fn state(&self) -> Result<State, Error> {
        match self.params.mischief.as_str() {
            "hang-in-save" if self.misbehaving => spin(),
            "slow-save" if self.misbehaving => {
                std::thread::sleep(Duration::from_secs(3));
                State::of(&self.count)
            }
            "hoard" if self.misbehaving => State::of(&"x".repeat(17 << 20)),
            _ => State::of(&self.count),
        }
    }

    fn take_state(&mut self, state: &State) -> Result<(), Error> {
        if flavour() == b'S' {
            state.read_into(&mut String::new())
        } else {
            state.read_into(&mut self.count)
        }
    }
}

/// The methods of a strategy that are the same in every game.
macro_rules! life_cycle {
    () => {
        fn start(&mut self, setup: &Setup) -> Result<(), Error> {
            self.begin(setup)
        }

        fn save(&self) -> Result<State, Error> {
            self.state()
        }

        fn restore(&mut self, state: &State) -> Result<(), Error> {
            self.take_state(state)
        }
    };
}

impl Strategy<Khiva> for Unruly {
    life_cycle!();

    fn act(&mut self, view: &khiva::View, turn: &mut Turn) -> Action {
        self.take_turn(view.turn(), turn);
        let rotation = if flavour() == b'C' { Action::Clockwise } else { Action::AntiClockwise };
        self.choose(&[rotation, Action::Move, Action::Build])
    }
}

impl Strategy<RadioSpies> for Unruly {
    life_cycle!();

    fn act(&mut self, view: &radio_spies::View, turn: &mut Turn) -> Square {
        self.take_turn(view.turn(), turn);
        match self.params.mischief.as_str() {
            "repeat" if self.misbehaving => view.probes()[0].square,
            _ if self.is_straying() => Square::new(200, 0),
            _ => self.choose(&view.unprobed().collect::<Vec<_>>()),
        }
    }
}

// In the next two games, `turns` count only its own. It knows their types, and not their rules.

#[derive(Serialize, Deserialize)]
struct Nim {
    left: u32,
}

impl Game for Nim {
    const ID: &'static str = "nim";
    type View = Self;
    type Action = u32;
}

impl Strategy<Nim> for Unruly {
    life_cycle!();

    fn act(&mut self, pile: &Nim, turn: &mut Turn) -> u32 {
        self.take_turn(self.count, turn);
        let best = (pile.left % 4).max(1);
        if self.is_straying() { 4 } else { self.choose(&[1, 2, 3, best]).min(pile.left) }
    }
}

#[derive(Serialize, Deserialize)]
struct TicTacToe {
    marks: [Option<usize>; 9],
    blocked: usize,
    turn: usize,
}

impl Game for TicTacToe {
    const ID: &'static str = "tic-tac-toe";
    type View = Self;
    type Action = usize;
}

impl Strategy<TicTacToe> for Unruly {
    life_cycle!();

    fn act(&mut self, board: &TicTacToe, turn: &mut Turn) -> usize {
        self.take_turn(self.count, turn);
        let free =
            (0..9).filter(|&square| square != board.blocked && board.marks[square].is_none());
        if self.is_straying() { board.blocked } else { self.choose(&free.collect::<Vec<_>>()) }
    }
}

/// Nim as text. It counts its turns as it hears what it played, and so also as it catches up.
#[derive(Default)]
struct Reader {
    unruly: Unruly,
    left: u32,
    played: Vec<String>,
}

impl TextStrategy for Reader {
    fn start(&mut self, setup: &Setup) {
        Strategy::<Nim>::start(&mut self.unruly, setup).unwrap();
    }

    fn read(&mut self, input: &mut Input) {
        self.left = input.parse();
    }

    fn act(&mut self, turn: &mut Turn) -> String {
        self.unruly.count = self.played.len() as u32;
        let taken = Strategy::<Nim>::act(&mut self.unruly, &Nim { left: self.left }, turn);
        if self.unruly.params.chatty {
            turn.note(format_args!("played {}", self.played.concat()));
        }
        format!("{taken}\n")
    }

    fn played(&mut self, answer: &str) {
        self.played.push(answer.to_owned());
        match flavour() {
            b'S' => panic!("this flavour cannot catch up"),
            b'L' => spin(),
            _ => Strategy::<Nim>::save(&self.unruly).map(drop).unwrap(),
        }
    }
}

export_strategies!(
    Text: "unruly" => AsText<Reader>;
    Khiva: "unruly" => Unruly;
    RadioSpies: "unruly" => Unruly;
    Nim: "unruly" => Unruly;
    TicTacToe: "unruly" => Unruly
);
