//! The manual and the help agree with the product.

use std::path::{Path, PathBuf};

use crate::harness::{Running, Sandbox, assert_has, code_blocks, flavour, library, workspace};

fn files(folder: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    wanted.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    [files(&workspace().join("docs"), "md"), files(&workspace().join("README.md"), "md")].concat()
}

#[test]
fn every_command_has_an_example_and_every_flag_is_in_the_manual() {
    let (sandbox, manual) = (
        Sandbox::new(),
        std::fs::read_to_string(workspace().join("docs/reference/commands.md")).unwrap(),
    );
    for command in [
        "",
        "run",
        "play",
        "tune",
        "new",
        "export",
        "check",
        "bots",
        "report",
        "replay",
        "completions",
        "khiva turn",
        "khiva map",
        "radio-spies serve",
    ] {
        let help = sandbox.run(&format!("{command} --help")).ok().stdout;
        assert_has(&help, &["Example", &format!("\n  turncoat {command}")]);
        let options = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let flags = options.filter_map(|line| line.split_once("--")?.1.split([' ', '[']).next());
        let flags: Vec<_> = flags.collect();
        assert!(flags.contains(&"help"), "{help}");
        for flag in flags.into_iter().filter(|flag| !["help", "version"].contains(flag)) {
            let mut words = manual.split(|c: char| !c.is_alphanumeric() && c != '-');
            assert!(
                words.any(|word| word.strip_prefix("--") == Some(flag))
                    || manual.contains(&format!("`{}`", flag.replace('-', "_"))),
                "--{flag}"
            );
        }
    }
    assert_has(&sandbox.run("--version").ok().stdout, &[env!("CARGO_PKG_VERSION")]);
    sandbox.shell("source <($TURNCOAT completions bash); complete -p turncoat");
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let page = std::fs::read_to_string(page).unwrap().to_lowercase();
    let mut headings = page.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    headings.any(|(_, words)| {
        words.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
            == anchor
    })
}

#[test]
fn the_manuals_configs_load_and_its_links_lead_somewhere() {
    let (sandbox, mut loaded) = (Sandbox::new(), 0);
    for (path, page) in pages() {
        let is_config = |toml: &String| toml.contains("[bots.") || toml.contains("[matches.");
        for config in code_blocks(&path, "toml").into_iter().filter(is_config) {
            sandbox.write("c.toml", config).run("bots --config c.toml").ok();
            loaded += 1;
        }
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_there = file.exists() && (anchor.is_empty() || has_heading(&file, anchor));
            assert!(is_there, "{}: {link}", path.display());
        }
    }
    assert!(loaded > 0);
}

/// Stands in for `turncoat`, and runs it with matches cut short. The reader's radio-spies bot and
/// the server's port are replaced by the test's own.
const ABRIDGED: &str = r#"#!/bin/bash
words=()
for word; do
    [[ $last = --games && $word -gt 32 ]] && word=32
    [[ $last = --rounds && $word -gt 4 ]] && word=4
    [[ $2 = radio-spies && $word = ./mine ]] && word=./libsweeper.so
    words+=("${word/#http:\/\/127.0.0.1:8080/$SERVER}")
    last=$word
done
[[ $* = *--sprt* && $* != *--games* ]] && words+=(--games 2)
[[ $1 = run || "$1 $2" = 'play khiva' ]] && words+=(--max-turns 2 --margin-ms 60000)
[[ $1 = tune ]] && words+=(--games 4 --max-turns 2 --margin-ms 60000)
exec "$TURNCOAT" "${words[@]}"
"#;

/// Runs the manual's shell blocks that call `turncoat` and are `wanted`, among the files that they
/// take for granted. The README, the guides and exporting have tests of their own. Gives their
/// number.
fn run_the_manual(wanted: impl Fn(&str) -> bool) -> usize {
    let sandbox = Sandbox::new();
    sandbox
        .write("bin/turncoat", ABRIDGED)
        .write("mine/mine.sh", "echo C > mine.out")
        .write("libmine.so", flavour('C'))
        .write("libsweeper.so", library("sweeper"))
        .write("map.in", "3 1\n0 9 60000\n2 0\n0 0 E\n2 0 W\n...\n")
        .write("config.toml", "[matches.league]\ngame = 'khiva'\nbots = ['greedy', 'random']");
    let prepare = "chmod +x bin/turncoat; git init -q; git add mine; git commit -qm first
        echo 'echo A > mine.out' > mine/mine.sh; git commit -qam second";
    Running::new(&mut sandbox.typed(prepare)).finish().ok();
    let serve = code_blocks("docs/games/radio-spies.md", "sh").concat();
    let serve = serve.lines().find(|line| line.contains(" serve ")).unwrap();
    let mut server =
        Running::new(&mut sandbox.typed(&format!("exec {}", serve.replace("8080", "0"))));
    let address = server.prints("http://");

    let pages = pages().into_iter().map(|(path, _)| path);
    let pages = pages.filter(|path| {
        !["README.md", "tutorial.md", "games.md", "export.md", "contest.md", "guides/tasks.md"]
            .iter()
            .any(|it| path.ends_with(it))
    });
    let calls = |block: &String| {
        block.lines().any(|line| line.starts_with("turncoat ") || line.starts_with("parallel "))
    };
    let blocks = pages.flat_map(|page| code_blocks(page, "sh")).filter(calls);
    let blocks: Vec<_> = blocks.filter(|block| !block.contains(serve) && wanted(block)).collect();
    for block in &blocks {
        // Where a person plays, the person keeps turning.
        let script = format!("PATH=$PWD/bin:$PATH; exec < <(yes C); set -x\n{block}");
        let mut shell = sandbox.typed(&script);
        shell.env("TURNCOAT", crate::harness::TURNCOAT).env("SERVER", &address);
        Running::new(shell.env("SLURM_ARRAY_TASK_ID", "1")).finish().ok();
    }
    blocks.len()
}

#[test]
fn the_manuals_commands_run() {
    assert!(run_the_manual(|block| !block.contains("parallel ")) >= 7);
}

/// The recipe for other hosts would have to log in to them.
#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_commands_for_gnu_parallel_run() {
    assert!(run_the_manual(|block| block.contains("parallel ") && !block.contains("--ssh")) > 0);
}
