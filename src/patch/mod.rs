use std::path::Path;

use crate::log::Record;

pub struct Patch {
    pub diff: Vec<u8>,
    /// One line for each repair that is not in the diff, with the flags to use.
    pub unpatched: Vec<String>,
}

pub fn diff(_records: &[Record], _root: &Path) -> anyhow::Result<Patch> {
    anyhow::bail!("not written yet")
}
