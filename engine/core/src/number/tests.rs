use proptest::prelude::*;

use super::ArithmeticFault::{DivisionByZero, RootOfNegative, TooLarge, TooSmall};
use super::{Number, Point, statistics};

fn n(value: f64) -> Number {
    Number::from_millionths((value * 1e6).round() as i64)
}

fn at(x: f64, y: f64, z: f64) -> Point {
    Point { x: n(x), y: n(y), z: n(z) }
}

/// Every size of number, so that both the narrow and the wide way of each operation are met.
fn any_number() -> impl Strategy<Value = Number> {
    (any::<i64>(), 0..64_u32).prop_map(|(bits, shift)| Number::from_millionths(bits >> shift))
}

fn any_point() -> impl Strategy<Value = Point> {
    (any_number(), any_number(), any_number()).prop_map(|(x, y, z)| Point { x, y, z })
}

#[test]
fn halves_go_away_from_zero() {
    assert_eq!(n(0.000001).times(n(0.5)), Ok(n(0.000001)));
    assert_eq!(n(-0.000001).times(n(0.5)), Ok(n(-0.000001)));
    assert_eq!(n(0.000001).times(n(0.499999)), Ok(n(0.0)));
    assert_eq!(n(-2.0).over(n(3.0)), Ok(n(-0.666667)));
    assert_eq!(n(-2.5).round(), Ok(n(-3.0)));
    assert_eq!((n(-2.5).floor(), n(-2.5).ceil()), (Ok(n(-3.0)), Ok(n(-2.0))));
}

#[test]
fn what_has_no_answer_names_its_fault() {
    assert_eq!(n(1.0).over(n(0.0)), Err(DivisionByZero));
    assert_eq!(n(0.0).pow(-1), Err(DivisionByZero));
    assert_eq!(n(-1.0).sqrt(), Err(RootOfNegative));
    assert_eq!(Number::MAX.plus(n(0.000001)), Err(TooLarge));
    assert_eq!(Number::MIN.minus(n(0.000001)), Err(TooSmall));
    assert_eq!((Number::MAX.ceil(), Number::MIN.floor()), (Err(TooLarge), Err(TooSmall)));
    assert_eq!((n(-10.0).pow(13), n(-10.0).pow(14)), (Err(TooSmall), Err(TooLarge)));
}

#[test]
fn powers_and_roots_are_rounded_once() {
    assert_eq!(n(1.07).pow(100), Ok(n(867.716326)));
    assert_eq!(n(3.0).pow(-2), Ok(n(0.111111)));
    assert_eq!(n(0.5).pow(i64::MAX), Ok(n(0.0)));
    assert_eq!(n(2.0).sqrt(), Ok(Number::from_millionths(1_414_214)));
}

#[test]
fn a_number_prints_with_no_spare_digits() {
    let printed = [0.0, 100.0, -0.25, 0.000001].map(|value| n(value).to_string());
    assert_eq!(printed, ["0", "100", "-0.25", "0.000001"]);
    assert_eq!(Number::MIN.to_string(), "-9223372036854.775807");
}

#[test]
fn an_arc_peaks_at_half_the_height_of_its_control_point() {
    let (from, to) = (at(0.0, 0.0, 0.0), at(8.0, 0.0, 0.0));
    let path = [10, 20, 40].map(|step| from.along(to, n(4.0), step, 40));
    assert_eq!(path, [at(2.0, 0.0, 1.5), at(4.0, 0.0, 2.0), to]);
}

#[test]
fn a_sweep_stops_at_the_first_touch_however_long_the_step() {
    let from = at(0.0, 0.0, 0.0);
    let touch = |to, centre| from.sweep(to, centre, n(5.0)).map(|share| from.part_way(to, share));
    assert_eq!(touch(at(1000.0, 0.0, 0.0), at(10.0, 3.0, 0.0)), Some(at(6.0, 0.0, 0.0)));
    assert_eq!(touch(at(5.0, 0.0, 0.0), at(10.0, 3.0, 0.0)), None);
    assert_eq!(touch(at(20.0, 0.0, 0.0), at(10.0, 5.001, 0.0)), None);
    assert_eq!(touch(at(-1.0, 0.0, 0.0), at(5.0, 0.0, 0.0)), None);
}

#[test]
fn statistics_match_the_textbook() {
    let sample = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].map(n);
    assert_eq!((statistics::mean(&sample), statistics::deviation(&sample)), (n(5.0), n(2.0)));
    assert_eq!((statistics::median(&sample), statistics::percentile(&sample, n(0.76))), (n(4.0), n(7.0)));
    // 1.96 times the root of 32 / 7 / 8.
    assert_eq!(statistics::interval(&sample), [n(5.0 - 1.481621), n(5.0 + 1.481621)]);
    assert_eq!(statistics::interval(&[]), [Number::ZERO; 2]);
}

#[test]
fn a_share_is_never_certain_and_never_beyond_0_or_1() {
    let interval = |held, missed| statistics::share_interval(&[vec![n(1.0); held], vec![n(0.0); missed]].concat());
    assert_eq!(interval(20, 0), [n(0.838870), n(1.0)]);
    assert_eq!(interval(0, 20), [n(0.0), n(0.161130)]);
    assert_eq!(interval(50, 50), [n(0.403830), n(0.596170)]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4096, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_quick_operations_equal_wide_arithmetic(a in any_number(), b in any_number()) {
        let scale = i128::from(Number::SCALE);
        prop_assert_eq!(a.plus(b), Number::from_wide(a.wide() + b.wide()));
        prop_assert_eq!(a.times(b), Number::from_ratio(a.wide() * b.wide(), scale));
        prop_assert_eq!(a.over(b), Number::from_ratio(a.wide() * scale, b.wide()));
    }

    #[test]
    fn within_agrees_with_distance_and_a_motion_ends_where_it_should(
        a in any_point(), b in any_point(), height in any_number(), steps in 1..1_u64 << 43,
    ) {
        if let Ok(distance) = a.distance(b) {
            prop_assert!(a.is_within(distance, b));
            prop_assert!(!a.is_within(distance.saturating_sub(n(0.000001)), b));
        }
        prop_assert_eq!(a.along(b, height, steps, steps), b);
    }
}
