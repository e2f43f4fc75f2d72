//! Shares work among the threads of the caller's pool.
//!
//! Outside a pool it stays on the calling thread: the global pool would ignore the user's limit on
//! threads, and does not survive a fork.

use rayon::prelude::*;

/// How many parts each thread makes before they are handed on.
const PARTS_PER_THREAD: usize = 8;

fn threads() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// Makes `count` numbered parts and hands them to `take` in order, while the next few are made.
pub(crate) fn in_order<T: Send, E: Send>(
    count: usize,
    make: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T) -> Result<(), E> + Send,
) -> Result<(), E> {
    if threads().min(count) <= 1 {
        return (0..count).try_for_each(|index| take(index, make(index)));
    }
    let (batch, mut made) = (PARTS_PER_THREAD * threads(), Vec::new());
    for first in (0..count + batch).step_by(batch) {
        let next = (first..count.min(first + batch)).into_par_iter().with_max_len(1);
        let taken;
        (taken, made) = rayon::join(
            || made.into_iter().try_for_each(|(index, part)| take(index, part)),
            || next.map(|index| (index, make(index))).collect(),
        );
        taken?;
    }
    Ok(())
}

/// Calls `fill` with each chunk of `size` items, and its number.
pub(crate) fn fill_chunks<T: Send, E: Send>(
    items: &mut [T],
    size: usize,
    fill: impl Fn((usize, &mut [T])) -> Result<(), E> + Sync + Send,
) -> Result<(), E> {
    match threads() {
        1 => items.chunks_mut(size).enumerate().try_for_each(fill),
        _ => items.par_chunks_mut(size).enumerate().try_for_each(fill),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_are_taken_in_order_until_one_is_refused() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        for (count, refused) in [(0, 9), (15, 99), (16, 99), (17, 99), (50, 20), (50, 49)] {
            let mut taken = Vec::new();
            let take = |index, part| {
                taken.push(part);
                if index == refused { Err(index) } else { Ok(()) }
            };
            let result = pool.install(|| super::in_order(count, |index| index, take));
            assert_eq!(result, if refused < count { Err(refused) } else { Ok(()) });
            assert!(taken.into_iter().eq(0..count.min(refused + 1)));
        }
    }
}
