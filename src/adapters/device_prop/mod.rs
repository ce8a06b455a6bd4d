//! Steps in between a compiler's preprocessor and its parser, to turn reads of the fields that `cudaDeviceProp` lost
//! into calls. Only there are macros expanded, and their arguments already turned into strings.

mod access;
mod rewrite;

use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result};

pub use access::may_read;

use crate::process::{ExitCode, exec};

pub const AROUND_JOB: &str = "device-prop-job";
pub const AROUND_CLANG: &str = "device-prop-clang";
/// Defines what the rewritten text calls.
pub const HEADER: &str = "cudashim/device-prop-fields.h";

/// Warnings that a comment or a macro would have silenced, had they not been preprocessed away,
/// and one about the copies in a `_Generic`.
const GCC_ARTEFACTS: &[&str] = &["-Wno-implicit-fallthrough", "-Wno-tautological-compare"];
#[rustfmt::skip]
const CLANG_ARTEFACTS: &[&str] = &[
    "-Wno-unknown-warning-option", "-Wno-gnu-line-marker", "-Wno-parentheses-equality", "-Wno-self-assign",
    "-Wno-tautological-compare", "-Wno-constant-logical-operand", "-Wno-extra-semi-stmt", "-Wno-unevaluated-expression",
];

pub struct Field {
    pub name: &'static str,
    /// The same in `cudaDeviceAttr` and `CUdevice_attribute`.
    attribute: u32,
    /// How to get it by hand.
    pub query: &'static str,
}

macro_rules! field {
    ($name:literal, $attribute:literal, $constant:literal) => {
        Field { name: $name, attribute: $attribute, query: concat!("cudaDeviceGetAttribute with ", $constant) }
    };
}

const FIELDS: &[Field] = &[
    field!("clockRate", 13, "cudaDevAttrClockRate"),
    field!("deviceOverlap", 15, "cudaDevAttrGpuOverlap"),
    field!("kernelExecTimeoutEnabled", 17, "cudaDevAttrKernelExecTimeout"),
    field!("computeMode", 20, "cudaDevAttrComputeMode"),
    field!("memoryClockRate", 36, "cudaDevAttrMemoryClockRate"),
    field!("maxTexture1DLinear", 69, "cudaDevAttrMaxTexture1DLinearWidth"),
    field!("singleToDoublePrecisionPerfRatio", 87, "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
    Field {
        name: "cooperativeMultiDeviceLaunch",
        attribute: 96,
        query: "cuDeviceGetAttribute with CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH",
    },
];

impl Field {
    pub fn named(name: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.name == name)
    }
}

/// As gcc's `-wrapper`, which is given each program that gcc runs.
pub fn around_job(fields: &OsStr, job: &[OsString]) -> Result<ExitCode> {
    let mut command = command(job)?;
    if preprocessed_file(job).is_some() {
        return Ok(exit_code(run_job(fields, job, command)?));
    }
    if has(job, "-fpreprocessed") {
        command.args(GCC_ARTEFACTS);
    }
    Err(exec(&mut command))
}

/// In front of clang, which has no such hook, but lists its jobs.
pub fn around_clang(fields: &OsStr, clang: &[OsString]) -> Result<ExitCode> {
    if !has(clang, HEADER) || has(clang, "-E") {
        return around_job(fields, clang);
    }
    let scratch = tempfile::tempdir()?;
    let mut listing = command(&clang[..1])?;
    listing.args(std::io::stderr().is_terminal().then_some("-fcolor-diagnostics"));
    listing.args(["-###", "-no-integrated-cpp"]).args(&clang[1..]).env("TMPDIR", scratch.path());
    let listing = listing.stdin(Stdio::null()).output()?;
    let lines = String::from_utf8(listing.stderr).context("clang's list of jobs is not UTF-8")?;
    if !listing.status.success() || lines.contains(": error: ") {
        return Err(exec(&mut command(clang)?));
    }
    for line in lines.lines() {
        if line.starts_with(" \"") {
            let job: Vec<OsString> = shell_words::split(line)?.into_iter().map(Into::into).collect();
            let mut command = command(&job)?;
            if let Some(input) = job.last().filter(|_| has(&job, "-cc1") && !has(&job, "-E")) {
                // Told that the scratch file is the main one, clang takes the source's name from its first line.
                command.args(CLANG_ARTEFACTS).arg("-main-file-name").arg(input);
            }
            let status = run_job(fields, &job, command)?;
            if !status.success() {
                return Ok(exit_code(status));
            }
        } else if line.contains(": warning: ") {
            eprintln!("{line}");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn run_job(fields: &OsStr, job: &[OsString], mut command: Command) -> Result<ExitStatus> {
    let status = command.status().with_context(|| format!("cannot run {}", job[0].display()))?;
    if let Some(file) = preprocessed_file(job).filter(|file| status.success() && file.is_file()) {
        let fields: Vec<_> = fields.to_string_lossy().split(',').filter_map(Field::named).collect();
        std::fs::write(file, rewrite::reads_into_calls(&std::fs::read(file)?, &fields))?;
    }
    Ok(status)
}

/// Where a job that preprocesses the user's source writes to.
fn preprocessed_file(job: &[OsString]) -> Option<&Path> {
    let output = job.windows(2).rfind(|pair| pair[0] == "-o")?;
    (has(job, "-E") && has(job, HEADER)).then(|| Path::new(&output[1]))
}

fn has(words: &[OsString], wanted: &str) -> bool {
    words.iter().any(|word| word == wanted)
}

fn command(words: &[OsString]) -> Result<Command> {
    let (program, args) = words.split_first().context("no program to run")?;
    let mut command = Command::new(program);
    command.args(args);
    Ok(command)
}

fn exit_code(status: ExitStatus) -> ExitCode {
    ExitCode(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}
