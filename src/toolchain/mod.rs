//! Facts about the toolchain that a command uses, each looked up only when asked for.

pub mod chain;
pub mod host;
pub mod installed;
pub mod locate;
pub mod search_path;
pub mod toolkit;
pub mod version;

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub use host::HostCompiler;
pub use search_path::{Header, IncludeFolder, Via};
pub use toolkit::Toolkit;
pub use version::Version;

use crate::command::Command;
use crate::settings::{Settings, given};

/// Flags that move the host compiler's own include folders.
#[rustfmt::skip]
const FOLDER_FLAGS: &[&str] = &[
    "--sysroot", "-isysroot", "--gcc-install-dir", "--gcc-toolchain", "-stdlib", "-target", "--target", "-m32",
    "-nostdinc", "-nostdinc++", "-resource-dir",
];

#[derive(Clone, Copy)]
pub struct Toolchain<'a> {
    pub command: &'a Command,
    pub settings: &'a Settings,
}

impl Toolchain<'_> {
    /// nvcc's own toolkit, clang's `--cuda-path`, or the one that the include or library folders belong to.
    /// Starts no process.
    pub fn toolkit(&self) -> Option<Toolkit> {
        let command = self.command;
        if command.is_nvcc() {
            // Behind a ccache link or a site's script is, by all odds, the nvcc on PATH.
            let next_on_path = || locate::on_path("nvcc".as_ref()).find_map(|nvcc| Toolkit::of_nvcc(&nvcc));
            return Toolkit::of_nvcc(&command.compiler.path).or_else(next_on_path);
        }
        let around =
            |folder: OsString| Toolkit::at(Path::new(&folder).parent().filter(|root| *root != Path::new("/usr"))?);
        command
            .value("--cuda-path")
            .and_then(|root| Toolkit::at(Path::new(root)))
            .or_else(|| self.named_folders().iter().find_map(|folder| Toolkit::of_include(&folder.path)))
            .or_else(|| ["-I", "-isystem", "-L"].into_iter().flat_map(|flag| command.values(flag)).find_map(around))
            .or_else(|| Toolkit::at(Path::new("/usr")))
    }

    /// What the user gave nvcc as its host compiler, if anything.
    pub fn named_host(&self) -> Option<OsString> {
        let from_variable = || given("NVCC_CCBIN").filter(|_| self.reads_nvcc_ccbin());
        self.command.value("-ccbin").map(OsString::from).or_else(from_variable)
    }

    fn reads_nvcc_ccbin(&self) -> bool {
        self.toolkit().and_then(|toolkit| toolkit.version()).is_none_or(|version| version >= Version::new(12, 6))
    }

    /// The real gcc or clang: the compiler itself, or the one that nvcc will call. Starts no process.
    pub fn host_program(&self) -> Option<PathBuf> {
        if !self.command.is_nvcc() {
            return Some(self.command.compiler.path.clone());
        }
        let Some(named) = self.named_host().map(PathBuf::from) else {
            return locate::tool("gcc".as_ref(), self.settings).ok();
        };
        let program = if named.is_dir() { named.join("gcc") } else { named };
        locate::compiler(program.as_os_str(), self.settings).ok().map(|compiler| compiler.path)
    }

    /// Asks the host compiler, once. Not for `foresee`.
    pub fn host(&self) -> Option<HostCompiler> {
        let host = self.command.host();
        let flags = host.args().iter().filter(|arg| FOLDER_FLAGS.contains(&arg.name())).flat_map(|arg| arg.words());
        HostCompiler::ask(&self.host_program()?, flags.cloned().collect())
    }
}

/// A folder's entries in order; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn file_identity(path: &Path) -> Option<(u64, u64)> {
    std::fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    file_identity(a).is_some_and(|a| Some(a) == file_identity(b))
}
