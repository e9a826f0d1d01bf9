//! The kinds of seat. Each asks one build for its actions, and starts it again after a fault.

pub mod build_seat;
pub mod file_seat;
pub mod line_seat;
pub mod plugin_seat;
pub mod program_folder;
pub mod program_params;
pub mod random_seat;
pub mod strategy_worker;
pub mod text_seat;

mod answer_form;
mod line_process;
mod silence;
mod worker_start;
