//! Errors that each new standard gives to code written for the one before.

use crate::diagnostics::Diagnostic;

#[rustfmt::skip]
const ALLOCATOR_MEMBERS: &[&str] =
    &["construct", "destroy", "rebind", "address", "max_size", "pointer", "const_pointer", "reference", "const_reference"];

pub fn cxx17_breaks(error: &Diagnostic) -> bool {
    let is_std_byte = || error.notes.iter().any(|note| note.message.contains("std::byte"));
    error.message.starts_with("ISO C++17 does not allow")
        || error.message.ends_with("is forbidden in C++17")
        || error.message == "reference to 'byte' is ambiguous" && is_std_byte()
}

pub fn cxx20_breaks(error: &Diagnostic) -> bool {
    let says = |words| error.message.contains(words);
    let starts = |words| error.message.starts_with(words);
    lacks_allocator_member(error)
        || is_no_longer_an_aggregate(error)
        || error.fits("expected {} before '{}'").is_some_and(|[_, word]| matches!(word, "concept" | "requires"))
        || error.fits("call of overloaded '{}(").is_some_and(|[name]| matches!(name, "lerp" | "midpoint"))
        || starts("no match for 'operator>>'") && says("stream") && error.message.ends_with("and 'char*')")
        || (says("convert") || says("conversion from")) && says("'const char8_t")
        || starts("use of deleted function") && says("operator<<") && says("char8_t")
}

fn lacks_allocator_member(error: &Diagnostic) -> bool {
    let member_then_class =
        ["no type named '{}' in '{}'", "no class template named '{}' in '{}'", "'{}' in '{}' does not name"];
    let lookup = error.fits("'{}' has no member named '{}'").map(|[class, member]| [member, class]);
    let is_allocator = |class: &str| {
        class.trim_start_matches("class ").starts_with("std::allocator<")
            || error.message.contains("{aka 'class std::allocator<")
    };
    let passes_a_hint = error.fits("no matching function for call to 'std::allocator<{}>::allocate({})'");
    lookup
        .or(error.fits_any(&member_then_class))
        .is_some_and(|[member, class]| ALLOCATOR_MEMBERS.contains(&member) && is_allocator(class))
        || passes_a_hint.is_some_and(|[_, arguments]| arguments.matches(',').count() == 1)
}

/// Until C++20 a class whose constructors were all defaulted or deleted could be initialised member by member.
fn is_no_longer_an_aggregate(error: &Diagnostic) -> bool {
    let is_trivial = |line: &&str| ["=default", "=delete"].iter().any(|words| line.replace(' ', "").contains(words));
    let is_implicit = |line: &&str| ["struct ", "class "].iter().any(|word| line.trim_start().starts_with(word));
    let candidates = || {
        error
            .notes
            .iter()
            .filter_map(|note| note.source_line.as_deref())
            .filter(|line| Some(*line) != error.source_line.as_deref() || is_trivial(line))
    };
    error.fits::<1>("no matching function for call to '{}(<brace-enclosed initializer list>)'").is_some()
        && candidates().any(|line| is_trivial(&line))
        && candidates().all(|line| is_trivial(&line) || is_implicit(&line))
}

pub fn c23_breaks(error: &Diagnostic) -> bool {
    let has_empty_list =
        |note: &Diagnostic| note.source_line.as_ref().is_some_and(|line| line.replace(' ', "").contains("()"));
    let was_unprototyped =
        error.message.contains("; expected 0, have") || error.message.starts_with("conflicting types for");
    error.notes.iter().any(|note| note.message.contains("is a keyword with '-std=c23' onwards"))
        || was_unprototyped && error.notes.iter().any(has_empty_list)
}
