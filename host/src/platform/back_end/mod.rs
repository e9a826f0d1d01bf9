//! The two ways to keep hold of processes and libraries, and the choice between them.

mod interface;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod lone_reader;
mod posix;
#[cfg(target_os = "linux")]
mod system_calls;

use std::sync::OnceLock;

pub(super) use self::interface::{BackEnd, BlockedTest, StoredLibrary};
use super::system;
use crate::base::{Error, Result, notice};

const VARIABLE: &str = "TURNCOAT_PLATFORM";

/// The best first.
const ALL: &[&dyn BackEnd] = &[
    #[cfg(target_os = "linux")]
    &linux::Linux,
    &posix::Posix,
];

static CHOSEN: OnceLock<&dyn BackEnd> = OnceLock::new();

pub(super) fn named(name: &str) -> Option<&'static dyn BackEnd> {
    ALL.iter().copied().find(|back_end| back_end.name() == name)
}

/// Takes the user's choice, if there is one.
pub fn choose_from_environment() -> Result<()> {
    let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(());
    };
    let refuse = |cause: String| Error::new(format!("{VARIABLE} is {name:?}, {cause}"));
    let back_end = name.to_str().and_then(named).ok_or_else(|| {
        let names: Vec<&str> = ALL.iter().map(|back_end| back_end.name()).collect();
        refuse("which is no back end".into()).hint(format!("{}, or unset it", names.join(" or ")))
    })?;
    if let Some(feature) = back_end.missing_feature() {
        return Err(refuse(format!("but this system lacks {feature}")).hint("unset it"));
    }
    let _ = CHOSEN.set(back_end);
    warn_of_losses(None);
    Ok(())
}

/// The user's choice, or else the best that this system can run.
pub(super) fn current() -> &'static dyn BackEnd {
    *CHOSEN.get_or_init(|| {
        let missing = ALL[0].missing_feature();
        warn_of_losses(missing);
        if missing.is_some() { &posix::Posix } else { ALL[0] }
    })
}

/// Says in one line what the user has not asked for.
fn warn_of_losses(missing: Option<&str>) {
    let fallback = missing.map(|feature| {
        format!(
            "this system lacks {feature}, so the portable back end is used, which misses \
             processes that a bot detaches"
        )
    });
    let blindness = (!system::shows_processes())
        .then(|| "no process's memory can be seen, so `memory_mb` is not enforced".to_owned());
    let losses: Vec<String> = fallback.into_iter().chain(blindness).collect();
    if !losses.is_empty() {
        notice::warn(losses.join("; "));
    }
}
