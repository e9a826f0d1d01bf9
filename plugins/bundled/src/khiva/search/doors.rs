//! The squares on which one wall would make a player go a long way round, or close a room.

use std::cmp::Reverse;

use turncoat_plugin_api::khiva::{Distances, Facing, Player, Square, Squares};

/// Walking round a wall that stands alone takes fewer turns than this.
const MIN_DETOUR: u32 = 9;
/// A room with fewer squares seldom changes who has the larger share.
const MIN_ROOM: usize = 3;

/// A square, and the largest part that a wall there leaves of the area.
#[derive(Debug)]
pub(super) struct Door {
    pub(super) square: Square,
    pub(super) rest: Squares,
}

/// At most `limit` doors of `area`, those with the longest way round first. Those that close a room
/// are listed only `with_rooms`, and a square of the room counts as a turn.
pub(super) fn list(area: &Squares, limit: usize, with_rooms: bool) -> Vec<Door> {
    let mut doors = Vec::new();
    for square in area.iter().filter(|_| limit > 0) {
        let mut floor = *area;
        floor.remove(square);
        let sides = Facing::ALL.map(|facing| Player { square: square.towards(facing), facing });
        let sides = sides.into_iter().filter(|side| floor.contains(side.square));
        let Some(first) = sides.clone().next() else { continue };
        let walk = Distances::from_player(&floor, first);
        let detour =
            sides.clone().try_fold(0, |most, side| Some(walk.least(side.square)?.max(most)));
        if let Some(detour) = detour {
            doors.extend((detour >= MIN_DETOUR).then_some((detour, Door { square, rest: floor })));
        } else if let Some(rest) =
            sides.map(|side| floor.area(side.square)).max_by_key(Squares::len)
            && with_rooms
            && (MIN_ROOM..rest.len()).contains(&(floor.len() - rest.len()))
        {
            doors.push(((floor.len() - rest.len()) as u32, Door { square, rest }));
        }
    }
    doors.sort_by_key(|&(detour, _)| Reverse(detour));
    doors.into_iter().take(limit).map(|(_, door)| door).collect()
}
