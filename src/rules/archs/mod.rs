//! GPU architectures that a toolkit dropped.

use super::Rule;

pub static RULES: &[&Rule] = &[];
