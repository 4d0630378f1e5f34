//! `find`: searches the whole window, closed menus and off-screen rows too.

use tactum_scene::{Purpose, Scene, Target};

use crate::call::Call;
use crate::reply::Reply;
use crate::request::Find;
use crate::resolve::Whereabouts;
use crate::stop::Result;
use crate::watch::Need;

const USUAL_LIMIT: usize = 20;

impl Call<'_> {
    pub fn find(&self, find: &Find) -> Result<Reply> {
        let at = Whereabouts { need: Need::WHOLE, ..Whereabouts::looking(find.window.as_deref()) };
        let (view, mut matches) = match (Target::parse(&find.target)?, self.sheet_cell(&find.target, at)?) {
            (_, Some(cell)) => (cell.view, vec![cell.index]),
            (Target::Id(_), _) => {
                self.resolve(&find.target, Purpose::Find, at).map(|found| (found.view, vec![found.index]))?
            }
            (Target::Selector(selector), _) => {
                let (mut view, mut blindness) = (self.place(at)?, None);
                let mut matches = view.scene.search(&selector, Purpose::Find);
                if !matches.first().is_some_and(|found| found.rank.is_unbeatable()) {
                    let seen;
                    (view, seen, blindness) =
                        self.search_pixels(view, &selector, |scene, selector| scene.search(selector, Purpose::Find));
                    matches = seen.unwrap_or(matches);
                }
                let matches: Vec<_> = matches.into_iter().map(|found| found.index).collect();
                if matches.is_empty() {
                    self.turn_to(&view.window);
                    let mut reply = self.settle_up(Err(self.nothing_matches(&view, &selector, blindness)));
                    reply.elements = Some(Vec::new());
                    self.tell_of_unread(&view, Scene::ROOT, &mut reply);
                    self.presenter(&view).caveats(Scene::ROOT, &mut reply);
                    return Ok(reply);
                }
                (view, matches)
            }
        };
        self.turn_to(&view.window);
        let (presenter, mut reply) = (self.presenter(&view), Reply::default());
        let more = matches.len().saturating_sub(find.limit.unwrap_or(USUAL_LIMIT));
        matches.truncate(matches.len() - more);
        presenter.header(&mut reply);
        reply.elements = Some(presenter.flat_list(&matches, &mut reply));
        if more > 0 {
            reply.add_line(format!("… {more} more: narrow the selector, or raise `limit`"));
            reply.partial = Some(true);
        }
        self.tell_of_unread(&view, Scene::ROOT, &mut reply);
        presenter.caveats(Scene::ROOT, &mut reply);
        Ok(reply)
    }
}
