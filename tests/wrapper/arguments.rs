//! What the real compiler is given.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use testkit::{Project, Runs, compiler, cuda_include, prefix};

use crate::{LOST_INCLUDE, RECORDER, UNTIL_MENDED, with_site_rule};

testkit::tests! {
    pass_byte_for_byte_through_a_retry: [],
    a_response_file_that_includes_itself_goes_to_the_compiler: ["gcc-12"],
    a_response_file_that_is_a_pipe_is_left_unread: ["gcc-12"],
    a_hundred_thousand_are_passed_on: [],
    sources_in_nested_response_files_are_repaired: ["gcc-12"],
    nvcc_variables_and_options_files_are_read: ["cuda-12.9"],
    the_chosen_toolkit_beats_a_stale_one_however_it_got_there: ["cuda-12.4", "headers-11.7", "gcc-12"],
    the_chosen_toolkit_supplies_nvcc_and_libraries: ["cuda-12.4", "cuda-12.9", "gcc-12"],
}

fn pass_byte_for_byte_through_a_retry() {
    let project = with_site_rule(&format!("{RECORDER}; {UNTIL_MENDED}"));
    project.write("flags", "-O2");
    let words: [&[u8]; 8] = [b"-DA=\xff\xfe", b"", b"-I", b"a b,c", b"$(touch x)\n", b"@flags", b"-c", b"a.c"];
    project.cudashim().arg("./gcc").args(words.map(OsStr::from_bytes)).passes().says("repaired a.c [needs-flag]");
    assert_eq!(project.read("args"), [&words.join(&0)[..], b"\0-DMENDED\0"].concat());
}

fn a_response_file_that_includes_itself_goes_to_the_compiler() {
    let project = Project::with(&[("loop", "@loop @loop -c a.c"), ("a.c", "")]);
    let bare = project.command("gcc").arg("@loop").fails();
    assert_eq!(project.cudashim().args(["gcc", "@loop"]).run(), bare);
}

fn a_response_file_that_is_a_pipe_is_left_unread() {
    let project = Project::default();
    project.script("gcc", r#"cat "${1#@}""#);
    let line = format!("{} ./gcc @<(echo -c a.c)", testkit::program("cudashim"));
    assert_eq!(project.command("bash").args(["-c", &line]).passes().stdout, "-c a.c\n");
}

fn a_hundred_thousand_are_passed_on() {
    let project = with_site_rule(&format!("echo $# >count; {UNTIL_MENDED}"));
    project.cudashim().args(["./gcc", "-c", "a.c"]).args((0..100_000).map(|n| format!("-I{n}"))).passes();
    assert_eq!(project.text("count"), "100003\n");
}

fn sources_in_nested_response_files_are_repaired() {
    let project = Project::with(&[
        ("my file.cpp", LOST_INCLUDE),
        ("outer", "-c\r\n@inner\r\n"),
        ("inner", "'my file.cpp' -o a\\ b.o"),
    ]);
    project.cudashim().args(["g++", "@outer"]).passes().says("repaired my file.cpp");
    assert!(!project.read("a b.o").is_empty());
}

fn nvcc_variables_and_options_files_are_read() {
    let source = "#if A != 1 || B != 2 || C != 3\n#error a flag was lost\n#endif\n";
    let project = Project::with(&[("a.cpp", source), ("outer", "-optf inner"), ("inner", "-DB=\\2 -march=x86-64")]);
    let mut command = project.cudashim();
    command.env("NVCC_PREPEND_FLAGS", "-DA=1 -fPIC").env("NVCC_APPEND_FLAGS", "-pipe -DC=3");
    command.args([&compiler("cuda-12.9"), "-arch=sm_80", "--options-file", "outer", "-c", "a.cpp"]);
    command.passes().says("cudashim: repaired a.cpp");
}

fn the_chosen_toolkit_beats_a_stale_one_however_it_got_there() {
    let project = Project::with(&[("a.cpp", "#include <library_types.h>\nint fp8 = CUDA_R_8F_E4M3;\n")]);
    let (old, new) = (prefix("headers-11.7") + "/include", cuda_include("cuda-12.4"));
    for (flags, cpath) in
        [(["-I", &old, "-I", &new], ""), (["-I", &old, "-isystem", &new], ""), (["-isystem", &new, "-O0", "-O0"], &old)]
    {
        let mut command = project.cudashim();
        command.args(["g++", "-fsyntax-only", "a.cpp"]).args(flags).env("CPATH", cpath).fails();
        command.env("CUDASHIM_TOOLKIT", prefix("cuda-12.4")).passes();
    }
}

fn the_chosen_toolkit_supplies_nvcc_and_libraries() {
    let source = "#include <cuda_runtime_api.h>\nstatic_assert(CUDART_VERSION == 12040);\nint main() { int v; cudaRuntimeGetVersion(&v); }\n";
    let project = Project::with(&[("a.cpp", source)]);
    let wrapped = |words: &[&str]| project.cudashim().env("CUDASHIM_TOOLKIT", prefix("cuda-12.4")).args(words).passes();
    wrapped(&[&compiler("cuda-12.9"), "--version"]).says("release 12.4");
    wrapped(&["g++", "a.cpp", &format!("-L{}/lib", prefix("cuda-12.9")), "-lcudart", "-Wl,--trace"])
        .never_says("cuda-12.9/lib/libcudart")
        .says("cuda-12.4");
}
