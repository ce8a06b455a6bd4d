//! A log's repairs as a diff against the project, so that it can stop needing them.

mod include;
mod leftovers;
mod rename;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use similar::TextDiff;

use crate::log::{Outcome, Record};
use crate::prose::printable;
use crate::rules::SourceFix;

const NOT_PLAIN: &str = "the log's entry for it is not a plain name";

#[derive(Debug, Default)]
pub struct Patch {
    /// For `patch -p1` in the root.
    pub diff: Vec<u8>,
    /// What the diff does not cover, and what to do about it.
    pub unpatched: Vec<String>,
}

/// Bytes of a file to replace.
#[derive(Debug, PartialEq, Eq)]
struct Edit {
    range: std::ops::Range<usize>,
    text: String,
}

/// Only files under `root` are patched.
pub fn diff(records: &[Record], root: &Path) -> Result<Patch> {
    let root = root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
    let repairs: Vec<_> = records.iter().filter(|record| record.outcome == Outcome::Repaired).collect();
    let mut by_file: BTreeMap<PathBuf, BTreeSet<&SourceFix>> = BTreeMap::new();
    for (record, fix) in repairs.iter().flat_map(|record| record.source_fixes.iter().map(move |fix| (record, fix))) {
        let path = record.path(fix.file());
        by_file.entry(path.canonicalize().unwrap_or(path)).or_default().insert(fix);
    }
    let mut patch = Patch::default();
    for (path, fixes) in by_file {
        let fixes: Vec<_> = fixes.into_iter().collect();
        match file_diff(&path, &root, &fixes) {
            Ok(diff) => patch.diff.extend(diff),
            Err(why) => patch.unpatched.push(leftovers::file(&path, &why, &fixes)),
        }
    }
    patch.unpatched.extend(leftovers::repairs(&repairs, &root));
    patch.unpatched = patch.unpatched.iter().map(|line| printable(line)).collect();
    Ok(patch)
}

fn file_diff(path: &Path, root: &Path, fixes: &[&SourceFix]) -> Result<Vec<u8>, String> {
    let name = path.strip_prefix(root).map_err(|_| format!("it is outside {}", root.display()))?;
    let name = name.to_str().filter(|name| !name.contains(char::is_control)).ok_or("a diff cannot spell its name")?;
    let old = path.is_file().then(|| std::fs::read(path).ok()).flatten().ok_or("it cannot be read")?;
    let new = patched(&old, fixes)?;
    // A tab tells patch where a name with spaces ends.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mut diff = Vec::new();
    let lines = TextDiff::from_lines(&old, &new);
    let written =
        lines.unified_diff().header(&format!("a/{name}{end}"), &format!("b/{name}{end}")).to_writer(&mut diff);
    written.map(|()| diff).map_err(|error| error.to_string())
}

fn patched(bytes: &[u8], fixes: &[&SourceFix]) -> Result<Vec<u8>, &'static str> {
    let text = crate::source::file::as_text(bytes);
    let is_dot_h = fixes.iter().any(|fix| fix.file().ends_with(".h"));
    let (mut headers, mut edits) = (Vec::new(), Vec::new());
    for fix in fixes {
        match fix {
            SourceFix::Include { header, line, .. } => headers.push((header.as_str(), start_of_line(&text, *line))),
            SourceFix::Rename { old, new, line, .. } => {
                edits.extend(rename::edits(&text, start_of_line(&text, *line), old, new)?)
            }
        }
    }
    edits.extend(include::edits(&text, &headers, is_dot_h).ok_or(NOT_PLAIN)?);
    edits.sort_by(|a, b| (a.range.start, a.range.end, &a.text).cmp(&(b.range.start, b.range.end, &b.text)));
    edits.dedup();
    let (mut result, mut done) = (Vec::new(), 0);
    for edit in edits {
        if let Some(kept) = bytes.get(done..edit.range.start) {
            result.extend([kept, edit.text.as_bytes()].concat());
            done = edit.range.end;
        }
    }
    Ok([&result, &bytes[done..]].concat())
}

