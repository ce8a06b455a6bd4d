//! GPU architectures that a toolkit dropped.

mod dropped;
mod flags;
mod macros;
pub mod table;

use super::Rule;

pub static RULES: &[&Rule] = &[&dropped::RULE];
