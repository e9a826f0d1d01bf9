//! Which file uses which, and the circles among them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::source::{Modules, Path};

type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// What a path leads to.
enum Target {
    Module(Path),
    /// Something that this module defines.
    ItemIn(Path),
}

/// Follows `path`, as written in `module`, through every `use`. Other crates give `None`.
fn resolve(modules: &Modules, module: &[String], path: &[String]) -> Option<Target> {
    let mut here = module.to_vec();
    for (index, name) in path.iter().enumerate() {
        let child = [here.as_slice(), std::slice::from_ref(name)].concat();
        let import = modules.get(&here).and_then(|module| module.imports.get(name));
        // A function may have its module's name, but only the module can go on.
        let is_child = modules.contains_key(&child) && (import.is_none() || index + 1 < path.len());
        match (name.as_str(), import) {
            ("crate", _) => here.clear(),
            ("self", _) => {}
            ("super", _) => drop(here.pop()),
            _ if is_child => here = child,
            // `use glob::glob` starts with a crate, not with the name that it brings in.
            (_, Some(import)) if import[0] == *name && !modules.contains_key(&child) => {
                return None;
            }
            (_, Some(import)) => match resolve(modules, &here, import)? {
                Target::Module(module) => here = module,
                item => return Some(item),
            },
            _ => return (index > 0).then_some(Target::ItemIn(here)),
        }
    }
    Some(Target::Module(here))
}

/// For each file, the others that define something it uses.
fn graph(modules: &Modules) -> Graph<'_> {
    let mut graph = Graph::new();
    for (path, module) in modules {
        for mention in &module.mentions {
            if let Some(Target::ItemIn(owner)) = resolve(modules, path, &mention.path)
                && !(mention.is_reexport && owner.starts_with(path))
                && let Some(owner) = modules.get(&owner).filter(|it| it.file != module.file)
            {
                graph.entry(&module.file).or_default().insert(&owner.file);
            }
        }
    }
    graph
}

/// The shortest way from `start` back to itself.
fn circle<'a>(graph: &Graph<'a>, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut ways, mut reached) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for &next in graph.get(way[way.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(way);
            }
            if reached.insert(next) {
                ways.push_back([way.as_slice(), &[next]].concat());
            }
        }
    }
    None
}

/// A circle for every file that is in one, each written from its first file in the alphabet.
pub fn circles(modules: &Modules) -> BTreeSet<String> {
    let graph = graph(modules);
    let describe = |mut files: Vec<&str>| {
        let first = (0..files.len()).min_by_key(|&index| files[index]).unwrap();
        files.rotate_left(first);
        format!("circle: {} -> {}", files.join(" -> "), files[0])
    };
    graph.keys().filter_map(|start| circle(&graph, start)).map(describe).collect()
}
