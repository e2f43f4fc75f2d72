//! The one way that every crate shares out work: plain scoped threads.
//!
//! Unlike a pool they cost nothing until they are needed, and survive a fork. The calling thread
//! counts as one and does its share, so a single thread starts none. Between its
//! tasks it passes a [`checkpoint`].

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use crate::stop::checkpoint;
use crate::{Cancelled, Monitor, memory};

/// How many parts each thread of [`in_order`] makes before they are handed on.
const PARTS_PER_THREAD: usize = 8;

/// How long the calling thread waits for the others without a report to its monitor.
const NAP: Duration = Duration::from_millis(10);

/// The threads that were `asked` for, but no more than one a core, which is what 0 asks for.
pub fn count(asked: usize) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    match asked {
        0 => cores(),
        1 => 1,
        _ => asked.min(cores()),
    }
}

/// Runs `lead` on this thread and `assist` on the others, numbered from 1. They must share out
/// the work as they go, because a thread that the system refuses is done without.
pub fn on_threads<A>(threads: usize, assist: impl Fn(usize) + Sync, lead: impl FnOnce() -> A) -> A {
    let (mut lead, mut answer) = (Some(lead), None);
    start(threads, &assist, &mut || answer = lead.take().map(|lead| lead()));
    answer.expect("the lead has run")
}

/// Not generic, so that the code that starts threads is compiled once.
fn start(threads: usize, assist: &(dyn Fn(usize) + Sync), lead: &mut dyn FnMut()) {
    if threads <= 1 {
        return lead();
    }
    std::thread::scope(|scope| {
        let spawn =
            |thread| std::thread::Builder::new().spawn_scoped(scope, move || assist(thread));
        let started: Vec<_> = (1..threads).flat_map(spawn).collect();
        lead();
        // The scope would replace the reason for which a thread unwound.
        started.into_iter().for_each(|it| it.join().unwrap_or_else(|why| resume_unwind(why)));
    });
}

/// Raises its flag if the thread unwinds, so that the others take no more tasks.
struct StopOnUnwind<'a>(&'a AtomicBool);

impl Drop for StopOnUnwind<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// Shares `tasks` out among threads, each of which first makes its own `state`.
pub fn for_each<S, T>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, T) + Sync,
) {
    let threads = threads.min(tasks.size_hint().1.unwrap_or(threads));
    let (tasks, stop) = (Mutex::new(tasks), AtomicBool::new(false));
    let next = || lock(&tasks).next().filter(|_| !stop.load(Relaxed));
    let work = || {
        let (_stop, mut state) = (StopOnUnwind(&stop), state());
        while let Some(task) = next() {
            checkpoint();
            run(&mut state, task);
        }
    };
    on_threads(threads, |_| work(), work);
}

