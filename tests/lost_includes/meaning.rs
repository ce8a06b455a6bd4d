//! Where the header is added.

use testkit::{Project, Runs};

use crate::wrapped;

const REPAIRED: &str = "repaired a.cpp [missing-include]";

/// Each must be repaired, and exit 0.
const PROGRAMS: &[&str] = &[
    // Configuration after the first include, or with no include at all.
    "#include <stdio.h>\n#define _GLIBCXX_USE_CXX11_ABI 0\n#include <iosfwd>\nint main() { return sizeof(std::string) != sizeof(void*); }",
    "#define _GLIBCXX_USE_CXX11_ABI 0\nint main() { std::string s; return sizeof s != sizeof(void*); }",
    "#include <iosfwd>\n#define NDEBUG\nint main() { assert(false); }",
    // <math.h> would make this abs take a double.
    "#include <cstdlib>\nint main() { return abs(-1.5) != 1 || sqrt(4.0) != 2; }",
    "#include <iosfwd>\nint main() { return abs(-1.5) != 1.5; }",
    "extern \"C\" {\n#include <stdio.h>\n}\nint main() { return std::array<int, 1>{}[0]; }",
    "#define max(a, b) 0\n#include <stdio.h>\nint main() { std::vector<int> v(1); return max(1, 2); }",
    "#if 0\n#include <map>\n#endif\n#ifdef __NOWHERE\n#include <set>\n#endif\nint main() { return uint8_t(256); }",
    "\u{feff}// A file from Windows\r\n#  include<iosfwd>\r\nint main() { return uint8_t(256); }\r\n",
];

pub fn the_program_means_what_the_patched_one_would() {
    for source in PROGRAMS {
        let project = Project::with(&[("a.cpp", source)]);
        wrapped(&project, "gcc-15", "a.cpp -o a").passes().says(REPAIRED);
        assert!(project.command(project.path("a")).run().status.success(), "{source}");
    }
}

/// <stdexcept> includes <string> as deep as a.h does, and <system_error> needs the whole of <stdexcept>.
pub fn a_half_read_header_gets_nothing_added() {
    let project = Project::with(&[
        ("a.cpp", "#include <stdexcept>\n#include \"a.h\"\n"),
        ("a.h", "#include <string>\nstd::error_code code;\n"),
    ]);
    project.write("b.cpp", "#include \"b.h\"\n");
    project
        .write("b.h", "#define _GLIBCXX_ASSERTIONS\n#include <stdexcept>\n#include <string>\nstd::error_code code;\n");
    for toolchain in ["gcc-15", "clang-19"] {
        for flags in ["a.cpp", "b.cpp", "-include b.h -xc++ /dev/null"] {
            let flags = flags.replace("/dev/null", project.write("empty", "").to_str().unwrap());
            wrapped(&project, toolchain, &format!("-fsyntax-only {flags}")).passes().says("added <system_error>");
        }
    }
}

pub fn a_library_that_lost_an_include_gets_it_first() {
    let source = "#include <iosfwd>\n#include <db/db.h>\n#include <cstdint>\nuint8_t mine;\n";
    let project = Project::with(&[
        ("a.cpp", source),
        ("lib/db/db.h", "#include <db/key.h>\n"),
        ("lib/db/key.h", "uint8_t key();\n"),
    ]);
    wrapped(&project, "gcc-15", "-isystem lib -fsyntax-only a.cpp").passes().says(REPAIRED);
}

pub fn precompiled_headers_stay_in_use() {
    let project = Project::with(&[("pch.h", "#pragma once\n#include <iosfwd>\n"), ("a.cpp", "uint8_t byte;\n")]);
    project.write("b.cpp", "#include \"pch.h\"\nuint8_t byte;\n");
    project.write("c.cpp", "#include \"pch.h\"\n#include <iosfwd>\nuint8_t byte;\n");
    wrapped(&project, "gcc-15", "-xc++-header pch.h -o pch.h.gch").passes();
    for flags in ["-include pch.h a.cpp", "b.cpp", "c.cpp"] {
        // -H marks a precompiled header that was used.
        wrapped(&project, "gcc-15", &format!("-H -Winvalid-pch -Werror -c {flags}"))
            .passes()
            .says("! ")
            .says("added <cstdint>");
    }
    std::fs::remove_file(project.path("pch.h.gch")).unwrap();
    wrapped(&project, "clang-19", "-xc++-header pch.h -o pch.h.pch").passes();
    let as_cmake =
        "-Winvalid-pch -Werror -Xclang -include-pch -Xclang pch.h.pch -Xclang -include -Xclang pch.h -c a.cpp";
    wrapped(&project, "clang-19", as_cmake).passes().says(REPAIRED);
}

pub fn several_sources_and_stdin_are_repaired() {
    let project = Project::with(&[
        ("a.cpp", "#include <iosfwd>\nuint8_t byte;\n"),
        ("b.cpp", "#include <new>\nuint8_t other;\nint main() {}\n"),
    ]);
    wrapped(&project, "gcc-15", "a.cpp b.cpp -o a").passes().says("added <cstdint> for uint8_t");
    let source = std::fs::File::open(project.path("b.cpp")).unwrap();
    wrapped(&project, "gcc-15", "-xc++ - -o b").stdin(source).passes().says("repaired <stdin>");
    project.command(project.path("b")).passes();
}

pub fn strict_flags_and_dependency_files_survive() {
    let project =
        Project::with(&[("a.cpp", "#include <iosfwd>\n#include <a.h>\n"), ("include/a.h", "extern uint8_t byte;\n")]);
    for toolchain in ["gcc-15", "clang-19"] {
        let flags = "-Wall -Wextra -Wunused-macros -Wundef -pedantic-errors -Werror -Iinclude -MMD -c a.cpp";
        wrapped(&project, toolchain, flags).passes().says(REPAIRED);
        assert!(project.text("a.d").contains("include/a.h"));
    }
}
