//! Programs in other languages as Khiva seats.

use crate::harness::{Sandbox, assert_has, events, letters, workspace};
use crate::{CALM, script, with_unruly};

fn first_letter(sandbox: &Sandbox, bot: &str) -> String {
    let record = sandbox.record(&format!("play khiva {bot} still --map m --max-turns 1 {CALM}"));
    assert_eq!(events(&record, "fault"), [], "{bot}");
    letters(&record, 0)
}

#[test]
fn c_rust_python_and_executables_play() {
    let sandbox = with_unruly("");
    sandbox.write(
        "a.c",
        "#include <stdio.h>\nint main(void) { fputs(\"m\", fopen(\"a.out\", \"w\")); }",
    );
    sandbox.write("my bót.rs", "fn main() { std::fs::write(\"my bót.out\", \"m\").unwrap() }");
    sandbox.write("p.py", "open('p.out', 'w').write('M')");
    sandbox.write("plain", "#!/bin/sh\necho M > \"$0.out\"").shell("chmod +x plain");
    for bot in ["a.c", "'my bót.rs'", "p.py", "./plain"] {
        assert_eq!(first_letter(&sandbox, bot), "M");
    }
}

#[test]
#[ignore = "needs a C++ compiler, Java and Node.js"]
fn cpp_java_and_javascript_play() {
    let sandbox = with_unruly("");
    sandbox.write("x.cpp", "#include <fstream>\nint main() { std::ofstream(\"x.out\") << 'M'; }");
    sandbox.write("j.js", "require('fs').writeFileSync('j.out', 'M')");
    let body = "java.nio.file.Files.writeString(java.nio.file.Path.of(\"Bot.out\"), \"M\");";
    sandbox.write("Bot.java", format!("package club;\npublic class Bot {{ public static void main(String[] a) throws Exception {{ {body} }} }}"));
    for bot in ["x.cpp", "j.js", "Bot.java"] {
        assert_eq!(first_letter(&sandbox, bot), "M");
    }
}

#[test]
fn the_sample_programs_play_each_other() {
    let samples = workspace().join("plugins/programs");
    let record = Sandbox::new().record(&format!(
        "play khiva {samples:?}/mason.c {samples:?}/rover.py --max-turns 12 {CALM}"
    ));
    assert_eq!(events(&record, "fault"), []);
    assert!(letters(&record, 0).contains('M') && letters(&record, 1).contains('M'));
}

#[test]
fn a_folder_is_copied_whole_and_named_after_itself() {
    let sandbox = with_unruly("");
    sandbox.write("team/play.c", "#include <stdio.h>\nint letter(void);\nint main(void) { fputc(letter(), fopen(\"play.out\", \"w\")); }");
    sandbox.write(
        "team/lib/letter.c",
        "#include <stdio.h>\nint letter(void) { return fgetc(fopen(\"data/letter\", \"r\")); }",
    );
    sandbox.write("team/data/letter", "A");
    let record = sandbox.record(&format!("play khiva team team --map m --max-turns 1 {CALM}"));
    assert_eq!((&record["actions"][0], &record["seats"][0]["bot"]), (&"AA".into(), &"team".into()));
    assert!(!sandbox.path("team/play").exists());
}

#[test]
fn each_seat_of_each_game_has_a_fresh_folder() {
    let sandbox = with_unruly("");
    sandbox.write("n.sh", "printf x >> n.private; cat n.private; echo C > n.out");
    for record in
        sandbox.records(&format!("play khiva n.sh n.sh --map m --max-turns 2 --jobs 1 {CALM}"))
    {
        assert_eq!(
            events(&record, "log").into_iter().map(|(_, text)| text).collect::<Vec<_>>(),
            ["x", "x", "xx", "xx"]
        );
    }
}

#[test]
fn build_and_run_override_the_extension_and_building_has_a_limit() {
    let sandbox = with_unruly("");
    sandbox.write("odd.txt", "echo $1 > odd.out");
    let entry = |build: &str| {
        format!(
            "{}[bots.odd]\nprogram = 'odd.txt'\nbuild = {build}\nrun = ['sh', 'made', 'A']",
            crate::unruly_config("")
        )
    };
    sandbox.write("config.toml", entry("['cp', 'odd.txt', 'made']"));
    assert_eq!(first_letter(&sandbox, "odd"), "A");
    sandbox.write("config.toml", entry("['sleep', '600']"));
    sandbox
        .run("play khiva odd still --build-seconds 1")
        .fails(1, &["bot \"odd\"", "did not finish in 1 s"]);
}

#[test]
fn programs_that_cannot_play_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.out", "")
        .write("bad.c", "int main( {")
        .write("notes.txt", "")
        .write("two/a.py", "")
        .write("two/b.py", "");
    sandbox.run("play khiva a.out greedy").fails(1, &["bot \"a\"", "rename it"]);
    sandbox.run("play khiva bad.c greedy").fails(1, &["bot \"bad\"", "bad.c:1"]);
    sandbox.run("play khiva notes.txt greedy").fails(1, &["names no language"]);
    sandbox.run("play khiva two greedy").fails(1, &["a.py, b.py"]);
    sandbox.run("play radio-spies bad.c").fails(1, &["only plugins"]);
}

