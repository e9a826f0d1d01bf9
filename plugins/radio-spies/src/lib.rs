//! Exports the bundled radio-spies strategies.

use turncoat_bundled::radio_spies::{Bayes, Greedy, Random};
use turncoat_plugin_api::{export_strategies, radio_spies::RadioSpies};

export_strategies!(RadioSpies: "random" => Random, "greedy" => Greedy, "bayes" => Bayes);
