//! Pieces of our own messages.

use std::fmt::Display;

/// Writes one line of ours to stderr. A closed or full stderr must not fail a compile.
pub fn say(line: impl Display) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("cudashim: {line}\n").as_bytes());
}

/// Text from a source file must not drive the terminal or fake a line of ours.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The first few: "a, b and 3 more".
pub fn some_of(items: impl IntoIterator<Item = impl Display>, most: usize, separator: &str) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 file", "2 files".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "; did you mean `x`?", naming the nearest of `known`.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let nearest =
        known.into_iter().max_by(|a, b| strsim::jaro_winkler(word, a).total_cmp(&strsim::jaro_winkler(word, b)));
    nearest.map_or_else(String::new, |nearest| format!("; did you mean `{nearest}`?"))
}
