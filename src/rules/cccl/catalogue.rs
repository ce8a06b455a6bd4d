//! The public CUB and Thrust names and headers that a later release lacks.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// One line of data/cccl-removed.tsv.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Removed {
    /// `cub::Sum`, `CUB_MAX` or `thrust/optional.h`.
    pub name: &'static str,
    pub kind: &'static str,
    pub header: &'static str,
    /// The last compared CUDA release that has it, and the first that lacks it.
    pub before: &'static str,
    pub since: &'static str,
    /// The `THRUST_VERSION` of that first one.
    pub library: u32,
}

static ALL: LazyLock<BTreeMap<&str, Removed>> = LazyLock::new(|| {
    let rows = crate::data::table!("cccl-removed.tsv").lines().filter_map(Removed::parse);
    rows.map(|removed| (removed.name, removed)).collect()
});

impl Removed {
    fn parse(line: &'static str) -> Option<Self> {
        let [name, kind, header, before, since, library] = line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        Some(Self { name, kind, header, before, since, library: library.parse().ok()? })
    }

    pub fn named(name: &str) -> Option<Self> {
        ALL.get(name).copied()
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.values().copied()
    }

    pub fn is_header(&self) -> bool {
        self.kind == "header"
    }

    /// As a message names it.
    pub fn shown(&self) -> String {
        if self.is_header() { format!("<{}>", self.name) } else { self.name.to_owned() }
    }

    pub fn cause(&self) -> String {
        format!("{} is gone from CUDA {} on; CUDA {} still has it", self.shown(), self.since, self.before)
    }
}
