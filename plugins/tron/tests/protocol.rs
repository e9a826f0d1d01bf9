//! The contest's text, to the byte, and the encodings of a view.

use tron::{Direction, Position, Tron, View};
use turncoat_plugin_api::{Game, Rules, Start, wire};

#[test]
fn each_seat_is_sent_full_rows_with_itself_as_1() {
    let mut game = Position::new(&Start::new(0, 2).with_map("5 3\n 1\n\n#  2\n")).unwrap();
    game.advance(&[Some(Direction::East), Some(Direction::North)]);
    assert_eq!(Tron::write_view(&game.view(0)).unwrap(), "5 3\n #1  \n   2 \n#  # \n");
    assert_eq!(Tron::write_view(&game.view(1)).unwrap(), "5 3\n #2  \n   1 \n#  # \n");
}

#[test]
fn a_view_is_read_to_its_last_row_and_no_further() {
    let (first, second) = ("3 2\n1 2\n   \n", "3 2\n# #\n1 2\n");
    let both = format!("{first}{second}");
    let mut input = both.as_bytes();
    assert_eq!(Tron::write_view(&Tron::read_view(&mut input).unwrap()).unwrap(), first);
    assert_eq!(input, second.as_bytes());
    assert_eq!(Tron::write_view(&Tron::read_view(&mut input).unwrap()).unwrap(), second);
    assert!(Tron::read_view(&mut input).is_err());
}

#[test]
fn moves_are_numbered_clockwise_from_north() {
    use Direction::{East, North, South, West};
    for (line, way) in [("1", North), ("2", East), ("3", South), ("4", West)] {
        assert_eq!(Tron::read_action(line).unwrap(), way);
        assert_eq!(Tron::write_action(&way).unwrap(), line);
    }
    for line in ["", "0", "5", "-1", "257", "1 2", "1.0", "north"] {
        assert!(Tron::read_action(line).unwrap_err().to_string().contains("1 (north)"), "{line}");
    }
}

#[test]
fn a_view_is_bits_for_plugins_and_the_map_in_json() {
    let view: View = format!("50 50\n1#2{}", "\n".repeat(50)).parse().unwrap();
    let bytes = wire::encode(&view);
    assert!(bytes.len() < 400, "{}", bytes.len());
    assert_eq!(wire::decode::<View>(&bytes).unwrap(), view);
    let json = serde_json::to_value(&view).unwrap();
    assert_eq!(json, Tron::write_view(&view).unwrap());
    assert_eq!(serde_json::from_value::<View>(json).unwrap(), view);
}
