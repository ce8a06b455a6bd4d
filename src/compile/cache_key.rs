//! A cache in front of us knows only our own program, not the compiler and settings behind it.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::command::{Command, name};
use crate::process::{Output, Stream};
use crate::settings::Settings;
use crate::shims::store::digest;
use crate::toolchain::Toolchain;

/// Differs whenever cudashim, one of `programs`, or a setting that bears on the result does.
pub fn fingerprint(programs: impl IntoIterator<Item = impl AsRef<Path>>, settings: &Settings) -> String {
    let identity = |program: &Path| {
        let file = program.metadata().ok().map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
        format!("{file:?}").into_bytes()
    };
    let mut parts = vec![identity("/proc/self/exe".as_ref())];
    for program in programs {
        parts.extend([program.as_ref().as_os_str().as_bytes().to_vec(), identity(program.as_ref())]);
    }
    for (key, value) in
        settings.values.iter().filter(|(key, _)| !matches!(*key, "log" | "dir" | "verbose" | "launcher"))
    {
        let content =
            if key == "config" { std::fs::read(value).unwrap_or_default() } else { value.as_bytes().to_vec() };
        parts.extend([key.as_bytes().to_vec(), content]);
    }
    digest(parts.iter().map(Vec::as_slice))
}

/// Whether this is the preprocessor run whose output a cache is about to hash.
pub fn is_asked_for(args: &[OsString]) -> bool {
    let parent = || std::fs::read_link(format!("/proc/{}/exe", nix::unistd::getppid()));
    let is_cache = |program: &Path| name::is_cache(program.to_string_lossy().trim_end_matches(" (deleted)").as_ref());
    args.iter().any(|word| word == "-E") && parent().is_ok_and(|parent| is_cache(&parent))
}

/// Ends the preprocessed text with our fingerprint. It is said to come from a file that does not exist, which
/// keeps the cache from using its direct mode, in which it would not call us at all.
#[cold]
pub fn stamp(command: &Command, settings: &Settings, output: &mut Output) -> std::io::Result<()> {
    let programs = [Some(command.compiler.path.clone()), Toolchain { command, settings }.host_program()];
    let fingerprint = fingerprint(programs.into_iter().flatten(), settings);
    let text = format!("\n# 1 \"/nonexistent/cudashim.h\"\n#pragma cudashim {fingerprint}\n");
    match command.output().filter(|_| !command.writes_stdout()) {
        Some(file) => std::fs::OpenOptions::new().append(true).open(file)?.write_all(text.as_bytes()),
        None => {
            output.push(Stream::Stdout, text.as_bytes());
            Ok(())
        }
    }
}
