//! On Linux, a process between us and a child that ends all of the child's descendants.
//!
//! Killing a process group misses whatever has left the group, as `timeout` and daemons do. But
//! every orphan goes to the nearest *subreaper* above it. The supervisor is one, so it can kill its
//! own children until it has none. It does so on `SIGTERM`, which Linux also sends it when we end.
//!
//! The supervisor is a fork of a threaded program that never calls `exec`, so it may make only
//! plain system calls: it must not allocate, lock or panic.

use std::{
    io, mem,
    os::unix::process::CommandExt,
    process::{self, Child, Command},
    ptr,
};

use libc::{c_int, pid_t, sigset_t};

/// Starts a supervisor, which starts the program and ends with its exit status.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let parent = process::id() as pid_t;
    // SAFETY: `fork_program` makes only plain system calls.
    unsafe { command.pre_exec(move || fork_program(parent)) }.spawn()
}

/// Starts the program itself, and has Linux kill it when the calling thread ends.
#[cfg(feature = "clingo")]
pub fn spawn_childless(command: &mut Command) -> io::Result<Child> {
    let die_with_parent = || {
        // SAFETY: `prctl` touches no memory.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        Ok(())
    };
    // SAFETY: that is a plain system call.
    unsafe { command.pre_exec(die_with_parent) }.spawn()
}

/// Has a supervisor end all its descendants, and then itself. A childless program just ends.
pub fn kill(supervisor: &mut Child) -> io::Result<()> {
    // Once it has been waited for, its number may be another's.
    if supervisor.try_wait()?.is_none() {
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(supervisor.id() as pid_t, libc::SIGTERM) };
    }
    Ok(())
}

/// Returns only in the process that is to become the program.
fn fork_program(parent: pid_t) -> io::Result<()> {
    // SAFETY: the pointers are to live values, and a set of signals may start as zeros.
    unsafe {
        let [mut awaited, mut usual]: [sigset_t; 2] = mem::zeroed();
        libc::sigaddset(&mut awaited, libc::SIGTERM);
        libc::sigaddset(&mut awaited, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_BLOCK, &awaited, &mut usual);
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
        // The parent may have ended too early for that signal.
        if libc::getppid() != parent {
            libc::_exit(1);
        }
        match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                libc::setpgid(0, 0);
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                libc::sigprocmask(libc::SIG_SETMASK, &usual, ptr::null_mut());
                Ok(())
            }
            program => supervise(program, &awaited),
        }
    }
}

fn supervise(program: pid_t, awaited: &sigset_t) -> ! {
    // SAFETY: the pointers are to live values.
    unsafe {
        // Under a name of its own, it is not caught by a `pkill` that is meant for us.
        libc::prctl(libc::PR_SET_NAME, c"supervisor".as_ptr());
        close_all_files();
        let mut program_status = 0;
        let mut is_stopping = false;
        loop {
            let mut status = 0;
            match libc::waitpid(-1, &mut status, libc::WNOHANG) {
                -1 => exit_with(program_status),
                0 if is_stopping && !kill_children() => {
                    libc::kill(-program, libc::SIGKILL);
                    libc::_exit(1);
                }
                0 => is_stopping |= libc::sigwaitinfo(awaited, ptr::null_mut()) == libc::SIGTERM,
                child if child == program => program_status = status,
                _ => {}
            }
        }
    }
}

/// A pipe that the supervisor held open would never end for its reader.
fn close_all_files() {
    // SAFETY: nothing in this process uses a file again.
    unsafe {
        // Linux has had `close_range` only since 5.9.
        if libc::syscall(libc::SYS_close_range, 0, c_int::MAX, 0) != 0 {
            for file in 0..libc::sysconf(libc::_SC_OPEN_MAX) as c_int {
                libc::close(file);
            }
        }
    }
}

/// Kills as many children as one read lists. Returns whether the kernel has such a list.
fn kill_children() -> bool {
    let mut list = [0_u8; 4096];
    // SAFETY: the path is a string, and the buffer has that length.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        length
    };
    let Ok(length) = usize::try_from(length) else { return false };
    // A space ends each number, so one that was cut off is left for the next read.
    let mut child: pid_t = 0;
    for &byte in &list[..length] {
        if byte.is_ascii_digit() {
            child = 10 * child + pid_t::from(byte - b'0');
        } else if child > 0 {
            // SAFETY: `kill` touches no memory, and a child keeps its number until we reap it.
            unsafe { libc::kill(mem::take(&mut child), libc::SIGKILL) };
        }
    }
    true
}

/// Ends in the way that `status` tells of, so that our parent sees how the program ended.
fn exit_with(status: c_int) -> ! {
    // SAFETY: the pointer is to a live value.
    unsafe {
        if libc::WIFSIGNALED(status) {
            let none: sigset_t = mem::zeroed();
            libc::prctl(libc::PR_SET_DUMPABLE, 0);
            libc::signal(libc::WTERMSIG(status), libc::SIG_DFL);
            libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
            libc::kill(libc::getpid(), libc::WTERMSIG(status));
        }
        libc::_exit(libc::WEXITSTATUS(status))
    }
}
