//! Just enough reading of C++ to find a name and the list in brackets after it.

use std::ops::Range;

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_name_part(c)).filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// The offset of each use of `name` as a whole word.
pub fn uses<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_whole =
        move |&at: &usize| !text[..at].ends_with(is_name_part) && !text[at + name.len()..].starts_with(is_name_part);
    text.match_indices(name).map(|(at, _)| at).filter(is_whole)
}

pub fn mentions(text: &str, name: &str) -> bool {
    uses(text, name).next().is_some()
}

/// The function's name in a mangled symbol: `gpu::blur` for `_ZN3gpu4blurEPf`. Any other symbol stays as it is.
pub fn function_name(symbol: &str) -> String {
    let Some(mangled) = symbol.strip_prefix("_Z") else { return symbol.to_owned() };
    let mut rest = mangled.trim_start_matches(['N', 'K', 'L']);
    let mut parts = Vec::new();
    while let Some(digits) = rest.find(|c: char| !c.is_ascii_digit())
        && let Some(part) = rest[..digits].parse().ok().and_then(|length: usize| rest[digits..].get(..length))
    {
        parts.push(part);
        rest = if mangled.starts_with('N') { &rest[digits + part.len()..] } else { "" };
    }
    if parts.is_empty() { symbol.to_owned() } else { parts.join("::") }
}

/// A source file with its comments blanked, so that lines and columns stay.
pub fn without_comments(mut code: Vec<u8>) -> String {
    let mut at = 0;
    while at < code.len() {
        let until = |end: &str| {
            memchr::memmem::find(&code[at + 2..], end.as_bytes()).map_or(code.len(), |found| at + 2 + found + end.len())
        };
        let end = match code[at..] {
            [b'/', b'/', ..] => until("\n"),
            [b'/', b'*', ..] => until("*/"),
            _ => {
                at += token_length(&code[at..]);
                continue;
            }
        };
        code[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        at = end;
    }
    String::from_utf8_lossy(&code).into_owned()
}

/// The length of the string or character literal that `code` starts with, else 1.
fn token_length(code: &[u8]) -> usize {
    let quote @ (b'"' | b'\'') = code[0] else { return 1 };
    let mut at = 1;
    while let Some(&byte) = code.get(at).filter(|byte| **byte != b'\n' && (quote == b'"' || at < 4)) {
        if byte == quote {
            return at + 1;
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    1
}

/// The items of the list that opens at the start of `text`, and the offset after its closing bracket.
/// `<` opens a list only where it touches a name and is closed, which tells templates from comparisons.
pub fn list(text: &str) -> Option<(Vec<&str>, usize)> {
    let bytes = text.as_bytes();
    let mut open: Vec<u8> = Vec::new();
    // Each comma, with the number of brackets open there. Those inside a `<` may turn out to be ours.
    let mut commas: Vec<(usize, usize)> = Vec::new();
    let mut at: usize = 0;
    loop {
        let before = at.checked_sub(1).map(|at| char::from(bytes[at]));
        match *bytes.get(at)? {
            bracket @ (b'(' | b'[' | b'{') => open.push(bracket),
            b'<' if before.is_none_or(is_name_part) && !matches!(bytes.get(at + 1), Some(b'<' | b'=')) => {
                open.push(b'<')
            }
            b'>' if before == Some('-') || open.last() != Some(&b'<') => {}
            b'>' | b')' | b']' | b'}' => {
                while bytes[at] != b'>' && open.last() == Some(&b'<') {
                    open.pop();
                }
                open.pop()?;
                if open.is_empty() {
                    break;
                }
                commas.retain(|&(_, depth)| depth <= open.len());
            }
            b',' => commas.push((at, open.len())),
            _ if open.is_empty() => return None,
            _ => {}
        }
        at += token_length(&bytes[at..]);
    }
    let ends = commas.iter().map(|&(comma, _)| comma).chain([at]);
    let items = ends.scan(0, |start, end| Some(text[std::mem::replace(start, end) + 1..end].trim()));
    Some((items.filter(|item| !item.is_empty()).collect(), at + 1))
}

/// `name(…)` or `name<…>(…)`.
pub struct Application<'a> {
    pub span: Range<usize>,
    pub items: Vec<&'a str>,
}

/// Every call or declaration of `name` in `code`.
pub fn applications<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = Application<'a>> {
    uses(code, name).filter_map(move |start| {
        let mut rest = code[start + name.len()..].trim_start();
        if rest.starts_with('<') && !rest.starts_with("<<<") {
            rest = rest[list(rest)?.1..].trim_start();
        }
        if rest.starts_with("<<<") {
            rest = rest.split_once(">>>")?.1.trim_start();
        }
        let (items, length) = list(rest).filter(|_| rest.starts_with('('))?;
        Some(Application { span: start..code.len() - rest.len() + length, items })
    })
}

/// The line that holds offset `at`, from 1.
pub fn line_of(code: &str, at: usize) -> u32 {
    1 + memchr::memchr_iter(b'\n', &code.as_bytes()[..at]).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> Option<Vec<&str>> {
        list(text).map(|(items, _)| items)
    }

    #[test]
    fn only_outer_commas_split() {
        let text = r#"(f(a, b), pair<int, int>{1, 2}, "x, )", ',', p->q) rest"#;
        assert_eq!(items(text).unwrap(), ["f(a, b)", "pair<int, int>{1, 2}", "\"x, )\"", "','", "p->q"]);
        assert_eq!(items("(a<b, c << 1, d)").unwrap(), ["a<b", "c << 1", "d"]);
        assert_eq!(items("()").unwrap(), [""; 0]);
        assert_eq!(items("(never closed"), None);
    }

    #[test]
    fn calls_are_found_past_template_and_launch_brackets() {
        let counts: Vec<_> = applications("run<A, B>(1); rerun(1); run<<<1, 2>>>(1, 2, 3); &run;", "run")
            .map(|call| call.items.len())
            .collect();
        assert_eq!(counts, [1, 3]);
    }
}
