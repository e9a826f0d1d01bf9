//! Builds a Java program, whatever its file is called.

use std::path::{Path, PathBuf};

use super::language::{Language, read_source, tokens};
use super::listing::is_authored;
use super::project::{Command, Project, Recipe, arguments, relative, words};

pub fn recipe(project: &Project) -> Recipe {
    let outline = Outline::of(&read_source(&project.folder.join(project.main)));
    let javac = |options: &[&str], files: &[&Path]| {
        [words(&["javac", "-encoding", "UTF-8", "-d", "."]), words(options), arguments(files)]
            .concat()
    };
    let all = project.files_in(&[Language::Java]);

    // javac insists that a public class is in a file of its name.
    let proper_name = |file: &Path| -> PathBuf {
        let class = Outline::of(&read_source(&project.folder.join(file))).public_class;
        class.map_or_else(|| file.to_owned(), |class| file.with_file_name(class + ".java"))
    };
    let folder = project.main.parent().unwrap_or(Path::new(""));
    let main = proper_name(project.main);
    let (mut renames, mut files) = (Vec::new(), Vec::new());
    for &file in &all {
        let proper = proper_name(file);
        let is_helper = file.starts_with(folder)
            && is_authored(project.folder, file)
            && proper.file_name() != main.file_name()
            && !files.contains(&proper);
        if file == project.main || is_helper {
            if proper != file {
                renames.push(words(&["cp", &relative(file), &relative(&proper)]));
            }
            files.push(proper);
        }
    }
    let files: Vec<&Path> = files.iter().map(PathBuf::as_path).collect();
    // With only the main file, javac takes what that needs, and no tests whose libraries are missing.
    let top = folder.ancestors().nth(outline.package.matches('.').count()).unwrap_or(folder);
    let needed = javac(&["-sourcepath", &relative(top)], &[&main]);
    let renamed = |command| [renames.clone(), vec![command]].concat();
    let attempts = vec![vec![javac(&[], &all)], renamed(javac(&[], &files)), renamed(needed)];

    let class = match outline.mains.first() {
        Some(first) if !outline.mains.iter().any(|it| it == project.name) => first,
        _ => project.name,
    };
    let class = format!("{}{class}", outline.package);
    Recipe { attempts, run: java(&["-cp", ".", &class]) }
}

pub fn jar_recipe(project: &Project) -> Recipe {
    Recipe { attempts: Vec::new(), run: java(&["-jar", &relative(project.main)]) }
}

fn java(arguments: &[&str]) -> Command {
    [words(&["java", "-XX:+UseSerialGC", "-XX:-UsePerfData"]), words(arguments)].concat()
}

/// Turns Java's optimising compiler off, since it would not pay for itself within one turn.
pub fn for_a_brief_run(run: &[String]) -> Command {
    let mut run = run.to_vec();
    if run.first().is_some_and(|command| command == "java") {
        run.insert(1, "-XX:TieredStopAtLevel=1".into());
    }
    run
}

#[derive(Debug, Default, PartialEq)]
struct Outline {
    /// With a dot after each part.
    package: String,
    public_class: Option<String>,
    /// The classes that have a `main` method, as the virtual machine names them.
    mains: Vec<String>,
}

impl Outline {
    fn of(source: &str) -> Self {
        let (tokens, mut outline) = (tokens(source), Self::default());
        // For each open brace, the class that it opens, if any.
        let (mut open, mut declared, mut is_public) = (Vec::new(), None, false);
        for at in 0..tokens.len() {
            match tokens[at..] {
                ["package", ref rest @ ..] => {
                    outline.package =
                        rest.iter().take_while(|&&it| it != ";").chain(&["."]).copied().collect();
                }
                ["public", ..] if open.is_empty() => is_public = true,
                ["class" | "enum" | "interface" | "record", name, ..]
                    if name.starts_with(|c: char| c.is_alphabetic() || c == '_') =>
                {
                    declared = Some(name);
                    if std::mem::take(&mut is_public) {
                        outline.public_class = Some(name.to_owned());
                    }
                }
                [";", ..] => declared = None,
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => drop(open.pop()),
                ["void", "main", "(", ..] if !open.is_empty() => {
                    let classes: Vec<&str> = open.iter().flatten().copied().collect();
                    outline.mains.push(classes.join("$"));
                }
                _ => {}
            }
        }
        outline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_do_not_mislead() {
        let source = r#"/* package no; */ package a.b; // public class No {
            class Help { char c = '{'; String s = "\" void main( {"; Object o = Help.class; }
            public final class Outer { static class In { public static void main(String[] a) {} } }"#;
        let expected = Outline {
            package: "a.b.".into(),
            public_class: Some("Outer".into()),
            mains: vec!["Outer$In".into()],
        };
        assert_eq!(Outline::of(source), expected);
    }
}