fn start_of_line(text: &str, line: u32) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `@` marks where `#include <cstdint>` belongs for a use on the line with `USE`.
    fn assert_included_at_mark(marked: &str) {
        let text = marked.replace('@', "");
        let line = text.lines().position(|line| line.contains("USE")).unwrap() as u32 + 1;
        let fix = SourceFix::Include { file: String::new(), line, header: "cstdint".into() };
        let ending = if text.contains('\r') { "\r\n" } else { "\n" };
        let result = String::from_utf8(patched(text.as_bytes(), &[&fix]).unwrap()).unwrap();
        assert_eq!(result, marked.replace('@', &format!("#include <cstdint>{ending}")));
    }

    #[test]
    fn an_include_joins_the_others_outside_conditions_and_scopes() {
        assert_included_at_mark("#include <a>\n#include \"b.h\" // why\n@\nUSE x;\n#include <c>\n");
        assert_included_at_mark("#include <a>\n@#ifdef X\n#include <b>\nUSE x;\n#endif\nint y;\n");
        assert_included_at_mark("#include <a>\n@namespace n {\n#include \"b.inc\"\nUSE x;\n}\n");
        assert_included_at_mark("#ifndef G\n#define G\n@\nUSE x;\n#endif\n");
        assert_included_at_mark("// Licence\n#pragma once\n@USE x;");
        assert_included_at_mark("/* Licence */\n\n@// About x.\nUSE x;");
    }

    #[test]
    fn an_include_follows_configuration_macros() {
        assert_included_at_mark("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n@USE x;\n");
        assert_included_at_mark("#include <stdio.h>\n#define _GLIBCXX_ASSERTIONS\n@#define max(a, b) a\nUSE x;\n");
    }

    #[test]
    fn line_ends_and_the_byte_order_mark_stay() {
        assert_included_at_mark("\u{feff}#include <a>\r\n@USE x;\r\n");
        assert_included_at_mark("\u{feff}@USE x;\r\n");
    }

    #[test]
    fn an_include_that_is_there_is_not_added_again() {
        assert_included_at_mark("#include <cstdint>\nUSE x;\n");
    }

    #[test]
    fn a_header_that_c_reads_too_gets_the_c_spelling() {
        let text = "#ifdef __cplusplus\nextern \"C\" {\n#endif\nuint8_t f(void);\n#ifdef __cplusplus\n}\n#endif\n";
        let fix = SourceFix::Include { file: String::new(), line: 4, header: "cstdint".into() };
        assert_eq!(patched(text.as_bytes(), &[&fix]).unwrap(), format!("#include <stdint.h>\n{text}").as_bytes());
    }

    #[test]
    fn c_can_still_read_what_it_could() {
        let added = |text: &str, header: &str| {
            let fix = SourceFix::Include { file: "a.h".into(), line: 1, header: header.into() };
            String::from_utf8(patched(text.as_bytes(), &[&fix]).unwrap()).unwrap().replace(text, "")
        };
        let both = "uint8_t x;\n#ifdef __cplusplus\nstd::string s;\n#endif\n";
        assert_eq!(added("typedef uint8_t byte;\n", "cstdint"), "#include <stdint.h>\n");
        assert_eq!(added(both, "string"), "#ifdef __cplusplus\n#include <string>\n#endif\n");
        assert_eq!(added("class A { uint8_t x; };\n", "cstdint"), "#include <cstdint>\n");
    }

    #[test]
    fn an_include_comes_before_the_projects_headers_once_the_library_is_configured() {
        assert_included_at_mark("#include <string>\n@#include \"tests_uint64_max.h\"\nUSE x;\n");
        assert_included_at_mark("#include <stddef.h>\n#include \"config.h\"\n@USE x;\n");
    }

    #[test]
    fn a_name_in_a_using_declaration_is_not_renamed() {
        let fix = SourceFix::Rename { file: String::new(), line: 2, old: "a::Sum".into(), new: "b::plus<>".into() };
        assert!(patched(b"using a::Sum;\nauto s = a::Sum(), t = Sum();", &[&fix]).unwrap_err().contains("using"));
    }

    #[test]
    fn a_rename_keeps_one_leading_qualifier() {
        let fix = SourceFix::Rename { file: String::new(), line: 1, old: "a::Sum".into(), new: "::b::plus<>".into() };
        assert_eq!(patched(b"f(::a :: Sum(), a::Sum())", &[&fix]).unwrap(), b"f(::b::plus<>(), ::b::plus<>())");
    }

    #[test]
    fn a_rename_touches_code_alone() {
        let text = b"#define SYNC old()\nvoid f() { old(); /* old \xe9 */ puts(\"old\"); older(); a.old(); n::old(); }\n#undef old\n";
        let fix = SourceFix::Rename { file: String::new(), line: 1, old: "old".into(), new: "new_".into() };
        let expected = b"#define SYNC new_()\nvoid f() { new_(); /* old \xe9 */ puts(\"old\"); older(); a.old(); n::old(); }\n#undef old\n";
        assert_eq!(patched(text, &[&fix]).unwrap(), expected);
    }
}
