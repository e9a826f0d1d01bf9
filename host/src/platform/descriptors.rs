//! Open files: passing them to another process, and having enough of them.

use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use rustix::process::{Resource, getrlimit, setrlimit};

const SPACE: usize = rustix::cmsg_space!(ScmRights(3));
/// Enough for the workers of a league on a hundred cores.
const OPEN_FILES: u64 = 10_240;

/// Sends at most three descriptors over a socket.
pub(super) fn send(socket: impl AsFd, descriptors: &[BorrowedFd]) -> Result<(), Errno> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut message = SendAncillaryBuffer::new(&mut space);
    message.push(SendAncillaryMessage::ScmRights(descriptors));
    sendmsg(socket, &[IoSlice::new(&[0])], &mut message, SendFlags::NOSIGNAL).map(drop)
}

pub(super) fn receive<const N: usize>(socket: impl AsFd) -> Result<[OwnedFd; N], Errno> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut message = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut message, RecvFlags::CMSG_CLOEXEC)?;
    let received: Vec<OwnedFd> = match message.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(received)) => received.collect(),
        _ => Vec::new(),
    };
    // The kernel leaves out those for which there is no room.
    received.try_into().or(Err(Errno::MFILE))
}

/// Raises the soft limit on open files, as far as the hard one allows.
pub fn allow_many() {
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES));
    limit.current = limit.current.map(|current| current.max(wanted));
    // If it stays low, running out of files names it.
    let _ = setrlimit(Resource::Nofile, limit);
}
