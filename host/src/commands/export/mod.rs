//! `export`: one executable or one source file that plays as a bot does, and needs no Turncoat.

mod comparison;
mod package;
mod source;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use clap::Args;

use self::source::SourceExport;
use super::bots_game;
use super::exit_status::Status;
use super::game_flags::GameFlags;
use crate::base::{Error, Result, limits, notice};
use crate::bots::{self, Bot, Build};
use crate::builds::{BotSource, BotSpec, Cargo, Checkout, Code, GivenBotSettings, Library, Linker};
use crate::config::{self, Config};
use crate::contracts::{GameInfo, ProgramProtocol};
use crate::platform::files;

#[derive(Args)]
pub struct Arguments {
    /// A plugin's crate or a bundled strategy, with any revision and parameters
    bot: String,
    /// The executable to write or, for a text bot, a source file that ends in .rs
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game, where the bot does not tell
    #[arg(long)]
    game: Option<String>,
    /// The platform to build for, which is passed to cargo
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// The most characters that a source file may have
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_chars: usize,
    #[command(flatten)]
    settings: GivenBotSettings,
    #[command(flatten)]
    game_flags: GameFlags,
}

pub fn export(arguments: &Arguments, config: Option<&Path>) -> Result<Status> {
    let Arguments { out, game_flags, .. } = arguments;
    let (config, settings) = (Config::load(config)?, arguments.settings.clone().with_defaults());
    let source = arguments.game.as_ref().map(|name| config.game(name, Path::new("")));
    let game = source
        .transpose()
        .map_err(Error::into_usage)?
        .map(|it| it.load(&settings, &game_flags.table()))
        .transpose()?;
    let bundled = game.as_ref().map(|game| game.info().bundled);
    let spec = config::resolve(&arguments.bot, Path::new(""), &config, bundled)?;
    let refuse = |error: Error| error.under(format!("bot {:?} cannot be exported", spec.name));
    check_source(&spec).map_err(refuse)?;
    check_out_file(out)?;

    let code = Code::obtain(&spec, game.as_ref().map(|game| game.info()), &settings)?;
    let find_game = || {
        let (_, strategies) = bots::list_strategies(&code, &spec.name, &settings, None)?;
        bots_game::of_plugin(&spec, &code, &strategies, &config, &settings)
    };
    let game = game.map_or_else(find_game, Ok)?;
    if let Code::Random = code {
        let cause = "its actions are found by the rules in play, which an executable lacks";
        return Err(refuse(Error::new(cause)));
    }
    let build = Build::validate(&spec, code, game.info(), &settings)?;
    let protocol = protocol(game.info(), &build, arguments).map_err(refuse)?;
    // A wrong map or setting should not wait for a long build.
    let boards = game_flags.boards(&*game, game_flags.seats())?;

    let (plugin, _checkout) = plugin_crate(&spec).map_err(refuse)?;
    if let Some(cargo) = plugin.clone().filter(|_| build.is_text_bot()) {
        let max_chars = arguments.max_chars;
        let export = SourceExport { build, cargo, game: game.info(), boards: &*boards, max_chars };
        return export.write(out).map_err(refuse);
    }
    let (package, _lock) = package::write(&build, &game.info().id, protocol)?;
    let target = arguments.target.as_deref();
    let linker = Linker { package: &package, plugin, target, settings: &settings };
    let executable = linker.link().map_err(refuse)?;
    let size = executable.bytes.len();
    install(&executable.bytes, out).map_err(|error| Error::file("write", out, error))?;
    let linking = match executable.is_static {
        true => "linked statically",
        false => "linked dynamically, since the toolchain cannot link it statically",
    };
    notice::print(format_args!("wrote {}: {:.2} MB, {linking}", out.display(), size as f64 / 1e6));

    let is_for_here = |target: &str| {
        target.starts_with(std::env::consts::ARCH) && target.contains(std::env::consts::OS)
    };
    if !target.is_none_or(is_for_here) {
        notice::warn("it cannot run on this machine, so it was not played beside the plugin");
        return Ok(Status::Success);
    }
    let program = BotSpec::new(out.display().to_string(), BotSource::at(out.clone()));
    let program = Bot::new(Build::new(&program, game.info(), &settings)?);
    let agreement = comparison::compare(&Bot::new(build), &program, &*boards, settings.timing())?;
    Ok(agreement.map(notice::print).map_or(Status::Interrupted, |()| Status::Success))
}

