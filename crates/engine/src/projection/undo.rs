//! `history undo`: takes back a client's last change, or says why it cannot.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use tactum_risk::AppName;

use super::control::Kind;
use super::files::{self, check_vacant, failure, quoted};
use super::task::{Task, scripted};
use super::trash;
use crate::act::run::Batch;
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::{Open, Request, Set};
use crate::step::Entry;
use crate::step::gate::Permit;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

const DEEDS_KEPT: usize = 200;
/// The most bytes of earlier texts and files that are kept for one client.
const BYTES_KEPT: usize = 4 << 20;

/// What is needed to take a change back, and to see that nobody has built on it.
#[derive(Clone)]
pub(crate) enum Deed {
    Value {
        id: String,
        old: String,
        new: String,
    },
    Draft {
        window: u64,
        kind: Kind,
        old: String,
    },
    Made(PathBuf),
    Moved {
        from: PathBuf,
        to: PathBuf,
        identity: Option<(u64, u64)>,
        is_trashed: bool,
    },
    /// With no earlier content, the save made the file.
    Saved {
        path: PathBuf,
        stamp: String,
        earlier: Option<Vec<u8>>,
    },
    Went {
        window: u64,
        from: PathBuf,
    },
    Opened {
        window: u64,
        path: Option<PathBuf>,
    },
    Closed {
        app: String,
        path: PathBuf,
    },
    /// Only the app knows what it did.
    Lasting,
}

#[derive(Clone)]
struct Done {
    what: String,
    app: AppName,
    deed: Deed,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Deeds(VecDeque<Done>);

impl Deeds {
    pub fn can_take_back(&self) -> bool {
        self.0.back().is_some_and(|done| !matches!(done.deed, Deed::Lasting))
    }

    fn push(&mut self, done: Done) {
        let bytes = |done: &Done| match &done.deed {
            Deed::Value { old, new, .. } => old.len() + new.len(),
            Deed::Saved { earlier, .. } => earlier.as_ref().map_or(0, Vec::len),
            _ => 0,
        };
        self.0.push_back(done);
        while self.0.len() > DEEDS_KEPT || self.0.iter().map(bytes).sum::<usize>() > BYTES_KEPT {
            self.0.pop_front();
        }
    }

    /// Putting a file's content back gives it a new stamp, which the save before must not take for a stranger's edit.
    fn restamp(&mut self, file: &Path) {
        let saves = self.0.iter_mut().rev().filter_map(|done| match &mut done.deed {
            Deed::Saved { path, stamp, .. } if path == file => Some(stamp),
            _ => None,
        });
        saves.skip(1).take(1).for_each(|stamp| *stamp = files::stamp(file));
    }
}

fn cannot(why: impl Into<String>) -> Stop {
    Stop::new(Outcome::Failed, why)
}

impl Call<'_> {
    pub fn remember(&self, what: String, deed: Deed) {
        if !self.is_within_task.get() {
            let app = self.window(None).map(|window| window.app_name()).unwrap_or_default();
            self.session.lock().projections.deeds.push(Done { what, app, deed });
        }
    }

    /// Names that have been used are no longer changes of their own.
    pub(super) fn spend_drafts(&self, used_in: u64) {
        let memory = &mut self.session.lock().projections;
        memory.drafts.retain(|(window, _), _| *window != used_in);
        memory.deeds.0.retain(|done| !matches!(done.deed, Deed::Draft { window, .. } if window == used_in));
    }

    pub fn undo(&self, request: &Request, batch: Option<&Batch>) -> Result<Reply> {
        let entry = Entry::new(self, request);
        let Some(Done { what, app, deed }) = self.session.lock().projections.deeds.0.back().cloned() else {
            return entry.close(Err(Stop::new(Outcome::NotFound, "there is nothing to undo")));
        };
        let rated_as = matches!(deed, Deed::Made(_) | Deed::Moved { .. } | Deed::Saved { .. }).then_some(Kind::Undo);
        let work = Box::new(|permit: &Permit| Ok((self.take_back(permit, deed)?, None)));
        let task = Task { view: None, app, rated_as, summary: format!("undo: {what}"), stamp: String::new(), work };
        let mut result = self.commit(request, task, batch, entry);
        let outcome = result.as_ref().map_or_else(|stop| stop.outcome, |reply| reply.outcome);
        // These may pass, so the change stays on top. Anything else must not block the changes beneath it for good.
        let may_pass = [
            Outcome::NeedsApproval,
            Outcome::NeedsForeground,
            Outcome::Denied,
            Outcome::Blocked,
            Outcome::Unresponsive,
        ];
        if !may_pass.contains(&outcome) && !self.cancel.is_cancelled() {
            self.session.lock().projections.deeds.0.pop_back();
            if let Err(stop) = &mut result {
                stop.message =
                    format!("cannot undo: {what}: {}. The next undo takes back the change before it", stop.message);
            }
        }
        result
    }

