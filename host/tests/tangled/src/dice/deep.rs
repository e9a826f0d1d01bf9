mod deeper;

pub const TWO: u32 = deeper::HALF + crate::dice::ONE;
