//! Names in any text: code, a quoted line or a compiler's message.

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

/// Whether this part of a qualified name is one that compilers print and people leave out: `__cxx11`, `_V2`.
pub fn is_inline_namespace(part: &str) -> bool {
    ["__", "_V", "THRUST_", "CUB_"].iter().any(|prefix| part.starts_with(prefix))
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
