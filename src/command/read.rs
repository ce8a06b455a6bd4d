//! From words to arguments, through nested response files.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use super::response;
use super::{Arg, Bundle, Command, Driver, gnu, nvcc};

const DEEPEST_NESTING: usize = 16;
const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 8 << 20;

pub const PREPEND_VARIABLE: &str = "NVCC_PREPEND_FLAGS";
pub const APPEND_VARIABLE: &str = "NVCC_APPEND_FLAGS";

/// Splits words into arguments, with no look at any file.
pub fn arguments(driver: Driver, words: impl IntoIterator<Item = OsString>) -> impl Iterator<Item = Arg> {
    let read = if driver == Driver::Nvcc { nvcc::read } else { gnu::read };
    let mut words = words.into_iter();
    std::iter::from_fn(move || Some(read(words.next()?, &mut words)))
}

/// Adds words to a command. Each step gives `None` if we cannot be sure what the compiler will read.
pub struct Reader<'a> {
    driver: Driver,
    args: &'a mut Vec<Arg>,
    bundles: &'a mut Vec<Bundle>,
    files_left: usize,
    bytes_left: u64,
}

impl<'a> Reader<'a> {
    pub fn new(command: &'a mut Command) -> Self {
        let (driver, args, bundles) = (command.driver(), Arc::make_mut(&mut command.args), &mut command.bundles);
        Self { driver, args, bundles, files_left: MOST_FILES, bytes_left: MOST_BYTES }
    }

    pub fn variable(&mut self, name: &'static str) -> Option<()> {
        let Some(text) = std::env::var_os(name) else { return Some(()) };
        let bundle = self.open(Bundle { words: Vec::new(), variable: Some(name), intact: true });
        self.words(response::split_variable(text.as_bytes()).map(|word| word.value), Some(bundle))
    }

    pub fn words(&mut self, words: impl Iterator<Item = OsString>, bundle: Option<u16>) -> Option<()> {
        self.args.reserve(words.size_hint().0);
        for arg in arguments(self.driver, words) {
            self.argument(arg, bundle, 0)?;
        }
        Some(())
    }

    fn argument(&mut self, arg: Arg, bundle: Option<u16>, depth: usize) -> Option<()> {
        // The value would be whatever comes after this file, or whatever we append.
        if arg.awaits_value {
            return None;
        }
        let files = match self.driver {
            Driver::Nvcc if arg.name() == "-optf" => nvcc::values(&arg),
            Driver::Nvcc => Vec::new(),
            _ => match arg.words.last()?.as_bytes().strip_prefix(b"@") {
                Some(file) if arg.is_input() => vec![OsStr::from_bytes(file).to_owned()],
                Some(file) if std::fs::exists(OsStr::from_bytes(file)).unwrap_or(true) => return None,
                _ => Vec::new(),
            },
        };
        if files.is_empty() {
            self.args.push(Arg { bundle, ..arg });
            return Some(());
        }
        let bundle =
            bundle.unwrap_or_else(|| self.open(Bundle { words: arg.words.to_vec(), variable: None, intact: true }));
        files.iter().try_for_each(|file| self.file(file, bundle, depth + 1))
    }

    fn file(&mut self, path: &OsStr, bundle: u16, depth: usize) -> Option<()> {
        // Reading a pipe would take its content away from the compiler.
        let size = std::fs::metadata(path).ok().filter(|file| file.is_file() && depth <= DEEPEST_NESTING)?.len();
        self.files_left = self.files_left.checked_sub(1)?;
        let mut text = Vec::with_capacity(size.min(self.bytes_left) as usize + 1);
        std::fs::File::open(path).ok()?.take(self.bytes_left + 1).read_to_end(&mut text).ok()?;
        self.bytes_left = self.bytes_left.checked_sub(text.len() as u64)?;

        let driver = self.driver;
        let has_escapes = driver == Driver::Nvcc && text.contains(&b'\\');
        let mut spellings = response::split_file(&text, driver).map(|word| word.spelling);
        self.args.reserve(memchr::memchr2_iter(b' ', b'\n', &text).count() + 8);
        for mut arg in arguments(driver, response::split_file(&text, driver).map(|word| word.value)) {
            if has_escapes {
                let own = spellings.by_ref().take(arg.words.len()).collect::<Vec<_>>().join(&b' ');
                arg.escaped = own.contains(&b'\\').then(|| own.into());
            }
            self.argument(arg, Some(bundle), depth)?;
        }
        Some(())
    }

    fn open(&mut self, bundle: Bundle) -> u16 {
        self.bundles.push(bundle);
        self.bundles.len() as u16 - 1
    }
}
