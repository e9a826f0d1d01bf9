//! Whether two builds of rules are the same game. The same actions are played under both, and the
//! views, the legal actions and the scores are compared. Drawing and speed make no difference.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::kept;
use super::library::{self, Audience};
use crate::base::msgpack::unordered_bytes;
use crate::base::rng::Rng;
use crate::base::{ErrorKind, Result, interrupt, notice, text};
use crate::builds::Library;
use crate::contracts::{Action, Record, Referee};
use crate::games::rules::{Details, Reopened, Rules, Start};
use crate::games::settings::EarlierRules;

const FEWEST_GAMES: usize = 4;
const MOST_GAMES: usize = 200;
/// Beyond the fewest, no game is begun after this many turns in all.
const TURNS: u32 = 3000;
/// Slow rules are compared for no longer than this.
const TIME: Duration = Duration::from_secs(5);
const MOST_TURNS_OF_A_GAME: u32 = 5000;
/// Of one game in four, one action in this many is left out, as after a fault.
const FAULT_ODDS: usize = 8;
const OTHER_WINNER: &str = "the lower score wins under only one of them";

/// The rules in play, and what a match starts them with.
pub struct RulesInPlay<'a> {
    pub rules: &'a Rules,
    pub library: &'a Library,
    pub seats: usize,
    /// The start of each round.
    pub start: Box<dyn Fn(u64) -> Details + 'a>,
}

/// How two games differ.
type Difference = Option<String>;

impl RulesInPlay<'_> {
    /// How the rules of this game in a bot's library differ, if it has any.
    pub fn difference_in(&self, path: &Path) -> Result<Difference> {
        let library = Library::copy(path)?;
        if library.hash == self.library.hash || !library.has_rules() {
            return Ok(None);
        }
        match library::load(&library, Path::new("its library"), Audience::Nobody) {
            Ok(other) if other.description.id == self.rules.description.id => {
                self.difference_at_random(&other)
            }
            Err(error) if error.kind() == ErrorKind::Host => Err(error),
            _ => Ok(None),
        }
    }

    /// The first of the `earlier` builds that is this game, unless it is this very build.
    pub fn earlier_build(&self, earlier: &[EarlierRules]) -> Result<Option<String>> {
        let mut first_difference = None;
        for EarlierRules { build, games } in earlier {
            if *build == self.library.hash {
                return Ok(None);
            }
            let file = games.first().and_then(|record| record.file.as_deref());
            let other = kept::find(build, file).and_then(Result::ok);
            let other =
                other.and_then(|it| library::load(&it, Path::new(build), Audience::Nobody).ok());
            let Some(difference) = self.difference_from(games, other.as_ref())? else {
                let evidence = if other.is_some() { "" } else { ", as far as its records show" };
                notice::say(format_args!(
                    "the rules are the same game as build {build}{evidence}, so its games count"
                ));
                return Ok(Some(build.clone()));
            };
            first_difference.get_or_insert((build, difference));
        }
        if let Some((build, difference)) = first_difference {
            notice::say(format_args!(
                "the rules are another game than build {build}, so its games count apart: {difference}"
            ));
        }
        Ok(None)
    }

    fn difference_from(&self, stored: &[Record], other: Option<&Arc<Rules>>) -> Result<Difference> {
        let own = self.silent()?;
        let began = Instant::now();
        for record in stored.iter().take_while(|_| began.elapsed() < TIME) {
            let difference = as_difference(play_stored(record, &own, other))?;
            if let Some(difference) = difference {
                return Ok(Some(format!("in stored game {}, {difference}", record.index)));
            }
        }
        other.map_or(Ok(None), |other| self.difference_at_random(other))
    }

    fn difference_at_random(&self, other: &Arc<Rules>) -> Result<Difference> {
        if other.description.lower_is_better != self.rules.description.lower_is_better {
            return Ok(Some(OTHER_WINNER.into()));
        }
        let own = self.silent()?;
        let deadline = Instant::now() + TIME;
        let mut turns = 0;
        for round in 0..MOST_GAMES {
            if round >= FEWEST_GAMES && turns >= TURNS || Instant::now() >= deadline {
                break;
            }
            let mut play =
                |other| self.play_at_random(round as u64, &own, other, deadline, &mut turns);
            if let Some(difference) = as_difference(play(other))? {
                // Rules that fail, or do not repeat from the seed, differ even from themselves.
                let is_repeatable = as_difference(play(&own))?.is_none();
                return Ok(
                    is_repeatable.then(|| format!("in a game played at random, {difference}"))
                );
            }
        }
        Ok(None)
    }

    /// The rules in workers of their own, so that the match is left no trace of these games.
    fn silent(&self) -> Result<Arc<Rules>> {
        library::load(self.library, &self.rules.source.path, Audience::Nobody)
    }

    fn play_at_random(
        &self,
        round: u64,
        own: &Arc<Rules>,
        other: &Arc<Rules>,
        deadline: Instant,
        turns: &mut u32,
    ) -> Result<Difference> {
        let start = |rules: &Arc<Rules>| -> Result<Box<dyn Referee>> {
            Ok(rules.start(Start::new((self.start)(round), self.seats))?)
        };
        let mut games = [start(own)?, start(other)?];
        let mut rng = Rng::new("same game", &[round]);
        while !games[0].to_act().is_empty() {
            if games[0].turn() >= MOST_TURNS_OF_A_GAME || Instant::now() >= deadline {
                return Ok(None);
            }
            if let Some(difference) = of_views(&*games[0], &*games[1]) {
                return Ok(Some(difference));
            }
            let mut actions = vec![None; self.seats];
            for seat in games[0].to_act() {
                // Both propose actions, so that either one's allowing more shows.
                let proposer = &mut games[rng.below(2)];
                if round % 4 < 3 || rng.below(FAULT_ODDS) > 0 {
                    actions[seat] = proposer.random_action(seat, rng.seed())?;
                }
            }
            let [own, other] = &mut games;
            if let Some(difference) = advance_both(&mut **own, &mut **other, &actions)? {
                return Ok(Some(difference));
            }
            *turns += 1;
        }
        let [own, other] = &mut games;
        match of_views(&**own, &**other) {
            None => Ok(of_scores(&own.outcome()?.scores, &other.outcome()?.scores)),
            difference => Ok(difference),
        }
    }
}

