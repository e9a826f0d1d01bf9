//! The layouts that fit the readings, against brute force.

use std::time::Duration;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turncoat_plugin_api::radio_spies::{Layouts, Limits, Probe, Square, View, contradicts};

const AMPLE: Duration = Duration::from_secs(600);

/// The hidden squares of every layout that fits, found by trying them all.
fn brute_force(view: &View) -> Vec<Vec<Square>> {
    fn place(view: &View, free: &[Square], layout: &mut Vec<Square>, all: &mut Vec<Vec<Square>>) {
        if layout.len() < view.spies() {
            for (index, &square) in free.iter().enumerate() {
                layout.push(square);
                place(view, &free[index + 1..], layout, all);
                layout.pop();
            }
        } else if view.probes().iter().all(|&probe| Probe::of(probe.square, layout) == probe) {
            all.push(layout.iter().copied().filter(|&spy| !view.is_probed(spy)).collect());
        }
    }
    let mut all = Vec::new();
    place(view, &view.squares().collect::<Vec<_>>(), &mut Vec::new(), &mut all);
    sorted(all)
}

fn sorted(mut layouts: Vec<Vec<Square>>) -> Vec<Vec<Square>> {
    layouts.iter_mut().for_each(|layout| layout.sort());
    layouts.sort();
    layouts
}

/// A game after `probes` probes at random.
fn position(size: usize, spies: usize, probes: usize, seed: u64) -> View {
    let (mut view, mut rng) = (View::new(size, spies).unwrap(), Rng::with_seed(seed));
    let mut squares: Vec<Square> = view.squares().collect();
    rng.shuffle(&mut squares);
    let layout = squares[..spies].to_vec();
    rng.shuffle(&mut squares);
    squares.iter().take(probes).for_each(|&square| view.push(Probe::of(square, &layout)).unwrap());
    view
}

fn small_position() -> impl Strategy<Value = View> {
    let board = prop_oneof![(2..=2usize, 1..=4usize), (3..=3usize, 1..=9usize)]
        .boxed()
        .prop_union((4..=4usize, 1..=16usize).boxed())
        .or((5..=6usize, 1..=3usize).boxed());
    (board, 0..7usize, any::<u64>())
        .prop_map(|((size, spies), probes, seed)| position(size, spies, probes, seed))
}

/// A small position in which one reading is changed, which may or may not leave a layout.
fn tampered_position() -> impl Strategy<Value = View> {
    (small_position(), 0..7usize, -1..=1i8, any::<bool>()).prop_map(|(honest, index, by, flip)| {
        let mut view = View::new(honest.size(), honest.spies()).unwrap();
        for (at, mut probe) in honest.probes().iter().copied().enumerate() {
            if at == index % honest.probes().len() {
                probe.stations = probe.stations.wrapping_add_signed(by);
                probe.here ^= flip;
            }
            view.push(probe).unwrap();
        }
        view
    })
}

fn counted(view: &View) -> Layouts {
    Layouts::fitting(view, Limits::default(), 0).unwrap()
}

fn sampled(view: &View, steps: u64) -> Layouts {
    Layouts::fitting(view, Limits::default().memory(0).steps(steps), 1).unwrap()
}

fn assert_fits(view: &View, hidden: &[Square]) {
    let mut layout: Vec<Square> = view.found().chain(hidden.iter().copied()).collect();
    layout.sort();
    layout.dedup();
    assert_eq!(layout.len(), view.spies());
    assert!(view.probes().iter().all(|&probe| Probe::of(probe.square, &layout) == probe));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(251),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn count_list_and_probabilities_equal_brute_force(view in small_position()) {
        let (expected, layouts) = (brute_force(&view), counted(&view));
        prop_assert_eq!(layouts.count(), Some(expected.len() as f64));
        for square in view.unprobed() {
            let taking = expected.iter().filter(|layout| layout.contains(&square)).count();
            prop_assert_eq!(layouts.probability(square), taking as f64 / expected.len() as f64);
        }
        for probe in view.probes() {
            prop_assert_eq!(layouts.probability(probe.square), f64::from(probe.here));
        }
        let mut listed = Vec::new();
        prop_assert!(!layouts.list(expected.len() - 1, |layout| listed.push(layout.to_vec())));
        prop_assert!(layouts.list(expected.len(), |layout| listed.push(layout.to_vec())));
        prop_assert_eq!(sorted(listed), expected);
        let mut drawn = Vec::new();
        prop_assert!(layouts.draw(21, 0, |layout| drawn.push(layout.to_vec())));
        prop_assert_eq!(drawn.len(), 21);
        drawn.iter().for_each(|layout| assert_fits(&view, layout));
    }

    #[test]
    fn readings_contradict_exactly_when_brute_force_finds_nothing(view in tampered_position()) {
        let expected = brute_force(&view).len();
        prop_assert_eq!(contradicts(&view, AMPLE), expected == 0);
        let count = Layouts::fitting(&view, Limits::default(), 0).and_then(|all| all.count());
        prop_assert_eq!(count, (expected > 0).then_some(expected as f64));
    }
}

