//! Pages hold their games.

use super::Game;
use crate::harness::assert_has;

for_every_game!(pages_and_a_site_are_written_with_their_games);

fn pages_and_a_site_are_written_with_their_games(game: &Game) {
    let sandbox = game.sandbox();
    // A report has replays of the games that the first bot lost.
    sandbox.run(&game.play(&format!("{} {} --games 4 --out r", game.weak, game.strong))).ok();
    let frames = "\"frames\":[{";
    for command in ["replay", "report"] {
        sandbox.run(&format!("{command} r --html {command}.html")).ok();
        // A task's report has its cases, and replays only those that failed.
        let content = if game.cases > 0 && command == "report" { "\"cases\":{" } else { frames };
        assert_has(&sandbox.read(&format!("{command}.html")), &[game.id, content]);
    }
    sandbox.run("report r --site site").ok();
    assert_has(&sandbox.read("site/index.html"), &[game.id]);
    let with_frames = sandbox.shell(&format!("grep -rlF '{frames}' site")).stdout;
    assert!(with_frames.lines().count() >= 4, "{with_frames}");
}
