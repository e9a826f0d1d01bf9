pub mod beside;
