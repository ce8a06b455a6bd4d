//! Telling a build system's questions from its real compiles. A repair must not change an answer.

use std::ffi::OsStr;
use std::path::Path;

use super::Command;
use crate::process::tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// "Does this compile?"
    Probe,
    /// "What compiler is this, and does it work?"
    Identification,
    Build,
}

#[rustfmt::skip]
const IDENTIFYING_FILES: &[&str] = &[
    "CMakeCUDACompiler", "CMakeCXXCompiler", "CMakeCCompiler", "testCUDACompiler", "testCXXCompiler",
    "testCCompiler", "sanitycheck", "sanity_check",
];
const PROBE_FOLDERS: &[&str] = &["CMakeScratch", "CMakeTmp", "meson-private"];

pub fn purpose(command: &Command) -> Purpose {
    let here = std::env::current_dir().unwrap_or_default();
    let files: Vec<_> = command.inputs().chain(command.output()).map(|file| here.join(file)).collect();
    let names = || files.iter().filter_map(|file| file.file_name()?.to_str());
    let in_probe_folder = files
        .iter()
        .flat_map(|file| file.iter())
        .filter_map(OsStr::to_str)
        .any(|part| PROBE_FOLDERS.contains(&part) || part.starts_with("cmTC_") || part.starts_with("CompilerId"));
    if in_probe_folder && names().any(|name| IDENTIFYING_FILES.iter().any(|mark| name.starts_with(mark))) {
        Purpose::Identification
    } else if in_probe_folder
        || names().any(|name| name.starts_with("conftest.") || name.starts_with("flag_check."))
        || asks_through_stdin(command)
        || is_setuptools_check(command)
        || tree::ancestors().any(|words| is_configuring(&words))
    {
        Purpose::Probe
    } else {
        Purpose::Build
    }
}

/// `echo … | cc -x c - -o /dev/null`, as Makefiles write it.
fn asks_through_stdin(command: &Command) -> bool {
    let discards = command.output() == Some(Path::new("/dev/null")) || command.has("-fsyntax-only");
    discards && command.reads_stdin() || command.inputs().any(|input| input == Path::new("/dev/null"))
}

/// `has_function` compiles `<function><8 random characters>.c`, and `has_flag` `tmp<8>.cpp`, in the temporary folder.
fn is_setuptools_check(command: &Command) -> bool {
    let temporary = std::env::temp_dir();
    let is_random = |stem: &str| {
        stem.len() > 8 && stem.bytes().rev().take(8).all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'_')
    };
    let is_scratch = |path: &Path| {
        path.parent() == Some(&temporary) && path.file_stem().and_then(OsStr::to_str).is_some_and(is_random)
    };
    command.inputs().any(is_scratch) && tree::ancestors().take(2).any(|words| program(&words, 0).starts_with("python"))
}

/// Whole-project `try_compile`, `execute_process` and hand-written configure scripts leave no other mark.
fn is_configuring(words: &[String]) -> bool {
    const OTHER_CMAKE_MODES: &[&str] = &["--build", "--install", "--workflow", "-E", "-P"];
    let after = |script: &str| (0..2).find(|&at| program(words, at) == script).map(|at| &words[at + 1..]);
    let is_shell = matches!(program(words, 0), "sh" | "bash" | "dash" | "ksh" | "zsh");
    let builds = |word: &String| OTHER_CMAKE_MODES.iter().any(|mode| word.starts_with(mode));
    matches!(program(words, 0), "cmake" | "cmake3" | "ccmake") && !words.iter().any(builds)
        || after("meson")
            .and_then(<[String]>::first)
            .is_some_and(|mode| matches!(mode.as_str(), "setup" | "--internal"))
            && !words.iter().any(|word| word == "exe")
        || is_shell && program(words, 1) == "configure"
}

fn program(words: &[String], at: usize) -> &str {
    words.get(at).and_then(|word| word.rsplit('/').next()).unwrap_or_default()
}

#[test]
fn only_configure_steps_count_as_configuring() {
    let configuring = |line: &str| is_configuring(&line.split(' ').map(String::from).collect::<Vec<_>>());
    for line in ["/usr/bin/cmake -S . -B b", "cmake ..", "python3 /bin/meson setup b", "/bin/sh ./configure --x"] {
        assert!(configuring(line), "{line}");
    }
    for line in
        ["cmake --build b", "cmake -D x=1 -P run.cmake", "cmake -E env make", "python3 meson compile", "make configure"]
    {
        assert!(!configuring(line), "{line}");
    }
}
