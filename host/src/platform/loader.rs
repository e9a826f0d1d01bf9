//! Opens a plugin's library. Only a worker calls this: it runs the library's code.

#![allow(unsafe_code, reason = "loading a library cannot be checked")]

use std::error::Error;
use std::path::Path;

use abi_stable::library::{AbiHeaderRef, LibraryError};
use turncoat_abi::PluginRef;

/// The root module at `symbol`, which `macro_name` exports, or a few lines on why there is none.
pub fn load(path: &Path, symbol: &str, macro_name: &str) -> Result<PluginRef, String> {
    // SAFETY: initialisers may do anything, which is why this is a process of its own.
    let library = unsafe { libloading::Library::new(path) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        let cause = cause.trim_start_matches(&format!("{}: ", path.display())).to_owned();
        format!("the system cannot load it: {cause}\nrebuild it on this machine as a cdylib")
    })?;
    // Unloading would pull the code from under the plugin's threads and destructors.
    let library = Box::leak(Box::new(library));
    // SAFETY: by the ABI this symbol is a header, and `upgrade` checks its magic before the rest.
    let header = *unsafe { library.get::<AbiHeaderRef>(symbol) }.map_err(|_| {
        format!(
            "it is no Turncoat plugin: it lacks the symbol {symbol}\n\
             call {macro_name} in its crate"
        )
    })?;
    let header = header.upgrade().map_err(mismatch)?;
    if header.layout().is_none() {
        return Err(format!("it leaves out its layout, so it cannot be checked\n{REBUILD}"));
    }
    header.init_root_module().map_err(mismatch)
}

const REBUILD: &str = "rebuild it with an unmodified turncoat-plugin-api";

/// A layout error runs to a thousand lines, of which a few name the mismatch.
fn mismatch(error: LibraryError) -> String {
    let report = error.to_string();
    let from_cause =
        report.rfind("Error:").map_or(&*report, |start| &report[start + "Error:".len()..]);
    let words: Vec<&str> = from_cause.split_whitespace().collect();
    let cause = crate::base::text::clip(&words.join(" "), 200);
    format!("its binary layout differs from this host's: {cause}\n{REBUILD}")
}
