//! The project's own side of a command.

use crate::rules::includes::source::search::{Search, is_cccl};
use crate::rules::includes::source::unit::{Step, Unit};
use crate::toolchain::Toolchain;

/// Each source, read with the project's own headers.
pub fn units(toolchain: Toolchain) -> Vec<Unit> {
    let (command, search) = (toolchain.command, Search::of(toolchain));
    let read = |source: crate::command::Source| {
        let text = toolchain.read(source.path)?;
        Some(Unit::read(source.path, &String::from_utf8_lossy(&text), source.language, command, &search))
    };
    command.sources().into_iter().filter_map(read).collect()
}

/// The CCCL headers that the project itself includes.
pub fn entry_headers(units: &[Unit]) -> impl Iterator<Item = &str> {
    units.iter().flat_map(Unit::includes).map(|(_, include)| include.header.as_str()).filter(|header| is_cccl(header))
}

/// The macros that the project defines ahead of one of them.
pub fn macros(units: &[Unit]) -> impl Iterator<Item = &str> {
    let before_last_entry = units.iter().filter_map(|unit| {
        let (last, _) = unit.includes().rfind(|(_, include)| is_cccl(&include.header))?;
        Some(&unit.steps[..last])
    });
    before_last_entry.flatten().filter_map(|step| match step {
        Step::Macro { name, body: Some(_), .. } => Some(name.as_str()),
        _ => None,
    })
}
