//! The `taprig` command.

mod cli;

fn main() -> std::process::ExitCode {
    taprig::vision::runtime::forbid_telemetry();
    cli::main()
}
