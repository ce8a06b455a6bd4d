//! What a diff cannot hold, with what to do instead.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::command::{Arg, Command, Compiler, shell_line};
use crate::log::Record;
use crate::prose::some_of;
use crate::rules::{SourceFix, add_new};
use crate::shims::store::digest;

const MOST_FILES_SHOWN: usize = 3;

pub fn file(path: &Path, why: &str, fixes: &[&SourceFix]) -> String {
    let mut changes = Vec::new();
    add_new(
        &mut changes,
        fixes.iter().map(|fix| match fix {
            SourceFix::Include { header, .. } => format!("#include <{header}> (or the flag -include {header})"),
            SourceFix::Rename { old, new, .. } => format!("{new} in place of {old}"),
        }),
    );
    format!("not patched: {}: {why}; it needs {}", path.display(), changes.join(", "))
}

/// One line for each way that files were repaired that no change to a source stands for.
pub fn repairs(records: &[&Record], root: &Path) -> Vec<String> {
    let mut groups: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
    for record in records {
        let unfixed: Vec<_> =
            record.subjects.iter().filter(|subject| !is_fixed(subject, record)).map(String::as_str).collect();
        let path = record.path(&record.file);
        let advice = match (&record.source_fixes[..], &unfixed[..]) {
            ([], _) if !record.fix.is_empty() => record.fix.clone(),
            ([], []) => format!("see `cudashim rules {}`", record.rule),
            (_, []) => continue,
            _ => format!("{}; see `cudashim rules {}`", unfixed.join(", "), record.rule),
        };
        let files = groups.entry((&record.rule, advice + &flags(record))).or_default();
        files.insert(path.strip_prefix(root).unwrap_or(&path).display().to_string());
    }
    let line = |((rule, advice), files): ((&String, String), BTreeSet<String>)| {
        format!("not patched: {} [{rule}]: {advice}", some_of(files, MOST_FILES_SHOWN, ", "))
    };
    groups.into_iter().map(line).collect()
}

fn is_fixed(subject: &str, record: &Record) -> bool {
    record.source_fixes.iter().any(|fix| match fix {
        SourceFix::Include { header, .. } => subject.contains(header),
        SourceFix::Rename { old, .. } => subject.split(' ').any(|word| word == old),
    })
}

/// It switches on a part of our headers, or names one of them or a folder of ours, which is named after its content.
fn is_ours(arg: &Arg) -> bool {
    let is_digest = |part: &str| part.len() == digest([]).len() && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_for_ours = arg.text().starts_with("CUDASHIM_") || arg.text() == "-wrapper";
    is_for_ours
        || arg.name() == "-include" && arg.text().starts_with("cudashim")
        || arg.text().split(['/', '=']).any(is_digest)
}

/// How the repaired command's flags differ, less those that mean nothing without our own files.
fn flags(record: &Record) -> String {
    let parse = |words: &[String]| {
        Command::parse(Compiler::named(words.first().map_or("", String::as_str)), words.iter().skip(1))
    };
    let (before, after) = (parse(&record.before), parse(&record.after));
    let only_in = |one: &Command, other: &Command| {
        let differing = one.args().iter().filter(|arg| !other.args().contains(arg) && !is_ours(arg));
        shell_line(&differing.flat_map(Arg::words).collect::<Vec<_>>())
    };
    let changes = [("add", only_in(&after, &before)), ("drop", only_in(&before, &after))];
    changes.iter().filter(|(_, flags)| !flags.is_empty()).map(|(verb, flags)| format!("; {verb} {flags}")).collect()
}
