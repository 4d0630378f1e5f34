//! The journal, tested on real files and real processes.

mod crashes;
mod following;
mod reading;
mod storage;
mod support;
mod tampering;
mod wording;
