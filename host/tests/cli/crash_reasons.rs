//! The reason for a crash names the exception, whatever the runtime prints after it.

use crate::CALM;
use crate::harness::{Sandbox, assert_has, events, library};

fn assert_reasons(programs: &[(&str, &str, &str)]) {
    let sandbox = Sandbox::new();
    sandbox.write("liblab.so", library("lab"));
    for (name, source, reason) in programs {
        sandbox.write(name, source);
        let record = sandbox.record(&format!("play ./liblab.so ./{name} --seats 1 {CALM}"));
        assert_has(&events(&record, "crash")[0].1, &[reason]);
    }
}

#[test]
fn python_rust_and_perl() {
    assert_reasons(&[
        ("a.py", "raise ValueError('no move\\nat all')", "status 1: ValueError: no move"),
        ("b.py", "try: 1 / 0\nexcept Exception: [][1]", "status 1: IndexError: list index"),
        ("c.rs", "fn main() { panic!(\"no move\") }", "status 101: no move at ./c.rs:1:13"),
        ("d.pl", "#!/usr/bin/env perl\ndie 'no move';", "no move at ./d.pl line 2"),
        (
            "e.pl",
            "#!/usr/bin/env perl\nuse Carp; sub think { confess 'no move' } think();",
            ": no move at ./e.pl line 2",
        ),
    ]);
}

#[test]
#[ignore = "needs a C++ compiler, Java, Node.js and Ruby"]
fn cpp_java_javascript_and_ruby() {
    let java = "public class Main { public static void main(String[] words) {
        throw new IllegalStateException(\"no move\", new Error(\"lost\")); } }";
    assert_reasons(&[
        (
            "a.cpp",
            "#include <stdexcept>\nint main() { throw std::range_error(\"no move\"); }",
            "SIGABRT: std::range_error: no move",
        ),
        (
            "Main.java",
            java,
            "1: java.lang.IllegalStateException: no move, caused by java.lang.Error",
        ),
        ("b.js", "null.move", "status 1: TypeError: Cannot read properties of null"),
        ("c.js", "(async () => { throw new RangeError('no move') })()", "1: RangeError: no move"),
        ("d.js", "throw 'no move'", "status 1: no move"),
        (
            "e.rb",
            "#!/usr/bin/env ruby\ndef think = raise('no move')\nthink",
            "no move (RuntimeError)",
        ),
        ("f.rb", "#!/usr/bin/env ruby\n[].frist", "(NoMethodError)"),
    ]);
}
