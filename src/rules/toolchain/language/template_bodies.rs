use crate::diagnostics::Diagnostic;
use crate::rules::{Docs, Draft, Failure, Finding, Reach, Repair, Rule};

pub static RULE: Rule = Rule {
    id: "template-body-checks",
    docs: Docs {
        summary: "A newer compiler rejects a template that earlier ones did not look into",
        symptom: "error: 'struct Ring<T>' has no member named 'tail' [-Wtemplate-body]",
        cause: "GCC 15 checks the members of a template before it is used, and clang 19 wants an argument list after `template`.",
        versions: "GCC 15 and later; clang 19 and later.",
        action: "Adds `-Wno-template-body` or `-Wno-missing-template-arg-list-after-template-kw`.",
        safety: "The same code is generated, and a faulty template is still an error once it is instantiated. Undeclared names \
                 and syntax errors, which every GCC rejects, are left alone.",
        upstream: "Correct or delete the unused member; write `template get<>(…)`.",
    },
    recognise,
    repair: Some(Repair::by_default(Reach::Source, apply)),
};

const GCC_CHECK: &str = "template-body";
const CLANG_CHECK: &str = "missing-template-arg-list-after-template-kw";

/// What GCC 14 and 15 began to report before instantiation.
const NEW_IN_GCC: &[&str] = &[
    "has no member named",
    "is not a member of",
    "no type named",
    "of read-only ",
    "invalid use of incomplete type",
    "in assignment",
    "no match for 'operator=",
    "invalid conversion from",
    "discards qualifiers",
    "no matching function for call to",
    "lvalue required",
];

fn recognise(error: &Diagnostic, _: &Failure) -> Option<Finding> {
    let check = error.flag.as_deref()?.strip_prefix("-W")?;
    let place = error.location.as_ref()?;
    let is_in_namespace = || error.undeclared().is_some_and(|missing| !missing.scope.contains('<'));
    let (cause, fix) = match check {
        GCC_CHECK if NEW_IN_GCC.iter().any(|words| error.message.contains(words)) && !is_in_namespace() => (
            format!("GCC 15 and later check the template at {place} even if nothing instantiates it"),
            format!("correct it; or, if it is never used, add -Wno-{check}"),
        ),
        CLANG_CHECK => (
            format!("clang 19 and later want an argument list after the template keyword at {place}"),
            format!("write <> after the name, or add -Wno-{check}"),
        ),
        _ => return None,
    };
    Some(Finding::new(cause, fix).repairable_with([check]))
}

fn apply(draft: &mut Draft, checks: &[String]) -> Option<String> {
    let known = [GCC_CHECK, CLANG_CHECK].into_iter().find(|known| checks.iter().any(|check| check == known))?;
    draft.command.append_host(format!("-Wno-{known}"));
    Some(format!("added -Wno-{known}, so that templates are checked as before"))
}
