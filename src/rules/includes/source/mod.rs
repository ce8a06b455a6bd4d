//! Reading a source and the project's own headers, well enough to know where a header can be added.
//!
//! No compiler runs here and no library's header is opened, so some conditions stay open. Whatever rests on a
//! guess fails loudly: a header that does not get added leaves the compile failing as it did.

mod conditions;
pub mod outline;
mod reader;
pub mod search;
pub mod tokens;
pub mod unit;