fn check_source(spec: &BotSpec) -> Result<()> {
    match &spec.source {
        BotSource::Bundled | BotSource::Crate(_) => Ok(()),
        BotSource::Library(path) => {
            Err(Error::new(format!("{} is a built library, which has no source", path.display()))
                .hint("the folder of its crate"))
        }
        BotSource::Human => Err(Error::new("it is a person")),
        BotSource::Program(_) => Err(Error::new("it is a program already")),
    }
}

/// Refuses to replace anything but a compiled program, or an exported source file.
fn check_out_file(out: &Path) -> Result<()> {
    let is_compiled = || {
        let runs =
            out.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o100 != 0);
        let bytes = files::read_regular(out, limits::LIBRARY_FILE).unwrap_or_default();
        runs && bytes.contains(&0) && !bytes.starts_with(b"#!")
    };
    let cause = if !out.with_file_name(".").is_dir() {
        "its folder does not exist"
    } else if out.is_dir() {
        "it is a folder"
    } else if source::is_source(out) {
        match source::is_an_earlier_export(out) {
            true => return Ok(()),
            false => "it holds source that `export` did not write",
        }
    } else if !matches!(BotSource::at(out.into()), BotSource::Program(_)) {
        "a file of that name would not be taken for a program"
    } else if out.exists() && !is_compiled() {
        "it holds something other than an executable"
    } else {
        return Ok(());
    };
    Err(Error::file("write", out, cause).hint("another name for --out"))
}

/// How the exported bot is to play, if it can.
fn protocol(game: &GameInfo, build: &Build, arguments: &Arguments) -> Result<ProgramProtocol> {
    let out = &arguments.out;
    match game.programs {
        None => Err(Error::new(format!("{} has no protocol for programs", game.id))),
        Some(_)
            if build.is_text_bot() && (!source::is_source(out) || arguments.target.is_some()) =>
        {
            Err(Error::new(
                "a text bot is exported as source, which `rustc -O` compiles for any target",
            )
            .hint("--out FILE.rs, and no --target"))
        }
        Some(protocol) if build.is_text_bot() => Ok(protocol),
        Some(_) if source::is_source(out) => {
            Err(Error::new("only a text bot can be exported as source")
                .hint("a name without .rs, for an executable"))
        }
        Some(ProgramProtocol::Lines { .. })
            if !build.code.library().is_some_and(Library::has_rules) =>
        {
            Err(Error::new(
                "it does not link the crate that calls `export_game!`, which has the protocol",
            ))
        }
        Some(protocol) => {
            let name = out.file_name().unwrap_or_default().to_string_lossy();
            protocol
                .files()
                .map_or(Ok(()), |files| files.check_file_name(&name))
                .map_err(Error::new)?;
            Ok(protocol)
        }
    }
}

/// The bot's crate unless it is bundled, and its checkout if it has a revision.
fn plugin_crate(spec: &BotSpec) -> Result<(Option<Cargo>, Option<Checkout>)> {
    let Some(path) = spec.source.path() else { return Ok((None, None)) };
    let Some(revision) = &spec.revision else { return Ok((Some(Cargo::of(path)?), None)) };
    let commit = revision.commit().ok_or_else(|| {
        Error::new(format!("{} is a kept build, which has no source", revision.name))
            .hint("a git revision")
    })?;
    let checkout = Checkout::new(commit, path)?;
    Ok((Some(Cargo::of_checkout(&checkout)?), Some(checkout)))
}

/// Writes the file, which whoever may read it may run.
fn install(executable: &[u8], out: &Path) -> std::io::Result<()> {
    files::replace(out, executable)?;
    let mode = out.metadata()?.permissions().mode();
    fs::set_permissions(out, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}
