//! Errors about a standard name that no header should be added for. Most would compile if one were.

use testkit::{Project, Runs};

use crate::wrapped;

const MISTAKES: &[&str] = &[
    "int f() { return sleep(1); }\nint sleep(long seconds);",
    "namespace mine { int round(double); }\nint f() { return round(1.5); }",
    "template <class T> struct Base { void sync(); };\ntemplate <class T> struct D : Base<T> { void f() { sync(); } };\ntemplate struct D<int>;",
    "#define OP(n) namespace ops { double n(double); }\nOP(round)\nint f() { return round(1.5); }",
    "struct Player { void pause(); void stop(); };\nvoid stop() { pause(); }",
    "int pauze();\nint f() { return pause(); }",
    "bool f() { return signal != 0; }",
    "using namespace std;\nbool f() { return left; }",
    "int f() { return PATH_MAX; }\n#define PATH_MAX 256",
    "vector<int> v;",
    "std::span<int> s;",
    "#include <chrono>\nstd::chrono::secnds s;",
    "#include <list>\nint f() { return std::max(1, 2.0); }",
    "#include <ostream>\nstruct S {};\nvoid f(std::ostream& o) { o << S{}; }",
    "struct Later;\nLater now;",
    "#include <string>\nstruct S {};\nint n = std::tuple_size<S>::value;",
];

pub fn ordinary_mistakes_look_as_they_do_bare() {
    for (toolchain, code) in
        ["gcc-15", "clang-19"].into_iter().flat_map(|toolchain| MISTAKES.iter().map(move |code| (toolchain, code)))
    {
        let project = Project::with(&[("a.cpp", &format!("#include <iosfwd>\n{code}\n"))]);
        let mut compile = wrapped(&project, toolchain, "-std=c++17 -fsyntax-only a.cpp");
        // Not even tried.
        compile.env("CUDASHIM_VERBOSE", "1").fails().never_says("[missing-include]");
    }
}

/// A header that the file does not include, the file, and whether the header's function could be the one it calls.
#[rustfmt::skip]
const NAMESAKES: &[(&str, &str, bool)] = &[
    ("#pragma once\nint round(double value);", "int f() { return round(1.5); }", true),
    ("#ifndef U\n#define U\ntemplate <class T> T round(T value, int places = 0);\n#endif", "int f() { return round(1.5); }", true),
    ("namespace app { void pause(); }", "namespace app::ui { void f() { pause(); } }", true),
    ("namespace app { void pause(void); }", "namespace app {}\nusing namespace app;\nvoid f() { pause(); }", true),
    ("extern \"C\" { static inline int sleep(int ms) { return ms; } }", "int f() { return sleep(5); }", true),
    ("namespace other { void pause(); }", "namespace app { void f() { pause(); } }", false),
    ("extern \"C\" unsigned sleep(unsigned);", "int f() { return sleep(5); }", false),
    ("struct Vec;\nVec round(const Vec& v);", "int f() { return round(1.5); }", false),
    ("double round(double value, int places);", "int f() { return round(1.5); }", false),
    ("struct Player { void pause(); };", "void f() { pause(); }", false),
    ("#ifdef _WIN32\nint round(double value);\n#endif", "int f() { return round(1.5); }", false),
    ("int round(double value);", "#ifdef _WIN32\n#include <util.h>\n#include <app/util.hpp>\n#endif\nint f() { return round(1.5); }", false),
    ("#include <Windows.h>\ninline int sleep(int s) { Sleep(s * 1000); }", "int f() { return sleep(5); }", false),
    ("namespace app { void pause(); }", "namespace app { void f() { ::pause(); } }", false),
    ("int round(double value);", "int f() { return std::round(1.5); }", false),
];

pub fn a_function_of_a_header_that_is_not_included_keeps_its_calls() {
    let cases = NAMESAKES.iter().zip(["src/util.h", "include/app/util.hpp"].into_iter().cycle());
    for ((header, code, could_be_meant), path) in cases {
        for toolchain in ["gcc-15", "clang-19"] {
            let project = Project::with(&[(path, header), ("src/a.cpp", &format!("#include <iosfwd>\n{code}\n"))]);
            let mut compile = wrapped(&project, toolchain, "-std=c++17 -Iinclude -fsyntax-only src/a.cpp");
            match could_be_meant {
                true => compile.fails().says(&format!("and {path} declare")).never_says("repaired"),
                false => compile.passes().says("repaired src/a.cpp"),
            };
        }
    }
}
