//! A window as elements with meaning: roles, labels, affordances, ids, selectors, diffs and outlines.
//!
//! Pure: back ends hand in [`Node`]s, and nothing here talks to a desktop.

mod affordance;
mod chord;
mod diff;
mod geometry;
mod ids;
mod label;
mod meaning;
mod node;
pub mod outline;
pub mod prose;
mod role;
mod scene;
mod search;
mod selector;
mod sketch;
mod states;
pub mod text;

pub use affordance::Affordances;
pub use chord::{Chord, ChordError, Key, Modifiers, NamedKey};
pub use diff::{Change, diff};
pub use geometry::{Point, Rect};
pub use ids::{Ids, Lookup};
pub use meaning::Meaning;
pub use node::{Grid, Handle, Node, NumberRange, Source, Unread};
pub use role::Role;
pub use scene::{Element, Scene};
pub use search::{Match, Purpose, Rank};
pub use selector::{Selector, SelectorError, Target};
pub use sketch::Sketch;
pub use states::{Abilities, States};
