//! The pixels of the screen, and of a window even where it is covered.

mod pixels;
mod repaint;

use std::collections::VecDeque;

use parking_lot::Mutex;
use tactum_desktop::{Error, Image};
use tactum_scene::Rect;
use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use self::pixels::Layer;
use crate::fault::{Outcome, unless_gone, unsupported};
use crate::link::Link;
use crate::survey::{self, Survey};

/// So many windows keep their pixels off the screen, ready for the next capture. Each costs the server that memory.
const KEPT_WINDOWS: usize = 8;

#[derive(Default)]
pub(crate) struct Camera {
    /// The least recently captured comes first. The pid tells a window from a later one with its id.
    kept: Mutex<VecDeque<(Window, u32)>>,
}

impl Camera {
    pub fn window(&self, link: &Link, id: Window, survey: &Survey) -> Outcome<Image> {
        let bounds = link.bounds(id)?;
        if !link.is_viewable(id)? {
            return unsupported("a window that is minimized or on another workspace has no pixels; restore it");
        }
        let mut image = pixels::blank(bounds);
        own_pixels(link, id, || self.keep(link, id))?.draw(&mut image, 0, 0);
        let popups = survey.popups.iter().rev().filter(|popup| link.app_of(popup.id) == link.app_of(id));
        for popup in popups.filter(|popup| popup.bounds.intersection(bounds).is_some()) {
            // A popup that closes meanwhile is rightly missing.
            match own_pixels(link, popup.id, || Ok(())) {
                Ok(layer) => layer.draw(&mut image, popup.bounds.x - bounds.x, popup.bounds.y - bounds.y),
                Err(fault) if link.is_viewable(popup.id)? => return Err(fault),
                Err(_) => {}
            }
        }
        Ok(image)
    }

    /// Makes the app take its window for uncovered, and waits until it has drawn it.
    pub fn keep_drawn(&self, link: &Link, id: Window) -> Outcome<()> {
        let pid = survey::ask_pid(link, id)?()?;
        if self.kept.lock().contains(&(id, pid)) || !link.is_viewable(id)? {
            return Ok(());
        }
        let passing = link.another()?;
        if repaint::redirect(&passing, id)?.is_empty() { self.keep(link, id) } else { Ok(()) }
    }

    /// Redirects the window on the lasting link, so that its pixels are there next time.
    fn keep(&self, link: &Link, id: Window) -> Outcome<()> {
        let window = (id, survey::ask_pid(link, id)?()?);
        let mut kept = self.kept.lock();
        if !kept.contains(&window) {
            kept.retain(|&(other, _)| other != id);
            link.composite_redirect_window(id, Redirect::AUTOMATIC)?.check()?;
        }
        kept.retain(|&other| other != window);
        kept.push_back(window);
        if kept.len() > KEPT_WINDOWS
            && let Some((oldest, _)) = kept.pop_front()
        {
            link.composite_unredirect_window(oldest, Redirect::AUTOMATIC)?.ignore_error();
            link.flush()?;
        }
        Ok(())
    }
}

pub(crate) fn screen(link: &Link, area: Rect) -> Outcome<Image> {
    let screen = link.bounds(link.root)?;
    if area.intersection(screen) != Some(area) {
        let cause = format!("the area must lie on the screen, which is {}×{} pixels", screen.w, screen.h);
        return Err(Error::Failed(cause).into());
    }
    let mut image = pixels::blank(area);
    Layer::fetch(link, link.root, link.root, area)?.draw(&mut image, 0, 0);
    Ok(image)
}

/// `keep` runs once the pixels are known to be true, while the window is still redirected.
fn own_pixels(link: &Link, id: Window, keep: impl FnOnce() -> Outcome<()>) -> Outcome<Layer> {
    // The server undoes the redirection and frees the pixmap when this link closes.
    let link = &link.another()?;
    let unpainted = repaint::redirect(link, id)?;
    let (size, pixmap) = (link.get_geometry(id)?.reply()?, link.generate_id()?);
    link.composite_name_window_pixmap(id, pixmap)?.check()?;
    let border = size.border_width.into();
    let layer = Layer::fetch(link, pixmap, id, Rect::new(border, border, size.width.into(), size.height.into()))?;
    if !unpainted.is_empty() && unpainted.iter().all(|&part| layer.is_black(part)) {
        return Err(Error::Failed("the app did not draw the covered part of its window; raise it".into()).into());
    }
    unless_gone(keep())?;
    Ok(layer)
}
