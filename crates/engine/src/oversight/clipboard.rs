//! Gives the person their clipboard back after an agent has copied something.

use tactum_desktop::Clipboard;

use crate::call::Call;
use crate::request::Request;
use crate::stop::Result;

pub(crate) struct Loan {
    theirs: Clipboard,
    ours: Clipboard,
}

impl Call<'_> {
    pub(super) fn clipboard_at_stake(&self, request: &Request) -> Option<Clipboard> {
        let may_copy = matches!(request, Request::Press(_) | Request::Menu(_) | Request::Click(_));
        (may_copy && self.client.leave.borrows_clipboard).then(|| self.desktop().clipboard().ok())?
    }

    pub(super) fn note_clipboard(&self, earlier: Clipboard) {
        let Some(ours) = self.desktop().clipboard().ok().filter(|now| *now != earlier) else { return };
        let loan = &mut self.session.lock().clipboard;
        let theirs = loan.take().filter(|loan| loan.ours == earlier).map_or(earlier, |loan| loan.theirs);
        *loan = Some(Loan { theirs, ours });
    }

    /// False if nothing was borrowed, or the person has copied something newer.
    pub fn give_back_clipboard(&self) -> Result<bool> {
        let Some(loan) = self.session.lock().clipboard.take() else { return Ok(false) };
        // On X11 the content goes with the app that it was copied in.
        let now = self.desktop().clipboard()?;
        let is_ours = now == loan.ours || now.is_empty();
        if is_ours {
            self.desktop().set_clipboard(&loan.theirs)?;
        }
        Ok(is_ours)
    }
}
