//! Makes one Rust file of a text bot, for a contest that takes source.
//!
//! The source is parsed, and then edited in place, so that its comments and its layout stay.

mod bundle;
mod compile;
mod conditions;
mod crates;
mod items;
mod let_chains;
mod literals;
mod mapped_text;
mod paths;
mod squeeze;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use turncoat_plugin_api::wire::parameter_text;

use self::bundle::{API_MODULE, Bundler, DEPENDENCIES, Macros, macro_name, module_name};
use self::crates::{Crate, Dependency, RegistryCrate};
use self::mapped_text::MappedText;
use super::Cargo;
use crate::base::{Error, Result, text};
use crate::contracts::Params;

/// What every exported file begins with.
pub const MARK: &str = "// Made by `turncoat export`";
const API: &str = include_str!("../../../templates/source/api.rs.in");

/// What a file has in place of a host.
pub struct Constants<'a> {
    pub params: &'a Params,
    /// What `turn.time_left()` starts from; `None` for no limit.
    pub first_time: Option<Duration>,
    pub time: Option<Duration>,
    /// Whether the bot must exit after its first answer.
    pub answers_once: bool,
}

pub struct SourceFile {
    heading: String,
    text: MappedText,
    registry_crates: BTreeSet<RegistryCrate>,
}

/// A crate as one text.
struct Bundled {
    text: MappedText,
    used: BTreeSet<Dependency>,
}

impl SourceFile {
    /// `title` says which bot it is.
    pub fn new(cargo: &Cargo, title: &str, constants: &Constants) -> Result<Self> {
        let crates = crates::list(cargo)?;
        let mut macros = Vec::new();
        let mut all = Vec::new();
        for place in 0..crates.len() {
            all.push(bundle(&crates, place, &mut macros));
        }
        // Only what the bot's source names is taken in, and only that need be sound.
        let mut needed = BTreeMap::new();
        let mut registry_crates = BTreeSet::new();
        let mut pending = vec![Dependency::Path(crates.len() - 1)];
        while let Some(dependency) = pending.pop() {
            match dependency {
                Dependency::Path(place) if !needed.contains_key(&place) => {
                    let bundled = all[place].as_ref().map_err(Error::clone)?;
                    pending.extend(bundled.used.iter().cloned());
                    needed.insert(place, &bundled.text);
                }
                Dependency::Registry(registered) => drop(registry_crates.insert(registered)),
                _ => {}
            }
        }

        let heading = format!("{MARK} from {}.\n", text::one_line(title));
        let mut text = MappedText::default();
        text.push(&format!("{heading}#![allow(unused)]\n"));
        needed.pop_last().inspect(|(_, bot)| text.append(bot));
        text.push(&format!(
            "\n\nfn main() {{\n    {DEPENDENCIES}::{API_MODULE}::Bot::main()\n}}\n"
        ));
        text.push(&format!("\nmod {DEPENDENCIES} {{\n"));
        for (place, source) in needed {
            text.push(&format!("\npub mod {} {{\n", module_name(&crates, place)));
            text.append(source);
            for name in &macros[place].exported {
                text.push(&format!(
                    "\npub use crate::{} as {name};",
                    macro_name(&crates, place, name)
                ));
            }
            text.push("\n}\n");
        }
        text.push(&format!("\npub mod {API_MODULE} {{\n{}}}\n}}\n", api(constants)));
        Ok(Self { heading, text, registry_crates })
    }

    pub fn text(&self) -> &str {
        &self.text.text
    }

    /// The text without comments and needless blanks.
    pub fn squeezed(&self) -> Result<String> {
        let body =
            squeeze::squeeze(self.text()).ok_or_else(|| Error::new("it cannot be squeezed"))?;
        Ok(self.heading.clone() + &body)
    }

    /// The crates that the contest must provide, each with the version that the bot was built with.
    pub fn registry_crates(&self) -> Vec<String> {
        self.registry_crates.iter().map(|it| format!("{} {}", it.name, it.version)).collect()
    }
}

/// A macro may be called before the file that exports it, so a first pass only finds those.
fn bundle(crates: &[Crate], place: usize, macros: &mut Vec<Macros>) -> Result<Bundled> {
    let mut first = Bundler::new(crates, place, macros);
    let outcome = first.bundle();
    macros.push(first.found_macros);
    outcome?;
    let mut second = Bundler::new(crates, place, macros);
    Ok(Bundled { text: second.bundle()?, used: second.used })
}

/// `Debug` writes each text as a Rust literal, so none can become code.
fn api(constants: &Constants) -> String {
    let params =
        Vec::from_iter(constants.params.iter().map(|(name, it)| (name, parameter_text(it))));
    let time = |time: Option<Duration>| match time {
        Some(time) => format!("Some(Duration::from_micros({}))", time.as_micros()),
        None => "None".into(),
    };
    format!(
        "const PARAMS: &[(&str, &str)] = &{params:?};\n\
         const FIRST_TIME: Option<Duration> = {};\n\
         const TIME: Option<Duration> = {};\n\
         const ANSWERS_ONCE: bool = {};\n\n{}",
        time(constants.first_time),
        time(constants.time),
        constants.answers_once,
        API.replace("{{path}}", &format!("{DEPENDENCIES}::{API_MODULE}"))
    )
}
