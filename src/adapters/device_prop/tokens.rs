//! The tokens of preprocessed C or C++, without comments, line markers and pragmas.

use bstr::ByteSlice;

#[rustfmt::skip]
const LONG_OPERATORS: &[&str] = &[
    "->*", "<<=", ">>=", "...", "->", ".*", "::", "++", "--", "&&", "||", "==", "!=", "<=", ">=", "<<", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a [u8],
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn is_word_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// `>>` comes as two tokens, since it may close two template argument lists.
pub fn tokens(text: &[u8]) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(rest @ [first, ..]) = text.get(start..) {
        let up_to =
            |end: &str| rest.get(2..).and_then(|tail| tail.find(end)).map_or(rest.len(), |at| at + 2 + end.len());
        start += match rest {
            _ if first.is_ascii_whitespace() => 1,
            [b'#', ..] | [b'/', b'/', ..] => rest.find_byte(b'\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => up_to("*/"),
            _ => {
                let text = &rest[..token_length(rest).min(rest.len())];
                found.push(Token { text, start });
                text.len()
            }
        };
    }
    found
}

fn token_length(text: &[u8]) -> usize {
    match text {
        [b'"' | b'\'', ..] => quoted_length(text),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            text.iter().take_while(|&&byte| is_word_part(byte) || matches!(byte, b'.' | b'\'')).count()
        }
        [first, ..] if is_word_part(*first) => {
            let (word, rest) = text.split_at(text.iter().take_while(|&&byte| is_word_part(byte)).count());
            let is_raw = matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") && rest.starts_with(b"\"");
            word.len() + if is_raw { raw_length(rest).unwrap_or(0) } else { 0 }
        }
        _ => LONG_OPERATORS.iter().find(|operator| text.starts_with_str(operator)).map_or(1, |operator| operator.len()),
    }
}

fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == text[0] {
            break;
        }
    }
    at
}

fn raw_length(text: &[u8]) -> Option<usize> {
    let closing = [b")", &text[1..text.find_byte(b'(')?], b"\""].concat();
    Some(text.find(&closing)? + closing.len())
}
