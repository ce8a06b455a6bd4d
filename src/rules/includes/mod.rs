//! Includes that another header no longer brings in.

use super::Rule;

pub static RULES: &[&Rule] = &[];
