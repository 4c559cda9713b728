//! On Windows, a child's descendants as a *job object*.
//!
//! What a process in a job starts is in the job too. Windows ends them all when the job's last handle is closed, which
//! also happens when we are killed.

use std::{
    collections::BTreeMap,
    io,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle},
    process::{Child, Command},
    ptr,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use windows_sys::Win32::System::JobObjects::*;

/// Each child's job, by the child's number.
static JOBS: Mutex<BTreeMap<u32, OwnedHandle>> = Mutex::new(BTreeMap::new());

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    spawn_limited(command, None)
}

#[cfg(feature = "clingo")]
pub use spawn as spawn_childless;

/// The same with a limit on the CPU time of the child and all that it starts.
pub fn spawn_limited(command: &mut Command, cpu_time: Option<Duration>) -> io::Result<Child> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    if let Some(time) = cpu_time {
        limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME;
        limits.BasicLimitInformation.PerJobUserTimeLimit = (time.as_nanos() / 100).try_into().unwrap_or(i64::MAX);
    }
    let mut child = command.spawn()?;
    match confine(child.as_raw_handle(), &limits) {
        Ok(job) => drop(JOBS.lock().unwrap_or_else(PoisonError::into_inner).insert(child.id(), job)),
        // A child that has ended already needs no job.
        Err(_) if child.try_wait()?.is_some() => {}
        Err(error) => return child.kill().and(Err(error)),
    }
    Ok(child)
}

pub fn kill(child: &mut Child) -> io::Result<()> {
    JOBS.lock().unwrap_or_else(PoisonError::into_inner).remove(&child.id());
    child.kill()
}

/// Has this process's allocations fail past `bytes`.
#[cfg(feature = "clingo")]
pub fn limit_own_memory(bytes: u64) -> io::Result<()> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = bytes.try_into().unwrap_or(usize::MAX);
    // SAFETY: this takes no arguments. The job lasts as long as a process is in it.
    confine(unsafe { windows_sys::Win32::System::Threading::GetCurrentProcess() }, &limits).map(drop)
}

/// Puts `process` into a new job with these `limits`.
fn confine(process: RawHandle, limits: &JOBOBJECT_EXTENDED_LIMIT_INFORMATION) -> io::Result<OwnedHandle> {
    // SAFETY: the new handle is checked and has one owner, and `limits` is of the size and kind that are stated.
    unsafe {
        let raw = CreateJobObjectW(ptr::null(), ptr::null());
        if raw.is_null() {
            return Err(io::Error::last_os_error());
        }
        let job = OwnedHandle::from_raw_handle(raw);
        let (information, size) = (ptr::from_ref(limits).cast(), size_of_val(limits) as u32);
        let is_confined = SetInformationJobObject(raw, JobObjectExtendedLimitInformation, information, size) != 0
            && AssignProcessToJobObject(raw, process) != 0;
        if is_confined { Ok(job) } else { Err(io::Error::last_os_error()) }
    }
}
