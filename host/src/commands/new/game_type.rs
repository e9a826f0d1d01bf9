//! Finds, in a crate's source, the path by which other crates know the game that it exports.

use std::path::Path;

use crate::base::{Error, Result, limits};
use crate::platform::files;

/// Modules nested deeper than this are not looked at.
const DEPTH: usize = 8;

/// The path of the type in `export_game!`, from the root of the crate whose first file is `root`.
pub fn find(root: &Path) -> Result<String> {
    let module = Module::read(root, root.parent().unwrap_or(root), DEPTH)?;
    let name = module.exported().ok_or_else(|| {
        Error::new(format!("it is no game: {} has no `export_game!`", root.display()))
    })?;
    module.public_path(name).ok_or_else(|| {
        Error::new(format!("bots cannot name its type `{name}`, which is not public"))
            .hint(format!("make it `pub`, and `pub use` it in {}", root.display()))
    })
}

#[derive(Default)]
struct Module {
    name: String,
    is_public: bool,
    /// The tokens of each item, without its attributes.
    items: Vec<Vec<String>>,
    children: Vec<Module>,
}

impl Module {
    /// `folder` holds the files of its children.
    fn read(file: &Path, folder: &Path, depth: usize) -> Result<Self> {
        Self::parse(&tokens(&files::read_text(file, limits::SOURCE_FILE)?), folder, depth)
    }

    fn parse(mut tokens: &[String], folder: &Path, depth: usize) -> Result<Self> {
        let mut module = Self::default();
        while !tokens.is_empty() {
            let item;
            (item, tokens) = tokens.split_at(item_length(tokens));
            let words: Vec<&str> = item.iter().map(String::as_str).collect();
            let start = words.iter().take(8).position(|&word| word == "mod").filter(|_| depth > 0);
            let (name, child) = match start.map(|start| (start, &words[start + 1..])) {
                Some((start, &[name, "{", .., "}"])) => (
                    name,
                    Self::parse(&item[start + 3..item.len() - 1], &folder.join(name), depth - 1)?,
                ),
                Some((_, &[name, ";"])) => {
                    let places =
                        [format!("{name}.rs"), format!("{name}/mod.rs")].map(|it| folder.join(it));
                    let Some(file) = places.iter().find(|it| it.is_file()) else { continue };
                    (name, Self::read(file, &folder.join(name), depth - 1)?)
                }
                _ => {
                    module.items.push(item.to_vec());
                    continue;
                }
            };
            let is_public = words.starts_with(&["pub", "mod"]);
            module.children.push(Self { name: name.into(), is_public, ..child });
        }
        Ok(module)
    }

    /// The last name before the arrow of `export_game!`.
    fn exported(&self) -> Option<&str> {
        let own = self.items.iter().find_map(|item| {
            let call = item.windows(2).position(|pair| pair == ["export_game", "!"])?;
            let arrow = item[call..].iter().position(|token| token == "=")?;
            Some(item[call + arrow - 1].as_str())
        });
        own.or_else(|| self.children.iter().find_map(Self::exported))
    }

    fn public_path(&self, name: &str) -> Option<String> {
        let own = self.items.iter().find_map(|item| {
            match item.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["pub", "struct" | "enum" | "type", own, ..] if own == name => {
                    Some(name.to_owned())
                }
                ["pub", "use", ref tree @ ..] => self.reexported(tree, name),
                _ => None,
            }
        });
        let mut children = self.children.iter().filter(|child| child.is_public);
        own.or_else(|| {
            children.find_map(|it| Some(format!("{}::{}", it.name, it.public_path(name)?)))
        })
    }

    /// What a `pub use` of `tree` calls the type `name`, if it brings it in.
    fn reexported(&self, tree: &[&str], name: &str) -> Option<String> {
        (0..tree.len()).find_map(|start| match tree[start..] {
            [used, "as", alias, ..] if used == name => Some(alias.to_owned()),
            [used, "," | "}" | ";", ..] if used == name => Some(name.to_owned()),
            [module, ":", ":", "*", ..] => self.descendant(module)?.public_path(name),
            _ => None,
        })
    }

    fn descendant(&self, name: &str) -> Option<&Self> {
        let own = self.children.iter().find(|child| child.name == name);
        own.or_else(|| self.children.iter().find_map(|child| child.descendant(name)))
    }
}

/// How many of `tokens` make the first item. An attribute counts as one.
fn item_length(tokens: &[String]) -> usize {
    let (is_attribute, mut depth) = (tokens[0] == "#", 0);
    let ends = |token: &String| {
        depth += i32::from("([{".contains(token)) - i32::from(")]}".contains(token));
        depth == 0 && (token == ";" || token == "}" || is_attribute && token == "]")
    };
    tokens.iter().position(ends).map_or(tokens.len(), |last| last + 1)
}

/// The words and the single marks of Rust source, without its comments, strings and characters.
fn tokens(mut source: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let length = comment_or_literal(source).unwrap_or_else(|| {
            let word = source.find(|c| !is_word(c)).unwrap_or(source.len());
            let token = &source[..word.max(first.len_utf8())];
            tokens.extend((!first.is_whitespace()).then(|| token.to_owned()));
            token.len()
        });
        source = source.get(length..).unwrap_or_default();
    }
    tokens
}

/// The length of the comment, string or character that `source` starts with, if any.
fn comment_or_literal(source: &str) -> Option<usize> {
    let bytes = source.as_bytes();
    let past = |from: usize, end: &str| {
        let found = source.get(from..).and_then(|rest| rest.find(end));
        found.map_or(source.len(), |at| from + at + end.len())
    };
    let mut at = 1;
    match bytes {
        [b'/', b'/', ..] => Some(past(2, "\n")),
        [b'/', b'*', ..] => {
            let mut depth = 1;
            at = 2;
            while depth > 0 && at < bytes.len() {
                let rest = &bytes[at..];
                let change =
                    i32::from(rest.starts_with(b"/*")) - i32::from(rest.starts_with(b"*/"));
                (depth, at) = (depth + change, at + 1 + usize::from(change != 0));
            }
            Some(at)
        }
        [b'"', ..] => {
            while *bytes.get(at)? != b'"' {
                at += 1 + usize::from(bytes[at] == b'\\');
            }
            Some(at + 1)
        }
        [b'\'', b'\\', ..] => Some(past(3, "'")),
        // Without a closing quote, it is a lifetime.
        [b'\'', ..] => (source.chars().nth(2) == Some('\''))
            .then(|| 2 + source.chars().nth(1).map_or(0, char::len_utf8)),
        [b'r', rest @ ..] | [b'b' | b'c', b'r', rest @ ..] => {
            let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
            let text = bytes.len() - rest.len() + hashes + 1;
            (rest.get(hashes) == Some(&b'"'))
                .then(|| past(text, &format!("\"{}", "#".repeat(hashes))))
        }
        _ => None,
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
