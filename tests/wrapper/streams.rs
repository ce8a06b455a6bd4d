//! stdin, stdout and stderr through a retry.

use serde_json::Value;
use testkit::{Project, Runs, compiler};

use crate::{LOST_INCLUDE, UNTIL_MENDED, shell, with_site_rule};

testkit::tests! {
    a_source_on_stdin_is_whole_in_the_retry: ["gcc-12"],
    a_stdin_that_was_partly_read_is_not_rewound: [],
    preprocessed_text_is_printed_once: [],
    the_order_of_both_streams_is_kept: [],
    gccs_colour_survives_on_a_terminal: ["gcc-12"],
    nvccs_colour_survives_on_a_terminal: ["cuda-12.9"],
    coloured_errors_are_still_repaired: ["gcc-12"],
    json_stays_valid: ["gcc-12"],
    sarif_stays_valid: ["gcc-15"],
    wrapped_messages_are_still_repaired: ["gcc-12"],
    an_object_can_go_to_dev_stdout: ["gcc-12"],
}

fn a_source_on_stdin_is_whole_in_the_retry() {
    let project = Project::with(&[("a.cpp", LOST_INCLUDE)]);
    shell(&project, "cat a.cpp | CUDASHIM g++ -x c++ -c - -o a.o && nm -C a.o")
        .says("repaired <stdin>")
        .says("first()");
}

fn a_stdin_that_was_partly_read_is_not_rewound() {
    let project = with_site_rule("cat");
    project.write("lines", "first\nsecond\n");
    for words in ["-", "@missing -"] {
        assert_eq!(shell(&project, &format!("(read; CUDASHIM ./gcc -E {words}) <lines")).text(), "second\n");
    }
}

fn preprocessed_text_is_printed_once() {
    let project = with_site_rule(&format!("seq 500000; {UNTIL_MENDED}"));
    let run = project.cudashim().args(["./gcc", "-E", "a.c"]).passes();
    assert!(run.stdout == project.command("seq").arg("500000").passes().stdout);
}

fn the_order_of_both_streams_is_kept() {
    let project = with_site_rule("for n in $(seq 200); do echo out $n; echo err $n >&2; done");
    assert_eq!(shell(&project, "CUDASHIM ./gcc -c a.c 2>&1"), shell(&project, "./gcc -c a.c 2>&1"));
}

fn on_terminal(project: &Project, line: &str) -> String {
    shell(project, &format!("TERM=xterm script -qec '{line}' /dev/null")).stdout
}

fn keeps_colour(compiler: &str, file: &str) {
    let project = Project::with(&[(file, "int one = valeu;\n")]);
    let bare = on_terminal(&project, &format!("{compiler} -c {file}"));
    assert!(bare.contains("\x1b["), "{bare:?}");
    assert_eq!(on_terminal(&project, &format!("CUDASHIM {compiler} -c {file}")), bare);
}

fn gccs_colour_survives_on_a_terminal() {
    keeps_colour("g++", "a.cpp");
}

fn nvccs_colour_survives_on_a_terminal() {
    keeps_colour(&compiler("cuda-12.9"), "a.cu");
}

fn coloured_errors_are_still_repaired() {
    let project = Project::with(&[("a.cpp", LOST_INCLUDE)]);
    assert!(on_terminal(&project, "LC_ALL=C.UTF-8 CUDASHIM g++ -c a.cpp").starts_with("cudashim: repaired a.cpp"));
}

fn structured(compiler: &str, format: &str) -> Value {
    let project = Project::with(&[("a.cpp", LOST_INCLUDE)]);
    let run = project.cudashim().args([compiler, &format!("-fdiagnostics-format={format}"), "-c", "a.cpp"]).passes();
    serde_json::from_str(&run.stderr).unwrap_or_else(|error| panic!("{error}: {}", run.stderr))
}

fn json_stays_valid() {
    assert!(structured("g++", "json")[0]["message"].as_str().unwrap().starts_with("cudashim: repaired a.cpp"));
}

fn sarif_stays_valid() {
    let note = &structured(&compiler("gcc-15"), "sarif-stderr")["runs"][0]["results"][0];
    assert!(note["message"]["text"].as_str().unwrap().starts_with("cudashim: repaired a.cpp"));
}

fn wrapped_messages_are_still_repaired() {
    let project = Project::with(&[("a.cpp", LOST_INCLUDE)]);
    project.cudashim().args(["g++", "-fmessage-length=20", "-c", "a.cpp"]).passes().says("added <array>");
}

fn an_object_can_go_to_dev_stdout() {
    let project = Project::with(&[("a.c", "int one = 1;\n")]);
    shell(&project, "CUDASHIM gcc -c a.c -o /dev/stdout >a.o && nm a.o").says("D one");
}
