//! The pipes, or the terminal, between the compiler and us.

use std::io::{self, IsTerminal, Seek};
use std::os::fd::{AsFd, OwnedFd};

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::stat::fstat;
use rustix::termios::{self, OptionalActions, OutputModes};

pub struct Channel {
    pub ours: OwnedFd,
    pub theirs: OwnedFd,
}

impl Channel {
    pub fn pipe() -> io::Result<Self> {
        let (ours, theirs) = nix::unistd::pipe2(OFlag::O_CLOEXEC)?;
        Self::new(ours, theirs)
    }

    /// A terminal if stderr is one: no flag makes nvcc use colour without it.
    pub fn like_stderr() -> io::Result<Self> {
        if io::stderr().is_terminal() { Self::terminal().or_else(|_| Self::pipe()) } else { Self::pipe() }
    }

    fn terminal() -> io::Result<Self> {
        let pair = nix::pty::openpty(None, None)?;
        for end in [&pair.master, &pair.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        }
        // The real terminal will turn LF into CRLF; this one must not do it too.
        let mut modes = termios::tcgetattr(&pair.slave)?;
        modes.output_modes.remove(OutputModes::OPOST);
        termios::tcsetattr(&pair.slave, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(&pair.slave, termios::tcgetwinsize(io::stderr())?)?;
        Self::new(pair.master, pair.slave)
    }

    fn new(ours: OwnedFd, theirs: OwnedFd) -> io::Result<Self> {
        fcntl(&ours, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Self { ours, theirs })
    }
}

/// Whether both go to one place, as under ninja. One channel then keeps their order exactly.
pub fn stdout_is_stderr() -> bool {
    let identity = |fd| fstat(fd).ok().map(|file| (file.st_dev, file.st_ino));
    identity(io::stdout().as_fd()) == identity(io::stderr().as_fd())
}

/// Replaces stdin with a copy that [`rewind_stdin`] can hand to each attempt.
pub fn keep_stdin() -> io::Result<()> {
    let mut copy = std::fs::File::from(memfd_create("stdin", MFdFlags::MFD_CLOEXEC)?);
    io::copy(&mut io::stdin().lock(), &mut copy)?;
    copy.rewind()?;
    Ok(nix::unistd::dup2_stdin(&copy)?)
}

pub fn rewind_stdin() {
    let _ = nix::unistd::lseek(io::stdin(), 0, nix::unistd::Whence::SeekSet);
}

/// The source that [`keep_stdin`] kept.
pub fn kept_stdin() -> io::Result<Vec<u8>> {
    std::fs::read("/proc/self/fd/0")
}
