//! Seeded properties of the command reader, some against the real compilers.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use cudashim::command::{Command, Compiler, Driver, response};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use testkit::{Project, Runs, compiler};

testkit::tests! {
    commands_survive_parsing_and_spelling: [],
    written_response_files_read_back: [],
    gcc_reads_response_files_as_we_do: ["gcc-12"],
    clang_reads_response_files_as_we_do: ["clang-19"],
    nvcc_reads_options_files_as_we_do: ["cuda-12.9"],
    host_flags_reach_the_host_unchanged: ["cuda-12.9"],
}

fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let holds = |value| {
        property(value);
        Ok(())
    };
    runner.run(&strategy, holds).unwrap_or_else(|failure| panic!("{failure}"));
}

fn words() -> impl Strategy<Value = Vec<OsString>> {
    let stems = vec![
        "",
        "-",
        "-I",
        "-o",
        "-x",
        "-t",
        "-D",
        "--std",
        "-gencode",
        "-Xcompiler",
        "-isystem",
        "--output",
        "-Wl,",
        "a.cu",
    ];
    let tail = prop_oneof![Just(Vec::new()), vec(select(b"=,\\\"' a1\xff".to_vec()), 0..6)];
    vec((select(stems), tail).prop_map(|(stem, tail)| OsString::from_vec([stem.as_bytes(), &tail].concat())), 0..12)
}

fn commands_survive_parsing_and_spelling() {
    check(3000, (select(vec!["gcc", "clang", "nvcc"]), words()), |(name, words)| {
        let mut command = Command::parse(Compiler::named(name), words.clone());
        assert!(!command.rewrite_host(|_| None));
        assert_eq!(command.spell(|_| unreachable!()).unwrap().words, words);
    });
}

fn written_response_files_read_back() {
    check(1000, words(), |words| {
        let text = response::join(&words);
        assert_eq!(response::split_file(&text, Driver::Gcc).map(|word| word.value).collect::<Vec<_>>(), words);
    });
}

/// Text in which every word starts with `-DM`, so that the compiler accepts it and shows it.
fn file_text(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(select(pieces.to_vec()), 0..14).prop_map(|pieces| format!("-DM{}", pieces.concat()))
}

/// The compiler's own account of what it would run is the same from the file as from our words.
fn agrees(program: &str, driver: Driver, cases: u32, pieces: &'static [&'static str], flags: &[&str], file: &[&str]) {
    let project = Project::with(&[("a.c", ""), ("a.cu", "")]);
    check(cases, file_text(pieces), |text| {
        project.write("file", &text);
        let words = response::split_file(text.as_bytes(), driver).map(|word| word.value).collect();
        let account = |words: Vec<OsString>| {
            let run = project.command(program).args(flags).args(words).run();
            // Past the first definition, and short of any temporary file's name.
            let shown = run.stderr.split_once("-D").map(|(_, rest)| rest.split("tmpxft").next().unwrap().to_owned());
            (run.status.success(), shown.filter(|_| run.status.success()))
        };
        assert_eq!(account(file.iter().map(OsString::from).collect()), account(words), "{text:?}");
    });
}

const GNU_PIECES: &[&str] =
    &["a", "#", "\"", "'", "\\\\", "\\\"", "\\'", "\\a", " -DM", "\t-DM", "\r\n-DM", "\\ ", "é"];

fn gcc_reads_response_files_as_we_do() {
    agrees("gcc", Driver::Gcc, 300, GNU_PIECES, &["-###", "-E", "a.c"], &["@file"]);
}

fn clang_reads_response_files_as_we_do() {
    agrees(&compiler("clang-19"), Driver::Clang, 80, GNU_PIECES, &["-###", "-E", "a.c"], &["@file"]);
}

fn nvcc_reads_options_files_as_we_do() {
    let pieces = &["a", "#", "'", "\"b c\"", "\"\"", "\\a", " -DM", "\t-DM", "\r\n-DM", "\\ ", ",M"];
    agrees(
        &compiler("cuda-12.9"),
        Driver::Nvcc,
        60,
        pieces,
        &["-arch=sm_80", "--dryrun", "-E", "a.cu"],
        &["-optf", "file"],
    );
}

fn host_flags_reach_the_host_unchanged() {
    let project = Project::with(&[("a.c", "")]);
    let host = project.script("gcc", r#"printf '%s\0' "$@" >args; exec /usr/bin/gcc "$@""#);
    let nvcc = Command::parse(Compiler::named("nvcc"), None::<OsString>);
    check(25, vec(select(vec![",", " ", "\"", "'", "\\", "$x", "`", ";", "*", "(", "a", "="]), 1..8), |pieces| {
        let flag = format!("-DM={}.", pieces.concat());
        let spelled = nvcc.for_host(&flag);
        project.command(compiler("cuda-12.9")).arg("-ccbin").arg(&host).arg(&spelled).args(["-E", "a.c"]).passes();
        assert!(project.text("args").split('\0').any(|word| word == flag), "{flag} became {:?}", project.text("args"));
        assert_eq!(Command::parse(Compiler::named("nvcc"), [spelled]).host().args()[0].words(), [OsString::from(flag)]);
    });
}
