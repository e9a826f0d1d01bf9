//! The ways to build a program in C, in C++ or in both.

use std::collections::BTreeSet;
use std::path::Path;

use super::language::Language::{self, C, Cpp};
use super::language::{defines_main, read_source};
use super::listing::is_authored;
use super::project::{Attempt, Command, Project, arguments, relative, words};

/// Each starts with the compiler's own default. These spellings are known to the most compilers.
const C_STANDARDS: [&[&str]; 2] = [&[], &["-std=gnu2x"]];
const CPP_STANDARDS: [&[&str]; 3] = [&[], &["-std=gnu++2b"], &["-std=gnu++2a"]];

pub fn attempts(project: &Project) -> Vec<Attempt> {
    let cc = |options: &[String], files: Command| {
        [
            words(&["cc", "-O2", "-o", project.binary]),
            options.to_vec(),
            files,
            words(&["-lm", "-pthread"]),
        ]
        .concat()
    };
    let cpp = |options: &[String], files: Command| {
        [words(&["c++", "-O2", "-pthread", "-o", project.binary]), options.to_vec(), files].concat()
    };
    let (units, includes) = (units(project), include_options(project));
    let with = |standard: &[&str]| [words(standard), includes.clone()].concat();
    let (c_units, cpp_units): (Vec<&Path>, Vec<&Path>) =
        units.iter().partition(|file| Language::of(file) == Some(C));

    let is_c = Language::of(project.main) == Some(C);
    let mut attempts = Vec::new();
    if is_c {
        attempts.push(vec![cc(&[], arguments(&project.files_in(&[C])))]);
        attempts.extend(C_STANDARDS.map(|it| vec![cc(&with(it), arguments(&c_units))]));
    } else {
        attempts.push(vec![cpp(&[], arguments(&project.files_in(&[C, Cpp])))]);
    }
    if cpp_units.is_empty() {
        return attempts;
    }
    let objects: Command = (0..c_units.len()).map(|index| format!("./.unit-{index}.o")).collect();
    let compile_c = c_units.iter().zip(&objects).map(|(file, object)| {
        [words(&["cc", "-O2", "-pthread", "-c", "-o", object, &relative(file)]), includes.clone()]
            .concat()
    });
    for options in CPP_STANDARDS.map(with) {
        // C++ that declares a helper without `extern "C"` links only if that is compiled as C++.
        if !is_c {
            attempts.push(vec![cpp(&options, arguments(&units))]);
        }
        let link = cpp(&options, [arguments(&cpp_units), objects.clone()].concat());
        attempts.push(compile_c.clone().chain([link]).collect());
    }
    attempts
}

/// The main file and its helpers: not other programs, such as tests, nor what is `#include`d.
fn units<'a>(project: &'a Project) -> Vec<&'a Path> {
    let mut files = project.files_in(&[C, Cpp]);
    files.retain(|&file| {
        file == project.main
            || is_authored(project.folder, file) && !defines_main(&project.folder.join(file))
    });
    let sources: String =
        files.iter().map(|it| read_source(&project.folder.join(it)) + "\n").collect();
    let included: Vec<&str> = sources
        .lines()
        .filter_map(|line| line.trim().strip_prefix("#include")?.split('"').nth(1))
        .map(|name| name.trim_start_matches(['.', '/']))
        .filter(|name| !name.is_empty())
        .collect();
    files.retain(|&file| file == project.main || !included.iter().any(|name| file.ends_with(name)));
    files
}

/// Lets headers be found wherever a build system would have been told to look.
fn include_options(project: &Project) -> Command {
    let is_header = |file: &Path| {
        file.extension()
            .is_some_and(|it| ["h", "hh", "hpp", "hxx"].iter().any(|known| it == *known))
    };
    let headers =
        project.sources.iter().filter(|it| is_header(it) && is_authored(project.folder, it));
    let folders: BTreeSet<&Path> = headers.flat_map(|file| file.ancestors().skip(1)).collect();
    folders.into_iter().flat_map(|folder| ["-idirafter".to_owned(), relative(folder)]).collect()
}
