//! Exports the ABI's symbol with another layout behind it, or with none.

use abi_stable::library::{
    CheckTypeLayout, LibHeader, RootModule, RootModuleError, RootModuleResult,
};
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::RErr;
use abi_stable::{StableAbi, declare_root_module_statics};

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    #[sabi(last_prefix_field)]
    pub call: extern "C" fn(u64) -> u64,
}

impl RootModule for PluginRef {
    declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "turncoat_plugin";
    const NAME: &'static str = "turncoat_plugin";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}

extern "C" fn construct() -> RootModuleResult {
    RErr(RootModuleError::Unwound)
}

const fn header(check: CheckTypeLayout) -> LibHeader {
    // SAFETY: the constructor never returns a module.
    unsafe { LibHeader::from_constructor::<PluginRef>(construct, check) }
}

#[unsafe(export_name = "turncoat_plugin_v1")]
static mut HEADER: LibHeader = header(CheckTypeLayout::Yes);

/// With `MISFIT_UNCHECKED` set, loading the library swaps in a header with no layout.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn on_load() {
        if std::env::var_os("MISFIT_UNCHECKED").is_some() {
            // SAFETY: nobody has seen the header yet.
            unsafe { HEADER = header(CheckTypeLayout::No) }
        }
    }
    on_load
};
