//! A child process, which takes all that it has started with it when it ends.

use std::io::{self, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Reservation, Result};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// How often a child is looked at.
pub(crate) const TICK: Duration = Duration::from_millis(20);

/// A shell that kills the process group it was last told of once its input ends. It ends when this
/// process does, so not even `kill -9` of grundy leaves a child behind.
#[derive(Clone)]
pub(crate) struct Watchdog(Arc<Shell>);

struct Shell(Child);

impl Watchdog {
    pub(crate) fn start() -> io::Result<Self> {
        const SCRIPT: &str = r#"while read -r next; do group=$next; done; [ -z "$group" ] || kill -s KILL -- "-$group""#;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(Self(Arc::new(Shell(spawn_group(&mut shell)?))))
    }

    fn watch(&self, group: &str) {
        let told =
            self.0.0.stdin.as_ref().map(|mut pipe| pipe.write_all(format!("{group}\n").as_bytes()));
        // Without it, children still end with their owners, unless this process is killed.
        drop(told);
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
fn spawn_group(command: &mut Command) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, 0).spawn()
}

#[cfg(not(unix))]
fn spawn_group(_: &mut Command) -> io::Result<Child> {
    Err(io::Error::other("programs run only on Linux, macOS and their like"))
}

fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// A running child, in a process group of its own. Dropping it kills the group.
pub(crate) struct Process {
    id: u32,
    pub(crate) stdin: Option<ChildStdin>,
    pub(crate) stdout: Option<std::process::ChildStdout>,
    exit: Receiver<ExitStatus>,
    watchdog: Watchdog,
    last_look: Instant,
    held: Reservation,
}

impl Process {
    /// The watchdog must have no other process in its care.
    pub(crate) fn start(command: &mut Command, watchdog: &Watchdog) -> io::Result<Self> {
        let mut child = spawn_group(command)?;
        watchdog.watch(&child.id().to_string());
        let (report, exit) = mpsc::channel();
        let process = Self {
            id: child.id(),
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            exit,
            watchdog: watchdog.clone(),
            last_look: Instant::now(),
            held: Reservation::default(),
        };
        let wait = move || child.wait().map(|status| report.send(status));
        std::thread::Builder::new().stack_size(128 << 10).spawn(wait)?;
        Ok(process)
    }

    /// How it ended, if it does within this time. It says so once.
    pub(crate) fn wait(&self, time: Duration) -> Option<ExitStatus> {
        self.exit.recv_timeout(time).ok()
    }

    /// Counts its resident memory against the budget, at most once a tick.
    pub(crate) fn pay_for_memory(&mut self, budget: &Budget) -> Result<()> {
        if self.last_look.elapsed() < TICK {
            return Ok(());
        }
        self.last_look = Instant::now();
        let (id, Ok(mut system)) = (Pid::from_u32(self.id), System::new()) else { return Ok(()) };
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        self.held.resize(system.process(id).map_or(0, |own| own.memory() as usize), budget)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill_group(self.id);
        self.wait(Duration::from_secs(5));
        self.watchdog.watch("");
    }
}
