//! What `tactum doctor` learns of a Linux desktop.

use tactum_desktop::{Check, Error, Health};

use crate::LinuxDesktop;

fn check<T>(name: &str, result: Result<T, Error>, severity: Health, detail: impl FnOnce(T) -> String) -> Check {
    match result {
        Ok(found) => Check::fine(name, detail(found)),
        Err(Error::Unavailable { cause, fix }) => Check::faulty(name, severity, cause, fix),
        Err(other) => Check::faulty(name, severity, other.to_string(), "Try again, or use --desktop private"),
    }
}

impl LinuxDesktop {
    pub(crate) fn run_checks(&self) -> Vec<Check> {
        let display = match self.is_wayland() {
            true => Check::faulty(
                "display",
                Health::Degraded,
                "Wayland: looking and accessibility actions work; raw keys, the pointer and pictures do not",
                "For those, run the app with --desktop private",
            ),
            false => check("display", self.with_x11(|x11| x11.windows()), Health::Broken, |windows| {
                format!("X11 {} with {} windows", self.env.get("DISPLAY").unwrap_or_default(), windows.len())
            }),
        };
        let apps = self.bus().and_then(|bus| self.run(async move { bus.all_surfaces().await }));
        vec![
            display,
            check("accessibility", apps, Health::Broken, |apps| format!("{} apps are on the bus", apps.len())),
        ]
    }
}
