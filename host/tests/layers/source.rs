//! Reads what a source file imports, mentions and says. Modules for tests are left out.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// The segments of a Rust path.
pub type Path = Vec<String>;

/// A file's module, or one written inline.
#[derive(Default)]
pub struct Module {
    pub file: String,
    /// The path behind each name that a `use` brings in.
    pub imports: BTreeMap<String, Path>,
    pub mentions: Vec<Mention>,
}

pub struct Mention {
    /// As it was written. A glob ends in `*`.
    pub path: Path,
    /// Whether it stands in a `pub use`.
    pub is_reexport: bool,
}

/// Modules by their paths from the crate's root.
pub type Modules = BTreeMap<Path, Module>;

/// Adds the modules of `file`, a path under `host/src`. Gives its identifiers and literals.
pub fn read(file: &str, text: &str, modules: &mut Modules) -> Vec<String> {
    let names = file.trim_end_matches(".rs").split('/').filter(|name| *name != "mod");
    let path = names.map(str::to_owned).collect();
    let mut reader = Reader { file, path, modules, words: Vec::new() };
    reader.module();
    reader.visit_file(&syn::parse_file(text).unwrap());
    reader.words
}

struct Reader<'a> {
    file: &'a str,
    /// The module being read.
    path: Path,
    modules: &'a mut Modules,
    words: Vec<String>,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        let new = || Module { file: self.file.to_owned(), ..Module::default() };
        self.modules.entry(self.path.clone()).or_insert_with(new)
    }

    fn mention(&mut self, path: Path) {
        if !path.is_empty() {
            self.module().mentions.push(Mention { path, is_reexport: false });
        }
    }

    fn import(&mut self, mut path: Path, tree: &syn::UseTree, is_reexport: bool) {
        let (last, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_reexport);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|it| self.import(path.clone(), it, is_reexport));
            }
            syn::UseTree::Name(it) => (it.ident.to_string(), None),
            syn::UseTree::Rename(it) => (it.ident.to_string(), Some(it.rename.to_string())),
            syn::UseTree::Glob(_) => ("*".to_owned(), None),
        };
        // Names are not followed through a glob, so it counts as a use of all that it covers.
        let is_reexport = is_reexport && last != "*";
        if last != "self" {
            path.push(last);
        }
        let name = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        // `use name;` gives a macro a path, and leads nowhere else.
        if name != "*" && path != [name.as_str()] {
            self.module().imports.insert(name, path.clone());
        }
        self.module().mentions.push(Mention { path, is_reexport });
    }

    /// The arguments of macros and attributes, which have no grammar of their own.
    fn tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens.into_iter().map(Some).chain([None]) {
            if matches!(&token, Some(TokenTree::Punct(mark)) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 || !matches!(token, Some(TokenTree::Ident(_))) {
                self.mention(std::mem::take(&mut path));
            }
            match token {
                Some(TokenTree::Ident(name)) => {
                    self.words.push(name.to_string());
                    path.push(name.to_string());
                }
                Some(TokenTree::Literal(text)) => self.words.push(text.to_string()),
                Some(TokenTree::Group(group)) => self.tokens(group.stream()),
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let is_for_tests = |attribute: &syn::Attribute| {
            let list = attribute.meta.require_list();
            list.is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
        };
        if item.content.is_none() {
            visit::visit_item_mod(self, item);
        } else if !item.attrs.iter().any(is_for_tests) {
            self.path.push(item.ident.to_string());
            self.module();
            visit::visit_item_mod(self, item);
            self.path.pop();
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Vec::new(), &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
        visit::visit_item_use(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(crate)` and `pub(super)` use nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.words.push(name.to_string());
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.words.push(text.value());
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.tokens(tokens.clone());
    }
}
