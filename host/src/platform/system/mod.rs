//! What POSIX gives no way to ask about processes, cores and mounts.
//! Each system's file has the same items.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("Turncoat builds for Linux and macOS. On Windows, use WSL");
