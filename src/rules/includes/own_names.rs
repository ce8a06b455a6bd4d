//! Whether the project has its own use for a name that a library has too. Then the error is an ordinary mistake,
//! and the library's function might take the call without a word.

use crate::diagnostics::Diagnostic;
use crate::source::outline::{Declaration, Form};
use crate::source::unit::{Step, Unit};

/// `file` is the text that `error` points into.
pub fn is_projects(written: &str, header: &str, error: &Diagnostic, file: Option<&str>, unit: &Unit) -> bool {
    let is_global = written.starts_with("::");
    let word = written.trim_start_matches("::");
    // Any declaration of these means the same, or clashes with the header aloud.
    if matches!(header, "cstdint" | "stdint.h" | "cstddef" | "stddef.h") {
        return false;
    }
    let could_be_meant = |declaration: &Declaration| match &declaration.class {
        None => !is_global || declaration.namespaces.is_empty(),
        Some(class) => {
            !is_global
                && file.is_some_and(|file| Unit::alone(up_to(word, error, file)).outline.may_see_members_of(class))
        }
    };
    let is_macro = |step: &Step| matches!(step, Step::Macro { name, body: Some(_), is_certain: true } if name == word);
    declarations(unit, word).any(could_be_meant)
        || unit.steps.iter().any(is_macro) && !unit.fallbacks.contains(word)
        || is_misspelt(word, error, unit)
}

fn declarations<'a>(unit: &'a Unit, word: &'a str) -> impl Iterator<Item = &'a Declaration> {
    unit.outline
        .declarations
        .iter()
        .filter(move |found| found.name == word && found.is_certain && found.form <= Form::Function)
}

/// The text before `word` on the error's line.
fn up_to<'a>(word: &str, error: &Diagnostic, file: &'a str) -> &'a str {
    let line = error.location.as_ref().map_or(0, |location| location.line as usize);
    let end: usize = file.split_inclusive('\n').take(line).map(str::len).sum();
    &file[..file[..end].rfind(word).unwrap_or(end)]
}

/// Written once, one slip away from a function of the project that nothing else calls.
fn is_misspelt(word: &str, error: &Diagnostic, unit: &Unit) -> bool {
    let count = |word: &str| unit.mentions.get(word).map_or(0, |mention| mention.count);
    let suggestion = error.fits::<2>("{}; did you mean '{}'").map(|[_, suggested]| suggested);
    let is_slip_from = |own: &Declaration| {
        // `xmalloc` and `Sleep` are wrappers, which call the real thing.
        let is_wrapper = own.name.ends_with(word) || own.name.eq_ignore_ascii_case(word);
        let is_meant = suggestion == Some(&own.name) || count(&own.name) == 1;
        own.class.is_none()
            && own.form == Form::Function
            && !is_wrapper
            && is_meant
            && strsim::osa_distance(&own.name, word) == 1
    };
    count(word) == 1
        && unit.outline.declarations.iter().filter(|own| own.name.len().abs_diff(word.len()) <= 1).any(is_slip_from)
}
