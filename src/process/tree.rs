//! The processes above and below this one.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, getpid, getppid};

const DEEPEST: usize = 64;
/// How long a compiler gets to tidy up before it is killed outright.
const GRACE: Duration = Duration::from_secs(2);

/// The command line of each ancestor, nearest first.
pub fn ancestors() -> impl Iterator<Item = Vec<String>> {
    let pids = std::iter::successors(Some(getppid()), |pid| parent_of(*pid));
    pids.take(DEEPEST).take_while(|pid| pid.as_raw() > 0).map(|pid| {
        let line = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        line.split_str("\0").map(|word| word.to_str_lossy().into_owned()).collect()
    })
}

fn parent_of(pid: Pid) -> Option<Pid> {
    let mut status = [0; 128];
    let length = std::io::Read::read(&mut std::fs::File::open(format!("/proc/{pid}/stat")).ok()?, &mut status).ok()?;
    let (_, after_name) = status[..length].rsplit_once_str(") ")?;
    Some(Pid::from_raw(after_name.split_str(" ").nth(1)?.to_str().ok()?.parse().ok()?))
}

/// Everything below this process, parents before their children.
fn descendants() -> Vec<Pid> {
    let pids = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = pids.filter_map(|entry| Some(Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)));
    let parents: Vec<_> = pids.filter_map(|pid| Some((pid, parent_of(pid)?))).collect();
    let mut found = vec![getpid()];
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(parents.iter().filter(|(_, of)| *of == parent).map(|(pid, _)| *pid));
        next += 1;
    }
    found.split_off(1)
}

/// Ends `child` and all that it started, and gives the child's status. gcc and nvcc leave their own
/// children running when signalled; the compiler shares our process group so that job control reaches it.
pub fn end(child: Pid, signal: Signal) -> Option<WaitStatus> {
    let _ = nix::sys::prctl::set_child_subreaper(true);
    let started = Instant::now();
    let (mut status, mut signalled) = (None, Vec::new());
    while started.elapsed() < 2 * GRACE {
        let is_overdue = started.elapsed() > GRACE;
        let mut alive = descendants();
        alive.extend((alive.is_empty() && status.is_none()).then_some(child));
        for pid in alive {
            if is_overdue || !signalled.contains(&pid) {
                let _ = kill(pid, if is_overdue { Signal::SIGKILL } else { signal });
                signalled.push(pid);
            }
        }
        std::thread::sleep(Duration::from_millis(2));
        loop {
            match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::StillAlive) => break,
                Ok(ended) if ended.pid() == Some(child) => status = Some(ended),
                Ok(_) => {}
                Err(_) => return finish(status, &signalled),
            }
        }
    }
    finish(status, &signalled)
}

/// A child left running would write the same output as the bare compile that follows a panic.
pub struct EndOnPanic(pub Pid);

impl Drop for EndOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            end(self.0, Signal::SIGTERM);
        }
    }
}

/// nvcc names its temporary files after its pid, and leaves them behind when it is signalled.
fn finish(status: Option<WaitStatus>, ended: &[Pid]) -> Option<WaitStatus> {
    let _ = nix::sys::prctl::set_child_subreaper(false);
    let prefixes: Vec<_> = ended.iter().map(|pid| format!("tmpxft_{:08x}_", pid.as_raw())).collect();
    for entry in std::fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix))) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
    status
}
