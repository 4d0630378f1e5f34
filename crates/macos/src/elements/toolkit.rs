//! Which toolkit an app is built on, and what it takes before its tree can be read.

use std::time::Duration;

use tactum_desktop::{Habits, Result};

use crate::seam::{AxError, Value};
use crate::{MacDesktop, notices};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Toolkit {
    AppKit,
    /// Browsers, Electron and the Chromium Embedded Framework.
    Chromium,
}

impl Toolkit {
    pub fn habits(self) -> Habits {
        let (toolkit, event_lag) = match self {
            Self::AppKit => ("appkit", 30),
            // Chromium gathers changes to a page and sends them in batches.
            Self::Chromium => ("chromium", 150),
        };
        Habits {
            toolkit,
            event_lag: Duration::from_millis(event_lag),
            max_age: Duration::from_secs(1),
            echoes_writes: self == Self::Chromium,
            // AppKit says nothing when a control is enabled, or when one view takes the place of another.
            drops_events: true,
            ..Habits::default()
        }
    }
}

impl MacDesktop {
    pub(crate) fn toolkit(&self, pid: u32) -> Toolkit {
        // Chromium's build names its framework after the product, and so do all that derive from it.
        let is_chromium = self.mac.frameworks(pid).iter().any(|name| name.ends_with(" Framework.framework"));
        if is_chromium { Toolkit::Chromium } else { Toolkit::AppKit }
    }

    /// Done at an app's first read, and again at the next if the app was not ready.
    pub(super) fn watch(&self, pid: u32) -> Result<()> {
        if self.places.is_watched(pid) {
            return Ok(());
        }
        let app = self.application(pid);
        app.observe(notices::OF_CONTENT)?;
        let is_chromium = self.toolkit(pid) == Toolkit::Chromium;
        if is_chromium {
            // Neither is listed as settable, and the second can report an error and work. The second is VoiceOver's
            // and has side effects, so it is only for an app that does not know the first.
            let turn_on = |name| self.mac.ax().set(app.element, name, &Value::Bool(true));
            if turn_on("AXManualAccessibility") == Err(AxError::ATTRIBUTE_UNSUPPORTED) {
                turn_on("AXEnhancedUserInterface").ok();
            }
        }
        self.places.watch(pid, pid, is_chromium);
        Ok(())
    }
}
