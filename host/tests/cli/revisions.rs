//! Programs as they were at a revision.

use crate::CALM;
use crate::harness::{Running, Sandbox};

#[test]
fn a_program_plays_as_it_was_at_a_revision() {
    let sandbox = Sandbox::new();
    let run = |script: &str| Running::new(&mut sandbox.typed(script)).finish();
    sandbox.write("p.sh", "echo C > p.out");
    run("git init -q; turncoat play khiva p.sh@HEAD greedy")
        .fails(1, &["nothing is committed there yet"]);
    run("git add p.sh; git commit -qm first; echo 'echo A > p.out' > p.sh").ok();
    assert_eq!(
        sandbox.record(&format!("play khiva p.sh p.sh@HEAD --max-turns 1 {CALM}"))["actions"][0],
        "AC"
    );
    sandbox
        .run("play khiva p.sh@nowhere greedy")
        .fails(1, &["nowhere is neither a kept build nor a revision"]);
    sandbox.run("play khiva greedy@HEAD greedy").fails(1, &["no revisions"]);
}
