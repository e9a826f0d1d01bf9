//! `export --out FILE.rs`: a text bot as one source file.

use std::path::Path;
use std::time::{Duration, Instant};

use turncoat_standalone::advised_time;

use super::comparison;
use crate::base::{Error, Result, notice, text};
use crate::bots::{Bot, Build};
use crate::builds::source_file::{Constants, MARK, SourceFile};
use crate::builds::{BotSource, BotSpec, Cargo};
use crate::commands::exit_status::Status;
use crate::contracts::{
    Boards, Choice, GameInfo, Lines, Notes, Player, Referee, Timing, play_turns,
};
use crate::platform::{files, scratch, shortage};

/// The game is played for so many answers of each seat, or for so long, to learn its times.
const ANSWERS_SAMPLED: usize = 6;
const SAMPLE_TIME: Duration = Duration::from_secs(10);

pub struct SourceExport<'a> {
    pub build: Build,
    pub cargo: Cargo,
    pub game: &'a GameInfo,
    pub boards: &'a dyn Boards,
    pub max_chars: usize,
}

/// What the first asks of a game were like.
#[derive(Default)]
struct Sample {
    first_times: Vec<Option<Duration>>,
    later_times: Vec<Option<Duration>>,
    answers_once: bool,
}

pub fn is_source(out: &Path) -> bool {
    out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}

/// Whether `out` may be written over.
pub fn is_an_earlier_export(out: &Path) -> bool {
    let start = files::start(out, 4 * MARK.len() as u64);
    start.is_empty() || text::decode(&start).starts_with(MARK)
}

impl SourceExport<'_> {
    /// Writes `out` only once the file has been compiled, and has played.
    pub fn write(self, out: &Path) -> Result<Status> {
        let Build { name, version, settings, .. } = &self.build;
        let plugin = Bot::new(self.build.clone());
        let sample = self.sample(&plugin, settings.timing())?;
        let first_time = shortest(&sample.first_times);
        let time =
            if sample.later_times.is_empty() { first_time } else { shortest(&sample.later_times) };
        let constants = Constants {
            params: &version.params,
            first_time: first_time.map(advised_time),
            time: time.map(advised_time),
            answers_once: sample.answers_once,
        };
        let title = format!("{name}, build {}, for {}", version.build, self.game.id);
        let file = SourceFile::new(&self.cargo, &title, &constants)?;
        let (source, form) = self.within_limit(&file)?;

        let folder = scratch::Folder::new()
            .map_err(|error| shortage::cannot("make a temporary folder", &error))?;
        let executable = file.compile(&source, folder.path(), settings.build_time())?;
        let program = BotSpec::new(out.display().to_string(), BotSource::at(executable));
        let program = Bot::new(Build::new(&program, self.game, settings)?);
        let Some(agreement) =
            comparison::compare(&plugin, &program, self.boards, settings.timing())?
        else {
            return Ok(Status::Interrupted);
        };
        files::replace(out, source.as_bytes()).map_err(|error| Error::file("write", out, error))?;

        let limit = |time: Option<Duration>| time.map_or("no limit".into(), text::duration);
        let characters = text::count(source.chars().count(), "character");
        notice::print(format_args!("wrote {}: {characters}{form}", out.display()));
        notice::print(match sample.answers_once {
            true => format!("it counts on {}", limit(first_time)),
            false => format!(
                "it counts on {} for its first turn, and {} later",
                limit(first_time),
                limit(time)
            ),
        });
        notice::print(agreement);
        if sample.later_times.iter().any(|other| *other != time) {
            notice::warn(
                "the game's time for a turn varies, and the file cannot learn it; --budget-ms sets another",
            );
        }
        if let crates @ [_, ..] = file.registry_crates().as_slice() {
            notice::print(format_args!("the contest must provide {}", crates.join(", ")));
        }
        Ok(Status::Success)
    }

    /// The file's text, and words for its form.
    fn within_limit(&self, file: &SourceFile) -> Result<(String, &'static str)> {
        if file.text().chars().count() <= self.max_chars {
            return Ok((file.text().to_owned(), ""));
        }
        let squeezed = file.squeezed()?;
        match squeezed.chars().count() {
            length if length <= self.max_chars => Ok((squeezed, ", squeezed to fit")),
            length => Err(Error::new(format!(
                "even squeezed, it has {length} characters, and the limit is {}",
                self.max_chars
            ))
            .hint("a shorter bot, or --max-chars if the contest allows more")),
        }
    }

    /// A referee states a time only as it asks, so the bot plays the start of a game.
    fn sample(&self, plugin: &Bot, timing: Timing) -> Result<Sample> {
        let count = self.boards.seats();
        let mut seats: Vec<_> = (0..count).map(|_| plugin.seat()).collect();
        seats.iter_mut().for_each(|seat| drop(seat.begin(0)));
        let mut sample = Sample::default();
        let began = Instant::now();
        let mut choose = |referee: &mut dyn Referee, seat: usize| {
            let ask = referee.ask(seat);
            let times =
                if ask.is_first { &mut sample.first_times } else { &mut sample.later_times };
            times.extend((ask.lines != Lines::NONE).then(|| timing.budget(&ask).time));
            sample.answers_once |= ask.lines == Lines::All && ask.is_first;
            let is_slow = began.elapsed() > SAMPLE_TIME && !sample.later_times.is_empty();
            if sample.answers_once || is_slow || sample.later_times.len() >= ANSWERS_SAMPLED * count
            {
                return Ok(Choice::Stop);
            }
            let answer = seats[seat].ask(referee, seat, timing, &mut Notes::default())?;
            Ok(answer.and_then(|answer| answer.action.ok()).into())
        };
        play_turns(&mut *self.boards.open(0)?, count, &mut choose)?;
        Ok(sample)
    }
}

fn shortest(times: &[Option<Duration>]) -> Option<Duration> {
    times.iter().flatten().min().copied()
}
