//! A function or operator of which only some overloads are declared.

use super::incomplete::type_named;
use super::starts;
use crate::diagnostics::{Diagnostic, fits};
use crate::rules::includes::excerpt::Written;
use crate::source::tokens::tokens;

/// Classes whose operator on built-in types is a member, and so is missing while they are incomplete.
const OPERATORS: [(&str, &str); 3] = [("std::ostream", "<<"), ("std::istream", ">>"), ("std::array", "[]")];
const BUILT_IN: [&str; 8] = ["bool", "char", "const", "double", "float", "int", "long", "unsigned"];

/// The left operand's class, where an operator that it surely has was not found.
pub fn operand(error: &Diagnostic) -> Option<String> {
    let of_gcc = || {
        error
            .fits("no match for 'operator{}' (operand types are '{}'{}and '{}'")
            .map(|[op, left, _, right]| [op, left, right])
    };
    let of_clang = || {
        let [left, _, right] = error.fits("invalid operands to binary expression ('{}'{}and '{}'")?;
        Some([error.source_line.as_ref()?.get(error.caret?..)?.get(..2)?, left, right])
    };
    let of_clang_index =
        || error.fits("type '{}'{}does not provide a subscript operator").map(|[left, _]| ["[]", left, "int"]);
    let of_nvcc = || {
        let [operator] = error.fits("no operator \"{}\" matches these operands")?;
        let template = format!("operand types are: {{}} {} {{}}", operator.trim_end_matches(']'));
        error.details.iter().find_map(|line| fits(line, &template)).map(|[left, right]| [operator, left, right])
    };
    let [operator, left, right] = of_gcc().or_else(of_clang).or_else(of_clang_index).or_else(of_nvcc)?;
    let is_built_in =
        tokens(right).all(|token| !token.is_word() || BUILT_IN.contains(&token.text) || token.text.ends_with("size_t"));
    type_named(left).filter(|class| is_built_in && OPERATORS.contains(&(class, operator)))
}

/// A call that found only the overloads which other headers bring, such as C's `remove`.
pub fn is_missing(error: &Diagnostic, name: &Written) -> bool {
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
