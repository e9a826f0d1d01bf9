pub mod deep;

pub const ONE: u32 = 1;
