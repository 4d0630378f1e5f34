//! `history`: the agent's own steps, its narration, and undo.

use tactum_scene::text;

use crate::act::run::Batch;
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::{History, HistoryAction, Request};
use crate::stop::{Result, Stop};

const USUAL_LIMIT: usize = 20;

impl Call<'_> {
    pub fn history(&self, request: &Request, history: &History, batch: Option<&Batch>) -> Result<Reply> {
        let (journal, agent) = (&self.engine.journal, &self.client.agent);
        let failed = |error: tactum_journal::Error| Stop::new(Outcome::Failed, text::printable(&error.to_string()));
        let mut reply = Reply::default();
        match (history.action.unwrap_or_default(), history.text.as_deref()) {
            (HistoryAction::Note, Some(note)) if !note.trim().is_empty() => {
                journal.note(agent, note).map_err(failed)?;
                reply.add_line("done");
            }
            (HistoryAction::Note, _) => return Err(Stop::invalid("a note needs `text`")),
            (_, Some(_)) => return Err(Stop::invalid("`text` goes with action=note")),
            (HistoryAction::Undo, None) => return self.undo(request, batch),
            (HistoryAction::Show, None) => {
                let steps = journal.last(history.limit.unwrap_or(USUAL_LIMIT), Some(agent)).map_err(failed)?;
                steps.iter().for_each(|step| reply.add_line(step.to_string()));
                if steps.is_empty() {
                    reply.add_line("no steps yet");
                }
                reply.add_detail("entries", steps);
            }
        }
        Ok(reply)
    }
}
