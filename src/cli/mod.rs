//! cudashim's own subcommands. A compiler's arguments never come here.

mod explain;

use std::ffi::OsStr;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Makes unmodified sources build on a newer CUDA, GCC or glibc, or says exactly what to change.
#[derive(Parser)]
#[command(name = "cudashim", version, arg_required_else_help = true)]
#[command(override_usage = "cudashim <COMMAND>\n       cudashim [ccache|sccache|distcc] COMPILER [ARGS]...")]
struct Cli {
    #[command(subcommand)]
    command: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Explain the errors in a saved build log
    Explain(explain::Options),
}

/// Whether `word`, as the first argument, is ours rather than a compiler.
pub fn claims(word: &OsStr) -> bool {
    word.to_str().is_some_and(|word| word.starts_with('-') || word == "help" || Action::has_subcommand(word))
}

pub fn run() -> Result<ExitCode> {
    match Cli::parse().command {
        Action::Explain(options) => explain::run(options),
    }
}
