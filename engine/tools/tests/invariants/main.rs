//! What must hold of every world, tested over generated catalogs and plays.

mod books;
mod cases;
mod coverage;
mod instructions;
mod order;
mod patching;
mod sameness;
mod stats;
mod trace;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner, contextualize_config};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override these.
const CASES: u32 = 128;
const SEED: u64 = 1;

/// On a failure, prints the smallest case that still fails.
fn for_all<S: Strategy>(cases: S, property: impl Fn(S::Value)) {
    let config = contextualize_config(Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(SEED),
        max_shrink_iters: 5000,
        max_shrink_time: 60_000,
        failure_persistence: None,
        ..Config::default()
    });
    let result = TestRunner::new(config).run(&cases, |case| {
        property(case);
        Ok(())
    });
    match result {
        Ok(()) => {}
        Err(TestError::Fail(reason, case)) => panic!("\nSMALLEST FAILING CASE\n{case:?}\n{reason}"),
        Err(TestError::Abort(reason)) => panic!("{reason}"),
    }
}
