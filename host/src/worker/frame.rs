//! The messages between the host and a worker. Both are the same binary, so this may change freely.

use crate::base::limits::WORKER_MESSAGE;
use crate::platform::Timestamp;

pub const HEADER: usize = 16;

/// To a worker: an operation, its deadline and its input. From one: a status, when it was
/// finished, and its output.
#[derive(Debug, PartialEq)]
pub struct Frame<'a> {
    pub code: u32,
    pub time: Timestamp,
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    /// Replaces the content of `buffer`.
    pub fn write(&self, buffer: &mut Vec<u8>) {
        buffer.clear();
        buffer.extend(u32::try_from(self.payload.len()).unwrap_or(u32::MAX).to_le_bytes());
        buffer.extend(self.code.to_le_bytes());
        buffer.extend(self.time.0.to_le_bytes());
        buffer.extend(self.payload);
    }

    /// The one frame in `bytes`, or `None` while more must arrive.
    pub fn read(bytes: &'a [u8]) -> Result<Option<Self>, String> {
        let Some((header, payload)) = bytes.split_first_chunk::<HEADER>() else { return Ok(None) };
        let header = u128::from_le_bytes(*header);
        let (length, code, time) =
            (header as u32 as usize, (header >> 32) as u32, Timestamp((header >> 64) as u64));
        if length > WORKER_MESSAGE.0 {
            Err(format!("sent a message of {length} bytes, over the limit of {WORKER_MESSAGE}"))
        } else if payload.len() > length {
            Err("sent more than it was asked for".into())
        } else {
            Ok((payload.len() == length).then_some(Self { code, time, payload }))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn framed(payload: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        Frame { code: 3, time: Timestamp(u64::MAX - 1), payload }.write(&mut bytes);
        bytes
    }

    #[test]
    fn a_frame_round_trips_and_is_read_only_when_whole() {
        let mut bytes = framed(b"abc");
        assert_eq!(
            Frame::read(&bytes),
            Ok(Some(Frame { code: 3, time: Timestamp(u64::MAX - 1), payload: b"abc" }))
        );
        assert!((0..bytes.len()).all(|length| Frame::read(&bytes[..length]) == Ok(None)));
        bytes[3] = 2;
        assert!(Frame::read(&bytes).unwrap_err().contains("over the limit of 17 MiB"));
    }
}
