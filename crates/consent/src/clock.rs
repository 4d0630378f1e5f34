//! The time by which approvals, grants and leases run out.

use std::sync::Arc;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

// Unlike `Instant`, these go on while the machine sleeps and read the same in every process.
#[cfg(target_os = "linux")]
const SINCE_BOOT: ClockId = ClockId::Boottime;
#[cfg(not(target_os = "linux"))]
const SINCE_BOOT: ClockId = ClockId::Monotonic;

/// Tells the time since some fixed moment. The default is the system's.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Duration + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub(crate) fn now(&self) -> Duration {
        (self.0)()
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::new(|| clock_gettime(SINCE_BOOT).try_into().expect("the time since boot is not negative"))
    }
}

pub fn millis_until(deadline: Duration, now: Duration) -> u64 {
    deadline.saturating_sub(now).as_millis().try_into().unwrap_or(u64::MAX)
}
