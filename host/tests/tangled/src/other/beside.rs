/// A module may have the name of a crate.
mod tools {
    pub const THREE: u32 = 3;
}

pub const THREE: u32 = tools::THREE;
