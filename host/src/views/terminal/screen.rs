//! Takes the terminal over, writes frames to it, and gives it back.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, mpsc};
use std::time::{Duration, Instant};

use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::crossterm::terminal;
use ratatui::layout::Rect;

use super::keys::{Key, Keyboard};
use crate::base::{Error, Result, interrupt, lock};
use crate::platform::console;

/// The alternate screen, no cursor, and no wrapping, so that a character which is wider than we
/// think cannot scroll the frame.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &[u8] = b"\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
const CLEAR: &[u8] = b"\x1b[2J";

/// The least time between frames, which leaves the processor to the bots however fast they play.
const FRAME: Duration = Duration::from_millis(33);
/// How long `restore` waits for a terminal that has stopped reading.
const RESTORE_TIMEOUT: Duration = Duration::from_secs(2);
/// Beyond this, a window's size is a mistake that would only cost memory.
const LARGEST: u16 = 1000;

static OPEN: AtomicBool = AtomicBool::new(false);
/// Held while writing, so that no frame follows [`LEAVE`].
static WRITING: Mutex<()> = Mutex::new(());

/// Whether there is a terminal to draw on and to read keys from.
pub fn is_available() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdout().is_terminal() && io::stdin().is_terminal() && !is_dumb
}

/// Gives the terminal back if a view has it. Any thread may call this, any number of times.
pub fn restore() {
    if !OPEN.swap(false, Ordering::SeqCst) {
        return;
    }
    let _ = terminal::disable_raw_mode();
    let leave = || {
        let _writing = lock(&WRITING);
        let _ = write(LEAVE);
    };
    let (done, wait) = mpsc::channel();
    match std::thread::Builder::new().spawn(move || {
        leave();
        done.send(())
    }) {
        Ok(_) => drop(wait.recv_timeout(RESTORE_TIMEOUT)),
        Err(_) => leave(),
    }
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes).and_then(|()| output.flush())
}

/// A panic's message would otherwise vanish with the alternate screen.
fn restore_on_panic() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if OPEN.load(Ordering::SeqCst) {
                interrupt::raise();
                restore();
            }
            report(panic);
        }));
    });
}

fn window() -> Rect {
    let (columns, rows) = console::size().unwrap_or((80, 24));
    Rect::new(0, 0, columns.min(LARGEST), rows.min(LARGEST))
}

/// The terminal while a view has it. Losing the terminal is an interrupt.
pub struct Screen {
    keyboard: Keyboard,
    shown: Buffer,
    shown_at: Option<Instant>,
}

impl Screen {
    pub fn open() -> Result<Self> {
        let refuse = |error| Error::new(format!("cannot use the terminal: {error}"));
        restore_on_panic();
        terminal::enable_raw_mode().map_err(refuse)?;
        OPEN.store(true, Ordering::SeqCst);
        let screen =
            Self { keyboard: Keyboard::default(), shown: Buffer::default(), shown_at: None };
        write(ENTER).map_err(refuse)?;
        Ok(screen)
    }

    /// Waits a moment for keys. Ctrl-C and Ctrl-L are dealt with here.
    pub fn keys(&mut self) -> Vec<Key> {
        let mut keys = self.keyboard.read().unwrap_or_else(|| {
            std::thread::sleep(interrupt::POLL_INTERVAL);
            vec![Key::Interrupt]
        });
        if keys.contains(&Key::Interrupt) {
            interrupt::raise();
        }
        if keys.contains(&Key::Redraw) {
            self.shown = Buffer::default();
        }
        keys.retain(|key| !matches!(key, Key::Interrupt | Key::Redraw));
        keys
    }

    /// A blank frame, if it is time for one: the view has `changed`, or the window has.
    pub fn next_frame(&self, changed: bool) -> Option<Buffer> {
        let area = window();
        let rested = self.shown_at.is_none_or(|time| time.elapsed() >= FRAME);
        (rested && (changed || area != self.shown.area)).then(|| Buffer::empty(area))
    }

    /// Writes what differs from the last frame.
    pub fn show(&mut self, frame: Buffer) {
        let mut bytes = Vec::new();
        if frame.area != self.shown.area {
            bytes.extend(CLEAR);
            self.shown = Buffer::empty(frame.area);
        }
        let drawn = CrosstermBackend::new(&mut bytes).draw(self.shown.diff(&frame).into_iter());
        let _writing = lock(&WRITING);
        if OPEN.load(Ordering::SeqCst) && drawn.and_then(|()| write(&bytes)).is_err() {
            interrupt::raise();
        }
        (self.shown, self.shown_at) = (frame, Some(Instant::now()));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::io::Read;
    use std::process::Command;

    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{LocalModes, tcgetattr};

    use super::*;

    /// Nothing makes the command panic, so this test runs itself in a terminal and panics there.
    #[test]
    fn a_panic_gives_the_terminal_back_before_it_is_reported() {
        const INSIDE: &str = "TURNCOAT_TEST_PANIC";
        if std::env::var_os(INSIDE).is_some() {
            std::mem::forget(Screen::open().unwrap());
            panic!("on purpose");
        }
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = pty::openpt(flags).unwrap();
        pty::unlockpt(&master).unwrap();
        let slave = || pty::ioctl_tiocgptpeer(&master, flags).unwrap();
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args([std::thread::current().name().unwrap(), "--exact", "--nocapture"])
            .env(INSIDE, "1")
            .stdin(slave())
            .stdout(slave())
            .stderr(slave())
            .spawn()
            .unwrap();
        let (mut master, mut bytes) = (File::from(master), Vec::new());
        // A terminal ends with an error, and not with an empty read.
        let _ = master.read_to_end(&mut bytes);
        assert!(!child.wait().unwrap().success());

        let left = bytes.windows(LEAVE.len()).position(|window| window == LEAVE).unwrap();
        assert!(String::from_utf8_lossy(&bytes[left..]).contains("on purpose"));
        assert!(tcgetattr(&master).unwrap().local_modes.contains(LocalModes::ICANON));
    }
}