/// Shares `tasks` out until one fails. The error is that of the first in their order to fail,
/// whatever the threads.
pub fn try_for_each<T, E: Send>(
    threads: usize,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    run: impl Fn(T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let failures = Mutex::new(Vec::new());
    let tasks = tasks.enumerate().take_while(|_| lock(&failures).is_empty());
    let attempt = |(): &mut (), (index, task)| {
        if let Err(error) = run(task) {
            lock(&failures).push((index, error));
        }
    };
    for_each(threads, tasks, || (), attempt);
    first_failure(&failures)
}

/// As [`try_for_each`], for `count` long, numbered tasks that `monitor` follows and may cancel.
///
/// Only the calling thread may speak to the monitor, so each task is given one of its own, through
/// which it hears of a stop.
pub(crate) fn monitored<S, E: Send + From<Cancelled>>(
    threads: usize,
    count: u64,
    monitor: Monitor,
    state: impl Fn() -> Result<S, E> + Sync,
    run: impl Fn(&mut S, u64, Monitor) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let (next, stop) = (AtomicU64::new(0), AtomicBool::new(false));
    let failures = Mutex::new(Vec::new());
    let listen = |monitor: Monitor| {
        if monitor.report(next.load(Relaxed) as f64 / count as f64).is_err() {
            stop.store(true, Relaxed);
        }
        if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let work = |monitor: Monitor| {
        let (_stop, listener) = (StopOnUnwind(&stop), |_| listen(monitor));
        let mut state = state().map_err(|error| (0, error))?;
        while lock(&failures).is_empty()
            && let task = next.fetch_add(1, Relaxed)
            && task < count
        {
            run(&mut state, task, Monitor::new(&listener)).map_err(|error| (task, error))?;
        }
        Ok(())
    };
    let attempt =
        |monitor: Monitor| work(monitor).unwrap_or_else(|failure| lock(&failures).push(failure));
    let while_waiting = || _ = listen(monitor);
    attend(threads.min(count as usize), monitor, &stop, &attempt, &while_waiting);
    if stop.into_inner() { Err(Cancelled.into()) } else { first_failure(&failures) }
}

/// Runs `work` on each thread, and gives only this one the `monitor`. When its own is done, it calls
/// `while_waiting` now and then until the others' is.
fn attend(
    threads: usize,
    monitor: Monitor,
    stop: &AtomicBool,
    work: &(dyn Fn(Monitor) + Sync),
    while_waiting: &dyn Fn(),
) {
    // Each thread at work holds a sender, so the channel closes when the last has finished.
    let (sender, finished) = mpsc::channel::<()>();
    let sender = Mutex::new(Some(sender));
    let assist = |_| {
        let _at_work = lock(&sender).clone();
        work(Monitor::default());
    };
    on_threads(threads, assist, || {
        let _stop = StopOnUnwind(stop);
        work(monitor);
        lock(&sender).take();
        while finished.recv_timeout(NAP) == Err(mpsc::RecvTimeoutError::Timeout) {
            while_waiting();
        }
    });
}

fn first_failure<N: Ord + Copy, E>(failures: &Mutex<Vec<(N, E)>>) -> Result<(), E> {
    let first = lock(failures).drain(..).min_by_key(|&(task, _)| task);
    first.map_or(Ok(()), |(_, error)| Err(error))
}

/// What `make` gives for each of `items`, in their order. Each item takes a lock, so it should be
/// a row's work or more.
pub fn map<T, R: Send>(
    threads: usize,
    items: impl ExactSizeIterator<Item = T> + Send,
    make: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut made = empty_slots(items.len());
    for_each(threads, items.zip(&mut made), || (), |(), (item, slot)| *slot = Some(make(item)));
    made.into_iter().map(|slot| slot.expect("every item was taken")).collect()
}

/// Makes `count` numbered parts and hands them to `take`, in order and on this thread, while the
/// next few are made. It stops at the first that `take` refuses.
pub fn in_order<T: Send, E>(
    threads: usize,
    count: usize,
    make: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    let mut take = |index, part| {
        checkpoint();
        take(index, part)
    };
    let threads = threads.min(count);
    if threads <= 1 {
        return (0..count).try_for_each(|index| take(index, make(index)));
    }
    let mut hand_on = |made: Vec<Option<(usize, T)>>| {
        made.into_iter().flatten().try_for_each(|(index, part)| take(index, part))
    };
    let (batch, mut made) = (PARTS_PER_THREAD * threads, Vec::new());
    for first in (0..count).step_by(batch) {
        let mut next = empty_slots(batch.min(count - first));
        let slots = Mutex::new((first..).zip(&mut next));
        let work = || {
            std::iter::from_fn(|| lock(&slots).next())
                .for_each(|(index, slot)| *slot = Some((index, make(index))));
        };
        on_threads(threads, |_| work(), || hand_on(made).map(|()| work()))?;
        made = next;
    }
    hand_on(made)
}

fn empty_slots<T>(count: usize) -> Vec<Option<T>> {
    memory::collect(std::iter::repeat_with(|| None).take(count))
}

/// Locks a mutex whose holder may have panicked; the panic itself ends the work.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::thread;

    use super::*;
    use crate::stop::{Stop, guarded};

    #[test]
    fn parts_are_taken_in_order_until_one_is_refused() {
        let cases = [(0, 9), (15, 99), (16, 99), (17, 99), (50, 20), (50, 49), (500, 3)];
        for (threads, (count, refused)) in (1..=3).flat_map(|n| cases.map(|case| (n, case))) {
            let (mut taken, made) = (Vec::new(), AtomicUsize::new(0));
            let make = |index| {
                made.fetch_add(1, Relaxed);
                index
            };
            let take = |index, part| {
                taken.push(part);
                assert!(made.load(Relaxed) <= index + 2 * PARTS_PER_THREAD * threads);
                if index == refused { Err(index) } else { Ok(()) }
            };
            let result = in_order(threads, count, make, take);
            assert_eq!(result, if refused < count { Err(refused) } else { Ok(()) });
            assert!(taken.into_iter().eq(0..count.min(refused + 1)));
        }
    }

    #[test]
    fn results_and_the_first_error_do_not_depend_on_threads() {
        for threads in 1..=4 {
            assert!(map(threads, 0..300, |item| 2 * item).into_iter().eq((0..600).step_by(2)));
            let run = |task| if task >= 70 { Err(task) } else { Ok(()) };
            assert_eq!(try_for_each(threads, 0..70, run), Ok(()));
            assert_eq!(try_for_each(threads, 0..300, run), Err(70));
        }
    }

    #[test]
    fn there_are_no_more_threads_than_cores() {
        assert_eq!([1, usize::MAX].map(count), [1, thread::available_parallelism().unwrap().get()]);
    }

    #[test]
    fn an_interruption_ends_tasks_that_would_never_end() {
        for threads in 1..=3 {
            let shared = guarded(|| true, || for_each(threads, 0_u64.., || (), |(), _| ()));
            let ordered = || in_order(threads, usize::MAX, |_| (), |_, ()| Ok::<_, ()>(()));
            assert_eq!(shared, Err(Stop::Cancelled));
            assert_eq!(guarded(|| true, ordered), Err(Stop::Cancelled));
        }
    }

    #[test]
    fn a_lack_of_memory_on_another_thread_reaches_the_guard() {
        let greedy = |_| drop(memory::filled(usize::MAX / 4, 0_u8));
        let refusal = Stop::OutOfMemory(crate::OutOfMemory { bytes: usize::MAX / 4 });
        assert_eq!(guarded(|| false, || on_threads(2, greedy, || ())), Err(refusal));
    }

    #[test]
    fn the_monitor_is_heard_while_only_another_thread_has_work() {
        let (lead, is_assisted) = (thread::current().id(), AtomicBool::new(false));
        let run = |(): &mut (), _, monitor: Monitor| {
            while thread::current().id() != lead {
                is_assisted.store(true, Relaxed);
                monitor.report(0.0)?;
            }
            while !is_assisted.load(Relaxed) {
                thread::yield_now();
            }
            Ok(())
        };
        let cancel = Monitor::new(&|_| ControlFlow::Break(()));
        assert_eq!(monitored(2, 2, cancel, || Ok(()), run), Err(Cancelled));
    }

    #[test]
    fn one_thread_starts_none() {
        assert_eq!(map(1, 0..50, |_| thread::current().id()), [thread::current().id(); 50]);
    }
}
