//! The manual and the help agree with the product, and the code keeps its shape.

use std::path::{Path, PathBuf};

use crate::harness::{Sandbox, assert_has, workspace};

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
    let (sandbox, manual) =
        (Sandbox::new(), std::fs::read_to_string(workspace().join("docs/commands.md")).unwrap());
    for command in [
        "",
        "run",
        "play",
        "new",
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
        for flag in
            help.lines().filter_map(|line| line.strip_prefix("      --")?.split([' ', '[']).next())
        {
            assert!(
                manual.contains(&format!("--{flag}"))
                    || manual.contains(&format!("`{}`", flag.replace('-', "_"))),
                "--{flag}"
            );
        }
    }
    assert_has(&sandbox.run("--version").ok().stdout, &[env!("CARGO_PKG_VERSION")]);
    sandbox.shell("source <($TURNCOAT completions bash); complete -p turncoat");
}

/// Most of these commands name the reader's own files, so they are parsed and not played.
#[test]
fn the_manuals_commands_parse_and_its_configs_load() {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    for (path, page) in pages() {
        for block in page.split("```").skip(1).step_by(2) {
            if let Some(config) = block
                .strip_prefix("toml\n")
                .filter(|toml| toml.contains("[bots.") || toml.contains("[matches."))
            {
                sandbox.write("c.toml", config).run("bots --config c.toml").ok();
            }
            for command in
                block.replace("\\\n", " ").lines().filter_map(|line| line.strip_prefix("turncoat "))
            {
                let parsed = sandbox.run(&format!(
                    "{} --help",
                    command.split(['#', '>', '|', '&']).next().unwrap()
                ));
                assert_eq!(
                    parsed.status,
                    Some(0),
                    "{}: {command}\n{}",
                    path.display(),
                    parsed.stderr
                );
                checked += 1;
            }
        }
        let links = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.contains("://")) {
            assert!(path.parent().unwrap().join(link).exists(), "{}: {link}", path.display());
        }
    }
    assert!(checked > 20);
}

#[test]
fn imports_run_one_way_and_only_the_top_names_a_game() {
    let parts =
        ["commands", "config", "views", "arena", "games", "bots", "contracts", "platform", "base"];
    for (level, part) in parts.into_iter().enumerate() {
        let sources = files(&workspace().join("host/src").join(part), "rs");
        assert!(!sources.is_empty());
        for (path, source) in sources {
            let code = source.split("#[cfg(test)]\nmod tests").next().unwrap().to_lowercase();
            let mut forbidden: Vec<String> =
                parts[..level].iter().map(|above| format!("crate::{above}")).collect();
            if !["commands", "config", "games"].contains(&part) {
                forbidden
                    .extend(["khiva", "radio", "crate::games", "crate::bots"].map(String::from));
            }
            assert_eq!(
                forbidden.iter().find(|word| code.contains(*word)),
                None,
                "{}",
                path.display()
            );
        }
    }
}
