//! The crates that a bot is built from, with the features that cargo gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata, Package};

use super::mapped_text::SourceText;
use crate::base::{Error, Result};
use crate::builds::Cargo;

pub const API_PACKAGE: &str = "turncoat-plugin-api";

/// The bot's own crate, or one that it depends on by its path.
pub struct Crate {
    pub package: Package,
    pub root_file: PathBuf,
    pub features: BTreeSet<String>,
    /// By the name that its source knows each by.
    pub dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependency {
    Api,
    /// Its place among the crates.
    Path(usize),
    Registry(RegistryCrate),
    /// Why no file can have it.
    Unfit(String),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RegistryCrate {
    pub name: String,
    pub version: String,
    pub features: BTreeSet<String>,
}

/// One line of `cargo tree`.
struct Node {
    name: String,
    version: String,
    features: BTreeSet<String>,
}

impl Crate {
    pub fn folder(&self) -> &Path {
        self.package.manifest_path.parent().map_or(Path::new(""), |folder| folder.as_std_path())
    }

    pub fn library_name(&self) -> String {
        self.package.name.replace('-', "_")
    }
}

/// Each crate comes after those that it depends on, and so the bot's is the last.
pub fn list(cargo: &Cargo) -> Result<Vec<Crate>> {
    let options = ["--edges=normal", "--prefix=depth", "--no-dedupe", "--format= {f}|{p}"];
    let tree = cargo.run("tree", &options, |tool| tool.run())?;
    let nodes: Vec<(usize, Node)> = tree.lines().filter_map(read_node).collect();
    let mut crates = Vec::new();
    add(cargo, &cargo.folder, &nodes, &mut crates)?;
    Ok(crates)
}

fn read_node(line: &str) -> Option<(usize, Node)> {
    let (depth, rest) = line.split_once(' ')?;
    let (features, package) = rest.split_once('|')?;
    let mut words = package.split(' ');
    let node = Node {
        name: words.next()?.to_owned(),
        version: words.next()?.trim_start_matches('v').to_owned(),
        features: features.split(',').filter(|it| !it.is_empty()).map(str::to_owned).collect(),
    };
    Some((depth.parse().ok()?, node))
}

/// Adds the crate in `folder`, whose part of the tree begins `nodes`.
fn add(
    cargo: &Cargo,
    folder: &Path,
    nodes: &[(usize, Node)],
    crates: &mut Vec<Crate>,
) -> Result<Dependency> {
    let folder = folder.canonicalize().map_err(|error| Error::file("read", folder, error))?;
    if let Some(known) = crates.iter().position(|known| is_in(&known.package, &folder)) {
        return Ok(Dependency::Path(known));
    }
    let [(depth, node), below @ ..] = nodes else { return Err(Error::new("cargo lists no crate")) };
    let package = package(cargo, &folder)?;
    if let Some(script) = package.targets.iter().find(|target| target.is_custom_build()) {
        let complaint = "one file can have no build script";
        return Err(SourceText::read(script.src_path.as_ref())?.error(0, complaint));
    }
    let library = package.targets.iter().find(|it| it.is_lib() || it.is_rlib() || it.is_cdylib());
    let Some(root_file) = library.map(|target| target.src_path.clone().into()) else {
        return Ok(Dependency::Unfit("a procedural macro".into()));
    };
    let below = &below[..below.iter().take_while(|(inner, _)| inner > depth).count()];
    let mut dependencies = BTreeMap::new();
    for declared in package.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal) {
        let is_it = |(inner, node): &(usize, Node)| {
            let fits = |version| declared.req.matches(&version) || declared.path.is_some();
            *inner == depth + 1
                && node.name == declared.name
                && node.version.parse().is_ok_and(fits)
        };
        // It may be optional, or for another system.
        let Some(place) = below.iter().position(is_it) else { continue };
        let Node { name, version, features } = &below[place].1;
        let dependency = match &declared.path {
            _ if name == API_PACKAGE => Dependency::Api,
            Some(path) => add(cargo, path.as_ref(), &below[place..], crates)?,
            None if declared.source.as_ref().is_some_and(|it| it.repr.starts_with("git+")) => {
                Dependency::Unfit("a crate from git".into())
            }
            None => Dependency::Registry(RegistryCrate {
                name: name.clone(),
                version: version.clone(),
                features: features.clone(),
            }),
        };
        let own_name = match &dependency {
            Dependency::Path(place) => library_target_name(&crates[*place].package),
            _ => None,
        };
        let known_as = declared.rename.as_deref().or(own_name).unwrap_or(name).replace('-', "_");
        dependencies.insert(known_as, dependency);
    }
    crates.push(Crate { package, root_file, features: node.features.clone(), dependencies });
    Ok(Dependency::Path(crates.len() - 1))
}

fn library_target_name(package: &Package) -> Option<&str> {
    package.targets.iter().find(|it| it.is_lib() || it.is_rlib()).map(|it| it.name.as_str())
}

fn is_in(package: &Package, folder: &Path) -> bool {
    package.manifest_path.parent().and_then(|it| it.canonicalize().ok()).as_deref() == Some(folder)
}

fn package(cargo: &Cargo, folder: &Path) -> Result<Package> {
    let options = ["--no-deps", "--format-version=1"];
    let json = cargo.for_crate(folder).run("metadata", &options, |tool| tool.run())?;
    let metadata: Metadata = serde_json::from_str(&json)
        .map_err(|error| Error::new(format!("cannot read cargo's metadata: {error}")))?;
    let package = metadata.packages.into_iter().find(|package| is_in(package, folder));
    package.ok_or_else(|| Error::new(format!("{} holds no package", folder.display())))
}
