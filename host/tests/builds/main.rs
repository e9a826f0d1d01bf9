//! The tests that compile crates with the real cargo. `cargo test --workspace` leaves them out; run
//! them with `cargo test --workspace --test builds`.

#[path = "../harness/mod.rs"]
mod harness;

mod crates;
mod export;
mod export_faults;
mod frozen;
mod identity;
mod new_games;
mod readme;
mod rules_reload;
mod source_export;
mod task_guide;

use harness::CALM;
