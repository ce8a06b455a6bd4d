//! The pipes, or the terminal, between the compiler and us.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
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

    /// Replaces the content of `buffer` with what is waiting, up to its capacity.
    pub fn read(&self, buffer: &mut Vec<u8>) {
        buffer.clear();
        let _ = rustix::io::read(&self.ours, rustix::buffer::spare_capacity(buffer));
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
