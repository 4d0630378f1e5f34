//! What surrounds each planned step: the client's bounds before it, and after it a note of how to take it back.

mod chooser;
mod clipboard;
mod values;

pub(crate) use chooser::name_field_of;
pub(crate) use clipboard::Loan;

use crate::call::Call;
use crate::projection::{Deed, Place, is_folder_window};
use crate::reply::{Outcome, Reply};
use crate::request::Request;
use crate::step::Plan;
use crate::stop::{Result, Stop};

impl Call<'_> {
    pub fn oversee<'p>(
        &self,
        request: &Request,
        mut plan: Plan<'p>,
        carry_out: impl FnOnce(Plan<'p>) -> Result<Reply>,
    ) -> Result<Reply> {
        if matches!(request, Request::Scroll(_) | Request::Hover(_) | Request::Window(_)) {
            return carry_out(plan);
        }
        if let Some(chat) = self.knowledge.chat_in(&plan.view.window.app_name()) {
            chat.check(&plan.view, plan.target)?;
        }
        if self.client.leave.folder.is_some() {
            self.check_file_manager(request, &plan)?;
            self.check_chooser(request, &plan)?;
        }
        self.rate_if_taking_back(request, &mut plan);
        let named = plan.target.map(|target| format!(" {}", plan.view.scene[target].describe()));
        let what = format!("{}{}", tactum_scene::text::shorten(&plan.verb, 100), named.unwrap_or_default());
        let (earlier, clipboard) = (self.value_at_stake(request, &plan), self.clipboard_at_stake(request));
        let mut reply = carry_out(plan)?;
        clipboard.into_iter().for_each(|earlier| self.note_clipboard(earlier));
        let deed = match earlier {
            Some(earlier) => self.change_of_value(earlier),
            None => (reply.route.is_some() && reply.outcome.went_through()).then_some(Deed::Lasting),
        };
        if let Some(deed) = deed {
            reply.add_detail("effect", &what);
            self.remember(what, deed);
        }
        Ok(reply)
    }

    fn check_file_manager(&self, request: &Request, plan: &Plan) -> Result<()> {
        let window = &plan.view.window;
        let why = match request {
            _ if !is_folder_window(window) => return Ok(()),
            Request::Drag(_) => "where a drop would put a file cannot be told; use syn:move, or cut and paste",
            _ if !matches!(self.known_place(window, &plan.view.scene), Some(Place::Folder(_))) => {
                "which folder this window shows cannot be told; `open` the folder by its path"
            }
            _ => return Ok(()),
        };
        Err(Stop::new(Outcome::Denied, format!("this agent is confined to one folder, and {why}")))
    }
}
