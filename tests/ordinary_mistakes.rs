//! A plain mistake in the user's code gets no repair and no hint about the toolchain, from any rule.
//!
//! Each line of `ordinary-mistakes/*.txt` is one broken program, with `\n` for a line break.

use std::process::ExitCode;

use testkit::{Project, Runs, compiler, cuda_include, prefix, repository};

/// It blames the project, and says that the toolchain is not at fault.
const ABOUT_THE_PROJECT: &str = "hint[argument-count]";

/// The programs' extension, the compiler, and its flags.
const WAYS: &[(&str, &str, &[&str])] = &[
    ("cpp", "gcc-15", &["-fsyntax-only"]),
    ("cpp", "gcc-14", &["-fsyntax-only"]),
    ("cpp", "clang-19", &["-fsyntax-only"]),
    ("c", "gcc-15", &["-xc"]),
    ("c", "clang-16", &["-xc"]),
    ("cu", "cuda-13.1", &["-cubin"]),
];

fn programs(extension: &str) -> Vec<String> {
    let list = std::fs::read_to_string(repository().join(format!("tests/ordinary-mistakes/{extension}.txt"))).unwrap();
    list.lines().map(|line| line.replace("\\n", "\n") + "\n").collect()
}

fn main() -> ExitCode {
    let mut tests = Vec::new();
    for &(extension, toolchain, flags) in WAYS {
        for (index, program) in programs(extension).into_iter().enumerate() {
            let name = format!("{extension}.txt:{}/{toolchain}", index + 1);
            tests.push(testkit::test(name, &[toolchain, "cuda-13.1"], move || {
                is_left_alone(&program, extension, toolchain, flags)
            }));
        }
    }
    testkit::main(tests)
}

fn is_left_alone(program: &str, extension: &str, toolchain: &str, flags: &[&str]) {
    let source = format!("a.{extension}");
    let project = Project::with(&[(&source, program)]);
    // With a toolkit in sight each rule has its best chance to misfire. An opt-in one would show as a hint.
    let mut command = project.cudashim();
    command.env("CUDA_HOME", prefix("cuda-13.1"));
    let live =
        command.arg(compiler(toolchain)).arg("-I").arg(cuda_include("cuda-13.1")).args(flags).arg(&source).fails();
    let ours: Vec<_> = live.stderr.lines().filter(|line| line.starts_with("cudashim:")).collect();
    assert!(ours.iter().all(|line| line.contains(ABOUT_THE_PROJECT)), "{program}\n{}", live.stderr);

    let explained = project.cudashim().arg("explain").arg(project.write("log", &live.stderr)).run().stdout;
    let hints: Vec<_> = explained.lines().filter(|line| line.starts_with("cudashim: hint[")).collect();
    assert!(hints.iter().all(|line| line.contains(ABOUT_THE_PROJECT)), "{program}\n{explained}");
    assert!(!explained.contains("shows no compiler or linker error"), "{program}\n{}", live.stderr);
}
