pub mod shapes {
    pub fn four() -> u32 {
        crate::twice!(2)
    }
}

#[cfg(feature = "wide")]
pub const WIDTH: u32 = 14;
#[cfg(not(feature = "wide"))]
pub const WIDTH: u32 = 0;

pub use inner::FIVE;

mod macros {
    #[macro_export]
    macro_rules! twice {
        ($number:expr) => {
            2 * $number
        };
    }

    #[macro_export]
    macro_rules! add_inner {
        ($number:expr) => {
            $crate::FIVE + $number
        };
    }

    #[macro_export]
    macro_rules! seven {
        () => {
            $crate::add_inner!(twice!(1))
        };
    }
}