#[test]
fn a_contradiction_that_no_single_reading_shows_is_found() {
    let honest = position(8, 5, 8, 3);
    let mut beyond_deduction = 0;
    for square in honest.unprobed() {
        let mut replies = Vec::new();
        counted(&honest).list(usize::MAX, |hidden| {
            let layout: Vec<Square> = honest.found().chain(hidden.iter().copied()).collect();
            replies.push(Probe::of(square, &layout));
        });
        for stations in 0..=5 {
            let (probe, mut view) = (Probe { square, here: false, stations }, honest.clone());
            view.push(probe).unwrap();
            assert_eq!(contradicts(&view, AMPLE), !replies.contains(&probe), "{view}");
            let uncounted = Layouts::fitting(&view, Limits::default().steps(0), 0);
            beyond_deduction += usize::from(uncounted.is_some() && !replies.contains(&probe));
        }
    }
    assert!(beyond_deduction > 0);
}

#[test]
fn the_largest_count_is_the_binomial_coefficient() {
    let layouts = counted(&View::new(26, 338).unwrap());
    let expected: f64 = (1..=338).map(|k| f64::from(338 + k) / f64::from(k)).product();
    assert!((layouts.count().unwrap() / expected - 1.0).abs() < 1e-9);
    assert!((layouts.probability(Square::new(25, 25)) - 0.5).abs() < 1e-9);
    assert_eq!(layouts.probability(Square::new(26, 0)), 0.0);
}

#[test]
fn every_layout_is_drawn_equally_often() {
    // With more layouts than this, the sampler keeps too few of each to compare.
    let (view, all) = (0..)
        .map(|seed| position(5, 4, 4, seed))
        .map(|view| (view.clone(), brute_force(&view)))
        .find(|(_, all)| (40..80).contains(&all.len()))
        .unwrap();
    for (layouts, tolerance) in [(counted(&view), 0.25), (sampled(&view, 4_000_000), 0.5)] {
        let mut drawn = vec![0.0; all.len()];
        layouts.draw(400 * all.len(), 5, |layout| {
            let mut layout = layout.to_vec();
            layout.sort();
            drawn[all.binary_search(&layout).unwrap()] += 1.0;
        });
        assert!(drawn.iter().all(|times: &f64| (times / 400.0 - 1.0).abs() < tolerance));
    }
}

#[test]
fn draws_from_a_huge_count_take_each_square_as_often_as_its_probability() {
    let view = position(12, 40, 3, 1);
    let (layouts, mut shares) = (counted(&view), [[0.0; 12]; 12]);
    layouts.draw(20_000, 0, |layout| {
        layout.iter().for_each(|spy| shares[usize::from(spy.y)][usize::from(spy.x)] += 5e-5);
    });
    for square in view.unprobed() {
        let share = shares[usize::from(square.y)][usize::from(square.x)];
        assert!((share - layouts.probability(square)).abs() < 0.015, "{square}");
    }
}

#[test]
fn the_sampler_agrees_with_the_count() {
    for (size, spies, probes) in [(12, 9, 8), (12, 12, 11), (8, 30, 8), (26, 9, 8), (3, 1, 1)] {
        let view = position(size, spies, probes, 4);
        let (exact, sample) = (counted(&view), sampled(&view, 30_000_000));
        assert!(exact.count().is_some() && sample.count().is_none());
        for square in view.squares() {
            let error = (exact.probability(square) - sample.probability(square)).abs();
            assert!(error < 0.05, "{square} is off by {error} in\n{view}");
        }
        assert!(sample.draw(100, 0, |layout| assert_fits(&view, layout)));
        assert!(!sample.list(usize::MAX, |_| ()));
    }
}

#[test]
fn spent_limits_still_give_probabilities_that_sum_to_the_transmitters() {
    let view = position(26, 200, 150, 6);
    let limits = Limits::default();
    for limits in [limits.time(Duration::ZERO), limits.steps(0), limits.steps(200_000)] {
        let layouts = Layouts::fitting(&view, limits, 0).unwrap();
        assert_eq!(layouts.count(), None);
        let sum: f64 = view.squares().map(|square| layouts.probability(square)).sum();
        assert!((sum - 200.0).abs() < 1e-6);
        assert!(!layouts.draw(1, 0, |_| ()));
    }
    assert!(!contradicts(&view, Duration::ZERO));
}
