//! `list`: windows, apps, displays and tabs.

use serde_json::json;
use tactum_risk::AppName;
use tactum_scene::{Role, States, text};

use crate::call::Call;
use crate::present::window_line;
use crate::reply::Reply;
use crate::request::{List, Listing};
use crate::stop::Result;
use crate::watch::Need;

impl Call<'_> {
    pub fn list(&self, list: &List) -> Result<Reply> {
        let query = list.query.as_deref().map(text::fold).unwrap_or_default();
        let matches = |names: &[&str]| names.iter().any(|name| text::fold(name).contains(&query));
        let mut reply = Reply::default();
        match list.what.unwrap_or_default() {
            Listing::Windows => self.list_windows(&matches, &mut reply)?,
            Listing::Apps => {
                let windows = self.windows()?;
                let is_confined = self.client.is_confined();
                let mut apps = self.desktop().apps()?;
                apps.retain(|app| {
                    matches(&[&app.name, &app.id])
                        && (!is_confined || windows.iter().any(|window| window.app.pid == app.pid))
                });
                apps.iter().for_each(|app| {
                    reply.add_line(format!("{} {} pid={}", text::quote(&app.name), text::quote(&app.id), app.pid))
                });
                reply.add_detail(
                    "apps",
                    apps.iter().map(|app| json!({"name": app.name, "id": app.id, "pid": app.pid})).collect::<Vec<_>>(),
                );
            }
            Listing::Installed => {
                let mut apps = self.desktop().installed_apps()?;
                apps.retain(|app| {
                    matches(&[&app.name, &app.id]) && self.rules.admits(&AppName::new(&app.name, &app.id)).is_ok()
                });
                apps.iter()
                    .for_each(|app| reply.add_line(format!("{} {}", text::quote(&app.name), text::quote(&app.id))));
                reply.add_detail(
                    "apps",
                    apps.iter()
                        .map(|app| json!({"name": app.name, "id": app.id, "path": app.path.to_string_lossy()}))
                        .collect::<Vec<_>>(),
                );
            }
            Listing::Displays => {
                let mut listed = Vec::new();
                for (display, number) in
                    self.desktop().displays()?.iter().zip(1..).filter(|(display, _)| matches(&[&display.name]))
                {
                    let main = if display.main { " main" } else { "" };
                    reply.add_line(format!(
                        "{number} {} box={:?} scale={}{main}",
                        text::quote(&display.name),
                        <[i32; 4]>::from(display.bounds),
                        display.scale
                    ));
                    listed.push(json!({"id": number, "name": display.name, "box": display.bounds, "work_area": display.work_area, "scale": display.scale, "main": display.main}));
                }
                reply.add_detail("displays", listed);
            }
            Listing::Tabs => self.list_tabs(list.window.as_deref(), &matches, &mut reply)?,
        }
        if reply.outline.is_empty() {
            reply.add_line("none");
        }
        Ok(reply)
    }

    /// Front to back. Of a window that is out of bounds, not even the title is told.
    fn list_windows(&self, matches: &dyn Fn(&[&str]) -> bool, reply: &mut Reply) -> Result<()> {
        let all = self.windows()?;
        let allowed = self.allowed(&all);
        let listed: Vec<_> =
            allowed.iter().filter(|window| matches(&[&window.title, &window.app.name, &window.app.id])).collect();
        for window in &listed {
            let view = window.view();
            let covered =
                if view.covered > 0.0 { format!(" covered={:.0}%", view.covered * 100.0) } else { String::new() };
            reply.add_line(format!(
                "{} pid={} box={:?}{covered}",
                window_line(window),
                view.pid,
                <[i32; 4]>::from(view.bounds)
            ));
        }
        if allowed.len() < all.len() {
            reply.add_line(format!("… {} more are out of bounds", all.len() - allowed.len()));
        }
        reply.windows = Some(listed.iter().map(|window| window.view()).collect());
        self.session.lock().known_windows.extend(listed.iter().map(|window| window.number));
        Ok(())
    }

    /// The window's own tabs, not those inside its page.
    fn list_tabs(&self, window: Option<&str>, matches: &dyn Fn(&[&str]) -> bool, reply: &mut Reply) -> Result<()> {
        let view = self.view(&self.window(window)?, Need::SHOWN)?;
        let scene = &view.scene;
        let is_own_tab = |at: &usize| {
            scene[*at].role == Role::Tab
                && !scene[*at].states.contains(States::HIDDEN)
                && scene.enclosing(*at, |role| role == Role::Document).is_none()
        };
        let tabs: Vec<_> = scene.indices().filter(is_own_tab).filter(|at| matches(&[&scene[*at].label])).collect();
        self.turn_to(&view.window);
        self.presenter(&view).header(reply);
        let elements = self.presenter(&view).menu_list(&tabs, reply);
        let selected = |tab: &usize| scene[*tab].states.contains(States::SELECTED);
        reply.add_detail("tabs", elements.iter().zip(&tabs).map(|(tab, at)| json!({"id": tab.id, "title": tab.label, "selected": selected(at), "window": view.window.id_text()})).collect::<Vec<_>>());
        reply.elements = Some(elements);
        Ok(())
    }
}
