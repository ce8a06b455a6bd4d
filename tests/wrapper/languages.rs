//! Repairs and hints when gcc speaks another language.

use testkit::{Project, Runs};

use crate::LOST_INCLUDE;

testkit::tests! {
    german: ["locales"],
    french: ["locales"],
    chinese: ["locales"],
}

fn works_in(language: &str, word_for_error: &str) {
    let project = Project::with(&[
        ("lost.cpp", LOST_INCLUDE),
        ("link.cpp", "extern \"C\" int cudaDeviceReset();\nint main() { cudaDeviceReset(); }\n"),
    ]);
    project.write("call.cpp", "template <class T> int f(T, int);\nint one = f(1);\n");
    let locale = format!("{language}.UTF-8");
    project.command("localedef").args(["-i", language, "-f", "UTF-8", &format!("./{locale}")]).passes();
    let wrapped =
        |words: &[&str]| project.cudashim().env("LOCPATH", project.path("")).env("LC_ALL", &locale).args(words).run();
    assert!(wrapped(&["g++", "-c", "lost.cpp"]).says("added <array>").status.success());
    wrapped(&["g++", "-c", "call.cpp"]).says(word_for_error).says("cudashim: hint[argument-count]");
    wrapped(&["g++", "link.cpp"]).says("cudashim: hint[").says("-lcudart");
}

fn german() {
    works_in("de_DE", "Fehler");
}

fn french() {
    works_in("fr_FR", "erreur");
}

fn chinese() {
    works_in("zh_CN", "错误");
}
