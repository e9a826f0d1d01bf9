//! The wait from a save to its first turn, beside cargo's own time for that edit.

use std::time::Instant;

use crate::harness::{Running, Sandbox, TURNCOAT, workspace};
use crate::reloading::ENDLESS;
use crate::{millis, quantile, with_bot};

const EDITS: usize = 10;

/// A file that is saved again and again, while a host plays.
struct Editing<'a> {
    sandbox: &'a Sandbox,
    host: Running,
    file: &'a str,
}

impl Editing<'_> {
    /// The median milliseconds until the host has said each of the `signs` in turn, and those of
    /// `floor`. Each gets the edit's number, and every edit also adds a line at the top.
    fn times(
        &mut self,
        edit: impl Fn(usize) -> String,
        signs: impl Fn(usize) -> Vec<String>,
        floor: impl Fn(&str) -> f64,
    ) -> (f64, f64) {
        let time = |count: usize| {
            let source = "//! A line.\n".repeat(count) + &edit(count);
            let began = Instant::now();
            self.sandbox.save(self.file, &source);
            signs(count).iter().for_each(|sign| drop(self.host.says(sign)));
            (millis(began), floor(&source))
        };
        let (played, built): (Vec<f64>, Vec<f64>) = (1..=EDITS).map(time).unzip();
        (quantile(played, 0.5), quantile(built, 0.5))
    }
}

/// The milliseconds of one plain build of `plain/`, once `file` there holds `source`.
fn plain_build(sandbox: &Sandbox, file: &str, source: &str) -> f64 {
    let began = Instant::now();
    sandbox.save(&format!("plain/{file}"), source);
    sandbox.shell("cd plain; cargo build -q --release");
    millis(began)
}

/// A host that plays `mine/`, with a copy in `plain/` that has been built too.
fn start(sandbox: &Sandbox, host: &str, new: &str, play: &str) -> Running {
    let prepare = "cp -r mine plain; cd plain; cargo build -q --release";
    sandbox.shell(&format!("{host:?} new mine {new}; {prepare}"));
    let mut host = Running::new(sandbox.program(host).args(play.split(' ')));
    host.says("turn 0: ");
    host
}

fn print_ratio(what: &str, (played, built): (f64, f64)) {
    println!("{what}: {played:.0} ms, {:.2} of cargo's {built:.0} ms", played / built);
}

pub fn khiva_bot() {
    let sandbox = &with_bot("");
    let host = start(sandbox, TURNCOAT, "--game khiva", &format!("play khiva mine bot {ENDLESS}"));
    let starter = sandbox.read("mine/src/lib.rs");
    let edit = |count: usize| {
        let action = ["Clockwise", "AntiClockwise"][count % 2];
        let ending = format!("        turn.note(({count}, best).0);\n        Action::{action}\n");
        starter.replace("        best\n", &ending)
    };
    let signs = |count: usize| vec!["is ready".into(), ["mine: C", "mine: A"][count % 2].into()];
    let floor = |source: &str| plain_build(sandbox, "src/lib.rs", source);
    let times = Editing { sandbox, host, file: "mine/src/lib.rs" }.times(edit, signs, floor);
    print_ratio("the Khiva starter", times);
}

/// The times of a new game's rules under the host `binary`, and then those of its bot.
fn new_game_under(binary: &str) -> [(f64, f64); 2] {
    let sandbox = &Sandbox::new();
    let play = "play mine/rules mine/bot random --games 1 --watch --delay-ms 1 --set size=2";
    let host = start(sandbox, binary, "--new-game", play);
    let mut editing = Editing { sandbox, host, file: "mine/rules/src/lib.rs" };
    let rules = sandbox.read(editing.file);
    let of_rules = editing.times(
        |count| rules.replace("1..=9", &format!("1..={}", 9 + count)),
        |_| vec!["the rules have changed".into(), "turn 0: ".into()],
        |source| plain_build(sandbox, "rules/src/lib.rs", source),
    );
    editing.file = "mine/bot/src/lib.rs";
    let bot = sandbox.read(editing.file);
    let of_bot = editing.times(
        |count| bot.replacen("turn.note(", &format!("turn.note(\"edit {count}\"); turn.note("), 1),
        |count| vec![format!("edit {count}")],
        |source| plain_build(sandbox, "bot/src/lib.rs", source),
    );
    [of_rules, of_bot]
}

pub fn new_game() {
    let [rules, bot] = new_game_under(TURNCOAT);
    print_ratio("its rules", rules);
    print_ratio("  its bot", bot);
    for baseline in std::env::var("TURNCOAT_BASELINE").iter() {
        println!(
            "  its rules take {:.2} of the baseline's",
            rules.0 / new_game_under(baseline)[0].0
        );
    }
}

/// Beside a library of one function and no dependency.
pub fn text_bot() {
    let sandbox = &Sandbox::new();
    let referee = workspace().join("plugins/referees/ultimate.py");
    sandbox.shell(&format!("$TURNCOAT new mine --game {referee:?}"));
    let package = "[package]\nname = 'plain'\nedition = '2021'\n[lib]\ncrate-type = ['cdylib']";
    sandbox.write("plain/Cargo.toml", package).write("plain/src/lib.rs", "");
    let play = format!("play {referee:?} mine random --games 1 --watch --delay-ms 1");
    let mut host = sandbox.spawn(&play);
    host.says("turn 0: ");
    let starter = sandbox.read("mine/src/lib.rs");
    let times = Editing { sandbox, host, file: "mine/src/lib.rs" }.times(
        |count| starter.replace("after {} answers", &format!("edit {count} after {{}} answers")),
        |count| vec![format!("edit {count} ")],
        |source| {
            let function = format!("#[no_mangle] pub fn one() -> usize {{ {} }}", source.len());
            plain_build(sandbox, "src/lib.rs", &function)
        },
    );
    print_ratio("the text starter", times);
}
