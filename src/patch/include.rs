//! Where in a file an `#include` is written in.

use super::Edit;
use crate::rules::includes::{is_configuration_macro, is_plain_path};
use crate::source::names::{c_spelling, is_cxx_header, is_header};
use crate::source::outline::Outline;
use crate::source::tokens::{Token, included, tokens};

/// A line for each header, which the text needs by the offset given with it. `None` if one is no header's name.
pub fn edits(text: &str, headers: &[(&str, usize)], is_dot_h: bool) -> Option<Vec<Edit>> {
    let ending = if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" };
    let is_read_by_c = may_be_read_by_c(text, is_dot_h);
    let is_for_c = |header: &str| {
        is_read_by_c || c_spelling(header).is_some_and(|twin| headers.iter().any(|(other, _)| *other == twin))
    };
    // In C++, C's spelling of these two brings more overloads.
    let has_twin = |header: &str| !matches!(header, "cmath" | "cstdlib") && !text.contains("std::");
    let spell = |header: &str| {
        c_spelling(header).filter(|_| has_twin(header) && is_for_c(header)).unwrap_or_else(|| header.to_owned())
    };
    let mut wanted: Vec<_> = headers.iter().map(|(header, due)| (spell(header), *due)).collect();
    wanted.sort();
    wanted.dedup_by(|later, first| later.0 == first.0);
    wanted.iter().all(|(header, _)| is_plain_path(header)).then_some(())?;
    let edit = |(header, due): &(String, usize)| {
        let mut line = format!("#include <{header}>{ending}");
        let is_hidden_from_c = is_for_c(header) && is_cxx_header(header);
        if is_hidden_from_c {
            line = format!("#ifdef __cplusplus{ending}{line}#endif{ending}");
        }
        let at = place(text, header, *due).filter(|_| !is_hidden_from_c || !text.contains(&line))?;
        Some(Edit { range: at..at, text: line })
    };
    Some(wanted.iter().filter_map(edit).collect())
}

/// It asks which language it is in, or is a `.h` with no sign of C++.
fn may_be_read_by_c(text: &str, is_dot_h: bool) -> bool {
    let asks = |token: Token| match token.directive() {
        Some((keyword, operand)) => {
            keyword.starts_with("if")
                && operand.contains("__cplusplus")
                && (keyword != "if" || operand.contains("defined"))
        }
        None => false,
    };
    let is_cxx = |token: Token| match token.directive() {
        Some((keyword, operand)) => {
            keyword == "include" && included(operand).is_some_and(|(name, _)| is_cxx_header(name))
        }
        None => matches!(token.text, "::" | "class" | "namespace" | "template" | "using" | "constexpr"),
    };
    tokens(text).any(asks) || is_dot_h && !tokens(text).any(is_cxx)
}

/// Behind the last line before `due` that it should follow; `None` if the header is there already.
fn place(text: &str, header: &str, due: usize) -> Option<usize> {
    let all: Vec<_> = tokens(text).collect();
    let is_guarded = is_guarded(&all);
    let (mut outline, mut depth, mut owes_place) = (Outline::default(), 0_usize, false);
    // Once a C++ header is read no macro configures the library, and the compile had it ahead of the project's headers.
    let (can_settle, mut is_settled) = (is_header(header) && !header.contains("assert"), false);
    let mut best = all.first().map_or(text.len(), |first| before_its_comment(text, first));
    for (index, token) in all.iter().enumerate().take_while(|(_, token)| token.end() < due) {
        let Some((keyword, operand)) = token.directive() else {
            outline.feed(*token);
            continue;
        };
        let word = tokens(operand).next().map_or("", |word| word.text);
        depth = (depth + usize::from(keyword.starts_with("if"))).saturating_sub(usize::from(keyword == "endif"));
        let is_open = depth <= usize::from(is_guarded) && outline.scopes.is_empty() && outline.is_at_file_scope();
        match keyword {
            "include" if is_open && included(operand).is_some_and(|(name, _)| name == header) => return None,
            "include" => {
                let name = included(operand).map_or("", |(name, _)| name);
                owes_place |= (is_open || best < all[0].end()) && (!is_settled || is_header(name));
                is_settled |= can_settle && is_open && is_cxx_header(name);
            }
            "pragma" => owes_place |= word == "once",
            "define" | "undef" => owes_place |= is_guarded && index == 1 || is_configuration_macro(word),
            _ => {}
        }
        if is_open && std::mem::take(&mut owes_place) {
            best = token.end() + 1;
        }
    }
    Some(best)
}

/// Whether one `#if` holds the whole file.
fn is_guarded(all: &[Token]) -> bool {
    let mut depth = 0;
    let closes = |token: &Token| {
        let keyword = token.directive().map_or("", |(keyword, _)| keyword);
        depth += i32::from(keyword.starts_with("if")) - i32::from(keyword == "endif");
        depth == 0 || depth == 1 && keyword.starts_with("el")
    };
    all.len() > 1 && all.iter().position(closes) == Some(all.len() - 1)
}

/// The start of the first token's line, or of the `//` lines just above it unless they open the file.
fn before_its_comment(text: &str, first: &Token) -> usize {
    let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let line = text[..first.at].rfind('\n').map_or(start, |end| end + 1);
    let comment: usize =
        text[start..line].split_inclusive('\n').rev().take_while(|above| above.starts_with("//")).map(str::len).sum();
    match text[line..first.at].contains("*/") {
        true => start,
        false if line - comment == start => line,
        false => line - comment,
    }
}
