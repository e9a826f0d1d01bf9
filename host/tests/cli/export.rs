//! What `export` refuses before it compiles anything.

use crate::harness::{Sandbox, library};

#[test]
fn what_cannot_be_exported_is_refused_with_the_reason_and_no_file_is_lost() {
    let sandbox = Sandbox::new();
    sandbox
        .write("walker.so", library("walker"))
        .write("nim.so", library("nim"))
        .write("notes", "mine");
    for (arguments, reason) in [
        ("walker.so --out entry", "a built library, which has no source"),
        ("bayes --out entry", "radio-spies has no protocol for programs"),
        ("notes --out entry", "a program already"),
        ("random --game nim.so --out entry", "found by the rules in play"),
        ("search,nodez=1 --out entry", "no parameter `nodez`"),
        ("search --out notes", "something other than an executable"),
        ("search --out a.out", "overwritten by the game's own files"),
        ("search --out absent/entry", "folder does not exist"),
    ] {
        sandbox.run(&format!("export {arguments}")).fails(1, &[reason]);
    }
    assert_eq!((sandbox.read("notes"), sandbox.path("entry").exists()), ("mine".into(), false));
}
