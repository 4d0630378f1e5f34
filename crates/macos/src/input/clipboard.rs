//! Pasting text, with the person's clipboard put back in all of its formats.

use tactum_desktop::{APP_DEADLINE, Cancel, Error, Result};

use super::wait_until;
use crate::MacDesktop;

const PLAIN_TEXT: &str = "public.utf8-plain-text";
/// By convention, clipboard managers keep no history of an item that has this format.
const TRANSIENT: &str = "org.nspasteboard.TransientType";

impl MacDesktop {
    pub(super) fn paste(&self, pid: u32, text: &str, press_paste: impl FnOnce() -> Result<()>) -> Result<()> {
        let refuse = |cause: &str| Error::Unsupported(format!("an input method is active, and {cause}"));
        // Were the clipboard put back before the app had read it, the person's own content would be pasted. So there
        // must be a way to see the text arrive.
        let field =
            self.application(pid).follow("AXFocusedUIElement")?.ok_or_else(|| refuse("nothing has the focus"))?;
        let state = || {
            let facts = field.read(&["AXValue", "AXSelectedTextRange"])?;
            Ok([facts.get("AXValue").cloned(), facts.get("AXSelectedTextRange").cloned()])
        };
        let before = state()?;
        if before == [None, None] {
            return Err(refuse("the focused element would not show whether a paste arrived"));
        }
        let saved = self.mac.items().ok_or_else(|| refuse("the clipboard could not be saved for a paste"))?;
        let is_written =
            self.mac.replace_items(&[vec![(PLAIN_TEXT.into(), text.into()), (TRANSIENT.into(), Vec::new())]]);
        let ours = self.mac.change_count();
        let outcome = if is_written { press_paste() } else { Err(refuse("the clipboard takes no text")) };
        let outcome = outcome.and_then(|()| {
            let arrived = wait_until(APP_DEADLINE, &Cancel::default(), || Ok(state()? != before));
            if arrived == Ok(true) { Ok(()) } else { Err(Error::OutcomeUnknown) }
        });
        // What the person copied meanwhile is newer than what was saved.
        if self.mac.change_count() == ours {
            self.mac.replace_items(&saved);
        }
        outcome
    }
}
