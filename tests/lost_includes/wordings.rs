//! Each place that an unknown name can stand in gives its own error, and many do not name it.

use testkit::{Project, Runs};

use crate::wrapped;

/// Code, the one header it lacks, and whether nvcc words its error in a way that no other case shows.
const CXX: &[(&str, &str, bool)] = &[
    ("enum class Mode : uint8_t { Off };", "cstdint", false),
    ("enum Plain\n  : std::uint16_t { A };", "cstdint", false),
    ("struct S { enum class In : uint32_t { X }; };", "cstdint", false),
    ("struct S { S(uint8_t x); };", "cstdint", false),
    ("struct S { S(std::uint8_t* x, int y); };", "cstdint", false),
    ("struct S { operator uint8_t() const; };", "cstdint", true),
    ("#define BYTE(x) uint8_t(x)\nint f() { return BYTE(1); }", "cstdint", false),
    ("struct S { std::optional<int> o; };", "optional", true),
    ("class E\n  : public std::runtime_error\n{};", "stdexcept", true),
    ("class F : public std::enable_shared_from_this<F> {};", "memory", false),
    ("namespace rc = std::regex_constants;", "regex", false),
    ("using namespace std::chrono;", "chrono", false),
    ("auto f() { return std::chrono::steady_clock::now(); }", "chrono", true),
    ("void f() { std::stringstream s; }", "sstream", false),
    ("#include <memory>\nstruct S { std::atomic<float> a; };", "atomic", false),
    ("void f(std::ifstream& s) { s.close(); }", "fstream", false),
    ("#include <tuple>\nstruct G { std::array<int, 2> a; };", "array", true),
    ("#include <tuple>\nstd::pair<int, std::array<int, 2>> p;", "array", false),
    ("#include <cstdio>\nvoid f(char* a) { std::remove(a, a + 1,\n 'a'); }", "algorithm", true),
    ("#include <string>\nvoid f(std::string& s) { std::remove(s.begin(), s.end(), 'a'); }", "algorithm", false),
    ("#include <iterator>\nvoid f(int* a) { std::find(a, a + 1, 2); }", "algorithm", false),
    ("#include <list>\nint f() { return std::max({1, 2, 3}); }", "algorithm", true),
    ("#include <list>\nvoid f(std::list<int>& v) { reverse(v.begin(), v.end()); }", "algorithm", false),
    ("void f(std::istream& i, int n) { i >> n; }", "istream", false),
    ("#include <tuple>\nint f(const std::array<int, 2>& a) { return a[0]; }", "array", true),
    ("void f(void* p) { new (p) int; }", "new", false),
    ("void f() { for (int i : {1, 2}) {} }", "initializer_list", false),
    ("struct S;\nnamespace std { template <> struct hash<S> {}; }", "functional", false),
    ("void f(std::ostream& o) { o << 1; }", "ostream", true),
    ("const char* f() { return \"%\" PRIu64; }", "cinttypes", true),
    ("void f() { try {} catch (std::out_of_range& e) {} }", "stdexcept", false),
    ("void* f() { return new std::mutex; }", "mutex", true),
    ("const char* f() { return typeid(int).name(); }", "typeinfo", false),
    ("int f() { return std::numeric_limits<int>::max(); }", "limits", false),
    ("template <class T> void f(T) { ::close(1); }", "unistd.h", false),
    ("void f() { struct stat s; }", "sys/stat.h", false),
    ("using namespace std;\nnamespace mine { using ::list; }", "list", false),
    ("using namespace std;\nvoid f() { vector<int> v; }", "vector", false),
    ("using namespace std;\nstruct H { H(deque<int> d); };", "deque", true),
    ("using namespace std;\nclass I : public logic_error {};", "stdexcept", true),
    ("using namespace std;\nvoid f() { chrono::seconds s; }", "chrono", false),
    ("struct File { uint8_t read(); int f() { return read(); } };", "cstdint", false),
    ("struct File { void close(); };\nint f() { return close(1); }", "unistd.h", false),
    ("#ifdef _MSC_VER\ntypedef long ssize_t;\n#endif\nint f() { return usleep(1); }", "unistd.h", false),
];

const C: &[(&str, &str)] = &[
    ("uint8_t byte;", "stdint.h"),
    ("int f(char* s) { return strlen(s); }", "string.h"),
    ("int f(void) { return INT_MAX; }", "limits.h"),
    ("bool f(void) { return true; }", "stdbool.h"),
    ("void f(void) { struct timeval t; }", "sys/time.h"),
    ("int f(struct tm* t) { return t->tm_sec; }", "time.h"),
    ("struct s { struct stat st; };", "sys/stat.h"),
];

/// Gives a complaint unless just `header` is added.
fn complaint(toolchain: &str, flags: &str, file: &str, source: &str, header: &str) -> Option<String> {
    let run = wrapped(&Project::with(&[(file, source)]), toolchain, flags).arg(file).run();
    let said =
        run.stderr.lines().find_map(|line| line.split_once("[missing-include]: added ")).map_or("", |(_, said)| said);
    let is_right = run.status.success() && said.starts_with(&format!("<{header}> for ")) && !said.contains(';');
    (!is_right).then(|| format!("{toolchain}: {source}\n{}", run.stderr))
}

fn check_cxx(toolchain: &str, flags: &str, file: &str, is_wanted: impl Fn(&str, bool) -> bool) {
    let cases = CXX.iter().filter(|(code, _, is_for_nvcc)| is_wanted(code, *is_for_nvcc));
    let check = |(code, header, _): &(&str, &str, bool)| {
        complaint(toolchain, flags, file, &format!("#include <iosfwd>\n{code}\n"), header)
    };
    let complaints: Vec<_> = cases.filter_map(check).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

pub fn gcc_wordings() {
    check_cxx("gcc-15", "-fsyntax-only", "a.cpp", |_, _| true);
}

pub fn clang_wordings() {
    check_cxx("clang-19", "-fsyntax-only", "a.cpp", |_, _| true);
}

pub fn nvcc_wordings() {
    check_cxx("cuda-13.1-full", "-ptx", "a.cu", |_, is_for_nvcc| is_for_nvcc);
}

pub fn nvcc_wordings_with_no_quoted_line() {
    check_cxx("cuda-12.0", "-ptx -std=c++17", "a.cu", |code, _| {
        ["optional", "stringstream", "Mode", "pair"].iter().any(|word| code.contains(word))
    });
}

pub fn c_wordings() {
    let cases = ["gcc-15", "clang-19"].into_iter().flat_map(|toolchain| C.iter().map(move |case| (toolchain, case)));
    let check = |(toolchain, (code, header)): (&str, &(&str, &str))| {
        complaint(toolchain, "-fsyntax-only -std=gnu17 -xc", "a.c", &format!("#include <stddef.h>\n{code}\n"), header)
    };
    let complaints: Vec<_> = cases.filter_map(check).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
