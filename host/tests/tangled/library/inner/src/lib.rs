#![no_std]

pub const FIVE: u32 = crate::TWO + 3;
const TWO: u32 = 2;
