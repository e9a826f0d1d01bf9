//! The replay and report pages, written by the real binary and used in headless Chromium.
//! Run them with `cargo test -p turncoat --test pages -- --ignored`.

mod pages {
    mod browser;
    mod replay;
    mod report;
    mod studio;
}
