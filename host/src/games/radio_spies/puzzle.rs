//! The facts of the puzzle that the client, the server and the referee share.

use std::time::Duration;

/// A game is lost if it takes longer than this from the opening request.
pub const TIME_LIMIT: Duration = Duration::from_secs(240);
/// The last part of a server's address.
pub const PAGE: &str = "/radio-spies.php";
