use proptest::prelude::*;

use super::ArithmeticFault::{DivisionByZero, OutsideDomain, RootOfNegative, TooLarge, TooSmall};
use super::{Confidence, Facing, Number, Point, statistics};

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
    // With 7 degrees of freedom, 2.364624 times the root of 32 / 7 / 8.
    assert_eq!(statistics::interval(&sample, &Confidence::NINETY_FIVE), [n(5.0 - 1.787488), n(5.0 + 1.787488)]);
    assert_eq!(statistics::interval(&[], &Confidence::NINETY_FIVE), [Number::ZERO; 2]);
}

#[test]
fn a_share_is_never_certain_and_never_beyond_0_or_1() {
    let interval = |held, missed| statistics::share_interval(held, held + missed, &Confidence::NINETY_FIVE);
    assert_eq!(interval(20, 0), [n(0.838875), n(1.0)]);
    assert_eq!(interval(0, 20), [n(0.0), n(0.161125)]);
    assert_eq!(interval(50, 50), [n(0.403832), n(0.596168)]);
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

fn float(number: Number) -> f64 {
    number.millionths() as f64 / 1e6
}

/// Says whether a result is the true value rounded, as far as a float can tell.
fn is_close(result: Number, truth: f64) -> bool {
    (float(result) - truth).abs() <= 0.501e-6 + truth.abs() * 1e-12
}

#[test]
fn a_power_that_is_exact_to_six_places_is_exactly_that() {
    let cases =
        [(4.0, 1.5, 8.0), (0.0, 0.0, 1.0), (0.0, 0.5, 0.0), (2.0, -1.0, 0.5), (-2.0, 3.0, -8.0), (32.0, -0.4, 0.25)];
    for (base, exponent, power) in cases {
        assert_eq!(n(base).power(n(exponent)), Ok(n(power)), "{base} ^ {exponent}");
    }
    assert_eq!(Number::whole(20_971 * 20_971).power(n(1.5)), Ok(Number::whole(20_971_i64.pow(3))));
    assert_eq!(n(0.0001).power(n(-3.25)), Err(TooLarge));
    assert_eq!(n(0.25).power(n(3.5)), Ok(n(0.007813)));
    assert_eq!(Number::ONE.power(Number::MAX), Ok(Number::ONE));
    assert_eq!(n(0.999999).power(Number::MAX), Ok(Number::ZERO));
}

#[test]
fn logarithms_remainders_and_sines_are_exact_where_they_can_be() {
    for (number, base, log) in
        [(8.0, 2.0, 3.0), (0.01, 10.0, -2.0), (8.0, 0.25, -1.5), (1.0, 7.0, 0.0), (1e12, 10.0, 12.0)]
    {
        assert_eq!(n(number).log(Some(n(base))), Ok(n(log)));
    }
    assert_eq!((n(1.0).log(None), n(10.0).log(None)), (Ok(n(0.0)), Ok(n(std::f64::consts::LN_10))));
    for (a, b, rest) in [(7.0, 3.0, 1.0), (-7.0, 3.0, 2.0), (7.0, -3.0, -2.0), (-6.0, 3.0, 0.0), (5.5, 2.0, 1.5)] {
        assert_eq!(n(a).modulo(n(b)), Ok(n(rest)));
    }
    assert_eq!([30.0, -90.0, 180.0, 210.0].map(|it| n(it).sin()), [0.5, -1.0, 0.0, -0.5].map(n));
    assert_eq!([60.0, 450.0, 0.0, -180.0].map(|it| n(it).cos()), [0.5, 0.0, 1.0, -1.0].map(n));
}

#[test]
fn outside_its_domain_each_is_a_fault() {
    let results = [n(-4.0).power(n(0.5)), n(0.0).log(None), n(-1.0).log(None)];
    assert_eq!(results, [Err(OutsideDomain); 3]);
    assert_eq!([1.0, 0.0, -2.0].map(|base| n(8.0).log(Some(n(base)))), [Err(OutsideDomain); 3]);
    assert_eq!([n(0.0).power(n(-0.5)), n(0.0).power(n(-1.0)), n(5.0).modulo(n(0.0))], [Err(DivisionByZero); 3]);
    assert_eq!(OutsideDomain.fallback(), Number::ZERO);
}

#[test]
fn a_facing_is_degrees_in_the_ground_plane() {
    let (origin, north) = (Point::default(), Facing::from_degrees(n(-270.0)));
    assert_eq!((Facing::default().degrees(), north.degrees(), size_of::<Facing>()), (n(0.0), n(90.0), 16));
    assert_eq!(Facing::toward(origin, at(-2.0, -2.0, 7.0)).map(Facing::degrees), Some(n(225.0)));
    assert_eq!(Facing::toward(origin, at(1e9, -0.000001, 0.0)).map(Facing::degrees), Some(n(0.0)));
    assert_eq!(Facing::toward(origin, at(0.0, 0.0, 3.0)), None);
    let corner = |at: Number| Point { x: at, y: at, z: at };
    assert_eq!(Facing::toward(corner(Number::MAX), corner(Number::MIN)).map(Facing::degrees), Some(n(225.0)));
    assert_eq!(Facing::toward(corner(Number::MAX), corner(n(-0.000001))).map(Facing::degrees), Some(n(225.0)));
    for (x, y, angle) in [(0.0, 9.0, 0.0), (3.0, 3.0, 45.0), (-3.0, 0.0, 90.0), (0.0, -1.0, 180.0), (0.0, 0.0, 0.0)] {
        assert_eq!(north.angle_to(origin, at(x, y, 1.0)), n(angle));
    }
    assert_eq!(north.ahead(at(1.0, 1.0, 5.0), n(2.0), n(90.0)), (at(-1.0, 1.0, 5.0), None));
    assert_eq!(north.ahead(origin, Number::whole(9_000_000_000_000), n(-60.0)).0.y, Number::whole(4_500_000_000_000));
    assert_eq!(north.ahead(corner(Number::MAX), n(1.0), n(0.0)), (corner(Number::MAX), Some(TooLarge)));
}

#[test]
fn the_distance_to_a_segment_stops_at_its_ends() {
    for scale in [1, 1_000, 500_000_000_000] {
        let at = |x: i64, y: i64, z: i64| {
            let [x, y, z] = [x, y, z].map(|part| Number::whole(part * scale));
            Point { x, y, z }
        };
        let (a, b, five) = (at(-10, 0, 0), at(10, 0, 0), Ok(Number::whole(5 * scale)));
        assert_eq!([at(5, 3, 4), at(13, 4, 0), at(-14, 0, 3)].map(|it| it.distance_to_segment(a, b)), [five; 3]);
        assert_eq!(at(-7, 4, 0).distance_to_segment(a, a), five);
        assert_eq!(at(-1, 7, 0).distance_to_segment(at(-12, -16, 0), at(12, 16, 0)), five);
    }
}

proptest! {
    #[test]
    fn powers_agree_with_floats(base in any_number(), exponent in -8_000_000..8_000_000_i64, any in any_number()) {
        for exponent in [Number::from_millionths(exponent), any] {
            let truth = float(base.abs()).powf(float(exponent));
            match base.abs().power(exponent) {
                Ok(power) => prop_assert!((float(power) - truth).abs() <= 0.501e-6 + truth * 1e-9, "{power} {truth}"),
                Err(_) => prop_assert!(truth > 9.2e12),
            }
        }
    }

    #[test]
    fn roots_of_exact_powers_are_exact(root in 1..3_037_000_499_i64, small in 1..2_097_151_i64) {
        prop_assert_eq!(Number::from_millionths(root * root).power(n(0.5)), Ok(Number::from_millionths(root * 1000)));
        let square = Number::from_millionths(small * small * 100);
        prop_assert_eq!(square.power(n(1.5)), Ok(Number::from_millionths(small.pow(3))));
    }

    #[test]
    fn logarithms_and_sines_agree_with_floats(x in any_number(), base in any_number()) {
        if let Ok(log) = x.log(None) {
            prop_assert!(is_close(log, float(x).ln()));
        }
        match x.log(Some(base)) {
            Ok(log) => prop_assert!(is_close(log, float(x).log(float(base)))),
            Err(_) => prop_assert!(x.min(base) <= Number::ZERO || base == Number::ONE),
        }
        let radians = float(x.wrapped_degrees()).to_radians();
        prop_assert!(is_close(x.sin(), radians.sin()) && is_close(x.cos(), radians.cos()));
    }

    #[test]
    fn facings_agree_with_floats(from in any_point(), to in any_point(), distance in any_number(), turn in any_number()) {
        let Some(facing) = Facing::toward(from, to) else { return Ok(()) };
        let [x, y, _] = from.offset_to(to).map(|part| part as f64);
        let truth = y.atan2(x).to_degrees();
        prop_assert!(is_close(facing.degrees(), truth) || is_close(facing.degrees(), truth + 360.0));
        prop_assert_eq!(facing.angle_to(from, to), Number::ZERO);
        prop_assert_eq!(facing.angle_to(to, from), n(180.0));
        let (ahead, _) = facing.ahead(Point::default(), distance, turn);
        let radians = (float(facing.degrees()) + float(turn.wrapped_degrees())).to_radians();
        let error = (float(ahead.x) - float(distance) * radians.cos()).hypot(float(ahead.y) - float(distance) * radians.sin());
        prop_assert!(error <= 1e-6 + float(distance).abs() * 1e-14);
    }

    #[test]
    fn distances_to_segments_agree_with_floats(points in [any_point(), any_point(), any_point()], shift in 0..40_u32) {
        let shrink = |part: Number| Number::from_millionths(part.millionths() >> shift);
        let [point, a, b] = points.map(|it| Point { x: shrink(it.x), y: shrink(it.y), z: shrink(it.z) });
        let [segment, offset] = [b, point].map(|end| a.offset_to(end).map(|part| part as f64 / 1e6));
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let share = (dot(segment, offset) / dot(segment, segment).max(1e-20)).clamp(0.0, 1.0);
        let rest = [0, 1, 2].map(|axis| offset[axis] - share * segment[axis]);
        let (truth, slack) = (dot(rest, rest).sqrt(), 0.501e-6 + dot(offset, offset).sqrt() * 1e-14);
        match point.distance_to_segment(a, b) {
            Ok(distance) => prop_assert!((float(distance) - truth).abs() <= slack, "{distance} {truth}"),
            Err(_) => prop_assert!(truth > 9.2e12),
        }
    }
}
