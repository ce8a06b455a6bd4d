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
pub fn split_file(text: &[u8], driver: Driver) -> impl Iterator<Item = Word<'_>> {
    let gcc = Syntax { quotes: b"\"'", blanks: b" \t\r\n\x0b\x0c", verbatim: false, empty_words: true };
    match driver {
        Driver::Gcc => split(&text[..memchr::memchr(0, text).unwrap_or(text.len())], gcc),
        Driver::Clang => {
            let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
            split(text, Syntax { blanks: b" \t\r\n", empty_words: false, ..gcc })
        }
        Driver::Nvcc => split(text, Syntax { quotes: b"\"", blanks: b" \t\r\n", ..gcc }),
    }
}

/// Splits `NVCC_PREPEND_FLAGS` or `NVCC_APPEND_FLAGS`.
pub fn split_variable(text: &[u8]) -> impl Iterator<Item = Word<'_>> {
    split(text, Syntax { quotes: b"\"", blanks: b" \t\r\n", verbatim: true, empty_words: true })
}

fn split(mut text: &[u8], syntax: Syntax) -> impl Iterator<Item = Word<'_>> {
    let keeps_empty = syntax.empty_words;
    let words = std::iter::from_fn(move || {
        text = &text[text.iter().position(|byte| !syntax.blanks.contains(byte))?..];
        let word = first_word(text, &syntax);
        text = &text[word.spelling.len()..];
        Some(word)
    });
    words.filter(move |word| keeps_empty || !word.value.is_empty())
}

fn first_word<'a>(text: &'a [u8], syntax: &Syntax) -> Word<'a> {
    // Blanks and quotes all come before `(` in ASCII, and most words have neither them nor a backslash.
    let mut at = text.iter().position(|&byte| byte < b'(' || byte == b'\\').unwrap_or(text.len());
    let (mut open, mut value) = (None, text[..at].to_vec());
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
    let spelling = &text[..at];
    Word { value: OsString::from_vec(if syntax.verbatim { spelling.to_vec() } else { value }), spelling }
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
