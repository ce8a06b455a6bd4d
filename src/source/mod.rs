//! Reading C and C++ text with no compiler: from tokens and words up to a source with the project's own headers.
//!
//! No library's header is opened, so some conditions stay open. Whatever rests on a guess must fail loudly: a header
//! that does not get added leaves the compile failing as it did.

mod conditions;
pub mod file;
pub mod lists;
pub mod names;
pub mod outline;
pub mod project;
mod reader;
pub mod search;
pub mod tokens;
pub mod unit;
pub mod words;
