//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x6e79_6c6c_766d),
        failure_persistence: None,
        ..Config::default()
    }
}
