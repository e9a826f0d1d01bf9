//! Works out what a bot is charged, from readings of its threads' times.
//!
//! The charge is what the turn would have taken with the machine to itself: the time in which all
//! of its threads slept, and its work, shared among the threads that wanted a core at once.

use std::collections::BTreeMap;
use std::time::Duration;

/// What the system tells of one thread. Its figures count from the thread's start.
#[derive(Clone, Copy, Default)]
pub struct ThreadTimes {
    /// Its time on a core.
    pub ran: Duration,
    /// Its time in waiting for a core. A wait is added only once it has ended.
    pub waited: Duration,
    /// How often it has gone to sleep, or to wait for anything but a core.
    pub sleeps: u64,
    /// Whether it runs, or waits only for a core.
    pub is_awake: bool,
    /// Whether it is a process's first thread, and sleeps for a time that it chose.
    pub is_in_timed_sleep: bool,
    /// The cores on which it may run.
    pub cores: usize,
}

/// A bot's threads at one moment, by id.
pub type Threads = BTreeMap<i32, ThreadTimes>;

/// The time between two readings.
pub struct Interval {
    pub length: Duration,
    /// The part of it that the host did not watch, and so cannot call sleep.
    pub unwatched: Duration,
    /// Whether it ends with the answer.
    pub is_last: bool,
}

#[derive(Default)]
pub struct Charge {
    threads: BTreeMap<i32, ThreadTotals>,
    elapsed: Duration,
    /// The time in which a thread was awake, or may have been.
    awake: Duration,
    /// The time that the work would have taken on free cores.
    work: Duration,
}

/// One thread's figures since the clock started.
#[derive(Default)]
struct ThreadTotals {
    /// Its time awake, as far as the system has counted it.
    counted: Duration,
    /// The same, with a wait that has not ended, and with time that a hypervisor took.
    awake: Duration,
    /// Its work and its finished timed sleeps, which no other thread can have shortened.
    own: Duration,
    unfinished_sleep: Duration,
    /// How much longer than `awake` it may have been waiting for a core.
    doubt: Duration,
}

impl Charge {
    pub fn total(&self) -> Duration {
        let slept = self.elapsed - self.awake;
        let longest_thread = self.threads.values().map(|thread| thread.own).max();
        (slept + self.work).max(longest_thread.unwrap_or_default()).min(self.elapsed)
    }

    pub fn work(&self) -> Duration {
        self.work.min(self.total())
    }

    /// How much of the total a later reading may show to have been a wait for a core.
    pub fn doubt(&self) -> Duration {
        self.threads.values().map(|thread| thread.doubt).max().unwrap_or_default()
    }

    pub fn add(&mut self, before: &Threads, after: &Threads, interval: &Interval) {
        let length = interval.length;
        let is_first = self.elapsed.is_zero();
        let mut ran = Duration::ZERO;
        let mut awake_together = Duration::ZERO;
        let mut longest_awake = interval.unwatched;
        let mut cores = 1;
        for (id, new) in after {
            let old = before.get(id).copied().unwrap_or_default();
            let stayed_awake = stayed_awake(&old, new, is_first, interval.is_last);
            let awake = self.threads.entry(*id).or_default().add(&old, new, interval, stayed_awake);
            ran += new.ran.saturating_sub(old.ran);
            awake_together += awake.min(length);
            longest_awake = longest_awake.max(awake);
            cores = cores.max(new.cores);
        }
        for id in before.keys().filter(|id| !after.contains_key(id)) {
            self.threads.entry(*id).or_default().end();
        }
        let threads_awake = awake_together.div_duration_f64(length.max(Duration::from_nanos(1)));
        self.work += ran.div_f64(threads_awake.clamp(1.0, cores as f64));
        self.elapsed += length;
        // A wait that began earlier is counted only now, so one thread may exceed the interval.
        self.awake += longest_awake.max(awake_together.min(length));
        self.awake = self.awake.min(self.elapsed);
    }
}

