//! Drives real apps on private desktops, and checks what the apps themselves then hold.
//!
//! Needs xvfb, dbus, at-spi2-core, openbox, xdotool, xinput, x11-xkb-utils, xterm, mousepad, featherpad,
//! gnome-text-editor, chromium, python3-gi and gir1.2-gtk-3.0.
#![cfg(target_os = "linux")]

mod capture;
mod focus;
mod foreground;
mod keys;
mod pointer;
mod private;
mod rig;
mod windows;
