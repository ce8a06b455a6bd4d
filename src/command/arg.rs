use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;
use smallvec::{SmallVec, smallvec};

/// One option with its value, or one input file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arg {
    pub(super) words: SmallVec<[OsString; 1]>,
    pub(super) name: Cow<'static, str>,
    /// Where the value starts in the last word.
    pub(super) value_at: Option<u32>,
    pub(super) foreign: bool,
    /// It takes the next word, and there was none.
    pub(super) awaits_value: bool,
    /// Index of the response file or variable that it came from.
    pub(super) bundle: Option<u16>,
    /// Its text in an nvcc options file, where that has escapes that mean something else on a command line.
    pub(super) escaped: Option<Box<[u8]>>,
}

impl Arg {
    pub(super) fn new(word: OsString, name: impl Into<Cow<'static, str>>, value_at: Option<usize>) -> Self {
        let value_at = value_at.and_then(|at| at.try_into().ok());
        Self {
            words: smallvec![word],
            name: name.into(),
            value_at,
            foreign: false,
            awaits_value: false,
            bundle: None,
            escaped: None,
        }
    }

    /// An option whose value is the next word, if there is one.
    pub(super) fn pair(word: OsString, name: &'static str, value: Option<OsString>) -> Self {
        let mut arg = Self::new(word, name, value.is_some().then_some(0));
        arg.awaits_value = value.is_none();
        arg.words.extend(value);
        arg
    }

    /// An option in no table: `-name` or `-name=value`.
    pub(super) fn generic(word: OsString) -> Self {
        let bytes = word.as_bytes();
        let equals = memchr::memchr(b'=', bytes);
        let name = bytes[..equals.unwrap_or(bytes.len())].to_str_lossy().into_owned();
        Self::new(word, name, equals.map(|at| at + 1))
    }

    /// The option's short name however it was spelled: `-I`, `-gencode`, `-std`, `-Wl,`. Empty for an input.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_input(&self) -> bool {
        self.name.is_empty()
    }

    /// Given to nvcc, but not one of nvcc's options.
    pub fn is_foreign(&self) -> bool {
        self.foreign
    }

    /// The option's value, or the input's path.
    pub fn value(&self) -> Option<&OsStr> {
        let last = self.words.last()?.as_bytes();
        Some(OsStr::from_bytes(&last[self.value_at? as usize..]))
    }

    /// The value as text; empty if there is none or it is not UTF-8.
    pub fn text(&self) -> &str {
        self.value().and_then(OsStr::to_str).unwrap_or_default()
    }

    /// The one or two words as they were given.
    pub fn words(&self) -> &[OsString] {
        &self.words
    }
}

impl std::fmt::Display for Arg {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&super::shell_line(&self.words))
    }
}
