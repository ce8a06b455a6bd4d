//! A CUDA toolkit in any layout: NVIDIA's installer, Debian, Arch, conda, pip. Only files are read.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::version::{Version, defined_number};
use crate::settings::{Settings, given};

const TARGET: &str = if cfg!(target_arch = "aarch64") { "targets/sbsa-linux" } else { "targets/x86_64-linux" };
const MULTIARCH: &str = if cfg!(target_arch = "aarch64") { "lib/aarch64-linux-gnu" } else { "lib/x86_64-linux-gnu" };

/// Headers that state the release near their top.
const VERSIONED_HEADERS: [(&str, &str); 2] = [("cuda_runtime_api.h", "CUDART_VERSION"), ("cuda.h", "CUDA_VERSION")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolkit {
    /// What `CUDASHIM_TOOLKIT` would be set to.
    pub root: PathBuf,
    /// The folder that holds `cuda_runtime_api.h`.
    pub include: PathBuf,
}

impl Toolkit {
    pub fn at(root: &Path) -> Option<Self> {
        let root = root.ancestors().nth(if root.ends_with(TARGET) { 2 } else { 0 })?;
        let include =
            [root.join(TARGET).join("include"), root.join("include")].into_iter().find(|dir| holds_cuda(dir))?;
        Some(Self { root: root.to_owned(), include })
    }

    pub fn of_nvcc(nvcc: &Path) -> Option<Self> {
        let nvcc = if nvcc.is_symlink() { nvcc.canonicalize().ok()? } else { tidy(nvcc) };
        let root = nvcc.parent()?.parent()?;
        Self::at(if root.ends_with("usr/lib/nvidia-cuda-toolkit") { root.parent()?.parent()? } else { root })
    }

    /// The toolkit whose headers are in `folder`.
    pub fn of_include(folder: &Path) -> Option<Self> {
        let folder = holds_cuda(folder).then(|| tidy(folder))?;
        let parent = folder.parent().filter(|_| folder.ends_with("include")).unwrap_or(&folder);
        let root = parent.ancestors().nth(if parent.ends_with(TARGET) { 2 } else { 0 })?.to_owned();
        Some(Self { root, include: folder })
    }

    /// The release of its headers.
    pub fn version(&self) -> Option<Version> {
        VERSIONED_HEADERS.into_iter().find_map(|(header, name)| {
            let mut head = Vec::with_capacity(24 << 10);
            std::fs::File::open(self.include.join(header)).ok()?.take(24 << 10).read_to_end(&mut head).ok()?;
            defined_number(&head, name).map(|number| Version::new(number / 1000, number % 1000 / 10))
        })
    }

    pub fn nvcc(&self) -> Option<PathBuf> {
        Some(self.root.join("bin/nvcc")).filter(|nvcc| nvcc.is_file())
    }

    /// The folder that holds `thrust/` and `cub/`: `include/cccl` from CUDA 13.
    pub fn cccl(&self) -> Option<PathBuf> {
        [self.include.join("cccl"), self.include.clone()].into_iter().find(|dir| dir.join("thrust").is_dir())
    }

    /// The folders of its libraries, without the driver's stubs.
    pub fn libraries(&self) -> Vec<PathBuf> {
        let target = self.root.join(TARGET).join("lib");
        let usual = ["lib64", MULTIARCH, "lib"].map(|folder| self.root.join(folder));
        std::iter::once(target).chain(usual).filter(|folder| folder.is_dir()).collect()
    }

    /// The text of one of its headers.
    pub fn header(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.include.join(name)).ok()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        super::same_file(&self.include, &other.include)
    }

    /// "CUDA 12.4", or "CUDA" if the headers do not say.
    pub fn release(&self) -> String {
        self.version().map_or_else(|| "CUDA".to_owned(), |version| format!("CUDA {version}"))
    }

    /// Every toolkit in the settings, the environment and the usual places, in that order.
    pub fn installed(settings: &Settings) -> Vec<Self> {
        let of_setting = settings.compiler(crate::Role::Cuda).and_then(|nvcc| Self::of_nvcc(Path::new(nvcc)));
        let named = named_roots(settings).into_iter().filter_map(|(_, root)| Self::at(&root));
        let on_path = super::locate::on_path("nvcc".as_ref()).filter_map(|nvcc| Self::of_nvcc(&nvcc));
        let usual = usual_roots().into_iter().chain(wheel_roots()).filter_map(|root| Self::at(&root));
        let mut toolkits: Vec<Self> = Vec::new();
        for toolkit in of_setting.into_iter().chain(named).chain(on_path).chain(usual) {
            if !toolkits.iter().any(|known| known.is_same(&toolkit)) {
                toolkits.push(toolkit);
            }
        }
        toolkits
    }
}

/// Roots that the user named, each with the setting that names it.
pub fn named_roots(settings: &Settings) -> Vec<(&'static str, PathBuf)> {
    let variable = |name| Some((name, PathBuf::from(given(name)?)));
    let setting = settings.toolkit.clone().map(|root| ("CUDASHIM_TOOLKIT", root));
    let roots = setting.into_iter().chain(variable("CUDA_HOME")).chain(variable("CUDA_PATH"));
    roots.map(|(name, root)| (name, crate::environment::real_paths::real_root(&root).unwrap_or(root))).collect()
}

/// Where installers put a toolkit. Versioned folders come newest first.
pub fn usual_roots() -> Vec<PathBuf> {
    let mut versioned: Vec<_> = ["/usr/local", "/opt"]
        .into_iter()
        .flat_map(|parent| children(Path::new(parent)))
        .filter_map(|path| Some((Version::parse(path.file_name()?.to_str()?.strip_prefix("cuda-")?)?, path)))
        .collect();
    versioned.sort_by(|a, b| b.cmp(a));
    let conda = std::env::var_os("CONDA_PREFIX").map(PathBuf::from);
    let plain = ["/usr/local/cuda", "/opt/cuda"].map(PathBuf::from);
    conda.into_iter().chain(plain).chain(versioned.into_iter().map(|(_, path)| path)).chain(["/usr".into()]).collect()
}

/// NVIDIA's wheels in the active Python environment.
pub fn wheel_roots() -> Vec<PathBuf> {
    let environments = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(std::env::var_os);
    let pythons = environments.flat_map(|prefix| children(&Path::new(&prefix).join("lib")));
    pythons.flat_map(|python| children(&python.join("site-packages/nvidia"))).collect()
}

/// A folder's entries in order; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn holds_cuda(folder: &Path) -> bool {
    folder.join("cuda_runtime_api.h").is_file()
        || folder.join("cuda.h").is_file() && folder.join("cudaTypedefs.h").is_file()
}

/// Absolute, and keeping the user's spelling of links where there is no `..` to resolve.
fn tidy(path: &Path) -> PathBuf {
    let resolved = if path.iter().any(|part| part == "..") { path.canonicalize() } else { std::path::absolute(path) };
    resolved.map_or_else(|_| path.to_owned(), |path| path.components().collect())
}
