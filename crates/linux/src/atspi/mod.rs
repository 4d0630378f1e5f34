//! The accessibility bus: reading trees, hearing events and acting, with all calls pipelined on one thread.

mod act;
mod bus;
mod events;
mod facts;
mod frames;
mod lazy_menus;
mod link;
mod objects;
mod peer;
mod reader;
mod roles;
mod sheet;
mod shuffled;
mod spare_link;
mod table;
mod text;
mod walk;
mod web;

pub(crate) use bus::Bus;
pub(crate) use frames::{Frame, Surface};
pub(crate) use reader::Reader;
pub(crate) use shuffled::ADVICE as SHUFFLED;
