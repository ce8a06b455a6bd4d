//! The environment wins over what a `cudashim run` folder remembers, and that over the config file.

pub mod config;
mod entries;
pub mod pins;
pub mod remembered;
mod values;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use pins::Pin;
pub use values::{KEYS, RuleSet, Values, given, variable};

use crate::command::Role;
use crate::rules::SiteRule;
use crate::toolchain::Toolkit;

#[derive(Default)]
pub struct Settings {
    pub toolkit: Option<PathBuf>,
    pub allow: RuleSet,
    pub deny: RuleSet,
    /// `CUDASHIM_ARCHS`, one checked entry each: `80`, `90a-real`, `75-virtual`.
    pub archs: Vec<String>,
    pub launcher: Vec<OsString>,
    pub log: Option<PathBuf>,
    pub dir: Option<PathBuf>,
    pub verbose: bool,
    pub strict: bool,
    pub pins: Vec<Pin>,
    pub site_rules: Vec<SiteRule>,
    /// The real program behind each name in our `cudashim run` folder.
    pub programs: BTreeMap<String, PathBuf>,
    /// Every setting as it was written.
    pub values: Values,
}

impl Settings {
    pub fn load() -> Result<Self> {
        Self::read(None)
    }

    /// Skips the pins that cannot concern a command with these arguments.
    pub fn for_compile(args: &[OsString]) -> Result<Self> {
        Self::read(Some(args))
    }

    fn read(args: Option<&[OsString]>) -> Result<Self> {
        let remembered = remembered::own()?;
        let mut values = Values::from_environment().over(remembered.values);
        let config = match values.path("config") {
            Some(path) => config::Config::read(&path, args).with_context(|| values.origin("config"))?,
            None => match user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("config.toml")) {
                Some(path) if path.is_file() => {
                    values.set("config", path.clone().into(), "the default config".to_owned());
                    config::Config::read(&path, args)?
                }
                _ => config::Config::default(),
            },
        };
        let values = values.over(config.values);
        let toolkit = values.path("toolkit");
        if let Some(root) = toolkit.as_ref().filter(|root| Toolkit::at(root).is_none()) {
            bail!(
                "{}: {} is not a CUDA toolkit: it has no include/cuda_runtime_api.h",
                values.origin("toolkit"),
                root.display()
            );
        }
        Ok(Self {
            toolkit,
            allow: values.rules("allow", &config.site_rules)?,
            deny: values.rules("deny", &config.site_rules)?,
            archs: values.architectures("archs")?,
            launcher: values.words("launcher")?,
            log: values.path("log"),
            dir: values.path("dir"),
            verbose: values.switch("verbose")?,
            strict: values.switch("strict")?,
            pins: config.pins,
            site_rules: config.site_rules,
            programs: remembered.programs,
            values,
        })
    }

    /// The real compiler that the user named for this role.
    pub fn compiler(&self, role: Role) -> Option<&OsStr> {
        self.values.get(match role {
            Role::Cuda => "nvcc",
            Role::Cxx => "cxx",
            Role::C => "cc",
        })
    }

    pub fn chosen_toolkit(&self) -> Option<Toolkit> {
        Toolkit::at(self.toolkit.as_ref()?)
    }

    pub fn toolkit_nvcc(&self) -> Option<PathBuf> {
        self.chosen_toolkit()?.nvcc().filter(|nvcc| !crate::toolchain::locate::is_ours(nvcc))
    }

    /// Whether the user turned this opt-in rule on.
    pub fn allows(&self, rule: &str) -> bool {
        self.allow.contains(rule) && !self.deny.contains(rule)
    }
}

/// Our folder in one of the user's XDG folders.
pub fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    let absolute = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(absolute(variable).or_else(|| Some(absolute("HOME")?.join(Path::new(in_home))))?.join("cudashim"))
}
