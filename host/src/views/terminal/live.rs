//! A game as it is played. A thread of its own reads keys and draws, so that a slow terminal holds
//! no game up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use super::booth::{Booth, Order};
use super::scene::Message;
use super::screen::Screen;
use super::{Human, layout};
use crate::base::interrupt::GLANCE;
use crate::base::notice::{self, Diversion};
use crate::base::{Problem, Result, lock};
use crate::contracts::{Budget, Decision, Direction, Entrant, Game, Picture, Spectator};

/// The notices that are printed again when the view closes.
const LAST_NOTICES: usize = 8;

/// Builds the bot of this name, which may take long.
type Summon = dyn Fn(&str) -> Result<Arc<dyn Entrant>> + Send + Sync;

pub struct LiveSetup {
    pub game: &'static dyn Game,
    pub title: String,
    pub budget: Budget,
    /// The time per turn to begin with.
    pub pace: Duration,
    pub human: Human,
    /// The names that a seat can be swapped to.
    pub bench: Vec<String>,
    pub summon: Box<Summon>,
    pub can_restart: bool,
}

pub struct Live {
    shared: Arc<Shared>,
    drawing: Option<JoinHandle<()>>,
    diversion: Option<Diversion>,
}

/// Where the game's thread and the drawing thread meet. Nobody writes to the terminal under the lock.
pub struct Shared {
    booth: Mutex<Booth>,
    woken: Condvar,
    /// Whether the booth has changed since the last frame.
    changed: AtomicBool,
    closing: AtomicBool,
}

impl Shared {
    fn change<T>(&self, change: impl FnOnce(&mut Booth) -> T) -> T {
        let outcome = change(&mut lock(&self.booth));
        self.changed.store(true, Ordering::SeqCst);
        self.woken.notify_all();
        outcome
    }

    /// Waits until `ready` has an outcome. Its `Err` is the longest to go without asking again.
    fn wait<T>(&self, mut ready: impl FnMut(&mut Booth) -> Result<T, Duration>) -> T {
        let mut booth = lock(&self.booth);
        loop {
            match ready(&mut booth) {
                Ok(outcome) => return outcome,
                Err(time) => {
                    booth = self
                        .woken
                        .wait_timeout(booth, time)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0
                }
            }
        }
    }

    /// The text of a person's action for `seat`, or `None` if the game is given up.
    pub fn ask(&self, seat: usize, refusal: Option<String>) -> Option<String> {
        self.change(|booth| {
            (booth.desk.asked, booth.desk.refusal, booth.look.seat) = (Some(seat), refusal, seat)
        });
        let text = self.wait(|booth| match booth.is_given_up() {
            true => Ok(None),
            false => booth.desk.entered.pop_front().map(Some).ok_or(GLANCE),
        });
        self.change(|booth| booth.desk.asked = None);
        text
    }
}

impl Live {
    pub fn open(setup: LiveSetup) -> Result<Self> {
        let (woken, changed, closing) = Default::default();
        let shared =
            Arc::new(Shared { booth: Mutex::new(Booth::new(&setup)), woken, changed, closing });
        setup.human.attach(&shared);
        let screen = Screen::open()?;
        let (drawn, told, summon) =
            (Arc::clone(&shared), Arc::clone(&shared), Arc::from(setup.summon));
        let drawing = Builder::new().spawn(move || run(screen, &drawn, &summon));
        let drawing = drawing
            .map_err(|error| Problem::new(format!("cannot start the live view: {error}")))?;
        let diversion = Diversion::new(move |text| told.change(|booth| booth.tell(text)));
        Ok(Self { shared, drawing: Some(drawing), diversion: Some(diversion) })
    }

    pub fn restart_wanted(&self) -> bool {
        lock(&self.shared.booth).restart
    }

    /// Whether a restart was wanted. It no longer is.
    pub fn take_restart(&self) -> bool {
        self.shared.change(|booth| std::mem::take(&mut booth.restart))
    }

    /// Shows a few lines under the board, or none for `""`.
    pub fn set_result(&self, text: &str) {
        self.shared.change(|booth| {
            booth.scene.banner = (!text.is_empty()).then(|| Message::new(text, None))
        });
    }
}

impl Spectator for Live {
    fn show(&self, index: u64, turn: u32, picture: Picture, decision: Decision) {
        if lock(&self.shared.booth).follows_a_person(index) {
            self.shared.change(|booth| booth.lingers = true);
            self.shared.wait(|booth| {
                if booth.lingers && !booth.is_given_up() { Err(GLANCE) } else { Ok(()) }
            });
        }
        self.shared.change(|booth| {
            booth.lingers = false;
            booth.show(index, turn, picture, decision);
        });
    }

    fn direct(&self, since: Instant) -> Direction {
        self.shared.wait(|booth| {
            let left = booth.time_left(since);
            booth.direction(since).ok_or(left.unwrap_or(GLANCE).min(GLANCE))
        })
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.shared.closing.store(true, Ordering::SeqCst);
        // The thread restores the terminal as it ends, and a panic there has been reported.
        let _ = self.drawing.take().map(JoinHandle::join);
        self.diversion = None;
        let messages = std::mem::take(&mut lock(&self.shared.booth).scene.messages);
        for message in &messages[messages.len().saturating_sub(LAST_NOTICES)..] {
            notice::say(&message.text);
        }
    }
}

fn run(mut screen: Screen, shared: &Arc<Shared>, summon: &Arc<Summon>) {
    while !shared.closing.load(Ordering::SeqCst) {
        if let Some(mut frame) = screen.next_frame(shared.changed.load(Ordering::SeqCst)) {
            shared.changed.store(false, Ordering::SeqCst);
            {
                let booth = &mut *lock(&shared.booth);
                booth.compose();
                layout::draw(&mut frame, &booth.scene, &mut booth.look);
            }
            screen.show(frame);
        }
        for key in screen.keys() {
            if let Some(order) = shared.change(|booth| booth.press(key)) {
                fetch(order, shared, summon);
            }
        }
    }
}

/// Builds a bot on a thread of its own, and lines it up for its seat.
fn fetch((seat, name): Order, shared: &Arc<Shared>, summon: &Arc<Summon>) {
    // A build that outlasts the view must not keep a person's seat attached to it.
    let (shared, summon) = (Arc::downgrade(shared), Arc::clone(summon));
    let started = Builder::new().spawn(move || match (summon(&name), shared.upgrade()) {
        (Ok(entrant), Some(shared)) => shared.change(|booth| {
            booth.swaps.push_back((seat, entrant));
            booth.tell(&format!("{name} takes seat {seat} at the next turn"));
        }),
        (Err(problem), Some(_)) => notice::error(&problem),
        (_, None) => {}
    });
    if let Err(error) = started {
        notice::error(&Problem::new(format!("cannot swap seat {seat}: {error}")));
    }
}
