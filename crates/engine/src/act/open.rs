//! `open`: launches or attaches in the background, and replies with the window's outline.

use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tactum_desktop::{Launch, LaunchPlan, Launched};
use tactum_risk::AppName;
use tactum_scene::{Element, Role, Scene, text};

use super::run::Batch;
use crate::call::Call;
use crate::present::DEFAULT_BUDGET;
use crate::reply::{ChangeView, Outcome, Reply, Route};
use crate::request::{Common, Open, Press, Request, Set};
use crate::step::gate::Permit;
use crate::step::{Before, Entry, Stake, Verdict, subject_of};
use crate::stop::{Result, Stop};
use crate::watch::Need;
use crate::windows::Win;

const LAUNCH_PATIENCE: Duration = Duration::from_secs(30);
/// An app that is already running may show the file in a window whose title stays as it was.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(4);

/// How long a new window gets to show a control, or a browser's to show its page, before it is taken as it is.
const FURNISHING: Duration = Duration::from_millis(700);
const PAGE_PATIENCE: Duration = Duration::from_secs(5);

fn is_of(window: &Win, plan: &LaunchPlan) -> bool {
    let program = plan.app.path.file_name().unwrap_or_default().to_string_lossy();
    let (planned, running) = ([plan.app.id.as_str(), &plan.app.name, &program], [&window.app.id, &window.app.name]);
    planned
        .iter()
        .any(|planned| running.iter().any(|running| !running.is_empty() && running.eq_ignore_ascii_case(planned)))
}

/// `example.org/page` is meant as a web address, and `localhost:8080` too.
fn with_scheme(url: &str) -> String {
    let has_scheme = url.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c))
            && !(rest.starts_with(|c: char| c.is_ascii_digit()) && scheme != "tel")
    });
    let is_local = url.starts_with("localhost") || url.starts_with("127.");
    if has_scheme { url.to_owned() } else { format!("{}://{url}", if is_local { "http" } else { "https" }) }
}

/// The first field outside the page, in a window that shows one.
fn address_bar(scene: &Scene) -> Option<usize> {
    let has_page = scene.indices().any(|at| scene[at].is_page());
    let is_bar = |at: &usize| {
        (scene[*at].role.takes_text() || scene[*at].node.selection.is_some())
            && scene[*at].is_shown()
            && scene.enclosing(*at, |role| role == Role::Document).is_none()
    };
    scene.indices().find(is_bar).filter(|_| has_page)
}

fn describe(plan: &LaunchPlan) -> String {
    let Launch { path, url, args, .. } = &plan.request;
    let operands =
        args.iter().cloned().chain(path.iter().map(|path| path.to_string_lossy().into_owned())).chain(url.clone());
    let operands: String = operands.map(|operand| format!(" {}", text::quote(&operand))).collect();
    format!(
        "start {}{}{operands}",
        text::quote(&plan.app.path.to_string_lossy()),
        if operands.is_empty() { "" } else { " with" }
    )
}

