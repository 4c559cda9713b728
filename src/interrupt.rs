//! Stopping a reasoner from outside, as Ctrl-C in Python must.
//!
//! A reasoner often looks whether its time is up. An interrupt makes it find that it is.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

/// How often a watcher is asked.
pub(crate) const INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
enum Watch {
    Off,
    On { wants_to_stop: fn() -> bool, next: Instant },
    Interrupted,
}

thread_local! {
    static WATCH: Cell<Watch> = const { Cell::new(Watch::Off) };
}

/// Does `work`, and calls `wants_to_stop` on this thread twenty times a second. Once that says yes, a question ends as
/// if its time were up. clingo needs a sandbox for that, and one long call of varisat needs a time limit.
pub fn watching<T>(wants_to_stop: fn() -> bool, work: impl FnOnce() -> T) -> T {
    struct Restore(Watch);
    impl Drop for Restore {
        fn drop(&mut self) {
            WATCH.set(self.0);
        }
    }
    let _restore = Restore(WATCH.replace(Watch::On { wants_to_stop, next: Instant::now() + INTERVAL }));
    work()
}

/// Whether the work on this thread is to stop.
pub fn is_requested() -> bool {
    if let Watch::On { wants_to_stop, next } = WATCH.get()
        && Instant::now() >= next
    {
        WATCH.set(if wants_to_stop() {
            Watch::Interrupted
        } else {
            Watch::On { wants_to_stop, next: Instant::now() + INTERVAL }
        });
    }
    matches!(WATCH.get(), Watch::Interrupted)
}

/// Whether `deadline` has passed, or the work has been interrupted.
pub(crate) fn is_past(deadline: Instant) -> bool {
    Instant::now() >= deadline || is_requested()
}
