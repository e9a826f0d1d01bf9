//! A plugin for both games that misbehaves as its parameters say. Its state counts its turns.

use std::cell::RefCell;
use std::hint::black_box;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::Deserialize;
use turncoat_plugin_api::khiva::{self, Action, Khiva};
use turncoat_plugin_api::radio_spies::{self, RadioSpies, Square};
use turncoat_plugin_api::{Error, Setup, State, Strategy, Turn, export_strategies};

/// Tests patch the last byte to get another build without compiling one: `C` and `A` play that
/// letter, `S` cannot read the others' state, `P` panics on every turn, `R` refuses to start, and
/// `H` hangs while it loads.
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
    /// Where children's process numbers go. If set for radio-spies, it misbehaves only once.
    file: PathBuf,
    /// The command through which children are started.
    detach: String,
    /// How long each turn has a core for.
    think_us: u64,
    /// How long each turn sleeps.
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
        if self.params.think_us + self.params.sleep_us > 0 {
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
        self.misbehaving = self.params.turns.contains(&number);
        if self.misbehaving {
            self.misbehave();
        }
    }

    fn take_time(&self) {
        let is_done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            for _ in 0..self.params.spinners {
                scope.spawn(|| while !is_done.load(Ordering::Relaxed) {});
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
}

impl Strategy<Khiva> for Unruly {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.begin(setup)
    }

    fn act(&mut self, view: &khiva::View, turn: &mut Turn) -> Action {
        self.take_turn(view.turn(), turn);
        if flavour() == b'C' { Action::Clockwise } else { Action::AntiClockwise }
    }

    fn save(&self) -> Result<State, Error> {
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

    fn restore(&mut self, state: &State) -> Result<(), Error> {
        if flavour() == b'S' {
            state.read_into(&mut String::new())
        } else {
            state.read_into(&mut self.count)
        }
    }
}

impl Strategy<RadioSpies> for Unruly {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.begin(setup)
    }

    fn act(&mut self, view: &radio_spies::View, turn: &mut Turn) -> Square {
        if self.params.turns.contains(&view.turn())
            && self.params.file.is_absolute()
            && std::fs::File::create_new(&self.params.file).is_err()
        {
            self.params.turns.clear();
        }
        self.take_turn(view.turn(), turn);
        match self.params.mischief.as_str() {
            "repeat" if self.misbehaving => view.probes()[0].square,
            "stray" if self.misbehaving => Square::new(200, 0),
            _ => view.unprobed().next().unwrap(),
        }
    }
}

export_strategies!(Khiva: "unruly" => Unruly; RadioSpies: "unruly" => Unruly);
