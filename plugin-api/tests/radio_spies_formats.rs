//! Square names, and a view's text and payload, read back as they were written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turncoat_plugin_api::radio_spies::{MAX_SIZE, Probe, Square, View};
use turncoat_plugin_api::wire::{decode, encode};

/// Any view that can be built, whether or not its readings agree.
fn any_view() -> impl Strategy<Value = View> {
    let probes = prop::collection::vec(any::<(u8, u8, bool, u8)>(), 0..40);
    (2..=MAX_SIZE, any::<usize>(), probes, any::<Option<u32>>()).prop_map(
        |(size, spies, probes, attempts)| {
            let mut view = View::new(size, 1 + spies % (size * size)).unwrap();
            for (x, y, here, stations) in probes {
                let square = Square::new(x % size as u8, y % size as u8);
                if !view.is_probed(square) {
                    view.push(Probe { square, here, stations }).unwrap();
                }
            }
            view.set_attempts(attempts.unwrap_or(view.attempts()));
            view
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(251),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn square_names_round_trip(x in 0..MAX_SIZE as u8, y in 0..MAX_SIZE as u8) {
        let square = Square::new(x, y);
        prop_assert_eq!(square.to_string().parse(), Ok(square));
        prop_assert_eq!(square.to_string().to_uppercase().parse(), Ok(square));
    }

    #[test]
    fn view_text_round_trips(view in any_view()) {
        prop_assert_eq!(view.to_string().parse(), Ok(view));
    }

    #[test]
    fn view_payload_round_trips(view in any_view()) {
        prop_assert_eq!(decode::<View>(&encode(&view)).unwrap(), view);
    }
}
