//! Makes one text of one crate's files. The bot's crate stays at the root, and each crate that it
//! depends on becomes a module.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::visit::Visit;

use super::crates::{Crate, Dependency};
use super::items::{Folders, Items, ModuleFile};
use super::mapped_text::{MappedText, Piece, SourceText};
use super::paths::{self, Finding};
use super::{conditions, literals};
use crate::base::{Error, Result, limits};
use crate::platform::files;

/// The module that holds the others, and the API's among those.
pub const DEPENDENCIES: &str = "deps_";
pub const API_MODULE: &str = "turncoat";
const DEEPEST_FILE: usize = 64;

/// What a crate's files say of its macros. Exported ones land at the root of the whole file, and so
/// get names of their own.
#[derive(Clone, Default)]
pub struct Macros {
    pub exported: BTreeSet<String>,
    /// The places of the crates that it takes with `#[macro_use]`.
    imported: BTreeSet<usize>,
}

pub struct Bundler<'a> {
    crates: &'a [Crate],
    place: usize,
    /// Of the crates before it, and from an earlier pass of its own.
    macros: &'a [Macros],
    pub found_macros: Macros,
    /// The dependencies that its source names.
    pub used: BTreeSet<Dependency>,
    depth: usize,
}

/// The module of the crate at `place`.
pub fn module_name(crates: &[Crate], place: usize) -> String {
    let name = crates[place].library_name();
    let is_taken = name == API_MODULE || crates[..place].iter().any(|it| it.library_name() == name);
    if is_taken { format!("{name}_{place}") } else { name }
}

pub fn macro_name(crates: &[Crate], place: usize, name: &str) -> String {
    format!("{}_{name}", module_name(crates, place))
}

impl<'a> Bundler<'a> {
    pub fn new(crates: &'a [Crate], place: usize, macros: &'a [Macros]) -> Self {
        let found_macros = Macros::default();
        Self { crates, place, macros, found_macros, used: BTreeSet::new(), depth: 0 }
    }

    pub fn bundle(&mut self) -> Result<MappedText> {
        Ok(self.file(&self.own().root_file, true)?.0)
    }

