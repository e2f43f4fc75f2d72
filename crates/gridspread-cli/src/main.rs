//! The `gridspread` command.

fn main() -> std::process::ExitCode {
    gridspread_cli::run(std::env::args_os()).into()
}
