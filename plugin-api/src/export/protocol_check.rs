//! Whether a game reads its own views and actions as it wrote them.

use serde::de::DeserializeOwned;

use crate::wire::lossless::{from_bytes, to_bytes};
use crate::{Error, Game};

/// Sends `view` as a plugin gets it, and as a program does.
pub fn check_view<G: Game>(view: &G::View) -> Result<(), Error> {
    from_bytes::<G::View>(&to_bytes(view)?)?;
    // Such a game is for plugins alone, and says so when a program is entered.
    let Ok(written) = G::write_view(view) else { return Ok(()) };
    if is_json_that_serde_cannot_read::<G::View>(view, &written) {
        return Ok(());
    }
    let refuse = |cause: &dyn ToString| mismatch("read_view", "write_view", &written, cause);
    let opening = whole_lines(G::write_opening(view)?);
    let sent = format!("{opening}{}\n", written.strip_suffix('\n').unwrap_or(&written));
    let mut input = sent.as_bytes();
    let read = G::read_view(&mut input).map_err(|error| refuse(&error))?;
    if !input.trim_ascii().is_empty() {
        return Err(refuse(&"it leaves some of it unread"));
    }
    same_text(&written, &G::write_view(&read)?).map_err(|cause| refuse(&cause))
}

/// `text` with its last line ended, if it has any.
pub fn whole_lines(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// Sends `action` as a program does.
pub fn check_action<G: Game>(action: &G::Action) -> Result<(), Error> {
    let Ok(written) = G::write_action(action) else { return Ok(()) };
    if is_json_that_serde_cannot_read::<G::Action>(action, &written) {
        return Ok(());
    }
    let refuse = |cause: &dyn ToString| mismatch("read_action", "write_action", &written, cause);
    let read = G::read_action(written.trim()).map_err(|error| refuse(&error))?;
    same_text(&written, &G::write_action(&read)?).map_err(|cause| refuse(&cause))
}

/// Then the game has no text protocol of its own, and the fault is not in its methods.
fn is_json_that_serde_cannot_read<T: serde::Serialize + DeserializeOwned>(
    value: &T,
    written: &str,
) -> bool {
    serde_json::to_string(value).is_ok_and(|json| json == written)
        && serde_json::from_str::<T>(written).is_err()
}

/// Order does not count, since a hash map's differs from one to the next.
fn same_text(written: &str, again: &str) -> Result<(), String> {
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    if sorted(written) == sorted(again) {
        return Ok(());
    }
    Err(format!("it takes that for {:?}", format!("{again:.200}")))
}

fn mismatch(reader: &str, writer: &str, written: &str, cause: &dyn ToString) -> Error {
    Error::new(format_args!(
        "`Game::{reader}` cannot read what `Game::{writer}` wrote, {:?}: {}",
        format!("{written:.200}"),
        cause.to_string()
    ))
}
