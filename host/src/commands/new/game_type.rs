//! Finds, in a crate's source, the path by which other crates know the game that it exports.

use std::path::Path;

use syn::parse::ParseStream;
use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};

use crate::base::{Error, Location, Result, limits};
use crate::platform::files;

/// Modules nested deeper than this are not looked at.
const DEPTH: usize = 8;

/// The path of the type in `export_game!`, from the root of the crate whose first file is `root`.
pub fn find(root: &Path) -> Result<String> {
    let module = Module::read(root, root.parent().unwrap_or(root), DEPTH)?;
    let name = module.exported().ok_or_else(|| {
        Error::new(format!("it is no game: {} has no `export_game!`", root.display()))
    })?;
    module.public_path(&name).ok_or_else(|| {
        Error::new(format!("bots cannot name its type `{name}`, which is not public"))
            .hint(format!("make it `pub`, and `pub use` it in {}", root.display()))
    })
}

#[derive(Default)]
struct Module {
    name: String,
    is_public: bool,
    items: Vec<Item>,
    children: Vec<Module>,
}

impl Module {
    /// `folder` holds the files of its children.
    fn read(file: &Path, folder: &Path, depth: usize) -> Result<Self> {
        let text = files::read_text(file, limits::SOURCE_FILE)?;
        let parsed = syn::parse_file(&text).map_err(|error| {
            let place = Location::line(file, &text, error.span().start().line);
            Error::new(format!("its source is not valid Rust: {error}")).at(&place)
        })?;
        Self::of(parsed.items, folder, depth)
    }

    fn of(items: Vec<Item>, folder: &Path, depth: usize) -> Result<Self> {
        let mut module = Self::default();
        for item in items {
            let declared = match item {
                Item::Mod(declared) if depth > 0 => declared,
                other => {
                    module.items.push(other);
                    continue;
                }
            };
            let name = declared.ident.to_string();
            let inner = folder.join(&name);
            let places = [inner.with_extension("rs"), inner.join("mod.rs")];
            let child = match (declared.content, places.iter().find(|it| it.is_file())) {
                (Some((_, items)), _) => Self::of(items, &inner, depth - 1)?,
                (None, Some(file)) => Self::read(file, &inner, depth - 1)?,
                (None, None) => continue,
            };
            module.children.push(Self { name, is_public: is_public(&declared.vis), ..child });
        }
        Ok(module)
    }

    /// The name of the type before the arrow of `export_game!`.
    fn exported(&self) -> Option<String> {
        let mut export = Export(None);
        self.items.iter().for_each(|item| export.visit_item(item));
        export.0.or_else(|| self.children.iter().find_map(Self::exported))
    }

    fn public_path(&self, name: &str) -> Option<String> {
        let own = self.items.iter().find_map(|item| {
            let (visibility, ident) = match item {
                Item::Struct(it) => (&it.vis, &it.ident),
                Item::Enum(it) => (&it.vis, &it.ident),
                Item::Type(it) => (&it.vis, &it.ident),
                Item::Use(it) if is_public(&it.vis) => return self.reexported(&it.tree, name),
                _ => return None,
            };
            (is_public(visibility) && ident == name).then(|| name.to_owned())
        });
        let mut children = self.children.iter().filter(|child| child.is_public);
        own.or_else(|| {
            children.find_map(|it| Some(format!("{}::{}", it.name, it.public_path(name)?)))
        })
    }

    /// What a `pub use` of `tree` calls the type `name`, if it brings it in.
    fn reexported(&self, tree: &UseTree, name: &str) -> Option<String> {
        match tree {
            UseTree::Name(used) => (used.ident == name).then(|| name.to_owned()),
            UseTree::Rename(used) => (used.ident == name).then(|| used.rename.to_string()),
            UseTree::Group(group) => group.items.iter().find_map(|it| self.reexported(it, name)),
            UseTree::Path(path) if matches!(*path.tree, UseTree::Glob(_)) => {
                self.descendant(&path.ident.to_string())?.public_path(name)
            }
            UseTree::Path(path) => self.reexported(&path.tree, name),
            UseTree::Glob(_) => None,
        }
    }

    fn descendant(&self, name: &str) -> Option<&Self> {
        let own = self.children.iter().find(|child| child.name == name);
        own.or_else(|| self.children.iter().find_map(|child| child.descendant(name)))
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Keeps the name of the game in a call of `export_game!`.
struct Export(Option<String>);

impl Visit<'_> for Export {
    fn visit_macro(&mut self, call: &syn::Macro) {
        let last_name = |path: &syn::Path| Some(path.segments.last()?.ident.to_string());
        let game = |input: ParseStream| {
            let path: syn::Path = input.parse()?;
            input.parse::<proc_macro2::TokenStream>()?;
            Ok(path)
        };
        if last_name(&call.path).is_some_and(|name| name == "export_game")
            && let Ok(path) = call.parse_body_with(game)
        {
            self.0 = last_name(&path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(root: &str, other: &str) -> Result<String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("lib.rs"), root).unwrap();
        std::fs::write(folder.path().join("other.rs"), other).unwrap();
        find(&folder.path().join("lib.rs"))
    }

    #[test]
    fn follows_modules_and_reexports() {
        let other = "#[derive(Clone)] pub struct Go; api::export_game! { self::Go => Board }";
        for (root, path) in [
            ("pub mod other;", "other::Go"),
            ("#![deny(x)] mod other; pub use other::{Board, Go};", "Go"),
            ("pub(crate) mod other; pub use self::other::*;", "Go"),
            ("mod other; pub mod all { pub use crate::other::Go as Baduk; }", "all::Baduk"),
        ] {
            assert_eq!(found(root, other).unwrap(), path, "{root}");
        }
        assert!(found("mod other;", other).unwrap_err().to_string().contains("not public"));
    }

    #[test]
    fn names_the_line_that_is_no_rust() {
        let error = found("mod other;", "pub struct Go;\nfn 7() {}").unwrap_err().to_string();
        assert!(error.contains("other.rs:2: fn 7() {}"), "{error}");
    }

    #[test]
    fn passes_over_comments_and_literals() {
        let decoys = r###"
            //! export_game!(A => B);
            /* /* */ export_game!(A => B); é */
            use api::{Game, export_game};
            fn f<'a>(_: &'a str) { ('{', '\'', '"', 'é', "\"{ export_game!(A => B)", br#""{"#); }
        "###;
        let game = "pub enum Go {} export_game!(Go => Board);";
        assert_eq!(found(&format!("{decoys}{game}"), "").unwrap(), "Go");
        for end in (0..=decoys.len()).filter(|&end| decoys.is_char_boundary(end)) {
            assert!(found(&decoys[..end], "").is_err());
        }
    }
}
