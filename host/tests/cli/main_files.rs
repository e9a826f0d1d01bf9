//! Which file of a program plays, and what is said of one that cannot.

use crate::harness::{CALM, Running, Sandbox, assert_has, letters};
use crate::with_lab;

const HELPER: &str = "while read -r _; do echo -1; done";

/// What the program answers in a game of one turn.
fn answer(sandbox: &Sandbox, bot: &str) -> f64 {
    let record = sandbox.record(&format!("play lab {bot} --seats 1 --set turns=1 {CALM}"));
    record["seats"][0]["score"].as_f64().unwrap()
}

#[test]
fn a_helper_script_never_plays_in_place_of_the_bot() {
    let sandbox = with_lab();
    for folder in ["perl", "go", "unnamed", "built", "script", "typed"] {
        sandbox.write(&format!("{folder}/runtest.sh"), HELPER);
    }
    sandbox.write("perl/MyBot.pl", "$| = 1; print \"1\\n\" while <STDIN>;");
    sandbox.write("script/MyBot", "#!/bin/sh\nread -r _; echo 2");
    sandbox.write("c.c", "#include <stdio.h>\nint main(void) { getchar(); puts(\"3\"); }");
    sandbox.write("built/main.go", "package main").shell("cc c.c -o built/MyBot");
    assert_eq!(["perl", "script", "built"].map(|bot| answer(&sandbox, bot)), [1.0, 2.0, 3.0]);

    sandbox.write("go/MyBot.go", "package main").write("unnamed/player.hs", "");
    sandbox.run("play lab go").fails(1, &["no way to build and run MyBot.go", "`run`"]);
    sandbox.run("play lab unnamed").fails(1, &["player.hs, runtest.sh", "`main`"]);
    sandbox.write("typed/MyBot.ts", "").write("typed/MyBot.py", "input(); print(4)");
    assert_eq!(answer(&sandbox, "typed"), 4.0);

    sandbox.write("rare/MyBot.lol", "HAI").write("rare/tools.py", "input(); print(-1)");
    sandbox.run("play lab rare").fails(1, &["no way to build and run MyBot.lol"]);
    sandbox.write("three/MyBot.py3", "import ants; input(); print(5)").write("three/ants.py", "");
    assert_eq!(answer(&sandbox, "three"), 5.0);
}

#[test]
fn a_helper_that_writes_khivas_input_does_not_play_either() {
    let sandbox = Sandbox::new();
    sandbox.write("e/MyBot.pl", "open(my $out, '>', 'MyBot.out'); print $out 'M';");
    sandbox.write("e/runtest.sh", "cp sample map.in; echo C > runtest.out");
    let record = sandbox.record(&format!("play khiva e random --max-turns 1 {CALM}"));
    assert_eq!(letters(&record, 0), "M");
}

#[test]
#[ignore = "needs Ruby and Java"]
fn ruby_and_jars_play_beside_their_helpers_and_libraries() {
    let sandbox = with_lab();
    sandbox.write("ruby/MyBot.rb", "require_relative 'value'\ngets\nputs VALUE");
    sandbox.write("ruby/value.rb", "VALUE = 1").write("ruby/runtest.sh", HELPER);
    let main = "public static void main(String[] a) throws Exception";
    let class = format!("class Bot {{ {main} {{ System.in.read(); System.out.println(2); }} }}");
    sandbox.write("source/Bot.java", class).write("packed/runtest.sh", HELPER);
    sandbox.write("python/bot.py", "input(); print(3)");
    sandbox.shell(
        "javac -d . source/Bot.java; jar cfe bot.jar Bot Bot.class; mkdir python/tools
        for place in packed/MyBot source/source python/tools/PlayGame; do cp bot.jar $place.jar; done",
    );
    let answers = ["ruby", "bot.jar", "packed", "source", "python"].map(|it| answer(&sandbox, it));
    assert_eq!(answers, [1.0, 2.0, 2.0, 2.0, 3.0]);
}

/// The line that follows how the compiler ended, which is the last one that a page shows unfolded.
fn first_complaint(sandbox: &Sandbox, bot: &str) -> String {
    let record = sandbox.record(&format!("play lab bot.py {bot} --skip-broken --seats 1 {CALM}"));
    record["skipped"][0]["reason"].as_str().unwrap().lines().nth(2).unwrap().to_owned()
}

#[test]
fn a_program_that_does_not_compile_gives_the_line_with_the_error_first() {
    let sandbox = with_lab();
    let warnings = "#warning this error: is none\n".repeat(400);
    sandbox.write("c.c", format!("{warnings}int main(void) {{\n return nothing;\n}}"));
    assert_has(&first_complaint(&sandbox, "c.c"), &["c.c:402", "error", "nothing"]);
    sandbox.write("link.c", "int missing(void);\nint main(void) { return missing(); }");
    assert_has(&first_complaint(&sandbox, "link.c"), &["undefined", "missing"]);
    // Under the last edition that is tried, `gen` is an error too.
    sandbox.write("r.rs", "fn main() {\n let gen = 1;\n let _: u8 = \"\"; drop(gen);\n}");
    assert_has(&first_complaint(&sandbox, "r.rs"), &["r.rs:3", "mismatched types"]);
}

#[test]
#[ignore = "needs a C++ compiler and Java"]
fn cpp_and_java_that_do_not_compile_give_the_line_with_the_error_first() {
    let sandbox = with_lab();
    sandbox.write("x.cpp", "int main() {\n return nothing;\n}");
    assert_has(&first_complaint(&sandbox, "x.cpp"), &["x.cpp:2", "error", "nothing"]);
    sandbox.write("J.java", "class J {\n public static void main(String[] a) { nothing(); } }");
    assert_has(&first_complaint(&sandbox, "J.java"), &["J.java:2", "error"]);
}

#[test]
fn python_2_without_its_interpreter_is_named_as_the_cause() {
    let sandbox = with_lab();
    sandbox
        .write("bin/python2", "#!/bin/sh\nexit 127")
        .write("bin/python2.7", "#!/bin/sh\nexit 127");
    let play = |arguments: &str| {
        let script =
            format!("chmod +x bin/*; PATH=$PWD/bin:$PATH turncoat play {arguments} {CALM}");
        Running::new(&mut sandbox.typed(&script)).finish()
    };
    sandbox.write("old.py", "raw_input()\nprint 1");
    sandbox.write("pack/MyBot.py", "import ants").write("pack/ants.py", "\nraise Error, 'text'");
    for (arguments, place) in
        [("lab old.py", "old.py:2"), ("khiva old.py random", "old.py:2"), ("lab pack", "ants.py:2")]
    {
        play(arguments).fails(1, &["written for Python 2", place, "install python2"]);
    }
    // An old sample that nothing imports says nothing of the bot.
    sandbox.write("pack/MyBot.py", "input(); print(1)");
    let record = play("lab pack --seats 1 --set turns=1 --games 1 --json").ok().records().remove(0);
    assert_eq!(record["seats"][0]["score"], 1.0);
}
