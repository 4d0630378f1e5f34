//! A page's text as whole runs, however the browser splits it.

use tactum_desktop::Result;
use tactum_scene::text::EMBEDDED_OBJECT;
use tactum_scene::{Node, Role, States};

use super::objects::MADE_UP;
use super::reader::Reader;
use super::walk::{Place, Visit};
use crate::toolkit::Toolkit;

/// The most of one element's own text that a tree carries.
const OWN_TEXT_LIMIT: usize = 100_000;

impl Reader {
    pub(super) async fn adopt_in_page(
        &self,
        node: &mut Node,
        path: &str,
        children: &[String],
        place: Place,
    ) -> Result<()> {
        let mut visits = self.visit_all(node.handle, children, place).await?;
        // A text that is replaced during the read would otherwise seem to have gone, and later to have appeared.
        if matches!(visits[..], [Visit::Dead]) {
            visits = self.visit_all(node.handle, &self.link().children(path).await?, place).await?;
        }
        if self.peer.toolkit == Toolkit::Chromium {
            visits = self.join_runs(visits);
        } else if node.name.is_empty() || !(node.role.is_control() || node.role.is_text() || node.role == Role::Image) {
            visits = self.interleave_own_text(node, path, visits, place).await?;
        }
        if node.role == Role::Text && !visits.is_empty() {
            (node.role, node.name) = (Role::Generic, String::new());
        }
        self.attach(node, visits);
        Ok(())
    }

    /// Chromium gives "Some ", "bold" and " text" an element each.
    fn join_runs(&self, visits: Vec<Visit>) -> Vec<Visit> {
        let is_run = |node: &Node| node.role == Role::Text && node.children.is_empty();
        let mut joined: Vec<Visit> = Vec::with_capacity(visits.len());
        for visit in visits {
            if let Visit::Read(next) = &visit
                && is_run(next)
            {
                self.peer.objects.lock().edit(next.handle, |object| object.merged = true);
                if let Some(Visit::Read(run)) = joined.last_mut()
                    && is_run(run)
                    && continues(run, next)
                {
                    run.name.push_str(&next.name);
                    run.bounds = run.bounds.zip(next.bounds).map(|(a, b)| a.union(b));
                    continue;
                }
            }
            joined.push(visit);
        }
        joined
    }

    /// Firefox keeps an element's text in the element, with one character standing for each child.
    async fn interleave_own_text(
        &self,
        node: &Node,
        path: &str,
        visits: Vec<Visit>,
        place: Place,
    ) -> Result<Vec<Visit>> {
        let length = self.link().text_length(path).await?.unwrap_or(0);
        if length <= visits.len() {
            return Ok(visits);
        }
        let text = self.peer.toolkit.mend_text(self.link().text_between(path, 0, length.min(OWN_TEXT_LIMIT)).await?);
        let mut children = visits.into_iter();
        let mut all = Vec::new();
        for (index, run) in text.split(EMBEDDED_OBJECT).enumerate() {
            if !run.trim().is_empty() {
                let handle = self.place(&format!("{path}{MADE_UP}{index}"), node.handle, place.setting);
                let states = node.states & States::OFFSCREEN;
                all.push(Visit::Read(Box::new(Node { states, ..Node::new(handle, Role::Text, run) })));
            }
            all.extend(children.next());
        }
        all.extend(children);
        Ok(all)
    }
}

/// Whether `next` goes on where `run` ends, rather than standing apart as spans in a row of columns do.
fn continues(run: &Node, next: &Node) -> bool {
    let spaced = run.name.ends_with(' ') || next.name.starts_with([' ', '.', ',', ';', ':', '!', '?', ')']);
    let touching =
        run.bounds.zip(next.bounds).is_some_and(|(a, b)| a.shares_line_with(b) && a.right().abs_diff(b.x) <= 1);
    run.states == next.states && !run.name.ends_with('\n') && (spaced || touching)
}
