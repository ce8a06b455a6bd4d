//! `cudashim --adapter NAME ARGS…`, which only scripts written by a repair call.

use std::ffi::OsString;
use std::process::ExitCode;

pub fn run(args: &[OsString]) -> anyhow::Result<ExitCode> {
    anyhow::bail!("no such adapter: {:?}", args.first())
}