impl Call<'_> {
    pub fn open(&self, request: &Request, open: &Open, batch: Option<&Batch>) -> Result<Reply> {
        let mut entry = Entry::new(self, request);
        let planned = match (&open.window, &open.url) {
            (Some(window), Some(url)) => match self.navigation(open, window, url) {
                Ok(parts) => return self.run_parts(request, &parts, batch),
                Err(stop) => Err(stop),
            },
            (Some(_), None) => {
                Err(Stop::invalid("`window` names the browser window for a `url`; to look at a window use `observe`"))
            }
            (None, _) => self.plan_open(request, open),
        };
        let result = planned.and_then(|(plan, stake)| {
            entry.assess(&stake);
            let permit = self.gate(&stake, batch)?;
            entry.open(&permit, &stake)?;
            self.launch(permit, &plan, open.expect.as_deref())
        });
        entry.close(result)
    }

    /// Going to an address in a browser's window is setting its address bar.
    fn navigation(&self, open: &Open, window: &str, url: &str) -> Result<Vec<Request>> {
        let url = with_scheme(url.trim());
        self.check_path(&url)?;
        let window = self.window(Some(window))?;
        // A tab that has just been opened has no page yet.
        let found = self.keep_trying(PAGE_PATIENCE, |doubt| {
            let view = self.view(&window, if doubt { Need::WHOLE } else { Need::SHOWN })?;
            Ok(address_bar(&view.scene).map(|bar| (view.clone(), bar)))
        })?;
        let (view, bar) = found.ok_or_else(|| {
            Stop::new(
                Outcome::NotFound,
                format!("{} has no address bar; leave out `window` to open the url in a browser", window.id_text()),
            )
        })?;
        let (target, common) =
            (self.presenter(&view).id(bar), Common { reason: open.reason.clone(), ..Common::default() });
        let in_window = Common { window: Some(window.id_text()), ..common.clone() };
        let press =
            |keys: &str| Request::Press(Press { keys: keys.into(), common: in_window.clone(), ..Press::default() });
        // The bar may change its name once it is typed in, so its shortcut and not its id leads the Return there.
        Ok(vec![Request::Set(Set { target, value: url, common }), press("mod+l"), press("return")])
    }

    fn launch_request(&self, open: &Open) -> Result<Launch> {
        let absolute = |path: &Path| match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.client.working_dir.join(path),
        };
        let mut launch = Launch {
            app: open.app.clone(),
            path: open.path.as_deref().map(absolute),
            url: open.url.as_deref().map(|url| with_scheme(url.trim())),
            args: open.args.clone().unwrap_or_default(),
        };
        // From a shell, the one thing to open is given by position, whatever its kind.
        if let Some(app) = launch.app.clone().filter(|app| app.contains('/') || app.starts_with('~')) {
            let path = absolute(app.as_ref());
            let is_program = path.extension().is_some_and(|extension| extension == "app") || is_executable(&path);
            match (launch.path.is_none() && launch.url.is_none(), app.contains("://")) {
                (true, true) => (launch.app, launch.url) = (None, Some(app)),
                (true, false) if !is_program => (launch.app, launch.path) = (None, Some(path)),
                _ => launch.app = Some(path.to_string_lossy().into_owned()),
            }
        }
        if launch.app.as_ref().is_none_or(|app| app.trim().is_empty()) && launch.path.is_none() && launch.url.is_none()
        {
            return Err(Stop::invalid("give `app`, `path` or `url`; `list what=installed` shows the apps"));
        }
        if let Some(path) = launch.path.as_ref().filter(|path| {
            !path.exists() && (launch.app.is_none() || !path.parent().is_some_and(|folder| folder.exists()))
        }) {
            return Err(Stop::new(
                Outcome::NotFound,
                format!("there is no file or folder at {}", text::quote(&path.to_string_lossy())),
            ));
        }
        let operands = launch
            .args
            .iter()
            .cloned()
            .chain(launch.url.clone())
            .chain(launch.path.iter().map(|path| path.to_string_lossy().into_owned()));
        operands.into_iter().try_for_each(|operand| self.check_path(&operand))?;
        Ok(launch)
    }

    pub(super) fn plan_open(&self, request: &Request, open: &Open) -> Result<(LaunchPlan, Stake)> {
        let launch = self.launch_request(open)?;
        let plan = self.desktop().plan_launch(&launch)?.ok_or_else(|| self.no_such_app(&launch))?;
        self.check_launch(&plan)?;
        let program = plan.app.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let app = AppName::new(&plan.app.name, &plan.app.id);
        let admitted = self.rules.admits(&app);
        let only_app = self.client.only_app.as_ref().filter(|only| {
            [&app.name, &app.id, &program].iter().all(|name| !text::fold(name).contains(&text::fold(only)))
        });
        if let Some(why) = admitted.err().or(only_app
            .or(self.client.only_window.as_ref())
            .map(|only| format!("this client is confined to {}", text::quote(only))))
        {
            return Err(Stop::new(Outcome::Denied, text::printable(&why)));
        }
        let path = launch.path.as_ref().map(|path| path.to_string_lossy());
        let facts = tactum_risk::Open {
            app: Some(&app),
            installed: plan.installed,
            program: Some(&program),
            args: &launch.args,
            path: path.as_deref(),
            path_is_executable: launch.path.as_deref().is_some_and(is_executable),
            url: launch.url.as_deref(),
        };
        // A script that is rewritten after the yes is not the one that was approved.
        let stamps: Vec<_> = [Some(&plan.app.path), launch.path.as_ref()]
            .into_iter()
            .flatten()
            .cloned()
            .chain(launch.args.iter().map(PathBuf::from))
            .map(|file| file.metadata().ok().map(|file| (file.len(), file.modified().ok())))
            .collect();
        let summary = describe(&plan);
        let stake = Stake {
            window: None,
            rating: self.rules.rate(|policy| policy.rate_open(&facts)),
            target_id: None,
            subject: subject_of(request),
            identity: summary.clone(),
            fingerprint: format!("\n{summary}{stamps:?}"),
            details: open.reason.iter().map(|reason| format!("The agent says: {}", text::quote(reason))).collect(),
            summary,
            app,
        };
        Ok((plan, stake))
    }

    fn no_such_app(&self, launch: &Launch) -> Stop {
        let Some(app) = &launch.app else {
            return Stop::new(Outcome::NotFound, "no installed app opens that; name one with `app`");
        };
        let installed = self.desktop().installed_apps().unwrap_or_default();
        let programs: Vec<_> = installed.iter().filter_map(|app| app.path.file_name()?.to_str()).collect();
        let near = text::nearest(app, installed.iter().map(|app| app.name.as_str()).chain(programs))
            .map(|near| format!(" (did you mean {}?)", text::quote(near)));
        Stop::new(
            Outcome::NotFound,
            format!(
                "no app is called {}{}; `list what=installed` shows them",
                text::quote(&text::shorten(app, 80)),
                near.unwrap_or_default()
            ),
        )
    }

    fn launch(&self, _permit: Permit, plan: &LaunchPlan, expect: Option<&str>) -> Result<Reply> {
        let before = self.windows()?;
        let Launch { path, url, args, .. } = &plan.request;
        let running = before.iter().find(|window| is_of(window, plan) && window.owner.is_none());
        let mut reply = Reply { route: Some(Route::System), changes: Some(Vec::new()), ..Reply::default() };
        let mut found = running
            .filter(|_| plan.installed && path.is_none() && url.is_none() && args.is_empty())
            .cloned()
            .map(|window| Ok(Some(window)));
        if found.is_none() {
            self.desktop().keeping_focus(None, &mut || {
                let launched = self.desktop().launch(plan).map_err(Stop::from);
                found =
                    Some(launched.and_then(|launched| self.await_window(plan, launched, &before, running.is_some())));
            });
        }
        let window = match (found.transpose()?.flatten(), running) {
            (Some(window), _) => window,
            (None, running) => {
                let unseen = Reply::refusal(
                    Outcome::Unverified,
                    format!(
                        "{} was started, but no window was seen to open or change. Use `list`",
                        text::quote(&plan.app.name)
                    ),
                );
                reply = Reply { route: reply.route, ..unseen };
                let Some(window) = running else { return Ok(reply) };
                window.clone()
            }
        };
        if before.iter().all(|old| old.number != window.number) {
            reply.changes = Some(vec![ChangeView::WindowOpened(window.view())]);
        }
        if expect.is_some() {
            let concerned = Before { windows: before, views: vec![self.view(&window, Need::SHOWN)?] };
            let Verdict { outcome, message, .. } = self.await_expected(expect, false, &concerned, Verdict::DONE);
            reply = Reply {
                route: reply.route,
                changes: reply.changes,
                ..message.map_or_else(Reply::default, |message| Reply::refusal(outcome, message))
            };
        }
        let all = self.windows()?;
        self.introduce(window.blocker(&all).unwrap_or(&window), DEFAULT_BUDGET, &mut reply)?;
        Ok(reply)
    }

    fn await_window(
        &self,
        plan: &LaunchPlan,
        launched: Launched,
        before: &[Win],
        was_running: bool,
    ) -> Result<Option<Win>> {
        let file = plan
            .request
            .path
            .as_ref()
            .and_then(|path| path.file_name())
            .map(|name| name.to_string_lossy().into_owned());
        // A script may well show no window at all.
        let patience = if was_running || !plan.installed { HANDOVER_PATIENCE } else { LAUNCH_PATIENCE };
        let mut first_seen = HashMap::new();
        let is_page = |url: &str| url.starts_with("http") || url.starts_with("file:");
        let wants_page = plan.request.url.as_deref().is_some_and(is_page);
        let is_awaited = |element: &Element| match wants_page {
            true => element.is_shown() && is_page(&element.node.url),
            false => element.role.is_control(),
        };
        self.keep_trying(patience, |_| {
            let now = self.windows()?;
            let is_ours = |window: &Win| is_of(window, plan) || self.desktop().came_of(launched, window.app.pid);
            let is_news = |window: &Win| {
                before.iter().find(|old| old.number == window.number).is_none_or(|old| {
                    old.title != window.title || file.as_ref().is_some_and(|file| window.title.contains(file))
                })
            };
            // A splash screen that does not say it is one has no controls, and gives way to the real window.
            let mut has_come_to_stay = |window: &Win| {
                let is_furnished = self
                    .view(window, Need::SHOWN)
                    .is_ok_and(|view| view.scene.indices().any(|at| is_awaited(&view.scene[at])));
                let waited = first_seen.entry(window.number).or_insert_with(Instant::now).elapsed();
                is_furnished || waited > if wants_page { PAGE_PATIENCE } else { FURNISHING }
            };
            let window = now.into_iter().find(|window| is_ours(window) && is_news(window) && has_come_to_stay(window));
            match (window, self.desktop().launch_failure(launched)) {
                (None, Some(why)) => Err(Stop::new(
                    Outcome::Failed,
                    format!("{} ended with {}", text::quote(&plan.app.name), text::quote(&why)),
                )),
                (window, _) => Ok(window),
            }
        })
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
