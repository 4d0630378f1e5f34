//! The seam on a real Mac: thin calls into the system's frameworks.

mod ax;
mod capture;
mod cf;
mod events;
mod layout;
mod pasteboard;
mod private;
mod prompt;
mod scripts;
mod server;
mod tap;
mod vision;
mod workspace;

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::process::{self, Child};
use std::sync::Arc;
use std::thread;

use dispatch2::DispatchQueue;
use objc2::MainThreadMarker;
use objc2_core_foundation::{CFRunLoop, CFRunLoopRunResult, kCFRunLoopDefaultMode};
use objc2_core_graphics::CGMainDisplayID;
use parking_lot::Mutex;
pub use private::responsible_pid;
use tactum_desktop::Desktop;

use crate::MacDesktop;
use crate::seam::{Ax, Mac, NoticeSink, Workspace};

struct NativeMac {
    ax: ax::NativeAx,
    skylight: private::SkyLight,
    shareable: capture::Shareable,
    spawned: Mutex<HashMap<u32, Child>>,
}

/// Gives the main thread to the run loop, which notifications, the list of apps and keyboard layouts all need. `work`
/// runs on another thread, and the process exits with its code.
///
/// # Panics
/// If called on any thread but the main one.
pub fn run_main_loop(work: impl FnOnce(Arc<dyn Desktop>) -> i32 + Send + 'static) -> ! {
    /// What Rust's own runtime exits with after a panic.
    const PANICKED: i32 = 101;
    assert!(MainThreadMarker::new().is_some(), "the run loop must be given the main thread");
    // This connects to the window server. Without it, a capture aborts a command-line process.
    CGMainDisplayID();
    let desktop = Arc::new(MacDesktop::new(Arc::new(NativeMac {
        ax: ax::NativeAx::new(private::ax_get_window(), |task| DispatchQueue::main().exec_async(task)),
        skylight: private::SkyLight::load(),
        shareable: capture::Shareable::default(),
        spawned: Mutex::default(),
    })));
    thread::spawn(|| process::exit(panic::catch_unwind(AssertUnwindSafe(|| work(desktop))).unwrap_or(PANICKED)));
    loop {
        // It serves the main queue, so it always has something to wait for and does not return unless stopped.
        CFRunLoop::run();
    }
}

impl Mac for NativeMac {
    fn ax(&self) -> &dyn Ax {
        &self.ax
    }

    fn listen(&self, sink: NoticeSink) {
        self.ax.listen(sink.clone());
        workspace::listen(&sink);
    }

    fn drain_notices(&self) {
        /// An app that never stops notifying must not keep the caller here.
        const MOST_NOTICES: usize = 2_000;
        DispatchQueue::main().exec_sync(|| {
            // SAFETY: it is a constant of the framework's.
            let mode = unsafe { kCFRunLoopDefaultMode };
            let handle_one = || CFRunLoop::run_in_mode(mode, 0.0, true) == CFRunLoopRunResult::HandledSource;
            (0..MOST_NOTICES).take_while(|_| handle_one()).count();
        });
    }

    fn responsible_app(&self) -> String {
        let name = |pid| self.running_app(pid).map(|running| running.app.name).or_else(|| executable_of(pid));
        responsible_pid().and_then(name).unwrap_or_else(|| "your terminal or MCP client".into())
    }

    fn is_attended(&self) -> bool {
        true
    }
}

fn executable_of(pid: u32) -> Option<String> {
    let mut path = vec![0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer is as long as is claimed.
    let length = unsafe { libc::proc_pidpath(pid as _, path.as_mut_ptr().cast(), path.len() as u32) };
    (length > 0).then(|| String::from_utf8_lossy(&path[..length as usize]).into_owned())
}
