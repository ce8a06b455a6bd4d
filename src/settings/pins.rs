//! Repairs that the config file applies to a file on its first attempt.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The end of the file's path, so that the pin holds wherever the project is unpacked.
    pub file: PathBuf,
    pub rule: String,
    pub subjects: Vec<String>,
}

impl Pin {
    /// Where the config file lies at the top of the sources, `main.cpp` does not also pin `tools/main.cpp`.
    pub fn concerns(&self, file: &Path, config_folder: &Path) -> bool {
        let (file, exact) = (Self::full_path(file), config_folder.join(&self.file));
        file.ends_with(&self.file) && (file == exact || !file.starts_with(config_folder) || !exact.exists())
    }

    /// Absolute, with `..` resolved as written.
    pub fn full_path(file: &Path) -> PathBuf {
        let mut full = PathBuf::new();
        for part in std::path::absolute(file).unwrap_or_default().components() {
            if part == Component::ParentDir {
                full.pop();
            } else {
                full.push(part);
            }
        }
        full
    }
}

/// The config text less each `[[pin]]` whose file is not among `args`: parsing a thousand pins would
/// cost more than all the rest of a call. `None` where that cannot be told from the text.
pub fn narrow(text: &str, args: &[OsString]) -> Option<String> {
    const HEADING: &str = "\n[[pin]]";
    let has = |mark: &str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    if !has(HEADING) || has("\"\"\"") || has("'''") {
        return None;
    }
    let words = words_in(args)?;
    let base_name = |path: &'_ [u8]| memchr::memrchr2(b'/', b'=', path).map_or(0, |at| at + 1);
    let mut names: Vec<&[u8]> = words.iter().map(|word| word.as_bytes()).map(|word| &word[base_name(word)..]).collect();
    names.push(b"a.out");
    names.sort_unstable();

    let starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), HEADING).chain([text.len()]).collect();
    let table = memchr::memmem::Finder::new("[[");
    let has_only_pins = table.find_iter(&text.as_bytes()[starts[0]..]).count() == starts.len() - 1;
    let holds_another_table = |body| !has_only_pins && table.find(body).is_some();
    let mut kept = text[..starts[0]].to_owned();
    for block in starts.windows(2).map(|ends| &text[ends[0]..ends[1]]) {
        let body = block[HEADING.len()..].trim_ascii_start().as_bytes();
        let file = body.strip_prefix(b"file = \"").and_then(|rest| Some(&rest[..memchr::memchr(b'"', rest)?]));
        let is_elsewhere =
            |file: &[u8]| !file.contains(&b'\\') && names.binary_search(&&file[base_name(file)..]).is_err();
        if !file.is_some_and(is_elsewhere) || holds_another_table(body) {
            kept.push_str(block);
        }
    }
    Some(kept)
}

/// The words that could name a source, those in response files too.
fn words_in(args: &[OsString]) -> Option<Vec<OsString>> {
    use crate::command::{Command, Compiler};
    let is_options_file =
        |word: &OsString| word.as_bytes().contains_str("-optf") || word.as_bytes().contains_str("--options-file");
    let compiler = if args.iter().any(|word| word.as_bytes().starts_with(b"@")) {
        "gcc"
    } else if args.iter().any(is_options_file) {
        "nvcc"
    } else {
        return Some(
            args.iter()
                .filter(|word| !word.as_bytes().starts_with(b"-") || word.as_bytes().contains_str("-o"))
                .cloned()
                .collect(),
        );
    };
    let command = Command::read(Compiler::named(compiler), args.to_vec())?;
    Some(command.inputs().chain(command.output()).map(OsString::from).collect())
}
