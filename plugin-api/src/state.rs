//! What a strategy keeps across reloads and faults.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

/// A strategy's saved state.
///
/// Fields are stored by name, so a later build can read an earlier one's state when its new
/// fields have `#[serde(default)]`.
#[derive(Debug, Clone)]
pub struct State(pub(crate) Option<Vec<u8>>);

impl State {
    /// The state of a strategy with no `save` of its own, which the host then stops asking.
    pub(crate) fn never() -> Self {
        Self(None)
    }

    /// Saves `value`. One that would come back as another, as `Some(None)` would, is an error.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, Error> {
        Ok(Self(Some(crate::wire::lossless::to_bytes(value)?)))
    }

    /// The state as bytes, for a `main` of your own to keep in a file. `None` if the strategy has
    /// no `save`.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        self.0.as_deref()
    }

    /// The state that [`as_bytes`](Self::as_bytes) gave `bytes` for.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Some(bytes.into()))
    }

    /// Replaces `place` with the saved value, or leaves it alone if that is of another shape.
    pub fn read_into<T: DeserializeOwned>(&self, place: &mut T) -> Result<(), Error> {
        let bytes = self.0.as_ref().ok_or_else(|| Error::new("nothing was saved"))?;
        *place = rmp_serde::from_slice(bytes)?;
        Ok(())
    }
}
