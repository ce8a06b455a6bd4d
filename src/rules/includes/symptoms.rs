//! From an error to the names whose header may be lost. Many errors do not name them.

use super::cuda_libraries;
use super::excerpt::{Written, paths};
use super::names::{self, Kind};
use super::source::tokens::tokens;
use crate::diagnostics::Diagnostic;

/// The names that the error casts doubt on, given those written around it.
pub fn suspects<'a>(error: &Diagnostic, written: &[Written<'a>]) -> Vec<Written<'a>> {
    let by_shape =
        |fits: &dyn Fn(&Written) -> bool| written.iter().filter(|name| fits(name)).cloned().collect::<Vec<_>>();
    let named = |path: String| vec![Written { path, ..Written::default() }];
    if error.message.ends_with("is undefined in device code") {
        Vec::new()
    } else if let Some(name) = undeclared(error, written) {
        vec![name]
    } else if let Some(name) = implied(error) {
        named(name.to_owned())
    } else if is_about_incomplete_type(error) {
        incomplete_type(error).map_or_else(|| by_shape(&|name| is_untold_incomplete(error, name)), named)
    } else {
        by_shape(&|name| is_misread(error, name) || name.line == 0 && is_missing_overload(error, name))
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
    let is_inline = |part: &&str| ["__", "_V", "THRUST_", "CUB_"].iter().any(|prefix| part.starts_with(prefix));
    path.split("::").filter(|part| !is_inline(part)).collect::<Vec<_>>().join("::")
}

/// Syntax that needs a header though it spells none of its names.
fn implied(error: &Diagnostic) -> Option<&'static str> {
    let operands = error.details.iter().find_map(|line| line.strip_prefix("operand types are: "));
    let operands = operands.and_then(|both| both.split_once(" << ").or(both.split_once(" >> ")).map(<[_; 2]>::from));
    let wordings = [
        "no match for 'operator<<' (operand types are '{}'{}and '{}'",
        "no match for 'operator>>' (operand types are '{}'{}and '{}'",
        "invalid operands to binary expression ('{}'{}and '{}'",
    ];
    let is_built_in = |kind: &str| {
        let words = ["const", "char", "int", "long", "unsigned", "double", "float", "bool"];
        tokens(kind).filter(|token| token.is_word()).all(|token| words.contains(&token.text))
    };
    let is_shift = error.source_line.as_ref().is_none_or(|line| line.contains("<<") || line.contains(">>"));
    match operands.or(error.fits_any(&wordings).map(|[left, _, right]| [left, right])) {
        Some([left, right]) if is_shift && is_built_in(right) => match type_named(left)?.as_str() {
            "std::ostream" if !error.message.contains("operator>>") => Some("std::ostream"),
            "std::istream" if !error.message.contains("operator<<") => Some("std::istream"),
            _ => None,
        },
        _ if starts(
            error,
            &["must '#include <typeinfo>'", "you need to include <typeinfo>", "<typeinfo> must be included"],
        ) =>
        {
            Some("std::type_info")
        }
        _ if starts(
            error,
            &[
                "deducing from brace-enclosed initializer list requires",
                "cannot deduce type of initializer list because",
            ],
        ) =>
        {
            Some("std::initializer_list")
        }
        _ if starts(
            error,
            &[
                "no matching function for call to 'operator new(sizetype, ",
                "no matching 'operator new' function for non-allocating",
            ],
        ) =>
        {
            Some("std::nothrow").filter(|_| error.message.contains(['*', '<']))
        }
        _ if starts(
            error,
            &[
                "no match for 'operator[]' (operand types are 'const std::array<",
                "no match for 'operator[]' (operand types are 'std::array<",
            ],
        ) =>
        {
            Some("std::array").filter(|_| error.message.ends_with("int')") || error.message.ends_with("int'})"))
        }
        _ => None,
    }
}

pub fn is_about_incomplete_type(error: &Diagnostic) -> bool {
    let phrases = ["incomplete", "undefined template", "undefined type", "storage size of"];
    !starts(error, &["static", "#error"]) && phrases.iter().any(|phrase| error.message.contains(phrase))
}

/// The class that a compiler's spelling of a type names, under its usual alias.
fn type_named(spelling: &str) -> Option<String> {
    let spelling = spelling.rsplit_once(")::").map_or(spelling, |(_, local)| local);
    let all: Vec<_> = tokens(spelling).filter(|token| !matches!(token.text, "static" | "constexpr")).collect();
    let path: String = all[paths(&all).into_iter().next()?].iter().map(|token| token.text).collect();
    let is_member = spelling.rsplit_once('>').is_some_and(|(_, rest)| rest.starts_with("::"));
    (!is_member).then(|| without_inline_namespaces(&path).replace("std::basic_", "std::"))
}

