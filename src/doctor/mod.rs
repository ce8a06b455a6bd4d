//! What this machine has, which of it a build would use, and what would go wrong.

mod caches;
mod database;
mod inventory;
mod trials;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::prose::printable;
use crate::settings::Settings;

#[derive(Serialize)]
pub struct Checkup {
    version: u32,
    toolkits: Vec<Found>,
    host_compilers: Vec<Found>,
    c_library: Option<Found>,
    trials: Vec<trials::Trial>,
    concerns: Vec<Concern>,
    /// Nothing stays broken under the present settings.
    pub healthy: bool,
}

#[derive(Serialize)]
struct Found {
    name: String,
    path: PathBuf,
    /// Why a build would use it; `None` if it would not.
    used: Option<String>,
}

#[derive(Serialize)]
struct Concern {
    kind: &'static str,
    /// Whether it stays broken with cudashim in front.
    breaks: bool,
    what: String,
    fix: String,
}

pub fn examine(database: Option<&Path>, settings: &Settings) -> Result<Checkup> {
    for rule in &settings.site_rules {
        rule.regex()?;
    }
    let mut concerns = database.map_or(Ok(Vec::new()), |path| database::concerns(path, settings))?;
    let machine = inventory::Machine::new(settings);
    concerns.extend(machine.concerns());
    concerns.extend(caches::concerns());
    let trials = machine.nvcc.as_ref().map_or(Ok(Vec::new()), trials::run_all)?;
    Ok(Checkup {
        version: 1,
        toolkits: machine.toolkits(),
        host_compilers: machine.host_compilers(),
        c_library: machine.c_library(),
        healthy: trials.iter().all(|trial| trial.passes) && concerns.iter().all(|concern| !concern.breaks),
        trials,
        concerns,
    })
}

impl fmt::Display for Checkup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [
            ("Toolkits", &self.toolkits[..]),
            ("Host compilers", &self.host_compilers),
            ("C library", self.c_library.as_slice()),
        ];
        for (heading, list) in lists {
            writeln!(out, "{heading}{}", if list.is_empty() { ": none found" } else { "" })?;
            for Found { name, path, used } in list {
                let (mark, why) = used.as_ref().map_or((' ', String::new()), |why| ('*', format!("  ({why})")));
                writeln!(out, "  {mark} {name:11} {}{why}", path.display())?;
            }
        }
        if !self.trials.is_empty() {
            writeln!(out, "Trial compiles")?;
            self.trials.iter().try_for_each(|trial| write!(out, "{trial}"))?;
        }
        for Concern { kind, breaks, what, fix } in &self.concerns {
            let weight = if *breaks { "Problem" } else { "Note" };
            writeln!(out, "{weight} [{kind}]: {}\n  fix: {}", printable(what), printable(fix))?;
        }
        writeln!(out, "{}", if self.healthy { "Ready to build." } else { "Something above stays broken." })
    }
}