/// Whether a thread ran or waited for a core throughout an interval. Its wait for the question is no
/// sleep, and nor is its wait for the next one.
fn stayed_awake(old: &ThreadTimes, new: &ThreadTimes, is_first: bool, is_last: bool) -> bool {
    let sleeps = new.sleeps.saturating_sub(old.sleeps);
    let waits_for_question = is_first && old.is_awake;
    let waits_for_next = is_last && !new.is_awake && sleeps > 0;
    (old.is_awake || is_first)
        && (new.is_awake || waits_for_next)
        && sleeps <= u64::from(waits_for_question) + u64::from(waits_for_next)
}

impl ThreadTotals {
    /// Gives what the interval adds to its time awake.
    fn add(
        &mut self,
        old: &ThreadTimes,
        new: &ThreadTimes,
        interval: &Interval,
        stayed_awake: bool,
    ) -> Duration {
        let ran = new.ran.saturating_sub(old.ran);
        self.counted += ran + new.waited.saturating_sub(old.waited);
        self.own += ran;
        if new.is_in_timed_sleep {
            self.unfinished_sleep += interval.length.saturating_sub(interval.unwatched);
        } else {
            self.own += std::mem::take(&mut self.unfinished_sleep);
        }

        if new.is_awake && !stayed_awake {
            self.doubt = interval.length;
        } else if !ran.is_zero() || !new.is_awake {
            self.doubt = Duration::ZERO;
        }

        let earlier = self.awake;
        if stayed_awake {
            self.awake += interval.length;
        }
        self.awake = self.awake.max(self.counted);
        self.awake - earlier
    }

    fn end(&mut self) {
        self.own += std::mem::take(&mut self.unfinished_sleep);
        self.doubt = Duration::ZERO;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(10);

    /// The charge in steps, on two cores. Each thread has a letter for each step: it `r`uns,
    /// `w`aits for a core, is `b`locked, sleeps on a `t`imer, or is `s`tolen from by a hypervisor.
    fn charge(threads: &[&str]) -> u128 {
        let mut charge = Charge::default();
        let mut before = Threads::new();
        for step in 1..=threads[0].len() {
            let after = (0..).zip(threads.iter().map(|letters| times(&letters[..step]))).collect();
            let interval = Interval { length: STEP, unwatched: Duration::ZERO, is_last: false };
            charge.add(&before, &after, &interval);
            before = after;
        }
        (charge.total() + STEP / 2).as_millis() / STEP.as_millis()
    }

    fn times(letters: &str) -> ThreadTimes {
        let count = |letters: &str, letter| STEP * letters.matches(letter).count() as u32;
        let sleeps = letters.split(['r', 'w', 's']).filter(|sleep| !sleep.is_empty());
        ThreadTimes {
            ran: count(letters, 'r'),
            waited: count(letters.trim_end_matches('w'), 'w'),
            sleeps: sleeps.count() as u64,
            is_awake: letters.ends_with(['r', 'w', 's']),
            is_in_timed_sleep: letters.ends_with('t'),
            cores: 2,
        }
    }

    #[test]
    fn one_thread_pays_for_its_work_and_its_sleep() {
        assert_eq!(charge(&["rrrr"]), 4);
        assert_eq!(charge(&["wwrwwwrwww"]), 2);
        assert_eq!(charge(&["rbbbwwwrb"]), 6);
        assert_eq!(charge(&["rsssr"]), 2);
    }

    #[test]
    fn work_that_is_handed_on_costs_the_same() {
        assert_eq!(charge(&["rbbbbbbwr", "bwwrwwrbb"]), 4);
        assert_eq!(charge(&["bbbbbbbb", "wrwrbbbb", "bbbbwrwr"]), 4);
    }

    #[test]
    fn threads_that_could_have_worked_at_once_are_charged_once() {
        assert_eq!(charge(&["rrr", "rrr"]), 3);
        assert_eq!(charge(&["rwwrwwrww", "wrwwrwwrw"]), 3);
    }

    #[test]
    fn its_own_threads_earn_a_bot_no_time() {
        assert_eq!(charge(&["rwrwrw", "rwrwrw", "wrwrwr", "wrwrwr"]), 6);
        assert_eq!(charge(&["rrrrrr", "wwwwwr"]), 6);
        assert_eq!(charge(&["ttttttr", "wwrwwrw"]), 7);
    }

    #[test]
    fn a_sleep_that_outlasts_the_turn_holds_nothing_up() {
        assert_eq!(charge(&["wwrwwr", "tttttt"]), 2);
    }
}
