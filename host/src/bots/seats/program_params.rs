//! The environment variables in which a program finds its parameters.

use std::ffi::OsString;

use serde_json::Value;

use crate::base::{Error, Result, limits};
use crate::contracts::Params;

const ALL: &str = "TURNCOAT_PARAMS";
const ONE: &str = "TURNCOAT_PARAM_";

/// All of `params` as one JSON object, and then each by itself.
pub fn variables(params: &Params) -> Vec<(String, OsString)> {
    let each = params.iter().map(|(name, value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (variable(name), text.into())
    });
    [(ALL.to_owned(), json(params).into())].into_iter().chain(each).collect()
}

/// Refuses what an environment cannot hold.
pub fn check(params: &Params) -> Result<()> {
    let limit = limits::PROGRAM_PARAMS;
    if json(params).len() > limit.0 {
        return Err(Error::new(format!("its parameters are over the limit of {limit}")));
    }
    let mut seen = std::collections::HashMap::new();
    for (name, value) in params {
        if value.as_str().is_some_and(|text| text.contains('\0')) {
            return Err(Error::new(format!("its parameter `{name}` holds a NUL character")));
        }
        if let Some(other) = seen.insert(variable(name), name) {
            let both = format!("its parameters `{other}` and `{name}` would both be");
            return Err(Error::new(format!("{both} {}", variable(name))));
        }
    }
    Ok(())
}

fn json(params: &Params) -> String {
    Value::Object(params.clone()).to_string()
}

fn variable(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    ONE.chars().chain(name.to_ascii_uppercase().chars().map(plain)).collect()
}
