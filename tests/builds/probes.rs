//! A configure step gets the bare compiler's answers. Each question here is one that a repair would turn to yes.

use testkit::{Project, Runs};

use crate::{run_wrapped, tool};

testkit::tests! {
    cmake_3: ["build-tools", crate::CUDA],
    cmake_4: ["build-tools", "tools", crate::CUDA],
    meson: ["build-tools", "tools", crate::CUDA],
    autoconf: ["build-tools", crate::CUDA],
    makefiles: ["build-tools", crate::CUDA],
}

const QUESTION: &str = "#include <stddef.h>\nint main(void) { return FLT_MAX < 0; }\n";

/// The answers are all no, and the same source is then repaired in the build.
fn asks(project: &Project, steps: &str, answers: &str) {
    project.write("question.c", QUESTION);
    run_wrapped(project, &["sh", "-c", steps]).passes().says(answers).says("summary: repaired 1 file:");
}

fn cmake(program: &str) {
    let lists = r#"cmake_minimum_required(VERSION 3.25)
project(asks C)
include(CheckSymbolExists)
check_symbol_exists(FLT_MAX stddef.h SYMBOL)
try_compile(FILE ${CMAKE_BINARY_DIR}/file ${CMAKE_SOURCE_DIR}/question.c)
try_compile(WHOLE ${CMAKE_BINARY_DIR}/whole ${CMAKE_SOURCE_DIR}/inner inner)
execute_process(COMMAND ${CMAKE_C_COMPILER} -c ${CMAKE_SOURCE_DIR}/question.c -o by-hand.o RESULT_VARIABLE STATUS ERROR_QUIET)
message(STATUS "answers: [${SYMBOL}] ${FILE} ${WHOLE} ${STATUS}")
add_executable(question question.c)
"#;
    let inner = "cmake_minimum_required(VERSION 3.25)\nproject(inner C)\nadd_executable(inner ../question.c)\n";
    let project = Project::with(&[("CMakeLists.txt", lists), ("inner/CMakeLists.txt", inner)]);
    asks(&project, &format!("{program} -B build && {program} --build build"), "answers: [] FALSE FALSE 1");
}

fn cmake_3() {
    cmake("cmake");
}

fn cmake_4() {
    cmake(&tool("cmake"));
}

fn meson() {
    let text = "project('asks', 'c')\ncc = meson.get_compiler('c')\n\
                message('answers:', cc.has_header_symbol('stddef.h', 'FLT_MAX'), cc.links(files('question.c')))\n\
                executable('question', 'question.c')\n";
    let steps = format!("{0} setup build && {0} compile -C build", tool("meson"));
    asks(&Project::with(&[("meson.build", text)]), &steps, "answers: false false");
}

fn autoconf() {
    let text = "AC_INIT([asks], [1])\nAC_PROG_CC\nAC_CHECK_DECL([FLT_MAX], [], [], [#include <stddef.h>])\n";
    asks(
        &Project::with(&[("configure.ac", text)]),
        "autoconf && ./configure && make question",
        "FLT_MAX is declared... no",
    );
}

fn makefiles() {
    let text = "$(info answer: $(shell $(CC) -x c - -o /dev/null <question.c 2>/dev/null && echo yes || echo no))\nquestion:\n";
    asks(&Project::with(&[("Makefile", text)]), "make", "answer: no");
}
