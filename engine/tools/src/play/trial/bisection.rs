//! This module decides which steps of a grid a `solve` runs, from what the earlier ones came to.
//!
//! It halves the grid until two neighbours enclose the goal. It then halves outward on each side, to find how far the
//! goal stays within the 95% interval.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// This is what one step of the grid came to.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// This is the statistic less the goal, in millionths. It is absent if the step gave no statistic.
    pub gap: Option<i128>,
    /// The statistic's interval holds the goal.
    pub holds_goal: bool,
}

/// This says what a `solve` does next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    Run(Vec<u32>),
    Found(Crossing),
    /// Both ends lie on one side of the goal.
    NotEnclosed,
    /// This step is needed, and gave no statistic.
    Unreadable(u32),
}

/// This is where a statistic crosses its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crossing {
    /// These steps enclose the goal. They are the same if the first step meets it.
    pub neighbours: [u32; 2],
    pub taken: u32,
    /// These are the outermost steps around the crossing whose intervals hold the goal.
    pub plausible: Option<[u32; 2]>,
}

/// Decides, given the steps that have been run so far on a grid of so many.
pub fn next(readings: &BTreeMap<u32, Reading>, count: u32) -> Next {
    find(readings, count - 1).map_or_else(|next| next, Next::Found)
}

fn find(readings: &BTreeMap<u32, Reading>, last: u32) -> Result<Crossing, Next> {
    if readings.is_empty() {
        return Err(Next::Run(if last == 0 { vec![0] } else { vec![0, last] }));
    }
    let gap = |step: u32| readings.get(&step).ok_or(Next::Run(vec![step]))?.gap.ok_or(Next::Unreadable(step));
    let start = gap(0)?.cmp(&0);
    let [mut low, mut high] = if start == Ordering::Equal { [0, 0] } else { [0, last] };
    if start != Ordering::Equal && gap(last)?.cmp(&0) == start {
        return Err(Next::NotEnclosed);
    }
    while high - low > 1 {
        let middle = low.midpoint(high);
        if gap(middle)?.cmp(&0) == start { low = middle } else { high = middle }
    }
    let taken = if gap(high)?.abs() < gap(low)?.abs() { high } else { low };
    let plausible = match [outermost(readings, low, 0), outermost(readings, high, last)] {
        [Ok(None), Ok(None)] => None,
        [Ok(below), Ok(above)] => Some([below.unwrap_or(high), above.unwrap_or(low)]),
        sides => return Err(Next::Run(sides.into_iter().filter_map(Result::err).collect())),
    };
    Ok(Crossing { neighbours: [low, high], taken, plausible })
}

/// Gives the furthest step from `inner` toward `end` up to which the goal is held, or else a step that must first be run.
fn outermost(readings: &BTreeMap<u32, Reading>, inner: u32, end: u32) -> Result<Option<u32>, u32> {
    let mut outward: Vec<_> = readings.range(inner.min(end)..=inner.max(end)).collect();
    outward.sort_by_key(|(step, _)| step.abs_diff(inner));
    let held = outward.iter().take_while(|(_, reading)| reading.holds_goal).count();
    let Some((&furthest, _)) = outward[..held].last().copied() else { return Ok(None) };
    match outward.get(held) {
        Some(&(&beyond, _)) if beyond.abs_diff(furthest) > 1 => Err(beyond.midpoint(furthest)),
        _ => Ok(Some(furthest)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Solves for 0 on a curve whose intervals reach so far, and counts the steps that it ran.
    fn solve(curve: &[i128], reach: i128) -> (Next, usize) {
        let mut readings = BTreeMap::new();
        loop {
            let next = next(&readings, curve.len() as u32);
            let Next::Run(steps) = next else { return (next, readings.len()) };
            assert!(!steps.is_empty());
            for step in steps {
                let gap = curve[step as usize];
                assert!(readings.insert(step, Reading { gap: Some(gap), holds_goal: gap.abs() <= reach }).is_none());
            }
        }
    }

    proptest! {
        #[test]
        fn a_steady_curve_gives_what_running_every_step_would(
            rises in prop::collection::vec(1..9_i128, 1..200),
            (start, reach, sign) in (-400..5_i128, 0..40_i128, prop::sample::select(&[1, -1][..])),
        ) {
            let curve: Vec<_> = rises.iter().scan(start, |sum, rise| { *sum += rise; Some(*sum * sign) }).collect();
            let (found, runs) = solve(&curve, reach);
            prop_assert!(runs <= 2 + 3 * 8);
            if curve[0] * curve[curve.len() - 1] > 0 {
                prop_assert_eq!(found, Next::NotEnclosed);
            } else {
                let steps = || (0..curve.len() as u32).filter(|&step| curve[step as usize].abs() <= reach);
                let nearest = (0..curve.len() as u32).min_by_key(|&step| curve[step as usize].abs());
                let Next::Found(Crossing { taken, plausible, .. }) = found else { panic!("{found:?}") };
                prop_assert_eq!(Some(taken), nearest);
                prop_assert_eq!(plausible, steps().next().zip(steps().next_back()).map(<[u32; 2]>::from));
            }
        }

        #[test]
        fn a_noisy_curve_gives_one_of_its_crossings(middle in prop::collection::vec(-9..9_i128, 0..99), reach in 0..9_i128) {
            let curve = [&[-5][..], &middle, &[5]].concat();
            let Next::Found(Crossing { neighbours: [low, high], .. }) = solve(&curve, reach).0 else { panic!() };
            prop_assert!(high == low + 1 && curve[low as usize] < 0 && curve[high as usize] >= 0);
        }
    }
}
