//! What a file's syntax tree says must change: tests go, and modules' files are to be taken in.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{AttrStyle, Attribute, Meta, Token, UseTree, ext::IdentExt};

use super::mapped_text::Edits;
use super::{conditions, let_chains};

/// Inner attributes that belong to a whole crate, or could refuse what `export` adds to it.
const DROPPED_ATTRIBUTES: [&str; 6] =
    ["crate_name", "crate_type", "deny", "forbid", "no_std", "warn"];

/// A `mod name;`.
pub struct ModuleFile {
    /// The places that it may be in.
    pub paths: Vec<PathBuf>,
    /// Whether its own modules lie beside it, whatever its name.
    pub is_named_by_path: bool,
    pub semicolon: Range<usize>,
}

/// The folders from which a module's modules are found.
#[derive(Clone)]
pub struct Folders {
    pub by_name: PathBuf,
    pub by_path: PathBuf,
}

pub struct Items<'a> {
    features: &'a BTreeSet<String>,
    folders: Folders,
    pub edits: Edits,
    pub removed: Vec<Range<usize>>,
    pub modules: Vec<ModuleFile>,
    /// Names that the file declares or imports, and that so hide a crate's.
    pub local_names: BTreeSet<String>,
    /// Each `#[macro_export]` macro's name.
    pub exported_macros: Vec<syn::Ident>,
    pub extern_crates: Vec<syn::ItemExternCrate>,
}

impl<'a> Items<'a> {
    pub fn new(features: &'a BTreeSet<String>, folders: Folders) -> Self {
        Self {
            features,
            folders,
            edits: Edits::default(),
            removed: Vec::new(),
            modules: Vec::new(),
            local_names: BTreeSet::new(),
            exported_macros: Vec::new(),
            extern_crates: Vec::new(),
        }
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.edits.replace(range.clone(), "");
        self.removed.push(range);
    }

    /// Tells whether `item` stays.
    fn keep(&mut self, item: &impl ToTokens) -> bool {
        let outer = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        let attributes = outer.parse2(item.to_token_stream()).unwrap_or_default();
        let stays = !conditions::leave_out(&attributes, self.features);
        if !stays {
            self.remove(item.span().byte_range());
        }
        stays
    }

    /// What `attribute` applies, as far as that is known.
    fn applied(&self, attribute: &Attribute) -> Vec<Meta> {
        if !attribute.path().is_ident("cfg_attr") {
            return vec![attribute.meta.clone()];
        }
        let parts = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
        let mut parts = parts.into_iter().flatten();
        let holds = parts.next().and_then(|condition| conditions::holds(&condition, self.features));
        parts.filter(|_| holds == Some(true)).collect()
    }

    /// Takes out a module's `#[path]`, and gives its value.
    fn take_path(&mut self, attributes: &[Attribute]) -> Option<String> {
        let of_meta = |meta: Meta| match meta {
            Meta::NameValue(pair) if pair.path.is_ident("path") => conditions::string(&pair.value),
            _ => None,
        };
        let of_attribute = |it| Some((it, self.applied(it).into_iter().find_map(of_meta)?));
        let (attribute, path) = attributes.iter().find_map(of_attribute)?;
        self.remove(attribute.span().byte_range());
        Some(path)
    }

    fn add_imports(&mut self, tree: &UseTree, root: Option<&syn::Ident>) {
        let name = match tree {
            UseTree::Path(path) => return self.add_imports(&path.tree, root.or(Some(&path.ident))),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_imports(tree, root));
            }
            UseTree::Glob(_) => return,
            UseTree::Name(name) => &name.ident,
            UseTree::Rename(renamed) => &renamed.rename,
        };
        // `use grid::grid` may import a function, which hides no crate.
        if root.is_some_and(|root| root != name) {
            self.local_names.insert(name.to_string());
        }
    }
}

impl<'ast> Visit<'ast> for Items<'_> {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        if self.keep(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &'ast syn::ImplItem) {
        if self.keep(item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &'ast syn::TraitItem) {
        if self.keep(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        let is_dropped = |meta: &Meta| match meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => {
                conditions::string(&pair.value).is_none()
            }
            _ => {
                matches!(attribute.style, AttrStyle::Inner(_))
                    && DROPPED_ATTRIBUTES.iter().any(|name| meta.path().is_ident(name))
            }
        };
        if self.applied(attribute).iter().any(is_dropped) {
            self.remove(attribute.span().byte_range());
        }
    }

    fn visit_item_mod(&mut self, module: &'ast syn::ItemMod) {
        let name = module.ident.unraw().to_string();
        let path = self.take_path(&module.attrs);
        let named = self.folders.by_name.join(&name);
        let given = path.map(|path| self.folders.by_path.join(path));
        self.local_names.insert(name);
        if let Some(semicolon) = module.semi {
            let usual = vec![named.with_extension("rs"), named.join("mod.rs")];
            return self.modules.push(ModuleFile {
                is_named_by_path: given.is_some(),
                paths: given.map_or(usual, |path| vec![path]),
                semicolon: semicolon.span.byte_range(),
            });
        }
        let folder = given.unwrap_or(named);
        let inner = Folders { by_name: folder.clone(), by_path: folder };
        let outer = std::mem::replace(&mut self.folders, inner);
        visit::visit_item_mod(self, module);
        self.folders = outer;
    }

    fn visit_item_use(&mut self, import: &'ast syn::ItemUse) {
        self.add_imports(&import.tree, None);
    }

    fn visit_item_extern_crate(&mut self, item: &'ast syn::ItemExternCrate) {
        self.extern_crates.push(item.clone());
    }

    fn visit_item_macro(&mut self, item: &'ast syn::ItemMacro) {
        if item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
            self.exported_macros.extend(item.ident.clone());
        }
    }

    fn visit_expr_if(&mut self, expression: &'ast syn::ExprIf) {
        let_chains::rewrite_if(expression, &mut self.edits);
        visit::visit_expr_if(self, expression);
    }

    fn visit_expr_while(&mut self, expression: &'ast syn::ExprWhile) {
        let_chains::rewrite_while(expression, &mut self.edits);
        visit::visit_expr_while(self, expression);
    }
}
