//! The messages between the host and a worker. Both are the same binary, so this may change freely.

use crate::base::limits::WORKER_MESSAGE;
use crate::platform::Timestamp;

pub const HEADER: usize = 16;
/// The bit beside the length that holds [`Frame::is_pinned`].
const PINNED: u32 = 1 << 31;

/// To a worker: an operation, its deadline and its input. From one: a status, when it was
/// finished, and its output.
#[derive(Debug, PartialEq)]
pub struct Frame<'a> {
    pub code: u32,
    pub time: Timestamp,
    /// Whether the host has pinned the worker to its own core, to wake it for this request.
    pub is_pinned: bool,
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    /// Replaces the content of `buffer`.
    pub fn write(&self, buffer: &mut Vec<u8>) {
        buffer.clear();
        let length = self.payload.len().min(!PINNED as usize) as u32;
        buffer.extend((length | if self.is_pinned { PINNED } else { 0 }).to_le_bytes());
        buffer.extend(self.code.to_le_bytes());
        buffer.extend(self.time.0.to_le_bytes());
        buffer.extend(self.payload);
    }

    /// The frame that `bytes` begin with, or `None` while more must arrive.
    pub fn read(bytes: &'a [u8]) -> Result<Option<Self>, String> {
        let Some((header, rest)) = bytes.split_first_chunk::<HEADER>() else { return Ok(None) };
        let header = u128::from_le_bytes(*header);
        let (length, is_pinned) = ((header as u32 & !PINNED) as usize, header as u32 & PINNED != 0);
        let (code, time) = ((header >> 32) as u32, Timestamp((header >> 64) as u64));
        if length > WORKER_MESSAGE.0 {
            return Err(format!(
                "sent a message of {length} bytes, over the limit of {WORKER_MESSAGE}"
            ));
        }
        Ok(rest.get(..length).map(|payload| Self { code, time, is_pinned, payload }))
    }

    /// The bytes that it takes.
    pub fn length(&self) -> usize {
        HEADER + self.payload.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn framed(payload: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        Frame { code: 3, time: Timestamp(u64::MAX - 1), is_pinned: true, payload }
            .write(&mut bytes);
        bytes
    }

    #[test]
    fn a_frame_round_trips_and_is_read_only_when_whole() {
        let mut bytes = framed(b"abc");
        assert_eq!(
            Frame::read(&bytes),
            Ok(Some(Frame {
                code: 3,
                time: Timestamp(u64::MAX - 1),
                is_pinned: true,
                payload: b"abc"
            }))
        );
        assert!((0..bytes.len()).all(|length| Frame::read(&bytes[..length]) == Ok(None)));
        bytes[3] = 2;
        assert!(Frame::read(&bytes).unwrap_err().contains("over the limit of 17 MiB"));
    }
}