/// Rules that fail where the others do not are another game.
fn as_difference(played: Result<Difference>) -> Result<Difference> {
    match played {
        Err(error) if error.kind() == ErrorKind::Host || interrupt::is_raised() => Err(error),
        Err(error) => Ok(Some(text::clip(&text::one_line(&error.to_string()), 300))),
        compared => compared,
    }
}

/// Plays `record` under the rules `own`, and beside them under `other` if those are at hand.
fn play_stored(
    record: &Record,
    own: &Arc<Rules>,
    other: Option<&Arc<Rules>>,
) -> Result<Difference> {
    if record.details::<Details>()?.lower_is_better != own.description.lower_is_better {
        return Ok(Some(OTHER_WINNER.into()));
    }
    let Reopened { referee: mut own, actions } = own.reopen(record)?;
    let mut other = other.map(|other| other.reopen(record)).transpose()?;
    for played in &actions {
        let turn = own.turn();
        let to_act = own.to_act();
        let is_unasked = |seat: usize| played[seat].is_some() && !to_act.contains(&seat);
        if to_act.is_empty() || (0..played.len()).any(is_unasked) {
            return Ok(Some(format!("other seats are to act in turn {turn}")));
        }
        if let Some(Reopened { referee: other, .. }) = &mut other {
            if let Some(difference) = of_views(&*own, &**other) {
                return Ok(Some(difference));
            }
            other.advance(played)?;
        }
        if let Some(illegal) = own.advance(played)?.first() {
            return Ok(Some(format!("turn {turn} is illegal: {}", illegal.cause)));
        }
    }
    if !own.to_act().is_empty() {
        // A game that waits only for seats that are out was cut off, and has no scores.
        let goes_on = own.to_act().into_iter().any(|seat| !record.seats[seat].out);
        return Ok(goes_on.then(|| "the game goes on for longer".into()));
    }
    let recorded: Vec<f64> = record.seats.iter().map(|seat| seat.score).collect();
    Ok(of_scores(&own.outcome()?.scores, &recorded))
}

fn advance_both(
    own: &mut dyn Referee,
    other: &mut dyn Referee,
    actions: &[Option<Action>],
) -> Result<Difference> {
    let turn = own.turn();
    let refused = |referee: &mut dyn Referee| -> Result<Vec<usize>> {
        Ok(referee.advance(actions)?.iter().map(|illegal| illegal.seat).collect())
    };
    let differs = refused(own)? != refused(other)?;
    Ok(differs.then(|| format!("other actions are legal in turn {turn}")))
}

fn of_views(own: &dyn Referee, other: &dyn Referee) -> Difference {
    let turn = own.turn();
    if own.to_act() != other.to_act() {
        return Some(format!("other seats are to act in turn {turn}"));
    }
    let differs = |&seat: &usize| {
        let views = [own.view(seat), other.view(seat)];
        views[0] != views[1] && unordered_bytes(&views[0]) != unordered_bytes(&views[1])
    };
    let seat = own.to_act().into_iter().find(differs)?;
    Some(format!("seat {seat} has another view in turn {turn}"))
}

/// Faster rules may add in another order, and so round otherwise.
fn of_scores(own: &[f64], other: &[f64]) -> Difference {
    let differs = |(own, other): (&f64, &f64)| (own - other).abs() > 1e-12 * own.abs();
    let differ = own.iter().zip(other).any(differs);
    differ.then(|| format!("the scores are {other:?} where those in play give {own:?}"))
}
