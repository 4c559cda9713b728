//! Limits on a process's CPU time and memory, by each system's own means.

use std::{
    io,
    process::{Child, Command},
    time::Duration,
};

/// Starts a child that the system ends after so much CPU time. On Unix each of its own children has as much again.
pub fn spawn_with_cpu_time(command: &mut Command, time: Duration) -> io::Result<Child> {
    #[cfg(windows)]
    return super::job::spawn_limited(command, Some(time));
    #[cfg(unix)]
    {
        let seconds = time.as_secs_f64().ceil().min(1e9) as u64;
        // The first limit sends a signal that names the cause, and the second one that cannot be ignored.
        let limit = move || {
            set_limit(libc::RLIMIT_CPU as _, seconds, seconds + 1);
            set_limit(libc::RLIMIT_CORE as _, 0, 0);
            Ok(())
        };
        // SAFETY: `limit` makes only plain system calls.
        super::descendants::spawn(unsafe { std::os::unix::process::CommandExt::pre_exec(command, limit) })
    }
}

/// Keeps this process within `bytes`. Past that an allocation fails, or the process ends and says that one did.
#[cfg(feature = "clingo")]
pub fn limit_own_memory(bytes: u64) {
    // If this fails, the time limit still holds.
    #[cfg(windows)]
    let _ = super::job::limit_own_memory(bytes);
    #[cfg(unix)]
    set_limit(libc::RLIMIT_CORE as _, 0, 0);
    #[cfg(all(unix, not(target_os = "macos")))]
    set_limit(libc::RLIMIT_AS as _, bytes, bytes);
    // macOS does not keep that limit, so a thread watches.
    #[cfg(target_os = "macos")]
    std::thread::spawn(move || {
        // SAFETY: the structure may start as zeros, and the pointer is to it.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        while unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) } != 0 || usage.ru_maxrss as u64 <= bytes {
            std::thread::sleep(Duration::from_millis(20));
        }
        eprintln!("memory allocation failed");
        std::process::abort();
    });
}

#[cfg(unix)]
fn set_limit(resource: i32, soft: u64, hard: u64) {
    // SAFETY: the pointer is to a live value. If the call fails, a lower limit is in force.
    unsafe { libc::setrlimit(resource as _, &libc::rlimit { rlim_cur: soft, rlim_max: hard }) };
}
