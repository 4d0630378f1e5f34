//! Approvals, grants and leases, on a clock that the tests move.

mod approvals;
mod grants;
mod leases;
mod support;
mod waiting;