    fn view_of(&self, window: u64) -> Result<View> {
        self.view(&self.window(Some(&format!("w{window}")))?, Need::SHOWN)
    }

    fn take_back(&self, permit: &Permit, deed: Deed) -> Result<Reply> {
        match deed {
            Deed::Lasting => Err(cannot("only the app knows what that did, so try its own Undo")),
            Deed::Value { id, old, new } => {
                if self.value_held_by(&id)?.is_none_or(|held| held != new) {
                    return Err(cannot("the value has changed since"));
                }
                self.put_back(id, old).map(|reply| Reply { window: None, ..reply })
            }
            Deed::Draft { window, kind, old } => {
                self.replace_draft(window, kind, &old);
                Ok(Reply::default())
            }
            Deed::Made(folder) => self.unmake(permit, &folder),
            Deed::Moved { from, to, identity, is_trashed } => {
                let folders = [from.parent(), to.parent().filter(|_| !is_trashed)];
                folders.into_iter().flatten().try_for_each(|folder| self.check_file(folder))?;
                if identity.is_none() || files::identity(&to) != identity {
                    return Err(cannot(format!("{} has been moved or replaced since", quoted(&to))));
                }
                if files::identity(&from) != identity {
                    check_vacant(&from).map_err(|_| cannot(format!("something else is now at {}", quoted(&from))))?;
                }
                self.relocate(permit, &to, &from)?;
                if is_trashed {
                    trash::forget(&to);
                }
                Ok(scripted())
            }
            Deed::Saved { path, stamp, earlier } => self.unsave(permit, &path, &stamp, earlier),
            Deed::Went { window, from } => {
                self.check_file(&from)?;
                let view = self.view_of(window)?;
                self.turn_to(&view.window);
                self.show_folder(permit, &view, &from)
            }
            Deed::Opened { window, path } => {
                let view = self.view_of(window)?;
                if self.current_place(&view).is_some_and(|place| place.path() != path.as_deref()) {
                    return Err(cannot("its window has gone on to another document"));
                }
                self.close_document(permit, &view).map(|reply| Reply { window: None, ..reply })
            }
            Deed::Closed { app, path } => {
                self.step(&Request::Open(Open { app: Some(app), path: Some(path), ..Open::default() }))
            }
        }
    }

    pub(super) fn put_back(&self, target: String, value: String) -> Result<Reply> {
        self.is_taking_back.set(true);
        let reply = self.step(&Request::Set(Set { target, value, ..Set::default() }));
        self.is_taking_back.set(false);
        reply
    }

    fn unmake(&self, permit: &Permit, folder: &Path) -> Result<Reply> {
        self.check_file(folder)?;
        let names: Vec<_> =
            folder.read_dir().map_err(failure(folder))?.flatten().map(|entry| entry.file_name()).collect();
        match names.as_slice() {
            [] => std::fs::remove_dir(folder).map_err(failure(folder))?,
            [only] if only == ".DS_Store" => drop(self.move_to_trash(permit, folder)?),
            _ => return Err(cannot(format!("{} is no longer empty", quoted(folder)))),
        }
        Ok(scripted())
    }

    fn unsave(&self, permit: &Permit, path: &Path, stamp: &str, earlier: Option<Vec<u8>>) -> Result<Reply> {
        self.check_file(path)?;
        if files::stamp(path) != stamp {
            return Err(cannot(format!("{} has changed since", quoted(path))));
        }
        let done = match earlier {
            Some(content) => {
                self.save_earlier_text(permit, path, &content)?;
                if !std::fs::read(path).is_ok_and(|now| now == content) {
                    std::fs::write(path, content).map_err(failure(path))?;
                }
                "is as it was"
            }
            None => self.move_to_trash(permit, path).map(|_| "is in the trash")?,
        };
        self.session.lock().projections.deeds.restamp(path);
        Ok(Reply { message: Some(format!("The file {done}; the editor still shows the newer text")), ..scripted() })
    }
}
