//! Real apps on a private desktop, each judged by what really happened in it.

mod rig;

mod browsers;
mod controls;
mod faults;
mod gate;
mod huge;
mod pointer;
mod tasks;
mod wayland;
mod windows;
