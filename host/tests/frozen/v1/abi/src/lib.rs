//! The frozen binary interface between Turncoat and its plugins.
//!
//! A plugin exports one symbol, [`SYMBOL`]. Behind it is one function: an operation number and
//! bytes in, a status and bytes out. Renaming, adding or reordering anything in [`Plugin`] or
//! [`Reply`] makes hosts refuse every plugin built before, so the interface grows only by new
//! operation numbers and by new fields in the payloads.
//!
//! Plugin authors use `turncoat-plugin-api` instead of this crate.

#![allow(unsafe_code, reason = "abi_stable's derives and header constructor are unsafe")]

use abi_stable::library::{CheckTypeLayout, RootModule};
use abi_stable::prefix_type::{PrefixRefTrait, PrefixTypeTrait};
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::ROk;
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};

pub use abi_stable::library::LibHeader;
use abi_stable::library::RootModuleResult;
pub use abi_stable::std_types::{RSlice, RVec};

/// The name of the [`LibHeader`] static that every plugin exports.
pub const SYMBOL: &str = "turncoat_plugin_v1";

/// What a plugin answers to one call.
#[repr(C)]
#[derive(StableAbi)]
pub struct Reply {
    /// Whether the operation succeeded, and so what `bytes` holds.
    pub status: u32,
    /// The payload. An `RVec` carries its own destructor, so the plugin's allocator frees it.
    pub bytes: RVec<u8>,
}

/// The root module of a plugin.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    /// Performs an operation. Every call comes from the same thread.
    #[sabi(last_prefix_field)]
    pub call: for<'a> extern "C" fn(operation: u32, input: RSlice<'a, u8>) -> Reply,
}

impl RootModule for PluginRef {
    declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "turncoat_plugin";
    const NAME: &'static str = "turncoat_plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

/// The code behind a plugin's one call.
pub trait Entry {
    /// Performs an operation, and gives its status and payload. It must not unwind.
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>);
}

/// The root module that calls `E`.
pub fn root<E: Entry>() -> PluginRef {
    extern "C" fn call<E: Entry>(operation: u32, input: RSlice<'_, u8>) -> Reply {
        let (status, bytes) = E::call(operation, input.as_slice());
        Reply { status, bytes: bytes.into() }
    }
    Plugin { call: call::<E> }.leak_into_prefix()
}

/// The value to export as [`SYMBOL`].
pub const fn header<E: Entry>() -> LibHeader {
    extern "C" fn construct<E: Entry>() -> RootModuleResult {
        // SAFETY: the type is only erased here; the loader casts it back after its layout check.
        ROk(unsafe { root::<E>().to_prefix_ref().cast() })
    }
    // SAFETY: `construct` returns an erased `PluginRef`, the type named here.
    unsafe { LibHeader::from_constructor::<PluginRef>(construct::<E>, CheckTypeLayout::Yes) }
}
