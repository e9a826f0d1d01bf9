//! `turncoat radio-spies`: the practice server.

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use clap::{Args, Subcommand};

use super::layouts::{Layouts, SIZE, SPIES};
use super::practice::Practice;
use super::puzzle::TIME_LIMIT;
use super::server;
use crate::base::{Error, Result, interrupt, notice};

#[derive(Subcommand)]
pub enum Command {
    /// Run a practice server on loopback, and print its base address
    #[command(after_help = "Example:\n  turncoat radio-spies serve --port 8080")]
    Serve(ServeArguments),
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Serve(arguments) = self;
        serve(&arguments)
    }
}

#[derive(Args)]
pub struct ServeArguments {
    /// The port; 0 for any free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The board's side
    #[arg(long, default_value_t = SIZE)]
    size: usize,
    /// The number of transmitters
    #[arg(long, value_name = "N", default_value_t = SPIES)]
    spies: usize,
    /// Decides the layouts, which are those of a match in process with this seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn serve(&ServeArguments { port, size, spies, seed }: &ServeArguments) -> Result<()> {
    let practice =
        Practice::new(Layouts::new(size, spies, seed).map_err(Error::usage)?, TIME_LIMIT);
    let refuse = |error| {
        Error::new(format!("cannot listen on port {port}: {error}"))
            .hint("--port 0, for any free one")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refuse)?;
    notice::print(format_args!("http://{}", listener.local_addr().map_err(refuse)?));
    std::thread::Builder::new()
        .spawn(move || server::serve(&listener, practice))
        .map_err(refuse)?;
    interrupt::sleep(Duration::MAX);
    Ok(())
}
