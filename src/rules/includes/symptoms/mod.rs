//! From an error to the names whose header may be lost. Many errors do not name them.

mod incomplete;
mod overloads;
mod syntax;

pub use incomplete::is_about_incomplete_type;

use super::excerpt::Written;
use crate::diagnostics::Diagnostic;
use crate::source::words::is_inline_namespace;

/// The names that the error casts doubt on, given those written around it.
pub fn suspects<'a>(error: &Diagnostic, written: &[Written<'a>]) -> Vec<Written<'a>> {
    let by_shape =
        |fits: &dyn Fn(&Written) -> bool| written.iter().filter(|name| fits(name)).cloned().collect::<Vec<_>>();
    let named = |path: String| vec![Written { path, ..Written::default() }];
    if error.message.ends_with("is undefined in device code") {
        Vec::new()
    } else if let Some(name) = undeclared(error, written) {
        vec![name]
    } else if let Some(name) = syntax::implied(error) {
        vec![name]
    } else if let Some(name) = overloads::operand(error) {
        named(name)
    } else if is_about_incomplete_type(error) {
        incomplete::told(error).map_or_else(|| by_shape(&|name| incomplete::is_untold(error, name)), named)
    } else {
        by_shape(&|name| syntax::is_misread(error, name) || name.line == 0 && overloads::is_missing(error, name))
    }
}

fn starts(error: &Diagnostic, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| error.message.starts_with(beginning))
}

const NOT_A_TEMPLATE_OR_NAMESPACE: &[&str] = &[
    "'{}' is not a namespace-name",
    "'{}' is not a class template",
    "unknown template name '{}'",
    "explicit specialization of undeclared template struct '{}'",
    "expected type-specifier before '{}'",
    "member '{}' cannot have template arguments",
    "{} is not a template",
];

fn undeclared<'a>(error: &Diagnostic, written: &[Written<'a>]) -> Option<Written<'a>> {
    let unscoped = || error.fits_any(NOT_A_TEMPLATE_OR_NAMESPACE).map(|[name]| ("", name));
    let (scope, word) = error.undeclared().map(|found| (found.scope, found.name)).or_else(unscoped)?;
    let has_word = |name: &&Written| name.line == 0 && name.path.split("::").any(|part| part == word);
    let mut name =
        written.iter().filter(has_word).min_by_key(|name| name.is_at_caret != Some(true)).cloned().unwrap_or_default();
    // The compiler sees through aliases and macros, but stops at the first part that it lacks.
    let rest: Vec<_> = name.path.split("::").skip_while(|part| *part != word).skip(1).collect();
    if !scope.is_empty() {
        let scope = without_inline_namespaces(scope);
        (name.path, name.found_parts) = ([&[&scope, word], &rest[..]].concat().join("::"), scope.split("::").count());
    } else if name.path.is_empty() {
        name.path = word.to_owned();
    }
    // What follows a template that went unread, as in `numeric_limits<int>::max`, only looks global.
    let only_looks_global = name.previous() == ">" && name.path.starts_with("::");
    (!only_looks_global).then_some(name)
}

/// `std::__cxx11::basic_string` and `thrust::THRUST_200802_SM_800_NS::pair` as people write them.
fn without_inline_namespaces(path: &str) -> String {
    path.split("::").filter(|part| !is_inline_namespace(part)).collect::<Vec<_>>().join("::")
}
