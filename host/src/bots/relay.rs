//! The inside of a worker: it loads one plugin and relays the host's calls to it.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;

use turncoat_abi::PluginRef;
use turncoat_plugin_api::wire::{self, operation, status};

use super::frame::Frame;
use crate::base::limits::SAVED_STATE;
use crate::platform::{Moment, loader, this_process};

/// The first argument that makes the host's binary a worker.
pub const ROLE: &str = "--worker";

/// An operation of the worker's own, which never reaches the plugin.
pub(super) const AWAIT_DEBUGGER: u32 = u32::MAX;
/// Another, which is answered before the plugin is loaded.
pub(super) const GREET: u32 = u32::MAX - 1;

/// What a saved state's payload adds to its size, at most.
const ENVELOPE: usize = 16;

/// Serves the library at `path`, or else the `bundled` strategies, until the host hangs up.
pub fn main(path: Option<OsString>, bundled: fn() -> PluginRef) -> io::Result<()> {
    let mut host = this_process::take_wire()?;
    let plugin =
        LazyCell::new(|| path.map_or_else(|| Ok(bundled()), |path| loader::load(Path::new(&path))));
    let (mut input, mut output, mut chunk) = (Vec::new(), Vec::new(), vec![0; 64 * 1024]);
    loop {
        let length = host.read(&mut chunk)?;
        if length == 0 {
            return Ok(());
        }
        input.extend(&chunk[..length]);
        let Some(request) = Frame::read(&input).map_err(io::Error::other)? else { continue };
        match (request.code != GREET).then(|| &*plugin) {
            None => answer(status::OK, &[], &mut output),
            Some(Ok(plugin)) => perform(*plugin, &request, &mut output),
            Some(Err(text)) => refuse(text.clone(), &mut output),
        }
        host.write_all(&output)?;
        input.clear();
    }
}

fn perform(plugin: PluginRef, request: &Frame, output: &mut Vec<u8>) {
    let call = |input: &[u8]| plugin.call()(request.code, input.into());
    let reply = match request.code {
        AWAIT_DEBUGGER => {
            this_process::await_debugger();
            return answer(status::OK, &[], output);
        }
        operation::ACT => {
            // Worked out here, so that time spent waiting for a core is not promised twice.
            let left = || (request.moment - Moment::now()).as_micros() as u64;
            let micros = (request.moment != Moment::NEVER).then(left);
            call(&wire::encode(&wire::Ask { view: request.payload, micros }))
        }
        _ => call(request.payload),
    };
    if request.code == operation::SAVE && reply.bytes.len() > SAVED_STATE.0 + ENVELOPE {
        return refuse(format!("its state is over the limit of {SAVED_STATE}"), output);
    }
    answer(reply.status, &reply.bytes, output);
}

fn answer(status: u32, payload: &[u8], output: &mut Vec<u8>) {
    Frame { code: status, moment: Moment::now(), payload }.write(output);
}

fn refuse(text: String, output: &mut Vec<u8>) {
    answer(status::REFUSED, &wire::encode(&wire::Refusal { text, ..Default::default() }), output);
}
