//! The syntax of response files. None of them is the shell's.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use super::Driver;

/// A word, and the text it was read from.
pub struct Word<'a> {
    pub value: OsString,
    pub spelling: &'a [u8],
}

struct Syntax {
    quotes: &'static [u8],
    blanks: &'static [u8],
    /// Quotes and backslashes stay in the word.
    verbatim: bool,
    /// `""` is a word.
    empty_words: bool,
}

/// Splits a gcc or clang `@file`, or an nvcc options file.
pub fn split_file(text: &[u8], driver: Driver) -> Vec<Word<'_>> {
    let gcc = Syntax { quotes: b"\"'", blanks: b" \t\r\n\x0b\x0c", verbatim: false, empty_words: true };
    match driver {
        Driver::Gcc => split(text.split(|&byte| byte == 0).next().unwrap_or_default(), &gcc),
        Driver::Clang => {
            let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
            split(text, &Syntax { blanks: b" \t\r\n", empty_words: false, ..gcc })
        }
        Driver::Nvcc => split(text, &Syntax { quotes: b"\"", blanks: b" \t\r\n", ..gcc }),
    }
}

/// Splits `NVCC_PREPEND_FLAGS` or `NVCC_APPEND_FLAGS`.
pub fn split_variable(text: &[u8]) -> Vec<Word<'_>> {
    split(text, &Syntax { quotes: b"\"", blanks: b" \t\r\n", verbatim: true, empty_words: true })
}

fn split<'a>(text: &'a [u8], syntax: &Syntax) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    let mut at = 0;
    while at < text.len() {
        if syntax.blanks.contains(&text[at]) {
            at += 1;
            continue;
        }
        let (start, mut open, mut value) = (at, None, Vec::new());
        while let Some(&byte) = text.get(at).filter(|byte| open.is_some() || !syntax.blanks.contains(byte)) {
            at += 1;
            match open {
                _ if byte == b'\\' && !syntax.verbatim => {
                    value.extend(text.get(at));
                    at = text.len().min(at + 1);
                }
                Some(quote) if byte == quote => open = None,
                None if syntax.quotes.contains(&byte) => open = Some(byte),
                _ => value.push(byte),
            }
        }
        let spelling = &text[start..at];
        if syntax.verbatim {
            value = spelling.to_vec();
        }
        if syntax.empty_words || !value.is_empty() {
            words.push(Word { value: OsString::from_vec(value), spelling });
        }
    }
    words
}

/// The text of a gcc or clang `@file` that holds `words`.
pub fn join(words: &[impl AsRef<OsStr>]) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_ref().as_bytes() {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}
