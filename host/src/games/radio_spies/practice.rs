//! The practice server's games: one for each token.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use turncoat_plugin_api::radio_spies::{MAX_ATTEMPTS, Probe, Square};

use super::fields::Fields;
use super::layouts::Layouts;

/// Beyond this many games at once, the one longest unused is forgotten.
const MOST_GAMES: usize = 1024;
const LONGEST_TOKEN: usize = 256;

pub struct Practice {
    layouts: Layouts,
    time_limit: Duration,
    games: HashMap<String, Game>,
    started: u64,
}

struct Game {
    round: u64,
    layout: Vec<Square>,
    hidden: Vec<Square>,
    attempts: u32,
    began: Instant,
    used: Instant,
}

impl Practice {
    pub fn new(layouts: Layouts, time_limit: Duration) -> Self {
        Self { layouts, time_limit, games: HashMap::new(), started: 0 }
    }

    /// The reply to a request, or what is wrong with the request.
    pub(super) fn answer(&mut self, request: &Fields) -> Result<Fields, String> {
        let token = request
            .text("token")
            .filter(|token| !token.is_empty())
            .ok_or("the request has no token")?;
        if token.len() > LONGEST_TOKEN {
            return Err(format!("the token is longer than {LONGEST_TOKEN} bytes"));
        }
        match request.text("square") {
            None => Ok(self.begin(token)),
            Some(name) => self.probe(&token, &name),
        }
    }

    fn begin(&mut self, token: String) -> Fields {
        let (round, now) = (self.started, Instant::now());
        let layout = self.layouts.of_round(round);
        self.games.insert(
            token,
            Game { round, hidden: layout.clone(), layout, attempts: 0, began: now, used: now },
        );
        self.started += 1;
        if self.games.len() > MOST_GAMES {
            let stalest = self.games.values().min_by_key(|game| game.used).map(|game| game.round);
            self.games.retain(|_, game| Some(game.round) != stalest);
        }
        let start = &self.layouts.start;
        Fields::new([
            ("size", start.size().into()),
            ("spies", start.spies().into()),
            ("attempts", 0.into()),
        ])
    }

    fn probe(&mut self, token: &str, name: &str) -> Result<Fields, String> {
        let game = self
            .games
            .get_mut(token)
            .ok_or("this token has no game; send the token alone to start one")?;
        let square =
            name.parse().and_then(|square| self.layouts.start.check(square).map(|()| square));
        let probe = Probe::of(square.map_err(|error| error.to_string())?, &game.layout);
        game.used = Instant::now();
        game.hidden.retain(|&spy| spy != probe.square);
        game.attempts = game.attempts.saturating_add((!probe.here).into());
        if !game.hidden.is_empty() {
            let (here, stations) = (u8::from(probe.here), probe.stations);
            return Ok(Fields::new([
                ("here", here.into()),
                ("stations", stations.into()),
                ("attempts", game.attempts.into()),
            ]));
        }
        let lost =
            |why: String| Fields::new([("end", "game is lost".into()), ("message", why.into())]);
        let reply = if game.attempts > MAX_ATTEMPTS {
            lost(format!("{} attempts, over the limit of {MAX_ATTEMPTS}", game.attempts))
        } else if game.began.elapsed() > self.time_limit {
            lost(format!("over the time limit of {} s", self.time_limit.as_secs()))
        } else {
            let proof =
                blake3::hash(format!("{token} {} {:?}", game.round, game.layout).as_bytes());
            Fields::new([("end", proof.to_hex()[..24].into())])
        };
        self.games.remove(token);
        Ok(reply)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(practice: &mut Practice, lines: &str) -> Result<String, String> {
        practice.answer(&Fields::from_lines(lines)).map(|reply| reply.to_lines())
    }

    #[test]
    fn the_stalest_game_makes_room_for_a_new_one() {
        let mut practice = Practice::new(Layouts::new(12, 9, 0).unwrap(), Duration::MAX);
        for token in 0..=MOST_GAMES {
            ask(&mut practice, &format!("token: {token}")).unwrap();
            ask(&mut practice, "token: 0\nsquare: a1").unwrap();
        }
        assert_eq!(practice.games.len(), MOST_GAMES);
        assert!(ask(&mut practice, "token: 1\nsquare: a1").unwrap_err().contains("no game"));
    }

    #[test]
    fn a_game_over_the_time_limit_is_lost() {
        for (limit, lost) in [(Duration::ZERO, true), (Duration::MAX, false)] {
            let mut practice = Practice::new(Layouts::new(2, 4, 0).unwrap(), limit);
            ask(&mut practice, "token: t").unwrap();
            let [.., last] = ["a1", "a2", "b1", "b2"]
                .map(|at| ask(&mut practice, &format!("token: t\nsquare: {at}")).unwrap());
            assert!(last.starts_with("end: "));
            assert_eq!(last.contains("time limit"), lost);
        }
    }
}
