//! Include and library folders that are named wrongly, or that moved.

pub mod includes;
pub mod isystem;
pub mod libraries;
