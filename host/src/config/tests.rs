//! The parts of a config and of a BOT, read without a command around them.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::{Config, Ranges, naming, pattern, resolve, without_params};
use crate::base::Result;
use crate::base::settings::Setting;
use crate::builds::BotSpec;
use crate::contracts::Range;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn load(folder: &TempDir) -> Result<Config> {
    Config::load(Some(&folder.path().join("config.toml")))
}

fn bot(folder: &TempDir, text: &str) -> Result<BotSpec> {
    resolve(text, folder.path(), &load(folder).unwrap_or_default(), None)
}

#[test]
fn a_configs_paths_start_at_its_folder_and_its_mistakes_have_their_lines() {
    let folder = folder_with(&[("config.toml", "[bots.a]\nprogram = 'x/a.py'"), ("x/a.py", "")]);
    let spec = bot(&folder, "a").unwrap();
    assert_eq!(spec.source.path(), Some(&*folder.path().join("x/a.py")));

    let folder = folder_with(&[("config.toml", "[bots.a]\n\nprogramm = 'a.py'")]);
    let error = load(&folder).err().unwrap().to_string();
    assert!(error.contains("config.toml:3") && error.contains("`program`"), "{error}");
}

#[test]
fn the_longest_source_that_exists_wins() {
    let folder = folder_with(&[("a", ""), ("a:b", "")]);
    for (text, file, strategy) in
        [("a:b", "a:b", None), ("a:c", "a", Some("c")), ("a:b:c", "a:b", Some("c"))]
    {
        let spec = bot(&folder, text).unwrap();
        assert_eq!(spec.source.path(), Some(&*folder.path().join(file)), "{text}");
        assert_eq!(spec.strategy.as_deref(), strategy, "{text}");
    }
    for text in ["a:", "a@"] {
        assert!(bot(&folder, text).unwrap_err().to_string().contains("ends too soon"), "{text}");
    }
}

#[test]
fn typed_parameters_keep_their_commas_and_give_one_name_in_any_order() {
    let folder = folder_with(&[("a.py", "")]);
    let spec = bot(&folder, "a.py,z=[1, 2],word='x',m='p,q=1',n='7'").unwrap();
    assert_eq!(json!(spec.params), json!({"m": "p,q=1", "n": "7", "word": "x", "z": [1, 2]}));
    assert_eq!(spec.name, r#"a,m="p,q=1",n="7",word=x,z=[1,2]"#);
    assert_eq!(without_params(&spec.name), "a");
    assert_eq!(bot(&folder, r#"a.py,n="7",m="p,q=1",z=[1,2],word=x"#).unwrap().name, spec.name);
}

#[test]
fn only_bots_that_differ_are_renamed() {
    let folder = folder_with(&[("v1/a.py", ""), ("v2/a.py", ""), ("b.py", "")]);
    let mut bots = ["v1/a.py", "v2/a.py", "b.py", "b.py"].map(|text| bot(&folder, text).unwrap());
    naming::tell_apart(&mut bots);
    for (spec, ending) in bots.iter().zip(["v1/a.py", "v2/a.py", "b", "b"]) {
        assert!(Path::new(&spec.name).ends_with(ending), "{}", spec.name);
    }
}

#[test]
fn a_pattern_passes_over_what_is_no_entry() {
    let files = ["e/a.py", "e/b/b.c", "e/b.zip", "e/.hidden", "e/__MACOSX/x", "e/none/.DS_Store"];
    let folder = folder_with(&files.map(|name| (name, "")));
    let expand = |text| pattern::expand(text, folder.path());
    let entries = ["e/a.py", "e/b"].map(|name| folder.path().join(name));
    assert_eq!(expand("e/*").unwrap().unwrap(), entries);
    assert_eq!(expand("e/a.py").unwrap(), None);
    assert!(expand("e/*.java").unwrap_err().to_string().contains("no bot matches"));
}

#[test]
fn a_range_is_whole_only_with_two_whole_ends_as_a_flag_and_as_a_key() {
    for (flag, key, whole) in
        [("a=-1..6", "a = [-1, 6]", true), ("a=-1..6.0", "a = [-1, 6.0]", false)]
    {
        let expected = Ok(vec![Range { name: "a".into(), low: -1.0, high: 6.0, whole }]);
        assert_eq!(Ranges::parse(flag), expected);
        assert_eq!(Ranges::from_toml(key.parse::<toml::Table>().unwrap().into()), expected);
    }
    for wrong in ["a", "=0..1", "a=0", "a=0...5", "a=2..1", "a=x..1"] {
        assert!(Ranges::parse(wrong).is_err(), "{wrong}");
    }
}
