//! The accessibility route: each act as the AX actions and writes that bring it about.

use tactum_desktop::{Act, Cancel, Error, Result};
use tactum_scene::Rect;

use super::context::Context;
use super::describe::units_before;
use super::roles;
use crate::MacDesktop;
use crate::ax::{Otherwise, Remote};
use crate::seam::Value;
use crate::windows::Target;

const PRESS: &[&str] = &["AXPress", "AXPick"];

pub(super) fn perform(desktop: &MacDesktop, target: &Target, element: Remote<'_>, act: &Act) -> Result<()> {
    let context = desktop.places.get(element.element).map(|place| place.context).unwrap_or_default();
    match act {
        Act::Press if context.in_menu_bar => choose_from_menu_bar(desktop, target, element),
        Act::Press => element.perform(PRESS),
        Act::Focus => {
            // Focusing an element makes its window the key one, and in the person's own app that takes their keys.
            if desktop.mac.front_pid() == Some(target.window.app.pid) && !target.window.focused {
                return Err(Error::Unsupported("the person is typing in another window of this app".into()));
            }
            element.set("AXFocused", Value::Bool(true))
        }
        Act::SetText(text) => set_text(desktop, target, element, context, text),
        Act::InsertText(_) if context.in_page => {
            Err(Error::Unsupported("a page accepts inserted text and does nothing with it".into()))
        }
        Act::InsertText(text) => element.set("AXSelectedText", Value::Text(text.clone())),
        Act::SelectText(range) => {
            let facts = element.read(&["AXValue"])?;
            let units = |chars| units_before(facts.text("AXValue"), chars);
            element.set("AXSelectedTextRange", Value::Range(units(range.start)..units(range.end)))
        }
        Act::SetNumber(number) => element.set("AXValue", Value::Number(*number)),
        Act::Select(selected) => select(element, *selected),
        Act::Expand(expanded) => expand(element, *expanded),
        Act::ShowMenu => element.perform(&["AXShowMenu"]),
        Act::ScrollIntoView => element.perform(&["AXScrollToVisible"]).otherwise(|| scroll_to(element, context)),
    }
}

/// The menu bar's commands go to the key window, and a background app accepts them and does nothing.
fn choose_from_menu_bar(desktop: &MacDesktop, target: &Target, item: Remote<'_>) -> Result<()> {
    let facts = item.read(&["AXRole", "AXChildren"])?;
    if !facts.elements("AXChildren").is_empty() && desktop.mac.front_pid() != Some(target.window.app.pid) {
        return Err(Error::Unsupported(
            "a background app's menus do not open; choose one of the items directly".into(),
        ));
    }
    desktop.with_key_window(target, &Cancel::default(), |is_key| {
        // Listing a menu's items has the app judge them again.
        if let Some(menu) = item.follow("AXParent")? {
            menu.count("AXChildren")?;
        }
        match (item.read(&["AXEnabled"])?.flag("AXEnabled"), is_key) {
            (Some(false), true) => Err(Error::Failed("the menu item is disabled".into())),
            (Some(false), false) => Err(Error::Unsupported("the menu item is disabled while its app is behind".into())),
            _ => item.perform(PRESS),
        }
    })
}

fn set_text(desktop: &MacDesktop, target: &Target, field: Remote<'_>, context: Context, text: &str) -> Result<()> {
    let facts = field.read(&["AXRole", "AXSubrole", "AXValue", "AXFocused"])?;
    let replace_value = || field.set("AXValue", Value::Text(text.into()));
    if facts.role() == "AXTextArea"
        && !context.in_page
        && !roles::is_secret(&facts)
        && field.is_settable("AXSelectedText")?
    {
        // A text view takes a new value without telling its document, but a replaced selection is an edit.
        let all = Value::Range(0..units_before(facts.text("AXValue"), usize::MAX));
        let edit =
            field.set("AXSelectedTextRange", all).and_then(|()| field.set("AXSelectedText", Value::Text(text.into())));
        return edit.otherwise(replace_value);
    }
    // Many fields pass a value on to their app only while they are being edited.
    if !facts.is("AXFocused") && field.is_settable("AXValue")? {
        perform(desktop, target, field, &Act::Focus).best_effort()?;
    }
    replace_value()
}

fn select(element: Remote<'_>, selected: bool) -> Result<()> {
    let facts = element.read(&["AXRole", "AXParent"])?;
    let own_flag = || element.set("AXSelected", Value::Bool(selected));
    let Some(container) = facts.element("AXParent").filter(|_| selected) else { return own_flag() };
    // The container's list comes first, as a row's own flag may add to the selection in place of replacing it.
    let only = |list| element.to(container).set(list, Value::Elements(vec![element.element]));
    match facts.role() {
        "AXRadioButton" | "AXMenuItem" => element.perform(PRESS),
        "AXRow" => only("AXSelectedRows").otherwise(own_flag),
        _ => only("AXSelectedChildren").otherwise(own_flag),
    }
}

fn expand(element: Remote<'_>, expanded: bool) -> Result<()> {
    let facts = element.read(&["AXRole", "AXValue", "AXChildren"])?;
    let menu = facts.elements("AXChildren").first();
    match (facts.role(), menu) {
        ("AXDisclosureTriangle", _) if facts.is("AXValue") == expanded => Ok(()),
        ("AXDisclosureTriangle", _) => element.perform(PRESS),
        ("AXPopUpButton" | "AXMenuButton", None) if expanded => element.perform(&["AXPress", "AXShowMenu"]),
        ("AXPopUpButton" | "AXMenuButton", Some(menu)) if !expanded => element.to(*menu).perform(&["AXCancel"]),
        ("AXRow", _) => element.set("AXDisclosing", Value::Bool(expanded)),
        _ => element.set("AXExpanded", Value::Bool(expanded)),
    }
}

/// Native views have no action for it, so the scroll bar is set to where the element is in the middle.
fn scroll_to(element: Remote<'_>, context: Context) -> Result<()> {
    let unsupported = || Error::Unsupported("the element is in nothing that accessibility can scroll".into());
    let frame_of = |remote: Remote<'_>| remote.read(&["AXPosition", "AXSize"])?.frame().ok_or_else(unsupported);
    let area = element.to(context.scroll_area.ok_or_else(unsupported)?);
    let facts = area.read(&["AXPosition", "AXSize", "AXVerticalScrollBar", "AXContents"])?;
    let (wanted, view) = (frame_of(element)?, facts.frame().ok_or_else(unsupported)?);
    if view.y <= wanted.y && wanted.bottom() <= view.bottom() && view.intersection(wanted).is_some() {
        return Ok(());
    }
    let contents = facts.elements("AXContents");
    let ends = contents.first().into_iter().chain(contents.last()).map(|end| frame_of(element.to(*end)));
    let whole = ends.collect::<Result<Vec<_>>>()?.into_iter().reduce(Rect::union).filter(|whole| whole.h > view.h);
    let (whole, bar) = whole.zip(facts.element("AXVerticalScrollBar")).ok_or_else(unsupported)?;
    let offset = f64::from(wanted.center().y) - f64::from(whole.y) - f64::from(view.h) / 2.0;
    element.to(bar).set("AXValue", Value::Number((offset / f64::from(whole.h - view.h)).clamp(0.0, 1.0)))
}
