//! Where `scripts/toolchains` put things. Tests never install.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Mutex;

fn ask(words: &[&str]) -> Option<String> {
    static ANSWERS: Mutex<BTreeMap<String, Option<String>>> = Mutex::new(BTreeMap::new());
    let run = || {
        let answer = Command::new(crate::repository().join("scripts/toolchains"))
            .arg("--no-install")
            .args(words)
            .output()
            .ok()?;
        answer.status.success().then(|| String::from_utf8_lossy(&answer.stdout).trim().to_owned())
    };
    ANSWERS.lock().unwrap().entry(words.join(" ")).or_insert_with(run).clone()
}

pub fn is_installed(name: &str) -> bool {
    ask(&[name]).is_some()
}

pub fn prefix(name: &str) -> String {
    ask(&[name]).unwrap_or_else(|| panic!("{name} is not installed"))
}

/// Its nvcc, or its C++ compiler.
pub fn compiler(name: &str) -> String {
    ask(&["--compiler", name]).unwrap_or_else(|| panic!("{name} is not installed"))
}

pub fn cuda_include(name: &str) -> String {
    format!("{}/targets/x86_64-linux/include", prefix(name))
}

/// Replaces each `{name}` in `text` with what `value` gives for it.
pub fn expand(text: &str, mut value: impl FnMut(&str) -> String) -> String {
    let mut pieces = text.split('{');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.map(|piece| piece.split_once('}').expect("an unclosed {")) {
        expanded += &(value(name) + rest);
    }
    expanded
}
