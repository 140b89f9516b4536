//! The `grundy` command.

fn main() -> std::process::ExitCode {
    grundy_cli::main(std::env::args_os()).into()
}
