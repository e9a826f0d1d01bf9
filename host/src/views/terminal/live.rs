//! A game as it is played. A thread of its own reads keys and draws, so that a slow terminal holds
//! no game up.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use turncoat_plugin_api::Scene;

use super::live_state::{LiveState, SwapRequest};
use super::screen::Screen;
use super::shared_state::SharedState;
use super::view_state::Message;
use super::{Human, layout};
use crate::base::interrupt::{POLL_INTERVAL, Stop};
use crate::base::notice::{self, Diversion, Level};
use crate::base::{Error, Result, lock};
use crate::contracts::{Budget, Decision, Direction, GameInfo, Player, Spectator};

/// The notices that are printed again when the view closes.
const LAST_NOTICES: usize = 8;

/// Builds the bot of this name, which may take long.
type BuildPlayer = dyn Fn(&str) -> Result<Arc<dyn Player>> + Send + Sync;

/// Builds substitutes for the match that has this stop.
type Substitutes = Mutex<(Arc<BuildPlayer>, Stop)>;

pub struct LiveSetup {
    pub game: GameInfo,
    pub title: String,
    pub budget: Budget,
    /// The time per turn to begin with.
    pub pace: Duration,
    pub human: Human,
    /// The names that a seat can be swapped to.
    pub substitutes: Vec<String>,
    pub build_player: Box<BuildPlayer>,
    pub can_restart: bool,
    pub stop: Stop,
}

pub struct Live {
    shared: Arc<SharedState>,
    substitutes: Arc<Substitutes>,
    drawing: Option<JoinHandle<()>>,
    diversion: Option<Diversion>,
}

impl Live {
    pub fn open(setup: LiveSetup) -> Result<Self> {
        let LiveSetup { game, title, budget, pace, substitutes, can_restart, .. } = setup;
        let mut state =
            LiveState::new(game.controls, title, budget, pace, substitutes, can_restart);
        state.stop = setup.stop.clone();
        let shared = Arc::new(SharedState::new(state));
        setup.human.attach(&shared);
        let screen = Screen::open()?;
        let substitutes = Arc::new(Mutex::new((Arc::from(setup.build_player), setup.stop)));
        let (drawn, told, offered) =
            (Arc::clone(&shared), Arc::clone(&shared), Arc::clone(&substitutes));
        let drawing = Builder::new().spawn(move || run(screen, &drawn, &offered));
        let drawing =
            drawing.map_err(|error| Error::new(format!("cannot start the live view: {error}")))?;
        let diversion =
            Diversion::new(move |level, text: &str| told.change(|state| state.tell(level, text)));
        Ok(Self { shared, substitutes, drawing: Some(drawing), diversion: Some(diversion) })
    }

    /// Goes over to the same match under other rules.
    pub fn renew(&self, setup: LiveSetup) {
        setup.human.attach(&self.shared);
        *lock(&self.substitutes) = (Arc::from(setup.build_player), setup.stop.clone());
        self.shared.change(|state| state.renew(setup.title, setup.budget, setup.stop));
    }

    pub fn restart_wanted(&self) -> bool {
        lock(&self.shared.state).restart
    }

    /// Whether a restart was wanted. It no longer is.
    pub fn take_restart(&self) -> bool {
        self.shared.change(|state| std::mem::take(&mut state.restart))
    }

    /// Shows a few lines under the board, or none for `""`.
    pub fn set_result(&self, text: &str) {
        self.shared.change(|state| {
            state.view.banner = (!text.is_empty()).then(|| Message::new(text, None))
        });
    }
}

impl Spectator for Live {
    fn show(&self, index: u64, turn: u32, scene: Scene, decision: Decision) {
        if lock(&self.shared.state).follows_a_person(index) {
            self.shared.change(|state| state.awaits_enter = true);
            self.shared.wait(|state| {
                if state.awaits_enter && !state.is_given_up() { Err(POLL_INTERVAL) } else { Ok(()) }
            });
        }
        self.shared.change(|state| {
            state.awaits_enter = false;
            state.show(index, turn, scene, decision);
        });
    }

    fn direct(&self, since: Instant) -> Direction {
        self.shared.wait(|state| {
            let left = state.time_left(since);
            state.direction(since).ok_or(left.unwrap_or(POLL_INTERVAL).min(POLL_INTERVAL))
        })
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.shared.closing.store(true, Ordering::SeqCst);
        // The thread restores the terminal as it ends, and a panic there has been reported.
        let _ = self.drawing.take().map(JoinHandle::join);
        self.diversion = None;
        let messages = std::mem::take(&mut lock(&self.shared.state).view.messages);
        for message in &messages[messages.len().saturating_sub(LAST_NOTICES)..] {
            notice::say(&message.text);
        }
    }
}

fn run(mut screen: Screen, shared: &Arc<SharedState>, substitutes: &Substitutes) {
    while !shared.closing.load(Ordering::SeqCst) {
        if let Some(mut frame) = screen.next_frame(shared.changed.load(Ordering::SeqCst)) {
            shared.changed.store(false, Ordering::SeqCst);
            {
                let state = &mut *lock(&shared.state);
                state.update_view();
                layout::draw(&mut frame, &state.view, &mut state.options);
            }
            screen.show(frame);
        }
        for key in screen.keys() {
            if let Some(request) = shared.change(|state| state.press(key)) {
                build_substitute(request, shared, substitutes);
            }
        }
    }
}

/// Builds a bot on a thread of its own, and lines it up for its seat.
fn build_substitute(
    (seat, name): SwapRequest,
    shared: &Arc<SharedState>,
    substitutes: &Substitutes,
) {
    // A build that outlasts the view must not keep a person's seat attached to it.
    let (shared, (build_player, stop)) = (Arc::downgrade(shared), lock(substitutes).clone());
    let started = Builder::new().spawn(move || match (build_player(&name), shared.upgrade()) {
        (Ok(player), Some(shared)) => shared.change(|state| {
            if stop.is_raised() {
                return state
                    .tell(Level::Info, &format!("{name} takes no seat: the rules have changed"));
            }
            state.swaps.push_back((seat, player));
            state.tell(Level::Info, &format!("{name} takes seat {seat} at the next turn"));
        }),
        (Err(error), Some(_)) => notice::error(&error),
        (_, None) => {}
    });
    if let Err(error) = started {
        notice::error(&Error::new(format!("cannot swap seat {seat}: {error}")));
    }
}
