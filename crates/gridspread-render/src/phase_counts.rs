//! The count of each phase at every stop.

use gridspread::{Cancelled, Monitor, threads};

use crate::clock::{Clock, Stops};
use crate::view_plan::ViewPlan;

/// About a millisecond of work.
const CELLS_A_BAND: u64 = 1 << 17;

/// A row of counts a stop.
pub(crate) fn phase_counts<C: Clock>(
    plan: &ViewPlan<C>,
    stops: &Stops<C>,
    monitor: Monitor,
) -> Result<Vec<Vec<u128>>, Cancelled> {
    if stops.times.len() > 8 && plan.is_bounded() {
        in_one_pass(plan, stops, monitor)
    } else {
        stop_by_stop(plan, stops, monitor)
    }
}

fn stop_by_stop<C: Clock>(
    ViewPlan { timeline, .. }: &ViewPlan<C>,
    stops: &Stops<C>,
    monitor: Monitor,
) -> Result<Vec<Vec<u128>>, Cancelled> {
    stops.times.iter().map(|&time| monitor.report(0.0).map(|()| timeline.counts(time))).collect()
}

/// Notes the stops at which each spell starts and ends, in place of a pass over the grid a stop.
fn in_one_pass<C: Clock>(
    ViewPlan { timeline, scene, .. }: &ViewPlan<C>,
    stops: &Stops<C>,
    monitor: Monitor,
) -> Result<Vec<Vec<u128>>, Cancelled> {
    let extent = timeline.extent(timeline.end());
    let phases = timeline.phase_names().len();
    let none = || vec![0_i64; (stops.times.len() + 1) * phases];
    let band = (CELLS_A_BAND / extent.cols.max(1)).max(64) as usize;
    let count_band = |top: usize| {
        let mut gains = none();
        for row in (top as i64..extent.rows as i64).take(band) {
            timeline.count_changes((extent.top + row, extent.left), extent.cols, stops, &mut gains);
        }
        gains
    };
    let mut gains = none();
    for band in threads::map(scene.threads, (0..extent.rows as usize).step_by(band), count_band) {
        gains.iter_mut().zip(band).for_each(|(sum, gain)| *sum += gain);
    }
    monitor.report(0.0)?;
    let mut counts = vec![0_u128; phases];
    let rows = gains.chunks(phases).take(stops.times.len()).map(|gains| {
        for (count, &gain) in counts.iter_mut().zip(gains) {
            *count = count.wrapping_add_signed(gain.into());
        }
        counts[0] = u128::from(extent.rows * extent.cols) - counts[1..].iter().sum::<u128>();
        counts.clone()
    });
    Ok(rows.collect())
}
