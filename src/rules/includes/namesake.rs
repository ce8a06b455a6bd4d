//! A function with a standard name in a header of the project that the file does not include. The missing line may be
//! that header's, and the library's function would take the call without a word.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bstr::ByteSlice;
use walkdir::WalkDir;

use super::excerpt::Written;
use crate::source::file::read_text;
use crate::source::lists::{Application, applications};
use crate::source::outline::{Declaration, Form};
use crate::source::search::Search;
use crate::source::tokens::without_comments;
use crate::source::unit::Unit;
use crate::source::words::{identifiers, mentions};
use crate::source::{names, project};
use crate::toolchain::Toolchain;

const DEEPEST: usize = 2;
const MOST_ENTRIES: usize = 1000;
const MOST_BYTES: usize = 8 << 20;
#[rustfmt::skip]
const BUILT_IN: &[&str] = &["auto", "bool", "char", "double", "float", "int", "long", "short", "signed", "std", "unsigned", "void"];

type Headers = Arc<[(PathBuf, String)]>;

/// The header, if one declares a function that this call could mean. `before` is the file's text up to the call.
pub fn header_of(written: &Written, before: &str, unit: &Unit, toolchain: Toolchain) -> Option<PathBuf> {
    let name = written.path.trim_start_matches("::");
    if name.contains("::") || written.next() != "(" {
        return None;
    }
    let is_visible = |found: &Declaration| {
        let is_opened = || {
            unit.outline.used_namespaces.contains(&found.namespaces.join("::"))
                || Unit::alone(before).outline.namespaces().starts_with(&found.namespaces)
        };
        found.namespaces.is_empty() || name == written.path && is_opened()
    };
    let is_function = |found: &Declaration| {
        found.name == name && found.form == Form::Function && found.class.is_none() && found.is_certain
    };
    let offers_it = |text: &str| {
        let code = without_comments(text.into());
        // A prototype with C's linkage names the same symbol as the library's does.
        let is_c = unit.is_c || text.contains("extern \"C\"");
        let is_other = |found: &Application| !is_c || code[found.span.end..].trim_start().starts_with('{');
        applications(&code, name).any(|found| is_other(&found) && takes(&found, written, &code, unit))
            && Unit::alone(text).outline.declarations.iter().any(|found| is_function(found) && is_visible(found))
    };
    let headers = nearby_headers(unit, toolchain);
    let mut unread = headers.iter().filter(|(path, text)| text.as_bytes().contains_str(name) && !unit.has_read(path));
    unread
        .find(|(path, text)| offers_it(text) && !is_for_another_system(path, text, toolchain))
        .map(|(path, _)| path.clone())
}

/// Stand-ins for what another system lacks: the project includes the header under an `#if`, or it needs Windows.
fn is_for_another_system(header: &Path, text: &str, toolchain: Toolchain) -> bool {
    let name = header.file_name().unwrap_or_default().to_string_lossy();
    let names_it = |text: &str| text.lines().any(|line| line.trim_start().starts_with('#') && mentions(line, &name));
    text.to_ascii_lowercase().contains("<windows.h>") || project::texts(toolchain).any(|(_, text)| names_it(&text))
}

/// By number, and by type as far as that shows: no call passes a type that its file never names.
fn takes(function: &Application, call: &Written, header: &str, unit: &Unit) -> bool {
    let is_at_hand = |parameter: &&str| {
        identifiers(parameter).find(|word| !matches!(*word, "const" | "struct" | "volatile")).is_none_or(|word| {
            BUILT_IN.contains(&word)
                || unit.mentions.contains_key(word)
                || !names::entries(word).is_empty()
                || ["class", "typename"]
                    .iter()
                    .any(|keyword| [',', '>'].iter().any(|end| header.contains(&format!("{keyword} {word}{end}"))))
        })
    };
    let parameters = || function.items.iter().filter(|item| **item != "void");
    let required = parameters().filter(|item| !item.contains('=') && !item.contains("...")).count();
    let most = if parameters().any(|item| item.contains("...")) { usize::MAX } else { parameters().count() };
    let given = call.arguments().iter().filter(|argument| !argument.is_empty()).count();
    (required..=most).contains(&given) && parameters().all(is_at_hand)
}

/// Those beside the source and in the project's include folders. Every error asks, so the last answer is kept.
fn nearby_headers(unit: &Unit, toolchain: Toolchain) -> Headers {
    static LAST: Mutex<Option<(PathBuf, Headers)>> = Mutex::new(None);
    let Ok(mut last) = LAST.lock() else { return Headers::default() };
    last.take_if(|(source, _)| *source != unit.source);
    Arc::clone(&last.get_or_insert_with(|| (unit.source.clone(), read_headers(&unit.source, toolchain))).1)
}

fn read_headers(source: &Path, toolchain: Toolchain) -> Headers {
    let search = Search::of(toolchain);
    let beside = source.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let walk = |folder| WalkDir::new(folder).max_depth(DEEPEST).sort_by_file_name().into_iter().flatten();
    let is_header = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ["h", "hh", "hpp", "hxx", "cuh"].iter().any(|known| ending == *known))
    };
    let entries = std::iter::once(beside).chain(search.own_folders()).flat_map(walk).take(MOST_ENTRIES);
    let headers = entries.map(|entry| entry.into_path()).filter(is_header);
    let mut bytes = 0;
    let is_within_limit = |(_, text): &(PathBuf, String)| {
        bytes += text.len();
        bytes <= MOST_BYTES
    };
    headers.filter_map(|path| Some((path.clone(), read_text(&path)?))).take_while(is_within_limit).collect()
}
