//! `--watch` for rules and bots that are crates.

use crate::CALM;
use crate::harness::Sandbox;

/// The rules score the letter in `knob`, and the bot plays the one that it finds in the rules.
#[test]
fn saving_a_dependency_of_the_rules_rebuilds_them_and_their_bots_together() {
    const RULES: &str = "
        use turncoat_plugin_api::*;
        pub use knob::LETTER;
        pub struct Once(bool);
        impl Game for Once { const ID: &str = \"once\"; type View = (); type Action = u8; }
        impl Rules<Once> for Once {
            const SEATS: std::ops::RangeInclusive<usize> = 1..=1;
            fn new(_: &Start) -> Result<Self, Error> { Ok(Self(false)) }
            fn to_act(&self) -> Vec<usize> { if self.0 { vec![] } else { vec![0] } }
            fn view(&self, _: usize) {}
            fn check(&self, _: usize, _: &u8) -> Result<(), Error> { Ok(()) }
            fn advance(&mut self, _: &[Option<u8>]) { self.0 = true }
            fn scores(&self) -> Vec<f64> { vec![LETTER.into()] }
        }
        export_game!(Once => Once);";
    const BOT: &str = "
        use turncoat_plugin_api::*;
        #[derive(Default)]
        struct Echo;
        impl Strategy<rules::Once> for Echo {
            fn act(&mut self, _: &(), _: &mut Turn) -> u8 { rules::LETTER }
        }
        export_strategies!(rules::Once: \"echo\" => Echo);";
    let sandbox = Sandbox::warm();
    sandbox.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = []\n");
    sandbox.start("turncoat new rules --game khiva; turncoat new bot --game khiva").finish().ok();
    for (name, source, dependency) in [("rules", RULES, "knob"), ("bot", BOT, "rules")] {
        let path = format!("{name}/Cargo.toml");
        let manifest = sandbox.read(&path).replace("[\"cdylib\"]", "['cdylib', 'rlib']");
        sandbox.write(&path, format!("{manifest}{dependency}.path = '../{dependency}'\n"));
        sandbox.write(&format!("{name}/src/lib.rs"), source);
    }
    sandbox.write("knob/Cargo.toml", "[package]\nname = 'knob'\nedition = '2024'");
    let knob =
        |value: &str| sandbox.save("knob/src/lib.rs", format!("pub const LETTER: u8 = {value};"));
    sandbox.write("knob/src/lib.rs", "not yet Rust");

    // The match never ends, so there is always a game into which a bot could be reloaded.
    let mut host = sandbox.start(&format!(
        "exec turncoat play ./rules ./bot --watch --games 100000 --delay-ms 20 --jobs 1 --json {CALM}"
    ));
    host.says("waiting for a change");
    knob("1");
    host.prints("[[1]]");
    knob("broken");
    host.says("no plugin is reloaded");
    knob("2");
    host.says("the rules have changed");
    host.prints("[[2]]");
    knob("2 /* as before */");
    host.says("the rules: still build");
    let finished = host.interrupt().ok();
    assert_eq!(finished.stderr.matches("the rules have changed").count(), 1);
    for record in finished.records() {
        assert_eq!(record["actions"][0][0].as_f64(), record["seats"][0]["score"].as_f64());
    }
}
