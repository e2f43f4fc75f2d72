//! Plain scoped threads, which unlike a pool cost nothing until they are needed.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The threads that were `asked` for, where 0 is one a core.
pub fn count(asked: usize) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    if asked == 0 { cores() } else { asked }
}

/// Runs `lead` on this thread and `assist` on the others, numbered from 1. They must share out
/// the work as they go, because a thread that the system refuses is done without.
pub fn on_threads<A>(threads: usize, assist: impl Fn(usize) + Sync, lead: impl FnOnce() -> A) -> A {
    if threads <= 1 {
        return lead();
    }
    std::thread::scope(|scope| {
        for thread in 1..threads {
            let assist = &assist;
            let _refusal = std::thread::Builder::new().spawn_scoped(scope, move || assist(thread));
        }
        lead()
    })
}

/// Shares `tasks` out among threads, each of which first makes its own `state`.
pub fn for_each<S, T>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, T) + Sync,
) {
    let tasks = Mutex::new(tasks);
    let work = || {
        let mut state = state();
        std::iter::from_fn(|| lock(&tasks).next()).for_each(|task| run(&mut state, task));
    };
    on_threads(threads, |_| work(), work);
}

/// Locks a mutex whose holder may have panicked; the panic itself ends the solve.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
