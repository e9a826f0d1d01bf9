//! Writes a text bot, from a sample of its game's own text.

use std::path::Path;

use super::crates::{self, Made, fill};
use super::{bot, names};
use crate::base::{Error, Result, notice, text};
use crate::builds::BotSettings;
use crate::commands::changes::Changes;
use crate::commands::game_flags::GameFlags;
use crate::contracts::{Choice, Lines, Referee, play_turns};
use crate::games::{Game, GameSource};

const MANIFEST: &str = include_str!("../../../templates/text/Cargo.toml.in");
const SOURCE: &str = include_str!("../../../templates/text/lib.rs.in");
const CONFIG: &str = include_str!("../../../templates/text/config.toml.in");
const TASK_CONFIG: &str = include_str!("../../../templates/text/task.toml.in");
const FIRST_INPUT: &str = "first_input.txt";
const TURNS_SAMPLED: usize = 20;
const LINES_SHOWN: usize = 30;
/// For a game that lists no answers.
const SOME_ANSWER: &str = "WAIT";

/// What the seat that answers first is sent in a game that is played at random.
#[derive(Default)]
struct Sample {
    /// Each turn's.
    inputs: Vec<String>,
    /// A legal first answer, if the game lists any.
    answer: Option<String>,
    lines: Lines,
    seats: usize,
    is_task: bool,
}

pub fn write(
    folder: &Path,
    source: &GameSource,
    flags: &GameFlags,
    changes: &mut Changes,
) -> Result<Made> {
    let game = source.load(&BotSettings::default(), &flags.table())?;
    let id = &game.info().id;
    if !game.info().has_text_protocol() {
        return Err(Error::usage(format!("{id} has no text protocol")).hint("leave out --text"));
    }
    let sample = sample(&*game, flags)?;
    let first_input = sample.inputs.first().ok_or_else(|| Error::new("the game asks no seat"))?;

    let name = names::bot(folder, &["random"]);
    let mut manifest = fill(MANIFEST, &[("name", &name)]);
    let workspace = crates::begin(folder, folder, &manifest, changes)?;
    manifest +=
        &crates::api_dependency(&crates::api(workspace.as_ref(), folder, &[], changes)?, folder);
    changes.write(&folder.join(FIRST_INPUT), first_input)?;
    crates::write_source(&folder.join("src/lib.rs"), &sample.source(&name), changes)?;
    let opponent = match &sample.answer {
        _ if sample.seats == 1 => String::new(),
        Some(_) => ", \"random\"".into(),
        None => format!(", \"{name}\""),
    };
    let values = [
        ("name", &*name),
        ("game", &names::game(id)),
        ("source", &source.config_keys(&|path| crates::way(path, folder))),
        ("opponent", &opponent),
        ("settings", &flags.config_keys(&|path| crates::way(path, folder))),
        ("bounds", if sample.seats == 1 { "[0, 1]" } else { "[0, 30]" }),
    ];
    let config = if sample.is_task { TASK_CONFIG } else { CONFIG };
    changes.write(&folder.join("config.toml"), &fill(config, &values))?;
    bot::finish_manifest(folder, &manifest, workspace.as_ref(), changes)?;

    notice::say(format_args!("a first input of {id}, which is also in {FIRST_INPUT}:"));
    let lines = first_input.lines();
    lines
        .clone()
        .take(LINES_SHOWN)
        .for_each(|line| notice::say(format!("  | {}", text::clip(line, 200))));
    if let more @ 1.. = lines.count().saturating_sub(LINES_SHOWN) {
        notice::say(format_args!("  … and {}", text::count(more, "line")));
    }
    Ok(bot::made(id, &name, workspace))
}

fn sample(game: &dyn Game, flags: &GameFlags) -> Result<Sample> {
    let boards = flags.boards(game, flags.seats())?;
    let mut sample =
        Sample { seats: boards.seats(), is_task: boards.are_cases(), ..Sample::default() };
    let mut told = vec![String::new(); boards.seats()];
    let mut own = None;
    let mut choose = |referee: &mut dyn Referee, seat: usize| {
        let lines = referee.ask(seat).lines;
        told[seat] += &referee.program_input(seat)?;
        if lines == Lines::NONE {
            return Ok(Choice::Pass);
        }
        let input = std::mem::take(&mut told[seat]);
        let action = referee.random_action(seat, referee.turn().into())?;
        if own.is_none() {
            own = Some(seat);
            sample.lines = lines;
            let listed = referee.legal_actions(seat)?.into_iter().next();
            let first =
                listed.map(|text| referee.parse_action(&text)).transpose()?.and_then(Result::ok);
            let first = first.or(action.clone());
            sample.answer = first.map(|action| referee.program_answer(&action)).transpose()?;
            sample.inputs.push(referee.program_opening(seat)? + &input);
        } else if own == Some(seat) {
            sample.inputs.push(input);
        }
        let is_enough = sample.inputs.len() == TURNS_SAMPLED;
        Ok(action.filter(|_| !is_enough).map_or(Choice::Stop, Choice::Act))
    };
    play_turns(&mut *boards.open(0)?, boards.seats(), &mut choose)?;
    Ok(sample)
}

impl Sample {
    fn source(&self, name: &str) -> String {
        let counts: Vec<usize> = self.inputs.iter().map(|input| input.lines().count()).collect();
        let (first, later) = match counts[..] {
            [first, second, ..] if counts[1..].iter().all(|&it| it == second) => (first, second),
            _ => (1, 1),
        };
        let lines = match first == later {
            true => first.to_string(),
            false => format!("if self.lines.is_empty() {{ {first} }} else {{ {later} }}"),
        };
        let owed = if let Lines::Exactly(owed) = self.lines { owed.min(100) } else { 1 };
        let usual = || vec![SOME_ANSWER; owed as usize].join("\n");
        let answer = format!("{:?}", self.answer.clone().unwrap_or_else(usual));
        fill(SOURCE, &[("name", name), ("lines", &lines), ("answer", &answer)])
    }
}
