//! `check`: tells bots from games among its arguments.

use std::path::Path;
use std::sync::Arc;

use clap::Args;

use super::exit_status::Status;
use super::game_flags::GameFlags;
use super::{bots_game, check_bot, check_game};
use crate::base::{Error, ErrorKind, Result, interrupt, limits, notice};
use crate::bots;
use crate::builds::program;
use crate::builds::{BotSettings, BotSource, Code, GivenBotSettings, Library, ProgramSpec};
use crate::config::{self, Config};
use crate::games::{Game, GameSource};
use crate::platform::files;

#[derive(Args)]
pub struct Arguments {
    /// The bots to try, or games whose rules to try
    #[arg(value_name = "BOT|GAME", required_unless_present = "game")]
    subjects: Vec<String>,
    /// The game, where the bots do not tell. With no bot, its rules are tried
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    settings: GivenBotSettings,
    #[command(flatten)]
    game_flags: GameFlags,
}

struct Check<'a> {
    config: Config,
    settings: BotSettings,
    game_flags: &'a GameFlags,
}

pub fn check(arguments: &Arguments, config: Option<&Path>) -> Result<Status> {
    let (config, settings) = (Config::load(config)?, arguments.settings.clone().with_defaults());
    let source = arguments.game.as_ref().map(|name| config.game(name, Path::new("")));
    let source = source.transpose().map_err(Error::into_usage)?;
    let check = Check { config, settings, game_flags: &arguments.game_flags };
    if let (Some(source), []) = (&source, arguments.subjects.as_slice()) {
        return check.rules(source).map(|_| Status::Success);
    }
    let game =
        source.map(|source| source.load(&check.settings, &check.game_flags.table())).transpose()?;
    let mut status = Status::Success;
    for text in &arguments.subjects {
        match check.subject(text, game.clone()) {
            _ if interrupt::is_raised() => return Ok(Status::Interrupted),
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) if error.kind() == ErrorKind::Usage => return Err(error),
            Err(error) => notice::error(&error),
        }
        status = Status::Failure;
    }
    Ok(status)
}

impl Check<'_> {
    fn rules(&self, source: &GameSource) -> Result<bool> {
        check_game::examine(source, self.game_flags, &self.settings).map(|()| true)
    }

    /// Prints a report on what `text` names, and tells whether that is sound.
    fn subject(&self, text: &str, game: Option<Arc<dyn Game>>) -> Result<bool> {
        let Self { config, settings, .. } = self;
        let bundled = game.as_ref().map(|game| game.info().bundled);
        let spec = config::resolve(text, Path::new(""), config, bundled);
        let is_a_games_name = config.configured_game(text, Path::new("")).is_some()
            && !config.bots.iter().any(|(spec, _)| spec.name == text);
        if game.is_none()
            && (is_a_games_name || spec.is_err())
            && let Ok(source) = config.game(text, Path::new(""))
        {
            return self.rules(&source);
        }
        let spec = spec?;
        let game = match (game, &spec.source) {
            (None, BotSource::Program(program)) if is_referee(program) => {
                return self.rules(&spec.source.clone().into());
            }
            (None, BotSource::Program(_)) => Some(bots_game::of_program(&spec, config, settings)?),
            (game, _) => game,
        };
        let code = Code::obtain(&spec, game.as_deref().map(Game::info), settings)?;
        let game = match game {
            Some(game) => game,
            None => match bots::list_strategies(&code, &spec.name, settings, None) {
                Ok((_, strategies)) => {
                    bots_game::of_plugin(&spec, &code, &strategies, config, settings)?
                }
                // A bot's library has its game's rules too, so only one with no strategies is a game.
                Err(error) => {
                    let source = spec.source.path().map(GameSource::plugin);
                    let source = source.filter(|_| code.library().is_some_and(Library::has_rules));
                    return self.rules(&source.ok_or(error)?);
                }
            },
        };
        self.game_flags.refuse_for_a_bot(game.info())?;
        check_bot::examine(&spec, code, &*game, settings)
    }
}

/// Whether a program's source has the words that every referee's must have, and no bot's needs.
fn is_referee(spec: &ProgramSpec) -> bool {
    let (root, files) = program::listing(spec).unwrap_or_default();
    files.iter().any(|file| {
        let text = files::read_text(&root.join(file), limits::SOURCE_FILE).unwrap_or_default();
        ["seats", "ask", "scores", "describe"].iter().all(|word| text.contains(word))
    })
}
