//! The `turncoat` command.

fn main() -> std::process::ExitCode {
    turncoat::main()
}
