//! Keeping our headers out of dependency files. They never change, and a deleted one would stop make.

use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use crate::command::Command;
use crate::shims::FILE_PREFIX;

/// If this fails the compiler's file stays, which is right too while our folder does.
#[cold]
pub fn forget(folder: &Path, command: &Command) -> Option<()> {
    let path = command.dependency_file().filter(|path| path.symlink_metadata().is_ok_and(|file| file.is_file()))?;
    let text = std::fs::read(&path).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(std::path::absolute(&path).ok()?.parent()?).ok()?;
    file.write_all(&without(&text, folder.as_os_str().as_bytes())).ok()?;
    file.as_file().set_permissions(path.metadata().ok()?.permissions()).ok()?;
    file.persist(path).ok().map(drop)
}

fn without(text: &[u8], folder: &[u8]) -> Vec<u8> {
    let is_ours = |word: &[u8]| word.starts_with(folder) || word.starts_with(FILE_PREFIX.as_bytes());
    let mut kept: Vec<u8> = Vec::with_capacity(text.len());
    for line in text.lines_with_terminator() {
        let (body, ending) = line.split_at(line.trim_ascii_end().len());
        let words: Vec<_> = body.split_str(" ").filter(|word| !is_ours(word)).collect();
        let rest = words.join(&b' ');
        match rest.trim_ascii() {
            _ if rest.len() == body.len() => kept.extend(line),
            b"\\" => {}
            // It was the rule's last line, or one of `-MP`'s empty rules.
            b"" => {
                if let Some(before) = kept.strip_suffix(b"\\\n") {
                    kept.truncate(before.trim_ascii_end().len());
                    kept.push(b'\n');
                }
            }
            _ => kept.extend(rest.iter().chain(ending)),
        }
    }
    kept
}

#[test]
fn only_our_headers_leave_the_rule() {
    let text = b"a.o: a.cpp /ours/x.h my\\ file.h \\\n /ours/y.h \\\n b.h \\\n /ours/z.h\n/ours/x.h:\nb.h:\n";
    assert_eq!(without(text, b"/ours").as_bstr(), "a.o: a.cpp my\\ file.h \\\n b.h\nb.h:\n");
}
