//! Open files: which process gets them, and having enough of them.

use std::io::{self, IoSlice, IoSliceMut, PipeReader, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::Mutex;

use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use rustix::process::{Resource, getrlimit, setrlimit};

use crate::base::lock;

const SPACE: usize = rustix::cmsg_space!(ScmRights(3));
/// Enough for the workers of a league on a hundred cores.
const OPEN_FILES: u64 = 10_240;

/// Except on Linux, a new pipe or socket is marked close-on-exec in a second step. A process that
/// another thread started between the two would keep it open.
fn apart_from_spawning<T>(step: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = (!cfg!(target_os = "linux")).then(|| lock(&TURN));
    step()
}

pub(super) fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    apart_from_spawning(io::pipe)
}

pub(super) fn socket_pair() -> io::Result<(UnixStream, UnixStream)> {
    apart_from_spawning(UnixStream::pair)
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    apart_from_spawning(|| command.spawn())
}

/// Sends at most three descriptors over a socket.
pub(super) fn send(socket: impl AsFd, descriptors: &[BorrowedFd]) -> Result<(), Errno> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut message = SendAncillaryBuffer::new(&mut space);
    message.push(SendAncillaryMessage::ScmRights(descriptors));
    sendmsg(socket, &[IoSlice::new(&[0])], &mut message, SendFlags::empty()).map(drop)
}

/// For a process with one thread, since they are marked close-on-exec only once they are here.
pub(super) fn receive<const N: usize>(socket: impl AsFd) -> Result<[OwnedFd; N], Errno> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut message = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut message, RecvFlags::empty())?;
    let received: Vec<OwnedFd> = match message.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(received)) => received.collect(),
        _ => Vec::new(),
    };
    received.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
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
