//! Clashes between CUDA, the host compiler and glibc.

use super::Rule;

pub static RULES: &[&Rule] = &[];
pub static LAST: &[&Rule] = &[];