#[test]
fn a_clubs_contest_skips_broken_entries_and_wraps_the_rest() {
    let sandbox = Sandbox::new();
    for name in ["ada", "bo", "cy"] {
        sandbox.write(
            &format!("entries/{name}.sh"),
            format!("[ \"$FOLDER\" = \"$PWD\" ] && echo C > {name}.out"),
        );
    }
    sandbox.write("entries/dud.c", "oops");
    sandbox.write("config.toml", "[matches.club]\ngame = 'khiva'\nbots = ['entries/*']\nseats = 2\nmax_turns = 1\nwrap = ['env', 'FOLDER={dir}']");
    sandbox.run("run").fails(1, &["bot \"dud\""]);
    let played = sandbox.run(&format!("run --skip-broken --json {CALM}")).ok();
    assert_has(&played.stderr, &["skipped: bot \"dud\"", "dud.c:1", "6 games"]);
    assert!(played.records().iter().all(|record| record["actions"][0] == "CC"));
    // Games behind another command are another match, which a resume must not take for this one.
    let bare = sandbox.records(&format!("run --skip-broken --wrap env --games 1 {CALM}"));
    assert_ne!(bare[0]["match"], played.records()[0]["match"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_manuals_bubblewrap_command_confines_programs() {
    let sandbox = with_unruly("");
    let manual = std::fs::read_to_string(workspace().join("docs/guides/tournaments.md")).unwrap();
    let wrap = &manual[manual.find("wrap = [").unwrap()..];
    script(&sandbox, "vandal", 0, &format!("touch {:?}", sandbox.path("was-here")));
    let table = "[matches.m]\ngame = 'khiva'\nbots = ['vandal.sh', 'greedy']\nmax_turns = 1";
    sandbox.write("config.toml", format!("{table}\n{}", &wrap[..=wrap.find(']').unwrap()]));
    assert_eq!(letters(&sandbox.record(&format!("run {CALM}")), 0), "C");
    assert!(!sandbox.path("was-here").exists());
}

#[test]
fn entries_play_as_people_hand_them_in() {
    let sandbox = with_unruly("");
    let c = |name: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ fputs(\"M\", fopen(\"{name}.out\", \"w\")); }}"
        )
    };
    sandbox.write("e/ada/ada.c", c("ada")).write("e/ada/._ada.c", "\0\u{5}");
    sandbox
        .write("e/bo/bo.c", c("bo"))
        .write("e/bo/build/CMakeFiles/id.c", c("id"))
        .write("e/bo/test.c", c("test"));
    sandbox
        .write("e/cy/player.py", "open('player.out', 'w').write('M')")
        .write("e/cy/.venv/lib/x/main.py", "");
    sandbox.write("e/di/di/di.c", c("di")).write("e/ed.sh", "echo M > ed.out\r\n");
    sandbox.write("e/hu.rs", "fn main() { if let Some(m) = Some(\"M\") && true { std::fs::write(\"hu.out\", m).unwrap() } }");
    sandbox.write("e/__MACOSX/ada/._ada.c", "").write("e/empty/.DS_Store", "");
    let record = sandbox.record(&format!("play khiva 'e/*' --seats 6 --max-turns 1 {CALM}"));
    assert_eq!(record["actions"][0], "MMMMMM");
    sandbox.write("ix", "#!/no/such/lua\n").shell("chmod +x ix");
    sandbox.run("play khiva ./ix greedy").fails(1, &["/no/such/lua"]);
}

#[test]
#[ignore = "needs a C++ compiler and Java"]
fn mixed_cpp_and_misnamed_java_entries_play() {
    let sandbox = with_unruly("");
    sandbox.write("fi/fi.cpp", "#include <fstream>\n#include <span>\nextern \"C\" char f();\nint main() { std::span<int> s; std::ofstream(\"fi.out\") << f(); }");
    sandbox.write("fi/util.c", "char f(void) { char new = 'M'; return new; }");
    let garbage = "byte[][] kept = new byte[2000][]; for (int i = 0; i < 100000; i++) kept[i % 2000] = new byte[10000];";
    let answer = "java.nio.file.Files.writeString(java.nio.file.Path.of(\"Ada.out\"), \"M\");";
    sandbox.write("Ada.java", format!("public class Main {{ public static void main(String[] a) throws Exception {{ {garbage} {answer} }} }}"));
    for bot in ["fi", "Ada.java --memory-mb 100"] {
        let record =
            sandbox.record(&format!("play khiva still {bot} --map m --max-turns 1 {CALM}"));
        assert_eq!(letters(&record, 1), "M", "{record}");
    }
}

#[test]
fn results_in_a_programs_folder_are_no_part_of_it() {
    let sandbox = Sandbox::new();
    let play = format!("play khiva lu random --games 2 --max-turns 1 --out lu/games {CALM}");
    assert_eq!(sandbox.write("lu/lu.sh", "echo C > lu.out").records(&play).len(), 2);
    sandbox.write("lu/.DS_Store", "x").run("report lu/games --html lu/page.html").ok();
    assert_eq!(sandbox.records(&play).len(), 0);
    assert_eq!(sandbox.write("lu/data", "x").records(&play).len(), 2);
}
