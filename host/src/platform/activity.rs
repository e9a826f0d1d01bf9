//! What a process's threads are doing, as far as the back end can see.

#[derive(Default)]
pub struct Activity {
    /// A thread is blocked in reading the input.
    pub reads_input: bool,
    /// A main thread waits for several things at once, as an event loop does.
    pub polls: bool,
    /// Every thread waits, and the back end cannot see for what.
    pub sleeps: bool,
    /// A thread is computing.
    pub runs: bool,
}
