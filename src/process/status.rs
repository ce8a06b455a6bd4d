use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{self, SigSet, Signal};
use nix::sys::wait::WaitStatus;

use super::ExitCode;
use super::signals::restore_default;

/// How a child ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Exited(u8),
    Killed(Signal),
}

impl Status {
    pub fn of(status: WaitStatus) -> Option<Self> {
        match status {
            WaitStatus::Exited(_, code) => Some(Self::Exited(code as u8)),
            WaitStatus::Signaled(_, signal, _) => Some(Self::Killed(signal)),
            _ => None,
        }
    }

    pub fn passed(self) -> bool {
        self == Self::Exited(0)
    }

    /// Makes it our own: the exit code, or death by the same signal.
    pub fn adopt(self) -> ExitCode {
        match self {
            Self::Exited(code) => ExitCode(code),
            Self::Killed(signal) => {
                // Our core would overwrite the compiler's.
                let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
                restore_default(signal);
                let _ = SigSet::from(signal).thread_unblock();
                let _ = signal::raise(signal);
                ExitCode(128 + signal as u8)
            }
        }
    }
}
