//! The settings of this crate's property tests.

use proptest::test_runner::{Config, RngSeed};

pub(crate) fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() }
}
