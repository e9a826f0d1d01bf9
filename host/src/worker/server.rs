//! The inside of a worker: it loads one plugin and passes the host's calls to it.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use turncoat_abi::PluginRef;
use turncoat_plugin_api::wire::{self, operation, status};

use super::frame::Frame;
use crate::base::limits::SAVED_STATE;
use crate::platform::cores::AllowedCores;
use crate::platform::{Timestamp, WorkerChannel, loader, this_process};

/// Which of a library's two symbols a worker serves.
#[derive(Clone, Copy, PartialEq)]
pub enum Serves {
    Strategies,
    Rules,
}

impl Serves {
    /// The first argument that makes the host's binary such a worker.
    pub fn role(self) -> &'static str {
        match self {
            Self::Strategies => "--worker",
            Self::Rules => "--rules-worker",
        }
    }

    pub fn of_role(role: &str) -> Option<Self> {
        [Self::Strategies, Self::Rules].into_iter().find(|serves| serves.role() == role)
    }

    fn load(self, path: &Path) -> Result<PluginRef, String> {
        match self {
            Self::Strategies => loader::load(path, turncoat_abi::SYMBOL, "export_strategies!"),
            Self::Rules => loader::load(path, wire::game::SYMBOL, "export_game!"),
        }
    }
}

/// An operation of the worker's own, which never reaches the plugin.
pub(super) const AWAIT_DEBUGGER: u32 = u32::MAX;
/// Another, which is answered before the plugin is loaded.
pub(super) const GREET: u32 = u32::MAX - 1;
/// A strategy's turn and, if that goes well, a save. Each has a reply of its own.
pub const ACT_AND_SAVE: u32 = u32::MAX - 2;

/// What a saved state's payload adds to its size, at most.
const ENVELOPE: usize = 16;

/// Serves the library at `path`, or else the `bundled` strategies, until the host hangs up.
pub fn main(serves: Serves, path: Option<OsString>, bundled: fn() -> PluginRef) -> io::Result<()> {
    let (mut host, cores) = (WorkerChannel::connect()?, AllowedCores::of_this_thread());
    let plugin =
        LazyCell::new(|| path.map_or_else(|| Ok(bundled()), |path| serves.load(Path::new(&path))));
    let (mut input, mut output, mut chunk) = (Vec::new(), Vec::new(), vec![0; 64 * 1024]);
    loop {
        let length = host.receive(&mut chunk)?;
        if length == 0 {
            return Ok(());
        }
        input.extend(&chunk[..length]);
        let Some(request) = Frame::read(&input).map_err(io::Error::other)? else { continue };
        if request.is_pinned {
            cores.restore();
        }
        match (request.code != GREET).then(|| &*plugin) {
            None => answer(status::OK, &[], &mut output),
            Some(Ok(plugin)) if request.code == ACT_AND_SAVE => {
                perform(serves, *plugin, &Frame { code: operation::ACT, ..request }, &mut output);
                if Frame::read(&output).is_ok_and(|it| it.is_some_and(|it| it.code == status::OK)) {
                    host.send_quietly(&output)?;
                    let save = Frame { code: operation::SAVE, payload: &[], ..request };
                    perform(serves, *plugin, &save, &mut output);
                }
            }
            Some(Ok(plugin)) => perform(serves, *plugin, &request, &mut output),
            Some(Err(text)) => refuse(text.clone(), &mut output),
        }
        host.send(&output)?;
        input.clear();
    }
}

fn perform(serves: Serves, plugin: PluginRef, request: &Frame, output: &mut Vec<u8>) {
    let call = |input: &[u8]| plugin.call()(request.code, input.into());
    let reply = match request.code {
        AWAIT_DEBUGGER => {
            this_process::await_debugger();
            return answer(status::OK, &[], output);
        }
        operation::ACT if serves == Serves::Strategies => {
            // Worked out here, so that time spent waiting for a core is not promised twice.
            let left = || (request.time - Timestamp::now()).as_micros() as u64;
            let micros = (request.time != Timestamp::NEVER).then(left);
            call(&wire::encode(&wire::Ask { view: request.payload, micros }))
        }
        _ => call(request.payload),
    };
    let is_state = serves == Serves::Strategies && request.code == operation::SAVE;
    if is_state && reply.bytes.len() > SAVED_STATE.0 + ENVELOPE {
        return refuse(format!("its state is over the limit of {SAVED_STATE}"), output);
    }
    answer(reply.status, &reply.bytes, output);
}

fn answer(status: u32, payload: &[u8], output: &mut Vec<u8>) {
    Frame { code: status, time: Timestamp::now(), is_pinned: false, payload }.write(output);
}

fn refuse(text: String, output: &mut Vec<u8>) {
    answer(status::REFUSED, &wire::encode(&wire::Refusal { text, ..Default::default() }), output);
}
