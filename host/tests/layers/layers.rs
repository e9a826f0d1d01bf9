//! The parts of the host import only from those below them, and only the top ones name a game.

use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

const PARTS: [&str; 9] =
    ["commands", "config", "views", "arena", "games", "bots", "contracts", "platform", "base"];
/// The parts that may name a game, or use `games` and `bots`.
const TOP: [&str; 3] = ["commands", "config", "games"];

/// Collects what one file does against the rules.
struct Inspector {
    /// The module being read, from the crate's root.
    module: Vec<String>,
    violations: Vec<String>,
}

impl Inspector {
    fn path(&mut self, path: &[String]) {
        let mut full = match path.first().map(String::as_str) {
            Some("crate") => Vec::new(),
            Some("self" | "super") => self.module.clone(),
            _ => return,
        };
        for name in path {
            match name.as_str() {
                "crate" | "self" => {}
                "super" => drop(full.pop()),
                _ => full.push(name.clone()),
            }
        }
        let own = self.module[0].as_str();
        let level = |part: &str| PARTS.iter().position(|it| *it == part);
        // A name for the root, or all of its names, would hide every later use.
        let used = full.first().map_or("*", String::as_str);
        let is_apart = !TOP.contains(&own) && ["games", "bots"].contains(&used);
        if used != own && (level(used) < level(own) || is_apart) {
            self.violations.push(format!("uses {used}"));
        }
    }

    fn tree(&mut self, mut path: Vec<String>, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                self.tree(path, &step.tree);
            }
            syn::UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.tree(path.clone(), item));
            }
            syn::UseTree::Name(syn::UseName { ident, .. })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.push(ident.to_string());
                self.path(&path);
            }
            syn::UseTree::Glob(_) => self.path(&path),
        }
    }

    fn word(&mut self, word: &str) {
        let names_a_game = ["khiva", "radio"].iter().any(|it| word.to_lowercase().contains(it));
        if names_a_game && !TOP.contains(&self.module[0].as_str()) {
            self.violations.push(format!("names a game in {word}"));
        }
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
                Some(std::mem::take(&mut path))
                    .filter(|it| it.len() > 1)
                    .inspect(|it| self.path(it));
            }
            match token {
                Some(TokenTree::Ident(name)) => {
                    self.word(&name.to_string());
                    path.push(name.to_string());
                }
                Some(TokenTree::Literal(text)) => self.word(&text.to_string()),
                Some(TokenTree::Group(group)) => self.tokens(group.stream()),
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Inspector {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let is_for_tests = |attribute: &syn::Attribute| {
            let list = attribute.meta.require_list();
            list.is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
        };
        if !item.attrs.iter().any(is_for_tests) {
            self.module.push(item.ident.to_string());
            visit::visit_item_mod(self, item);
            self.module.pop();
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.tree(Vec::new(), &item.tree);
        visit::visit_item_use(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.path(&path.segments.iter().map(|it| it.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    /// `pub(crate)` and `pub(super)` use nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.word(&name.to_string());
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.word(&text.value());
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.tokens(tokens.clone());
    }
}

/// What `source` does against the rules, as the file at `path` under `host/src`.
fn violations(path: &Path, source: &str) -> Vec<String> {
    let module = path.with_extension("");
    let module = module.iter().map(|name| name.to_str().unwrap().to_owned());
    let mut inspector =
        Inspector { module: module.filter(|name| name != "mod").collect(), violations: Vec::new() };
    assert!(PARTS.contains(&inspector.module[0].as_str()), "{} is in no part", path.display());
    inspector.visit_file(&syn::parse_file(source).unwrap());
    inspector.violations
}

#[test]
fn imports_run_one_way_and_only_the_top_names_a_game() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../src");
    assert!(PARTS.iter().all(|part| root.join(part).is_dir()));
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let path = file.strip_prefix(&root).unwrap();
        let is_root = path == "lib.rs" || path == "main.rs";
        if path.extension().is_some_and(|it| it == "rs") && !is_root {
            let violations = violations(path, &std::fs::read_to_string(&file).unwrap());
            found.extend(violations.iter().map(|it| format!("{} {it}", path.display())));
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn planted_violations_are_found() {
    for (source, expected) in [
        ("use crate::{base::text, views::{html, plain}};", "uses views"),
        ("use super::super::config::Plan as P;", "uses config"),
        ("mod inner { use super::super::super::views::*; }", "uses views"),
        ("fn f() { crate :: commands :: main(); }", "uses commands"),
        ("fn f(_: Vec<super::super::bots::Bot>) {}", "uses bots"),
        ("fn f() { println!(\"{}\", g(crate::games::ALL.len())); }", "uses games"),
        ("use crate as root;", "uses *"),
        ("use crate::*;", "uses *"),
        ("#[cfg(test)]\nmod tests {}\nuse crate::views;", "uses views"),
        ("use turncoat_plugin_api::{khiva::Board};", "names a game in khiva"),
        ("const ID: &str = \"radio-spies\";", "names a game in radio-spies"),
    ] {
        let found = violations(Path::new("arena/pass.rs"), source);
        assert_eq!(found.first().map(String::as_str), Some(expected), "{source}");
    }
    let sound = "// crate::views\npub(crate) use {super::store, crate::base};\n\
        #[cfg(test)] mod tests { use crate::games; }";
    assert_eq!(violations(Path::new("arena/pass.rs"), sound), [""; 0]);
}
