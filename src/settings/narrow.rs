//! Leaving other files' pins out of a config: parsing a thousand, or even holding their text, would cost more than
//! all the rest of a call.

use std::hash::BuildHasher;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use memchr::{memchr2, memrchr};
use rustc_hash::FxBuildHasher;

const STEP: usize = 16 << 10;

/// A hash of the name of each file whose pins were left out.
#[derive(Default)]
pub struct LeftOut(Vec<u32>);

impl LeftOut {
    pub fn may_hold(&self, file: &Path) -> bool {
        file.file_name().is_some_and(|name| self.0.contains(&hash(name.as_bytes())))
    }
}

fn hash(name: &[u8]) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// The config less each `[[pin]]` that is plainly for none of `files`. `None` where that cannot be told.
pub fn narrow(mut config: impl Read, files: &[&Path]) -> Option<(String, LeftOut)> {
    let mut wanted: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.as_bytes())).collect();
    wanted.sort_unstable();
    let (mut kept, mut left_out) = (Vec::new(), Vec::new());
    let (mut buffer, mut held) = (vec![0; STEP], 0);
    loop {
        buffer.resize(buffer.len().max(2 * held), 0);
        let length = config.read(&mut buffer[held..]).ok()?;
        let window = &buffer[..held + length];
        // A string of several lines may hold what looks like a pin.
        if window.contains_str("\"\"\"") || window.contains_str("'''") {
            return None;
        }
        let mut start = 0;
        for end in window.find_iter("[[").chain((length == 0).then_some(held)) {
            let table = &window[std::mem::replace(&mut start, end)..end];
            let is_whole_lines = table.ends_with(b"\n") && kept.last().is_none_or(|last| *last == b'\n');
            match pinned_name(table).filter(|name| is_whole_lines && wanted.binary_search(name).is_err()) {
                Some(name) => left_out.push(hash(name)),
                None => kept.extend_from_slice(table),
            }
        }
        if length == 0 {
            return Some((String::from_utf8(kept).ok()?, LeftOut(left_out)));
        }
        buffer.copy_within(start..held + length, 0);
        held = held + length - start;
    }
}

/// The last part of the path in a pin that starts as `report --pin` writes them.
fn pinned_name(table: &[u8]) -> Option<&[u8]> {
    let rest = table.strip_prefix(b"[[pin]]")?.trim_ascii_start().strip_prefix(b"file = \"")?;
    let path = &rest[..memchr2(b'"', b'\\', rest).filter(|&end| rest[end] == b'"')?];
    Some(&path[memrchr(b'/', path).map_or(0, |slash| slash + 1)..]).filter(|name| !matches!(*name, b"" | b"."))
}

#[test]
fn only_plain_pins_for_other_files_are_left_out() {
    let pin = |file: &str| format!("[[pin]]\nfile = {file}\nrule = 'r'\n");
    let kept = [pin("\"src/a.c\""), pin("'b.c'"), pin("\"\\u0061.c\""), pin("\"b.c\"") + "  [[rule]]\nid = 'x'\n"];
    let tables: String = kept.iter().flat_map(|table| [pin("\"src/c.c\"").repeat(STEP / 50), table.clone()]).collect();
    let (text, left_out) = narrow(format!("version = 1\n{tables}").as_bytes(), &[Path::new("x/a.c")]).unwrap();
    assert_eq!(text, format!("version = 1\n{}", kept.concat()));
    assert_eq!(["x/c.c", "b.c"].map(|file| left_out.may_hold(Path::new(file))), [true, false]);
}
