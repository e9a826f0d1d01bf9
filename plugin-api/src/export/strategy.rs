//! Strategies behind the ABI.

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::Duration;

use super::{Output, catch_panics};
use crate::wire::{self, decode, encode, operation};
use crate::{Error, Game, Setup, State, Strategy, Turn};

/// Exports strategies from a `cdylib` crate. Call it once per library.
///
/// Each strategy is a name and a type that implements `Default` and [`Strategy`](crate::Strategy).
/// Commas separate the strategies of one game, and semicolons separate games.
///
/// ```
/// # use turncoat_plugin_api::{Strategy, Turn, export_strategies, khiva, radio_spies};
/// # use turncoat_plugin_api::{khiva::Khiva, radio_spies::RadioSpies};
/// # #[derive(Default)] struct Bold;
/// # impl Strategy<Khiva> for Bold {
/// #     fn act(&mut self, _: &khiva::View, _: &mut Turn) -> khiva::Action { khiva::Action::Move }
/// # }
/// # type Shy = Bold;
/// # #[derive(Default)] struct Sweep;
/// # impl Strategy<RadioSpies> for Sweep {
/// #     fn act(&mut self, view: &radio_spies::View, _: &mut Turn) -> radio_spies::Square {
/// #         view.unprobed().next().unwrap()
/// #     }
/// # }
/// export_strategies!(Khiva: "bold" => Bold, "shy" => Shy; RadioSpies: "sweep" => Sweep);
/// ```
#[macro_export]
macro_rules! export_strategies {
    ($($game:ty: $($name:literal => $strategy:ty),+ $(,)?);+ $(;)?) => {
        const _: () = {
            struct TurncoatEntry;

            impl $crate::export::Entry for TurncoatEntry {
                fn call(operation: u32, input: &[u8]) -> (u32, ::std::vec::Vec<u8>) {
                    let exports = [$($($crate::export::Export::new::<$game, $strategy>($name)),+),+];
                    $crate::export::dispatch(&exports, operation, input)
                }
            }

            #[unsafe(export_name = "turncoat_plugin_v1")]
            static HEADER: $crate::export::LibHeader = $crate::export::header::<TurncoatEntry>();
        };
    };
}

/// One strategy that a library offers.
#[derive(Clone, Copy)]
pub struct Export {
    pub game: &'static str,
    pub name: &'static str,
    create: fn() -> Box<dyn Instance>,
}

impl Export {
    pub const fn new<G: Game, S: Strategy<G> + Default>(name: &'static str) -> Self {
        Self { game: G::ID, name, create: || Box::new(Typed(S::default(), PhantomData::<G>)) }
    }
}

/// A strategy with its game's types erased.
trait Instance {
    fn start(&mut self, setup: &Setup) -> Result<(), Error>;
    fn act(&mut self, view: &[u8], turn: &mut Turn) -> Result<Vec<u8>, Error>;
    fn read_action(&self, action: &[u8]) -> Result<(), Error>;
    fn save(&self) -> Result<State, Error>;
    fn restore(&mut self, state: &State) -> Result<(), Error>;
    fn parse_input(&self, text: &str) -> Result<Vec<u8>, Error>;
}

struct Typed<S, G>(S, PhantomData<G>);

impl<G: Game, S: Strategy<G>> Instance for Typed<S, G> {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.0.start(setup)
    }

    fn act(&mut self, view: &[u8], turn: &mut Turn) -> Result<Vec<u8>, Error> {
        let codec = G::codec();
        let view = (codec.decode_view)(view)?;
        (codec.encode_action)(&self.0.act(&view, turn))
    }

    fn read_action(&self, action: &[u8]) -> Result<(), Error> {
        (G::codec().decode_action)(action).map(drop)
    }

    fn save(&self) -> Result<State, Error> {
        self.0.save()
    }

    fn restore(&mut self, state: &State) -> Result<(), Error> {
        self.0.restore(state)
    }

    fn parse_input(&self, text: &str) -> Result<Vec<u8>, Error> {
        (G::codec().encode_view)(&self.0.parse_input(text)?)
    }
}

thread_local! {
    static INSTANCE: Cell<Option<Box<dyn Instance>>> = const { Cell::new(None) };
}

/// Performs one operation on the library's one strategy instance.
pub fn dispatch(exports: &[Export], operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
    // The instance is out of its cell during the call, so a panic leaves none behind.
    catch_panics(&mut || {
        let mut instance = INSTANCE.take();
        let output = perform(exports, &mut instance, operation, input);
        INSTANCE.set(instance);
        output
    })
}

fn perform(
    exports: &[Export],
    instance: &mut Option<Box<dyn Instance>>,
    operation: u32,
    input: &[u8],
) -> Output {
    let unstarted = || Error::new("no strategy has been started");
    Ok(match operation {
        operation::DESCRIBE => {
            let listing = |e: &Export| wire::Listing { game: e.game.into(), name: e.name.into() };
            Some(encode(&wire::Catalog { strategies: exports.iter().map(listing).collect() }))
        }
        operation::START => {
            *instance = None;
            let start: wire::Start = decode(input)?;
            let export = (exports.iter())
                .find(|export| export.game == start.game && export.name == start.strategy)
                .ok_or_else(|| Error::new(format!("no strategy is named {:?}", start.strategy)))?;
            let setup = Setup::from_wire(start.seed, start.params);
            let started = instance.insert((export.create)()).start(&setup);
            let started = started.and_then(|()| setup.mistake());
            let defaults = setup.take_defaults();
            let known = setup.into_known();
            if let Err(Error(refusal)) = started {
                *instance = None;
                return Err(Error(wire::Refusal { known, ..refusal }));
            }
            Some(encode(&wire::Started { known, defaults }))
        }
        operation::ACT => {
            let ask: wire::Ask = decode(input)?;
            let mut turn =
                ask.micros.map(Duration::from_micros).map_or_else(Turn::unlimited, Turn::new);
            let action = instance.as_mut().ok_or_else(unstarted)?.act(ask.view, &mut turn)?;
            let Turn { text, values, metrics, value_names, shapes, .. } = turn;
            Some(encode(&wire::Answer { action, text, values, metrics, value_names, shapes }))
        }
        operation::READ_ACTION => {
            instance.as_ref().ok_or_else(unstarted)?.read_action(input)?;
            Some(Vec::new())
        }
        operation::SAVE => {
            let State(state) = instance.as_ref().ok_or_else(unstarted)?.save()?;
            state.map(|state| encode(&wire::Saved { state }))
        }
        operation::RESTORE => {
            let saved: wire::Saved = decode(input)?;
            instance.as_mut().ok_or_else(unstarted)?.restore(&State(Some(saved.state)))?;
            Some(Vec::new())
        }
        operation::END => {
            *instance = None;
            Some(Vec::new())
        }
        operation::PARSE_INPUT => {
            match instance.as_ref().ok_or_else(unstarted)?.parse_input(decode(input)?) {
                // The default method's error has no text.
                Err(Error(refusal)) if refusal.text.is_empty() => None,
                view => Some(view?),
            }
        }
        _ => None,
    })
}
