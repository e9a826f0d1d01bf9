//! `bayes`, played through the public API.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use turncoat_bundled::radio_spies::Bayes;
use turncoat_plugin_api::radio_spies::{MAX_ATTEMPTS, Probe, Square, View};
use turncoat_plugin_api::{Setup, Strategy, Turn};

fn bayes(params: &[(&str, u64)]) -> Bayes {
    let params: BTreeMap<_, _> = params.iter().copied().collect();
    let mut bot = Bayes::default();
    bot.start(&Setup::new(7).with_params(&params).unwrap()).unwrap();
    bot
}

/// Plays a game to its end, and fails on an illegal probe.
fn play(size: usize, spies: usize, seed: u64, mut act: impl FnMut(&View) -> Square) -> View {
    let mut view = View::new(size, spies).unwrap();
    let mut layout: Vec<Square> = view.squares().collect();
    Rng::with_seed(seed).shuffle(&mut layout);
    layout.truncate(spies);
    while view.hidden() > 0 {
        view.push(Probe::of(act(&view), &layout)).unwrap();
    }
    view
}

/// Every layout that fits, found by trying them all.
fn brute_force(view: &View) -> Vec<Vec<Square>> {
    let mut layouts = vec![Vec::new()];
    for square in view.squares() {
        let unfinished = layouts.iter().filter(|layout| layout.len() < view.spies());
        let longer: Vec<_> = unfinished.map(|layout| [layout, &[square][..]].concat()).collect();
        layouts.extend(longer);
    }
    layouts.retain(|layout| {
        layout.len() == view.spies()
            && view.probes().iter().all(|&probe| Probe::of(probe.square, layout) == probe)
    });
    layouts
}

/// The fewest misses to expect after probing `square`, with every line of play tried.
fn optimum_after(view: &View, layouts: &[&Vec<Square>], square: Square) -> f64 {
    let mut by_reply = BTreeMap::<_, Vec<_>>::new();
    for &layout in layouts {
        let probe = Probe::of(square, layout);
        by_reply.entry((probe.here, probe.stations)).or_default().push(layout);
    }
    let misses = by_reply.into_iter().map(|((here, stations), layouts)| {
        let mut view = view.clone();
        view.push(Probe { square, here, stations }).unwrap();
        layouts.len() as f64 * (f64::from(!here) + optimum(&view, &layouts))
    });
    misses.sum::<f64>() / layouts.len() as f64
}

fn optimum(view: &View, layouts: &[&Vec<Square>]) -> f64 {
    if layouts.len() == 1 {
        return 0.0;
    }
    (view.unprobed().filter(|square| layouts.iter().any(|layout| layout.contains(square))))
        .map(|square| optimum_after(view, layouts, square))
        .fold(f64::INFINITY, f64::min)
}

#[test]
fn its_probabilities_equal_brute_force_on_small_boards() {
    let mut rng = Rng::with_seed(251);
    for seed in 0..60 {
        let size = rng.usize(2..=5);
        let spies = rng.usize(1..=if size <= 3 { size * size } else { 8 - size });
        play(size, spies, seed, |view| {
            let (mut turn, layouts) = (Turn::unlimited(), brute_force(view));
            let chosen = bayes(&[]).act(view, &mut turn);
            for square in view.unprobed() {
                let taking = layouts.iter().filter(|layout| layout.contains(&square)).count();
                let error = turn.value_at(square).unwrap() - taking as f64 / layouts.len() as f64;
                assert!(error.abs() < 1e-6, "{square} is off by {error} in\n{view}");
            }
            assert!(turn.notes().starts_with(&format!("{} layout", layouts.len())));
            // Random probes lead to positions that its own play would not.
            if rng.bool() {
                chosen
            } else {
                rng.choice(view.unprobed().collect::<Vec<_>>()).unwrap()
            }
        });
    }
}

#[test]
fn its_endings_are_the_best_possible() {
    let mut endings = 0;
    for seed in 0..40 {
        play(5, 3, seed, |view| {
            let chosen = bayes(&[]).act(view, &mut Turn::unlimited());
            let layouts = brute_force(view);
            if (3..=8).contains(&layouts.len()) {
                let layouts: Vec<_> = layouts.iter().collect();
                let loss = optimum_after(view, &layouts, chosen) - optimum(view, &layouts);
                assert!(loss < 1e-6, "{chosen} loses {loss} in\n{view}");
                endings += 1;
            }
            chosen
        });
    }
    assert!(endings >= 20);
}

#[test]
fn it_wins_by_counting_and_by_sampling() {
    for (spies, count_steps) in [(9, 10_000_000), (12, 10_000_000), (12, 30_000)] {
        let mut bot = bayes(&[("count_steps", count_steps)]);
        let mut sampled = false;
        let end = play(12, spies, 1, |view| {
            let mut turn = Turn::unlimited();
            let square = bot.act(view, &mut turn);
            sampled |= turn.notes().contains("sampled");
            square
        });
        assert!(end.attempts() <= MAX_ATTEMPTS);
        assert_eq!(sampled, count_steps == 30_000);
    }
}

#[test]
fn a_new_instance_plays_on_as_the_old_one_would() {
    let mut bot = bayes(&[]);
    let whole = play(12, 9, 2, |view| bot.act(view, &mut Turn::unlimited()));
    let restarted = play(12, 9, 2, |view| bayes(&[]).act(view, &mut Turn::unlimited()));
    assert_eq!(whole, restarted);
}

#[test]
fn it_finishes_any_board_with_no_time_or_no_work_allowed() {
    for (size, spies) in [(2, 1), (2, 4), (12, 15), (26, 1), (26, 40), (26, 675), (26, 676)] {
        let hurried =
            play(size, spies, 3, |view| bayes(&[]).act(view, &mut Turn::new(Duration::ZERO)));
        let mut bot = bayes(&[("count_steps", 0), ("samples", 0), ("search_steps", 0)]);
        let idle = play(size, spies, 3, |view| bot.act(view, &mut Turn::unlimited()));
        assert_eq!((hurried.found().count(), idle.found().count()), (spies, spies));
    }
}

#[test]
fn contradictory_readings_give_a_note_and_a_legal_probe() {
    for readings in ["a1: 10", "a1: 0 found", "a1: 0\nb2: 1 found", "a1: 9\nb3: 9\nl7: 9"] {
        let view: View = format!("size: 12\nspies: 9\n{readings}").parse().unwrap();
        let mut turn = Turn::unlimited();
        view.check(bayes(&[]).act(&view, &mut turn)).unwrap();
        assert!(turn.notes().contains("contradict"), "{}", turn.notes());
    }
}

#[test]
fn too_many_samples_are_refused() {
    let setup = Setup::new(0).with_params(&BTreeMap::from([("samples", 100_001)])).unwrap();
    let error = Bayes::default().start(&setup).unwrap_err();
    assert_eq!(error.to_string(), "parameter `samples` is 100001; it goes from 0 to 100000");
}
