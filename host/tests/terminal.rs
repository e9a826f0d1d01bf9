//! The terminal view and the human seat, driven through a pseudo-terminal.

mod harness;

#[path = "terminal/folder.rs"]
mod folder;
#[path = "terminal/human.rs"]
mod human;
#[path = "terminal/live.rs"]
mod live;
#[path = "terminal/pty.rs"]
mod pty;
#[path = "terminal/replay.rs"]
mod replay;
