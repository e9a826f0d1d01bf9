//! What `cfg` comes to in a crate. Features and `test` are decided here, and all else is left to the
//! compiler of the exported file.

use std::collections::BTreeSet;

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

/// Whether `attributes` keep their item out of a build with these `features`.
pub fn leave_out(attributes: &[Attribute], features: &BTreeSet<String>) -> bool {
    attributes.iter().any(|attribute| {
        let is_false = |condition: Meta| holds(&condition, features) == Some(false);
        attribute.path().is_ident("test")
            || attribute.path().is_ident("cfg") && attribute.parse_args().is_ok_and(is_false)
    })
}

/// `None` if that depends on more than is known here.
pub fn holds(condition: &Meta, features: &BTreeSet<String>) -> Option<bool> {
    let name = condition.path().get_ident()?.to_string();
    match condition {
        Meta::Path(_) => ["test", "doc", "doctest"].contains(&name.as_str()).then_some(false),
        Meta::NameValue(pair) => {
            string(&pair.value).filter(|_| name == "feature").map(|it| features.contains(&it))
        }
        Meta::List(list) => {
            let parts =
                list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
            let values: Vec<_> = parts.iter().map(|part| holds(part, features)).collect();
            let decisive = match name.as_str() {
                "not" => return values.first()?.map(|value| !value),
                "all" => false,
                "any" => true,
                _ => return None,
            };
            match values.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!values.contains(&None)).then_some(!decisive),
            }
        }
    }
}

pub fn string(expression: &Expr) -> Option<String> {
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = expression else { return None };
    Some(text.value())
}
