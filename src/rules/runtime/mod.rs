//! What CUDA 13 changed in the runtime, the driver and the libraries.

use super::Rule;

pub static RULES: &[&Rule] = &[];
pub static LAST: &[&Rule] = &[];
