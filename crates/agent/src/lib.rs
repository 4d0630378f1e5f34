//! From a goal in plain words to a finished task.
//!
//! [`pursue`] runs the loop: it looks through some [`Hands`], asks a [`Planner`], and acts. The loop enforces no bounds
//! of its own. It passes the [`Leave`](tactum_engine::Leave) with every call, and the engine holds any planner to it.

mod hands;
mod planner;
pub mod planners;
mod pursuit;
mod report;
mod seen;
mod watchdog;

pub use hands::{Embedded, Hands, Remote};
pub use planner::{Action, Decision, Planner, PlannerError, Situation, Turn};
pub use pursuit::{Goal, Person, Progress, pursue};
pub use report::{Ending, Report};
pub use seen::{Element, Seen, Window};