    fn own(&self) -> &'a Crate {
        &self.crates[self.place]
    }

    fn is_root(&self) -> bool {
        self.place + 1 == self.crates.len()
    }

    /// The file's text with all that it takes in, and whether it holds items and no expression.
    /// If it `owns_folder`, its modules lie beside it, and else in a folder of its name.
    fn file(&mut self, path: &Path, owns_folder: bool) -> Result<(MappedText, bool)> {
        let source = SourceText::read(path)?;
        self.depth += 1;
        if self.depth > DEEPEST_FILE {
            return Err(source.error(0, "its modules take each other in without end"));
        }
        let tokens: TokenStream = source.text.parse().map_err(|error: proc_macro2::LexError| {
            source.error(error.span().byte_range().start, "it cannot be read as Rust")
        })?;
        let by_path = path.with_file_name("");
        let by_name = if owns_folder { by_path.clone() } else { path.with_extension("") };
        let mut items = Items::new(&self.own().features, Folders { by_name, by_path });
        let parsed = syn::parse2::<syn::File>(tokens.clone());
        match (&parsed, syn::parse2::<syn::Expr>(tokens.clone())) {
            (Ok(file), _) if conditions::leave_out(&file.attrs, &self.own().features) => {
                items.remove(0..source.text.len());
            }
            (Ok(file), _) => items.visit_file(file),
            (_, Ok(expression)) => items.visit_expr(&expression),
            (Err(error), _) => return Err(source.error(error.span().byte_range().start, error)),
        }
        for module in std::mem::take(&mut items.modules) {
            let pieces = self.module(&module, &source)?;
            items.edits.rewrite(module.semicolon, pieces);
        }
        self.rename_macros(&mut items);
        self.replace_extern_crates(&mut items, &source)?;
        for finding in paths::find(tokens) {
            self.rewrite(finding, &mut items, &source)?;
        }
        self.depth -= 1;
        Ok((items.edits.apply(&source)?, parsed.is_ok()))
    }

    /// Its lines keep their indentation, since more would change a string of several lines.
    fn module(&mut self, module: &ModuleFile, source: &SourceText) -> Result<Vec<Piece>> {
        let Some(path) = module.paths.iter().find(|path| path.is_file()) else {
            let complaint = format!("there is no {}", module.paths[0].display());
            return Err(source.error(module.semicolon.start, complaint));
        };
        let (text, _) = self.file(path, module.is_named_by_path || path.ends_with("mod.rs"))?;
        let close = if text.text.ends_with('\n') { "}" } else { "\n}" };
        Ok(vec![" {\n".into(), Piece::File(text), close.into()])
    }

    fn rename_macros(&mut self, items: &mut Items) {
        for name in items.exported_macros.iter().filter(|_| self.place + 1 < self.crates.len()) {
            let renamed = macro_name(self.crates, self.place, &name.to_string());
            items.edits.replace(name.span().byte_range(), &renamed);
            self.found_macros.exported.insert(name.to_string());
        }
    }

    fn replace_extern_crates(&mut self, items: &mut Items, source: &SourceText) -> Result<()> {
        for item in std::mem::take(&mut items.extern_crates) {
            let dependency = self.own().dependencies.get(&item.ident.to_string());
            if let Some(Dependency::Path(place)) = dependency
                && item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_use"))
            {
                self.found_macros.imported.insert(*place);
            }
            let range = item.span().byte_range();
            let path = self.path_to(&item.ident.to_string(), range.start, source)?;
            if let Some(path) = path.filter(|path| path.starts_with("crate")) {
                let name = item.rename.map_or(item.ident, |(_, name)| name);
                items.edits.replace(range, &format!("pub use {path} as {name};"));
            }
        }
        Ok(())
    }

    /// What stands for the dependency `name` in the one file, if there is such a dependency.
    fn path_to(
        &mut self,
        name: &str,
        offset: usize,
        source: &SourceText,
    ) -> Result<Option<String>> {
        let Some(dependency) = self.own().dependencies.get(name) else { return Ok(None) };
        self.used.insert(dependency.clone());
        Ok(Some(match dependency {
            Dependency::Api => format!("crate::{DEPENDENCIES}::{API_MODULE}"),
            Dependency::Path(place) => self.path_of(*place),
            Dependency::Registry(registered) => format!("::{}", registered.name.replace('-', "_")),
            Dependency::Unfit(what) => {
                return Err(
                    source.error(offset, format!("`{name}` is {what}, which one file cannot have"))
                );
            }
        }))
    }

    fn path_of(&self, place: usize) -> String {
        format!("crate::{DEPENDENCIES}::{}", module_name(self.crates, place))
    }

    /// What each exported macro that it may call by its name alone is called now.
    fn bare_macros(&self) -> BTreeMap<&'a str, String> {
        let Some(own) = self.macros.get(self.place) else { return BTreeMap::new() };
        let of_crate = |&place: &usize| {
            let renamed = move |name: &'a String| (&**name, macro_name(self.crates, place, name));
            self.macros[place].exported.iter().map(renamed)
        };
        own.imported.iter().chain([&self.place]).flat_map(of_crate).collect()
    }

    fn rewrite(
        &mut self,
        finding: Finding,
        items: &mut Items,
        source: &Rc<SourceText>,
    ) -> Result<()> {
        if items.removed.iter().any(|range| range.contains(&finding.start())) {
            return Ok(());
        }
        match finding {
            Finding::CrateRoot(_) if self.is_root() => {}
            Finding::CrateRoot(range) => items.edits.replace(range, &self.path_of(self.place)),
            Finding::PathRoot { name, is_global: false, .. }
                if items.local_names.contains(&name) => {}
            Finding::PathRoot { name, range, .. } => {
                let path = self.path_to(&name, range.start, source)?;
                if let Some(path) = path.filter(|path| *path != format!("::{name}")) {
                    items.edits.replace(range, &path);
                }
            }
            Finding::BareMacro(name) => {
                let word = name.to_string();
                // What a plugin prints is its log, and must not pass for an answer now.
                let for_the_log =
                    ["print", "println"].contains(&&*word).then(|| format!("e{word}"));
                let exported = self.bare_macros().get(&*word).map(|name| format!("crate::{name}"));
                if let Some(new) = exported.or(for_the_log) {
                    items.edits.replace(name.span().byte_range(), &new);
                }
            }
            Finding::Feature(name, range) => {
                let is_on = self.own().features.contains(&name);
                items.edits.replace(range, if is_on { "all()" } else { "any()" });
            }
            Finding::OutwardMacro { name, arguments, range, end_of_statement } => {
                let refuse = |cause| {
                    source.error(range.start, format!("`{name}!` cannot be exported: {cause}"))
                };
                let argument = literals::first_argument(arguments, self.own()).map_err(refuse)?;
                let path = source.path.with_file_name("").join(&argument);
                if name != "include" {
                    let literal = self.literal(&name, &argument, &path).map_err(refuse)?;
                    items.edits.replace(range, &literal);
                    return Ok(());
                }
                match self.file(&path, true)? {
                    (text, true) => items.edits.rewrite(
                        range.start..end_of_statement,
                        vec![Piece::File(text), "\n".into()],
                    ),
                    (text, false) => items
                        .edits
                        .rewrite(range, vec!["(".into(), Piece::File(text), "\n)".into()]),
                }
            }
        }
        Ok(())
    }

    fn literal(&self, name: &str, argument: &str, path: &Path) -> Result<String, String> {
        let read = || {
            let bytes = files::read_regular(path, limits::SOURCE_FILE);
            bytes.map_err(|error| Error::file("read", path, error).to_string())
        };
        let variable = || literals::variable(argument, self.own()).map(|it| literals::of_text(&it));
        match name {
            "include_bytes" => Ok(literals::of_bytes(&read()?)),
            "include_str" => Ok(literals::of_text(&String::from_utf8_lossy(&read()?))),
            "env" => variable(),
            _ if std::env::var_os(argument).is_none() && !argument.starts_with("CARGO") => {
                Ok("None::<&'static str>".into())
            }
            _ => variable().map(|value| format!("Some({value})")),
        }
    }
}
