//! Whatever goes wrong on our side, the user still gets the bare compiler.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook};

use anyhow::Result;

use crate::process::{ExitCode, Job, stdin};

/// `None` if `work` panics.
pub fn unless_panic<T>(is_told: bool, work: impl FnOnce() -> T) -> Option<T> {
    set_hook(Box::new(move |panic| {
        if is_told {
            crate::say(format_args!("internal error, running the compiler bare: {panic}"));
        }
    }));
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// The result of `work`. If it gives none, or panics, this process becomes `bare`.
pub fn or_bare<'a>(
    is_told: bool,
    work: impl FnOnce() -> Option<Result<ExitCode>>,
    bare: impl FnOnce() -> Job<'a>,
) -> Result<ExitCode> {
    unless_panic(is_told, work).flatten().unwrap_or_else(|| {
        stdin::rewind();
        Err(bare().exec())
    })
}
