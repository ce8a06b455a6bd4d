//! What CUDA 13 changed in CUB and Thrust.

use super::Rule;

pub static RULES: &[&Rule] = &[];
pub static LAST: &[&Rule] = &[];
