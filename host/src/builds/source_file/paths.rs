//! Finds, among a file's tokens, all that means something else once its crate is a module. Tokens
//! reach into macros, where no syntax tree does.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};

/// Macros that reach outside the file.
const OUTWARD_MACROS: [&str; 5] = ["include", "include_bytes", "include_str", "env", "option_env"];

pub enum Finding {
    /// `crate` or `$crate`, at the start of a path.
    CrateRoot(Range<usize>),
    /// A name at the start of a path, which may be a crate's. The range has any `::` before it.
    PathRoot { name: String, range: Range<usize>, is_global: bool },
    /// A macro that is called by its name alone.
    BareMacro(Ident),
    OutwardMacro {
        name: String,
        arguments: TokenStream,
        range: Range<usize>,
        /// Where a semicolon after it ends.
        end_of_statement: usize,
    },
    /// `feature = "name"`, in a condition.
    Feature(String, Range<usize>),
}

impl Finding {
    pub fn start(&self) -> usize {
        match self {
            Self::CrateRoot(range) | Self::Feature(_, range) => range.start,
            Self::PathRoot { range, .. } | Self::OutwardMacro { range, .. } => range.start,
            Self::BareMacro(name) => name.span().byte_range().start,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    /// The braces of `path::{…}`.
    ImportList,
    Condition,
}

pub fn find(tokens: TokenStream) -> Vec<Finding> {
    let mut findings = Vec::new();
    search(tokens, Within::Code, &mut findings);
    findings
}

fn search(tokens: TokenStream, within: Within, findings: &mut Vec<Finding>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (place, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..place], &tokens[place + 1..]);
        match token {
            TokenTree::Group(group) => {
                if let Some(inner) = inside(group, before, within) {
                    search(group.stream(), inner, findings);
                }
            }
            TokenTree::Ident(name) if within != Within::ImportList => {
                findings.extend(of_name(name, before, after, within));
            }
            _ => {}
        }
    }
}

/// `None` for the arguments of an outward macro, which are read with it.
fn inside(group: &Group, before: &[TokenTree], within: Within) -> Option<Within> {
    let is_named = |token: &TokenTree, names: &[&str]| names.iter().any(|it| is_word(token, it));
    Some(match before {
        [.., name, mark] if is_mark(mark, '!') && is_named(name, &OUTWARD_MACROS) => return None,
        [.., name, mark] if is_mark(mark, '!') && is_word(name, "cfg") => Within::Condition,
        [name] if is_named(name, &["cfg", "cfg_attr"]) => Within::Condition,
        _ if group.delimiter() == Delimiter::Brace && ends_in_colons(before) => Within::ImportList,
        _ => within,
    })
}

fn of_name(
    name: &Ident,
    before: &[TokenTree],
    after: &[TokenTree],
    within: Within,
) -> Option<Finding> {
    let range = name.span().byte_range();
    let follows = |mark| before.last().is_some_and(|token| is_mark(token, mark));
    let is_imported = before.last().is_some_and(|token| is_word(token, "use"));
    let opens_path = match after {
        [_, _, generics, ..] if is_mark(generics, '<') => false,
        _ => after.get(..2).is_some_and(ends_in_colons),
    };
    match after {
        _ if name == "crate" => {
            (opens_path || is_imported || follows('$')).then_some(Finding::CrateRoot(range))
        }
        _ if follows('$') || follows('\'') => None,
        [equals, TokenTree::Literal(value), ..]
            if within == Within::Condition && name == "feature" && is_mark(equals, '=') =>
        {
            let syn::Lit::Str(feature) = syn::Lit::new(value.clone()) else { return None };
            Some(Finding::Feature(feature.value(), range.start..value.span().byte_range().end))
        }
        [mark, TokenTree::Group(group), rest @ ..] if is_mark(mark, '!') => {
            if !OUTWARD_MACROS.iter().any(|outward| name == outward) {
                return (!ends_in_colons(before)).then(|| Finding::BareMacro(name.clone()));
            }
            let end = group.span().byte_range().end;
            let semicolon = rest.first().filter(|token| is_mark(token, ';'));
            Some(Finding::OutwardMacro {
                name: name.to_string(),
                arguments: group.stream(),
                range: start_of_path(before).unwrap_or(range.start)..end,
                end_of_statement: semicolon.map_or(end, |token| token.span().byte_range().end),
            })
        }
        _ if !opens_path && !is_imported => None,
        _ if ends_in_colons(before) => {
            let (before, colons) = before.split_at(before.len() - 2);
            let range = colons[0].span().byte_range().start..range.end;
            let root = Finding::PathRoot { name: name.to_string(), range, is_global: true };
            (!ends_a_segment(before)).then_some(root)
        }
        _ => Some(Finding::PathRoot { name: name.to_string(), range, is_global: false }),
    }
}

/// Of `std::` or `core::`, if `before` ends in that.
fn start_of_path(before: &[TokenTree]) -> Option<usize> {
    let [.., root, _, _] = before else { return None };
    ends_in_colons(before).then(|| root.span().byte_range().start)
}

/// Whether a `::` after `before` goes on with a path, and does not begin one.
fn ends_a_segment(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Ident(name)] => {
            let is_root = ["crate", "self", "super", "Self"].iter().any(|root| name == root);
            is_root || syn::parse_str::<Ident>(&name.to_string()).is_ok()
        }
        [.., shaft, tip] if is_mark(tip, '>') => !is_mark(shaft, '-') && !is_mark(shaft, '='),
        _ => false,
    }
}

fn ends_in_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Punct(first), second]
        if first.as_char() == ':' && first.spacing() == Spacing::Joint && is_mark(second, ':'))
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == mark)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(found) if found == word)
}
