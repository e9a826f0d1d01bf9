//! The judge's side of the file protocol: `map.in`, `NAME.out` and `NAME.private`.

use std::io::{self, ErrorKind};
use std::path::Path;

use turncoat_plugin_api::khiva::{Action, MapIn};
use turncoat_plugin_api::wire;
use turncoat_standalone::khiva::{BUDGET_MS, MAP_IN, out_file, private_file};

use crate::base::{Result, limits, text};
use crate::contracts::{Budget, EventKind, Fault, FileProtocol};
use crate::platform::{files, shortage};

pub struct Files;

impl FileProtocol for Files {
    fn input_file(&self) -> Option<&str> {
        Some(MAP_IN)
    }

    fn check_file_name(&self, file_name: &str) -> Result<(), String> {
        if file_name.ends_with(".out") || file_name.ends_with(".private") || file_name == MAP_IN {
            return Err(format!(
                "a program named {file_name} would be overwritten by the game's own files; rename it"
            ));
        }
        Ok(())
    }

    fn is_leftover(&self, file_name: &str, name: &str) -> bool {
        [MAP_IN, &out_file(name), &private_file(name)].contains(&file_name)
    }

    fn write_input(
        &self,
        folder: &Path,
        name: &str,
        view: &[u8],
        budget: Budget,
    ) -> io::Result<()> {
        let view = wire::decode(view).map_err(io::Error::other)?;
        files::remove(&folder.join(out_file(name)))?;
        // The bot may have left a pipe or a link in its place.
        files::remove(&folder.join(MAP_IN))?;
        std::fs::write(
            folder.join(MAP_IN),
            MapIn { view, budget_ms: budget.millis().unwrap_or(BUDGET_MS) }.to_string(),
        )
    }

    fn read_output(&self, folder: &Path, name: &str) -> Result<Result<Vec<u8>, Fault>> {
        let file = out_file(name);
        let action = match files::read_regular(&folder.join(&file), limits::ACTION_FILE) {
            Ok(bytes) => {
                parse_action(&text::decode(&bytes)).map_err(|cause| format!("{file}: {cause}"))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Err(format!("it wrote no {file}")),
            Err(error) if shortage::is_shortage(&error) => {
                return Err(shortage::cannot(format_args!("read {file}"), &error));
            }
            Err(error) => Err(format!("{file} cannot be read: {error}")),
        };
        Ok(action
            .map(|action| wire::encode(&action))
            .map_err(|text| Fault::new(EventKind::Illegal, text)))
    }
}

/// A NUL beside the letter is passed over: C programs and UTF-16 both leave one.
fn parse_action(text: &str) -> Result<Action, String> {
    let action = text
        .trim_matches(|c: char| c.is_whitespace() || c == '\0')
        .parse()
        .ok()
        .and_then(Action::from_letter);
    action.ok_or_else(|| {
        format!("{:?} is not one of the letters M, B, C and A", text::clip(text, 60))
    })
}

#[cfg(test)]
mod tests {
    use turncoat_bundled::khiva::Generator;

    use super::super::size::Size;
    use super::*;
    use turncoat_plugin_api::khiva::View;

    #[test]
    fn map_in_round_trips() {
        for (round, generator) in (0..28).zip(Generator::ALL.into_iter().cycle()) {
            let players = 2 + round % 7;
            let board =
                generator.map(Size { width: 4 + round, height: 17 }, players, 3, round as u64);
            let view = View::new(board, round % players, round as u32, 99).unwrap();
            let input = MapIn { view, budget_ms: 7 };
            assert_eq!(input.to_string().parse(), Ok(input));
        }
    }
}
