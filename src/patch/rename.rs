//! Writing a name's new spelling.

use super::{Edit, NOT_PLAIN};
use crate::source::tokens::{Token, tokens};

/// Replaces `old` in code and macro bodies from offset `from` on.
pub fn edits(text: &str, from: usize, old: &str, new: &str) -> Result<Vec<Edit>, &'static str> {
    let wanted: Vec<_> = tokens(old).map(|token| token.text).collect();
    if wanted.is_empty() || new.contains(char::is_control) {
        return Err(NOT_PLAIN);
    }
    let code: Vec<_> = tokens(text).flat_map(code_of).collect();
    let is_declared = |run: &[Token]| {
        let words = run.iter().map(|token| token.text).skip_while(|word| *word == "::");
        words.take(wanted.len() + 1).eq(wanted.iter().copied().chain([";"]))
    };
    if (0..code.len()).any(|at| code[at].text == "using" && is_declared(&code[at + 1..])) {
        return Err("a using-declaration lets it be written unqualified");
    }
    let is_whole_name = |at: usize| match code[..at] {
        [.., qualifier, Token { text: "::", .. }] => !qualifier.is_word() || qualifier.text == "return",
        [.., previous] => !matches!(previous.text, "." | "->"),
        [] => true,
    };
    let found = code.windows(wanted.len()).enumerate().filter(|(at, run)| {
        run[0].at >= from && run.iter().map(|token| token.text).eq(wanted.iter().copied()) && is_whole_name(*at)
    });
    let edit = |(at, run): (usize, &[Token])| {
        let is_rooted = code[..at].last().is_some_and(|previous| previous.text == "::");
        let text = if is_rooted { new.trim_start_matches("::") } else { new };
        Edit { range: run[0].at..run[run.len() - 1].end(), text: text.to_owned() }
    };
    Ok(found.map(edit).collect())
}

/// The token itself, or what a directive holds that can use a name: a macro's body, or a header.
fn code_of(token: Token) -> Vec<Token> {
    let skipped = match token.directive() {
        None => return vec![token],
        Some(("define", _)) => 2,
        Some(("include", _)) => 1,
        Some(_) => return Vec::new(),
    };
    tokens(token.text).skip(skipped).map(|inner| Token { at: token.at + inner.at, ..inner }).collect()
}
