//! The same tokens in as few characters as can be: no comments, and no blanks that mean nothing.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A line is broken at the next blank or semicolon after this many bytes, for editors' sake.
const LINE: usize = 2000;

/// What the last token was, as far as the next one could run into it.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Word,
    Literal,
    Mark(char),
}

struct Squeezed {
    text: String,
    last: Last,
    line_start: usize,
}

/// `None` if `source` is not made of Rust's tokens.
pub fn squeeze(source: &str) -> Option<String> {
    let mut squeezed = Squeezed { text: String::new(), last: Last::Nothing, line_start: 0 };
    squeezed.add_all(source.parse().ok()?);
    Some(squeezed.text + "\n")
}

impl Squeezed {
    fn add_all(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let [token, after @ ..] = rest {
            rest = after_doc_comment(rest).unwrap_or_else(|| {
                self.add(token);
                after
            });
        }
    }

    fn add(&mut self, token: &TokenTree) {
        let needs_blank = match (self.last, token) {
            (Last::Word | Last::Literal, TokenTree::Ident(_) | TokenTree::Literal(_)) => true,
            (Last::Word | Last::Literal, TokenTree::Punct(mark))
                if "#'".contains(mark.as_char()) =>
            {
                true
            }
            (Last::Literal, TokenTree::Punct(mark)) => mark.as_char() == '.',
            (Last::Mark(last), TokenTree::Punct(_)) => !",;".contains(last),
            (Last::Mark('#'), TokenTree::Literal(_)) => true,
            _ => false,
        };
        if (needs_blank || self.last == Last::Mark(';')) && self.text.len() > self.line_start + LINE
        {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if needs_blank {
            self.text.push(' ');
        }
        self.last = match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => (" ", " "),
                };
                self.text.push_str(open);
                self.last = Last::Nothing;
                self.add_all(group.stream());
                self.text.push_str(close);
                return self.last = Last::Nothing;
            }
            TokenTree::Ident(_) => Last::Word,
            TokenTree::Literal(_) => Last::Literal,
            TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => Last::Nothing,
            TokenTree::Punct(mark) => Last::Mark(mark.as_char()),
        };
        self.text.push_str(&token.to_string());
    }
}

/// What follows the doc comment that `tokens` begin with, if they do.
fn after_doc_comment(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let is_mark =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(it) if it.as_char() == mark);
    let (_, rest) = tokens.split_first().filter(|(first, _)| is_mark(first, '#'))?;
    let rest = &rest[usize::from(is_mark(rest.first()?, '!'))..];
    let (TokenTree::Group(group), rest) = rest.split_first()? else { return None };
    let inner: Vec<TokenTree> = group.stream().into_iter().collect();
    matches!(&inner[..], [TokenTree::Ident(name), _, TokenTree::Literal(_)] if name == "doc")
        .then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blanks_that_mean_something_stay() {
        let source = "/// Doc.\nfn f<'a>(x: &'a u8) { // note\n match 'c' { _ => a < -1 && b / *c }; 1 .max(t.0 .1); \"a  b\" }";
        let expected = "fn f<'a>(x: &'a u8){match 'c'{_=>a< -1&&b/ *c};1 .max(t.0 .1);\"a  b\"}\n";
        assert_eq!(squeeze(source).unwrap(), expected);
    }
}
