//! Syntax errors that a lost include gives.

use super::starts;
use crate::diagnostics::Diagnostic;
use crate::rules::includes::excerpt::Written;

/// Syntax that needs a header though it spells none of its names: the wording, what is written, the header.
const IMPLIED: &[(&str, &str, &str)] = &[
    ("must '#include <typeinfo>'", "typeid", "typeinfo"),
    ("you need to include <typeinfo>", "typeid", "typeinfo"),
    ("<typeinfo> must be included", "typeid", "typeinfo"),
    ("no matching function for call to 'operator new(sizetype, void*", "new", "new"),
    ("no matching 'operator new' function for non-allocating", "new", "new"),
    ("deducing from brace-enclosed initializer list requires", "std::initializer_list", "initializer_list"),
    ("cannot deduce type of initializer list because", "std::initializer_list", "initializer_list"),
];

const ENUM_BASE: &[&str] = &[
    "found ':' in nested-name-specifier",
    "use of enum '",
    "expected identifier before ':'",
    "expected unqualified-id before ':'",
    "expected an identifier",
];
const AFTER_BASE_CLASS: &[&str] = &["expected class-name before", "expected template-name before '<'"];
const AT_BASE_CLASS: &[&str] = &["expected class name", "not a class or struct name"];
const NAMESPACE: &[&str] = &["expected namespace name", "name must be a namespace name"];
const QUALIFIED: &[&str] =
    &["qualified name is not allowed", "name followed by \"::\" must be a class or namespace name"];
const TYPE: &[&str] = &["expected type-specifier", "expected a type specifier", "expected an operator"];
const CONSTRUCTOR: &[&str] = &["expected constructor, destructor, or type conversion before '('"];

pub fn implied(error: &Diagnostic) -> Option<Written<'static>> {
    let (_, path, header) = IMPLIED.iter().find(|(wording, ..)| error.message.starts_with(wording))?;
    Some(Written { path: (*path).to_owned(), header: Some(header), ..Written::default() })
}

/// Whether an unknown name in just this place gives this error.
pub fn is_misread(error: &Diagnostic, name: &Written) -> bool {
    let (previous, next) = (name.previous(), name.next());
    let is_here = name.line == 0 && name.is_at_caret != Some(false);
    let is_base = matches!(previous, "public" | "protected" | "private" | "virtual" | ":");
    if starts(error, ENUM_BASE) {
        previous == ":" && name.line >= 0 && name.before.iter().rev().take(5).any(|token| token.text == "enum")
    } else if starts(error, AFTER_BASE_CLASS) {
        name.line <= 0 && is_base && matches!(next, "{" | "," | "<")
    } else if starts(error, AT_BASE_CLASS) {
        is_here && (is_base || previous == ",")
    } else if starts(error, NAMESPACE) {
        name.line == 0 && matches!(previous, "namespace" | "=")
    } else if starts(error, QUALIFIED) {
        is_here && name.path.contains("::")
    } else if starts(error, TYPE) {
        is_here && matches!(previous, "new" | "operator" | "=" | "(" | "<")
    } else if name.path.starts_with("PRI") || name.path.starts_with("SCN") {
        name.line == 0 && previous.ends_with('"') && starts(error, &["expected"])
            || error.message.ends_with(&format!("before '{}'", name.path))
    } else {
        // A constructor's first parameter.
        let is_type =
            name.after.first().is_some_and(|next| next.is_word()) || matches!(next, "<" | "*" | "&" | "&&" | ")" | ",");
        let stops_after_it = error.fits("expected ')' before '{}'") == Some([next]);
        previous == "(" && is_type && name.line >= 0 && (stops_after_it || starts(error, CONSTRUCTOR))
    }
}
