//! A source on stdin, kept so that each attempt can read all of it.

use std::io::{self, Seek};
use std::sync::atomic::{AtomicBool, Ordering};

use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::unistd::{Whence, dup2_stdin, lseek};

static IS_KEPT: AtomicBool = AtomicBool::new(false);

/// Replaces stdin with a copy of what is left of it.
pub fn keep() -> io::Result<()> {
    let mut copy = std::fs::File::from(memfd_create("stdin", MFdFlags::MFD_CLOEXEC)?);
    io::copy(&mut io::stdin().lock(), &mut copy)?;
    copy.rewind()?;
    dup2_stdin(&copy)?;
    IS_KEPT.store(true, Ordering::Relaxed);
    Ok(())
}

/// Leaves alone a stdin that was not kept: its owner may have read part of it.
pub fn rewind() {
    if IS_KEPT.load(Ordering::Relaxed) {
        let _ = lseek(io::stdin(), 0, Whence::SeekSet);
    }
}

pub fn kept() -> Option<Vec<u8>> {
    IS_KEPT.load(Ordering::Relaxed).then(|| std::fs::read("/proc/self/fd/0").ok())?
}
