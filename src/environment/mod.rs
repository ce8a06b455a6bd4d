//! The variables that make any build system call wrapped compilers.
//!
//! Each variable keeps leading to the compiler or toolkit that it led to before, now through a wrapper. Pointing
//! them all at one toolkit would make some build system find another than it does bare.

mod folder;
pub mod real_paths;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::command::name::{self, CACHES, Name};
use crate::command::{Driver, Role};
use crate::settings::{self, Settings, given};
use crate::toolchain::{Toolkit, children, locate};

/// Variables that hold a compiler, perhaps with a launcher before it and flags after.
const COMPILER_VARIABLES: [&str; 7] =
    ["CC", "CXX", "CUDACXX", "CUDAHOSTCXX", "NVCC", "PYTORCH_NVCC", "CUDA_NVCC_EXECUTABLE"];
const ROOT_VARIABLES: [&str; 3] = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"];

pub type Variables = BTreeMap<String, OsString>;

/// The wrapper for `compiler`, a name or a path, under the real compiler's own name.
pub fn wrapper(compiler: &OsStr, settings: &Settings) -> Result<PathBuf> {
    let real = locate::compiler(compiler, settings)?;
    let path = std::path::absolute(&real.path)?;
    if real.driver == Driver::Nvcc {
        folder::like_toolkit(&path, settings)
    } else {
        folder::like_compilers(&path, settings)
    }
}

pub fn variables(settings: &Settings) -> Result<Variables> {
    // Compilers run in many folders, so a setting given as a relative path must not stay one.
    let is_relative = |(variable, value): &(String, OsString)| given(variable).is_some_and(|given| given != *value);
    let settled = settings.values.anchored().map(|(key, value)| (settings::variable(key), value));
    let mut variables: Variables = settled.filter(is_relative).collect();
    for (name, role) in [("CC", Role::C), ("CXX", Role::Cxx), ("CUDACXX", Role::Cuda)] {
        if settings.compiler(role).is_some() && given(name).is_none() {
            variables.insert(name.into(), wrapper(role.wrapper().as_ref(), settings)?.into());
        }
    }
    for name in COMPILER_VARIABLES {
        if let Some(line) = given(name) {
            variables.insert(name.into(), wrap_line(&line, settings).context(name)?);
        }
    }

    // nvcc as PATH has it, else as CUDACXX names it, else from the usual places.
    let is_nvcc = |path: &&OsString| Path::new(path).ends_with("bin/nvcc");
    let named = variables.get("CUDACXX").filter(is_nvcc).map(PathBuf::from);
    let is_on_path = locate::on_path("nvcc".as_ref()).next().is_some();
    let searched = match &named {
        Some(named) if !is_on_path => Some(named.clone()),
        _ if locate::compiler("nvcc".as_ref(), settings).is_ok() => Some(wrapper("nvcc".as_ref(), settings)?),
        _ => None,
    };
    for name in ROOT_VARIABLES {
        let own = given(name).map(|root| Path::new(&root).join("bin/nvcc"));
        let nvcc = match own {
            Some(own) if locate::is_program(&own) => Some(wrapper(own.as_os_str(), settings)?),
            None if name != "CUDA_ROOT" => named.clone().or(searched.clone()),
            _ => None,
        };
        variables.extend(nvcc.as_deref().and_then(root_of).map(|root| (name.into(), root.into())));
    }
    if let Some(nvcc) = &searched {
        variables.entry("CUDACXX".into()).or_insert_with(|| nvcc.into());
        tell_find_cuda(&mut variables, given("CUDA_TOOLKIT_ROOT").is_some());
    }

    let compilers = folder::for_path(programs_on_path(), settings)?;
    let front = searched.as_deref().and_then(Path::parent).map(Path::to_owned).into_iter().chain([compilers]);
    let rest = locate::path_folders().into_iter().filter(|folder| !folder::is_ours(folder));
    variables.insert("PATH".into(), std::env::join_paths(front.chain(rest))?);
    Ok(variables)
}

/// CMake's FindCUDA writes its root into rpaths and exported targets, so it gets the real one, and our nvcc apart.
fn tell_find_cuda(variables: &mut Variables, has_own_root: bool) -> Option<()> {
    let root = PathBuf::from(variables.get("CUDA_PATH").filter(|_| !has_own_root)?);
    let real = Toolkit::at(&real_paths::real_root(&root)?)?;
    variables.insert("CUDA_TOOLKIT_ROOT".into(), real.root.into());
    variables.entry("CUDA_NVCC_EXECUTABLE".into()).or_insert(root.join("bin/nvcc").into());
    Some(())
}

fn root_of(nvcc: &Path) -> Option<&Path> {
    nvcc.ancestors().nth(2).filter(|root| real_paths::real_root(root).is_some())
}

/// `ccache /opt/gcc/bin/g++ -m32` with its compiler wrapped. One that is missing, or unknown as `icx` is, is left alone.
fn wrap_line(line: &OsStr, settings: &Settings) -> Result<OsString> {
    let is_compiler = |word: &OsStr| {
        Name::of(word).is_some() || Role::of_wrapper(Path::new(word).file_name().unwrap_or(word)).is_some()
    };
    if is_compiler(line) && locate::is_program(line.as_ref()) {
        return Ok(wrapper(line, settings)?.into());
    }
    let mut words = shell_words::split(line.to_str().context("is not UTF-8")?)?;
    let Some(compiler) =
        words.iter_mut().find(|word| !name::is_launcher(word.as_ref())).filter(|word| is_compiler(word.as_ref()))
    else {
        return Ok(line.to_owned());
    };
    if locate::compiler(compiler.as_ref(), settings).is_err() {
        return Ok(line.to_owned());
    }
    *compiler = wrapper(compiler.as_ref(), settings)?.display().to_string();
    Ok(crate::command::shell_line(&words).into())
}

/// The first real program of each compiler's or cache's name on `PATH`, except nvcc, which has a folder of its own.
fn programs_on_path() -> BTreeMap<String, PathBuf> {
    let is_wanted = |name: &str| name != "nvcc" && Name::of(name.as_ref()).is_some() || CACHES.contains(&name);
    let mut programs = BTreeMap::new();
    for path in locate::path_folders().iter().filter(|folder| folder.is_absolute()).flat_map(|folder| children(folder))
    {
        let name = path.file_name().and_then(OsStr::to_str).filter(|name| is_wanted(name)).map(str::to_owned);
        if let Some(name) = name.filter(|_| locate::is_program(&path) && !locate::is_ours(&path)) {
            programs.entry(name).or_insert(path);
        }
    }
    programs
}
