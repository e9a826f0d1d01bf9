//! Exports the bundled Khiva strategies.

use turncoat_bundled::khiva::{Greedy, Random, Search};
use turncoat_plugin_api::{export_strategies, khiva::Khiva};

export_strategies!(Khiva: "random" => Random, "greedy" => Greedy, "search" => Search);
