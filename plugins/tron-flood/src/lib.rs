//! Two strategies for Tron.

mod flood;
mod hugger;

turncoat_plugin_api::export_strategies!(tron::Tron: "flood" => flood::Flood, "hugger" => hugger::Hugger);
