//! A class that some header declares, and only its own header defines.

use super::{starts, without_inline_namespaces};
use crate::diagnostics::Diagnostic;
use crate::rules::includes::cuda_libraries;
use crate::rules::includes::excerpt::{Written, paths};
use crate::source::names::{self, Kind};
use crate::source::tokens::tokens;

pub fn is_about_incomplete_type(error: &Diagnostic) -> bool {
    let phrases = ["incomplete", "undefined template", "undefined type", "storage size of"];
    !starts(error, &["static", "#error"]) && phrases.iter().any(|phrase| error.message.contains(phrase))
}

/// The class that a compiler's spelling of a type names, under its usual alias.
pub fn type_named(spelling: &str) -> Option<String> {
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

/// The class that the error or its notes name.
pub fn told(error: &Diagnostic) -> Option<String> {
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
pub fn is_untold(error: &Diagnostic, name: &Written) -> bool {
    let lacks_type = error.message.matches(['\'', '"']).count() <= 3 && !error.message.contains("::");
    let is_declared = name.previous() == "struct" || starts(error, &["incomplete type is not allowed"]);
    lacks_type
        && is_declared
        && name.line == 0
        && (is_declared_ahead(&name.path) || is_declared_ahead(&format!("std::{}", name.path)))
}
