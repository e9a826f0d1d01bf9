//! Khiva's rules, as they are linked into the host.

use std::sync::{Arc, LazyLock};

use turncoat_plugin_api::khiva::{Board, Khiva, Position};

use super::{protocol, record};
use crate::base::Result;
use crate::contracts::{GameInfo, ProgramProtocol, Referee};
use crate::games::rules::{self, Rules, Start};

pub static RULES: LazyLock<Arc<Rules>> =
    LazyLock::new(|| Rules::linked::<Khiva, Position>(record::LAYOUT));

pub static INFO: LazyLock<GameInfo> = LazyLock::new(|| GameInfo {
    bundled: turncoat_bundled::khiva::EXPORTS,
    programs: Some(ProgramProtocol::Files(&protocol::Files)),
    ..rules::game_info(&RULES.description)
});

/// Without `max_turns`, the limit is the board's own.
pub fn start(board: &Board, map_name: String, max_turns: Option<u32>) -> Result<Box<dyn Referee>> {
    let details = record::start(board, map_name, max_turns);
    Ok(RULES.start(Start::new(details, board.players().len()))?)
}