/// Whether other headers may declare it without defining it. A trait is incomplete for want of a specialisation.
fn is_declared_ahead(name: &str) -> bool {
    let is_trait =
        ["hash", "formatter", "_traits", "_size", "_element", "_alternative"].iter().any(|end| name.ends_with(end));
    let is_class = |entry: &names::Entry| match entry.kind {
        Kind::Type | Kind::Template => name.starts_with("std::") && entry.header(false) != Some("type_traits"),
        kind => kind == Kind::Struct,
    };
    !is_trait && (cuda_libraries::is_theirs(name) || names::entries(name).iter().any(is_class))
}

fn incomplete_type(error: &Diagnostic) -> Option<String> {
    let declarations = error.notes.iter().filter(|note| starts(note, &["declaration of", "forward declaration of"]));
    let names_a_variable = starts(error, &["field '", "function \"", "storage size", "'"]);
    let quoted = error.message.split(['\'', '"']).skip(1).step_by(2).skip(usize::from(names_a_variable));
    let noted = declarations.filter_map(|note| note.message.split('\'').nth(1));
    // nvcc 12.0 shows the type only among the arguments of the template that holds it.
    let instantiation = error.details.first().filter(|_| error.message == "incomplete type is not allowed");
    let arguments = instantiation
        .into_iter()
        .flat_map(|line| line.split('=').skip(1))
        .filter(|text| text.starts_with("std::array<"));
    quoted.chain(noted).chain(arguments).filter_map(type_named).find(|name| is_declared_ahead(name))
}

/// C's errors and those of nvcc 12.0 leave out the type.
fn is_untold_incomplete(error: &Diagnostic, name: &Written) -> bool {
    let is_untold = error.message.matches(['\'', '"']).count() <= 3 && !error.message.contains("::");
    let is_declared = name.previous() == "struct" || starts(error, &["incomplete type is not allowed"]);
    is_untold
        && is_declared
        && name.line == 0
        && (is_declared_ahead(&name.path) || is_declared_ahead(&format!("std::{}", name.path)))
}

/// A syntax error that an unknown name in just this place gives.
fn is_misread(error: &Diagnostic, name: &Written) -> bool {
    let (previous, is_here) = (name.previous(), name.line == 0 && name.is_at_caret != Some(false));
    let is_type = name
        .after
        .first()
        .is_some_and(|next| next.is_word() || matches!(next.text, "<" | "*" | "&" | "&&" | ")" | ","));
    if starts(
        error,
        &[
            "found ':' in nested-name-specifier",
            "use of enum '",
            "expected identifier before ':'",
            "expected unqualified-id before ':'",
            "expected an identifier",
        ],
    ) {
        previous == ":" && name.line >= 0 && name.before.iter().rev().take(5).any(|token| token.text == "enum")
    } else if starts(error, &["expected class-name before", "expected template-name before '<'"]) {
        name.line <= 0
            && matches!(previous, "public" | "protected" | "private" | "virtual" | ":")
            && matches!(name.next(), "{" | "," | "<")
    } else if starts(error, &["expected class name", "not a class or struct name"]) {
        is_here && matches!(previous, "public" | "protected" | "private" | "virtual" | ":" | ",")
    } else if starts(error, &["expected namespace name", "name must be a namespace name"]) {
        name.line == 0 && matches!(previous, "namespace" | "=")
    } else if starts(
        error,
        &["qualified name is not allowed", "name followed by \"::\" must be a class or namespace name"],
    ) {
        is_here && name.path.contains("::")
    } else if starts(error, &["expected type-specifier", "expected a type specifier", "expected an operator"]) {
        is_here && matches!(previous, "new" | "operator" | "=" | "(" | "<")
    } else if name.path.starts_with("PRI") || name.path.starts_with("SCN") {
        name.line == 0 && previous.ends_with('"') && starts(error, &["expected"])
            || error.message.ends_with(&format!("before '{}'", name.path))
    } else {
        // A constructor's first parameter.
        let stops_after_it = error.fits("expected ')' before '{}'") == Some([name.next()]);
        let is_definition = starts(error, &["expected constructor, destructor, or type conversion before '('"]);
        previous == "(" && is_type && name.line >= 0 && (stops_after_it || is_definition)
    }
}

/// A call that found only the overloads which other headers bring, such as C's `remove`.
fn is_missing_overload(error: &Diagnostic, name: &Written) -> bool {
    let word = name.path.strip_prefix("std::").unwrap_or(&name.path);
    let no_match = error.fits_any(&[
        "no matching function for call to '{}(",
        "no matching function for call to '{}'",
        "no instance of overloaded function \"std::{}\"",
        "no instance of function template \"std::{}\"",
    ]);
    let lacks_it = no_match == Some([word]) && !error.notes.iter().any(|note| note.file().ends_with("stl_algo.h"));
    let took_a_path = starts(error, &["too many arguments"])
        || error.message.ends_with("to 'const char*'")
        || error.message.contains("\"const char *\"");
    match (word, &name.arguments()[..]) {
        ("remove", [_, _, _]) => lacks_it || took_a_path,
        ("find" | "move", [_, _, _]) => lacks_it,
        ("min" | "max", [[first, ..], ..]) => lacks_it && first.text == "{",
        _ => false,
    }
}
