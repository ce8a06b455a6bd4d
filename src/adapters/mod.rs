//! `cudashim --adapter NAME ARGS…`, which only scripts written by a repair call.

pub mod device_prop;

use std::ffi::OsString;

use crate::process::ExitCode;

pub fn run(args: &[OsString]) -> anyhow::Result<ExitCode> {
    match args {
        [name, fields, job @ ..] if name == device_prop::AROUND_JOB => device_prop::around_job(fields, job),
        [name, fields, clang @ ..] if name == device_prop::AROUND_CLANG => device_prop::around_clang(fields, clang),
        _ => anyhow::bail!("no such adapter: {:?}", args.first()),
    }
}
