//! Parameters of every shape arrive as they were given, and a wrong one is named by its path.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};
use serde_json::json;
use turncoat_plugin_api::Setup;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Metres(f32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Style {
    Plain,
    Deep(u8),
    Between(i8, i8),
    Weighted { door: f64 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Number(u8),
    Word(String),
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Params {
    flag: bool,
    letter: char,
    extremes: (u64, i64, u128, i128, f64),
    length: Metres,
    marker: Marker,
    options: Vec<Option<String>>,
    styles: Vec<Style>,
    either: Vec<Either>,
    by_number: BTreeMap<u8, [u8; 2]>,
    address: Option<Ipv4Addr>,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

fn read(given: &impl Serialize) -> Result<Params, String> {
    Setup::new(0).with_params(given).unwrap().params().map_err(|error| error.to_string())
}

#[test]
fn every_shape_arrives_whole() {
    let params = Params {
        flag: true,
        letter: 'é',
        extremes: (u64::MAX, i64::MIN, u128::MAX, i128::MIN, f64::INFINITY),
        length: Metres(0.1),
        marker: Marker,
        options: vec![None, Some("sixteen letters!".into())],
        styles: vec![
            Style::Plain,
            Style::Deep(3),
            Style::Between(-1, 1),
            Style::Weighted { door: 1.5 },
        ],
        either: vec![Either::Number(1), Either::Word("two".into())],
        by_number: [(7, [1, 2])].into(),
        address: Some(Ipv4Addr::LOCALHOST),
        bytes: vec![0, 255],
    };
    assert_eq!(read(&params), Ok(params));
    let whole = read(&json!({ "length": 2, "extremes": [1, 1, 1, -1, 1] })).unwrap();
    assert_eq!((whole.length, whole.extremes), (Metres(2.0), (1, 1, 1, -1, 1.0)));
}

#[test]
fn a_wrong_value_is_named_by_its_path() {
    for (given, expected) in [
        (json!({ "flag": "yes" }), "`flag`: invalid type: string \"yes\", expected a boolean"),
        (json!({ "flog": true }), "`flog`: unknown field"),
        (json!({ "styles": ["Plain", { "Deep": 256 }] }), "`styles[1].Deep`: invalid value"),
        (json!({ "styles": [{ "Weighted": {} }] }), "`styles[0].Weighted`: missing field `door`"),
        (json!({ "styles": ["Fancy"] }), "`styles[0]`: unknown variant `Fancy`"),
        (json!({ "extremes": [1, 1, 1, 1, 1, 1] }), "`extremes`: invalid length 6, expected 5"),
    ] {
        let error = read(&given).unwrap_err();
        assert!(error.starts_with(&format!("parameter {expected}")), "{error}");
    }
}
