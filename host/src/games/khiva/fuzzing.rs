//! The fuzzing harnesses for Khiva's parsers.

use turncoat_plugin_api::khiva::{Board, MapIn};

use super::rules;
use crate::base::text;

/// A map that is accepted can be written back, and drawn.
pub fn map(bytes: &[u8]) -> String {
    match text::decode(bytes).parse::<Board>() {
        Ok(board) => {
            assert_eq!(board.to_string().parse(), Ok(board));
            rules::start(&board, String::new(), None).unwrap().scene(None).unwrap().status
        }
        Err(error) => error.to_string(),
    }
}

/// A `map.in` that is accepted can be written back.
pub fn map_in(bytes: &[u8]) -> String {
    match text::decode(bytes).parse::<MapIn>() {
        Ok(input) => {
            assert_eq!(input.to_string().parse(), Ok(input));
            "a view".into()
        }
        Err(error) => error.cause().into(),
    }
}
