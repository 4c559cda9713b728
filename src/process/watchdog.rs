//! A child's descendants as its process group, where there are no subreapers or one would cost too much.
//!
//! A shell holds the list of the groups, and kills them when its input ends, which is when we do.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    process::{Child, Command, Stdio},
    sync::{Mutex, PoisonError},
};

const SCRIPT: &str = "while read -r line; do groups=$line; done; for group in $groups; do kill -KILL -$group; done";

struct Watchdog {
    shell: Option<Child>,
    groups: BTreeSet<u32>,
}

/// Starts a child that leads its own process group.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let child = command.spawn()?;
    update(|groups| groups.insert(child.id()));
    Ok(child)
}

#[cfg(all(feature = "clingo", not(target_os = "linux")))]
pub use spawn as spawn_childless;

/// Kills the child's group.
pub fn kill(child: &mut Child) -> io::Result<()> {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(-(child.id() as i32), libc::SIGKILL) };
    update(|groups| groups.remove(&child.id()));
    child.kill()
}

fn update(change: impl FnOnce(&mut BTreeSet<u32>) -> bool) {
    static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog { shell: None, groups: BTreeSet::new() });
    let Watchdog { shell, groups } = &mut *WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    change(groups);
    if shell.is_none() {
        let mut command = Command::new("sh");
        *shell = super::prepare(command.args(["-c", SCRIPT])).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    }
    // If this fails, the children are still killed when they are dropped.
    let line = groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
    let _ = shell.as_mut().and_then(|shell| shell.stdin.as_mut()).map(|input| input.write_all(line.as_bytes()));
}
