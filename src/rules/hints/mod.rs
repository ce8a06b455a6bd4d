//! Failures that no safe repair exists for.

use super::Rule;

pub static FIRST: &[&Rule] = &[];
pub static RULES: &[&Rule] = &[];
pub static LAST: &[&Rule] = &[];
