//! What `include_str!` and `env!` give, as literals.

use proc_macro2::{Literal, TokenStream};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::conditions;
use super::crates::Crate;

/// The first of a macro's `arguments`, which may be put together with `concat!` and `env!`.
pub fn first_argument(arguments: TokenStream, owner: &Crate) -> Result<String, String> {
    evaluate(parse(arguments)?.first().ok_or("it has no argument")?, owner)
}

fn parse(arguments: TokenStream) -> Result<Punctuated<Expr, Token![,]>, String> {
    Punctuated::parse_terminated.parse2(arguments).map_err(|_| "its argument is no literal".into())
}

fn evaluate(expression: &Expr, owner: &Crate) -> Result<String, String> {
    let Expr::Macro(syn::ExprMacro { mac, .. }) = expression else {
        return conditions::string(expression).ok_or("its argument is no literal".into());
    };
    if mac.path.is_ident("concat") {
        parse(mac.tokens.clone())?.iter().map(|part| evaluate(part, owner)).collect()
    } else if mac.path.is_ident("env") {
        match first_argument(mac.tokens.clone(), owner)?.as_str() {
            "CARGO_MANIFEST_DIR" => Ok(owner.folder().to_string_lossy().into_owned()),
            name => variable(name, owner),
        }
    } else {
        Err("its argument is no literal".into())
    }
}

/// Any other variable could put a secret, or this machine's paths, into a file that is handed in.
pub fn variable(name: &str, owner: &Crate) -> Result<String, String> {
    match name {
        "CARGO_PKG_NAME" => Ok(owner.package.name.to_string()),
        "CARGO_PKG_VERSION" => Ok(owner.package.version.to_string()),
        _ => Err(format!("the contest's compiler will not have the variable {name}")),
    }
}

/// On one line, since an editor that is pasted into may change line ends and trailing blanks.
pub fn of_text(text: &str) -> String {
    Literal::string(text).to_string()
}

pub fn of_bytes(bytes: &[u8]) -> String {
    Literal::byte_string(bytes).to_string()
}
