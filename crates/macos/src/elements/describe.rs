//! One element's attributes: which to ask for, and the node that they make.

use tactum_scene::{Abilities, Handle, Node, NumberRange, Role, States};

use super::context::Context;
use super::{menus, roles};
use crate::ax::Attributes;
use crate::seam::{Element, Value};

const OF_ALL: &[&str] = &[
    "AXRole",
    "AXSubrole",
    "AXTitle",
    "AXDescription",
    "AXIdentifier",
    "AXValue",
    "AXEnabled",
    "AXSelected",
    "AXPosition",
    "AXSize",
];
const OF_MENUS: &[&str] = &[
    "AXMenuItemCmdChar",
    "AXMenuItemCmdModifiers",
    "AXMenuItemCmdVirtualKey",
    "AXMenuItemCmdGlyph",
    "AXMenuItemMarkChar",
];
const OF_CONTENT: &[&str] = &[
    "AXHelp",
    "AXPlaceholderValue",
    "AXTitleUIElement",
    "AXURL",
    "AXFocused",
    "AXExpanded",
    "AXDisclosing",
    "AXSelectedTextRange",
    "AXMinValue",
    "AXMaxValue",
    "AXValueDescription",
    "AXModal",
    "AXColumns",
];
const OF_NATIVE_CONTENT: &[&str] = &["AXDefaultButton", "AXCloseButton", "AXEdited", "AXDocument"];
const OF_PAGES: &[&str] = &["AXDOMIdentifier", "AXRequired", "AXInvalid", "AXElementBusy", "AXRowCount"];

pub(super) fn attributes_to_ask(context: Context) -> Vec<&'static str> {
    match (context.in_menu, context.in_page) {
        (true, false) => [OF_ALL, OF_MENUS].concat(),
        (true, true) => [OF_ALL, OF_MENUS, OF_CONTENT, OF_PAGES].concat(),
        (false, true) => [OF_ALL, OF_CONTENT, OF_PAGES].concat(),
        // A page's own element is met in a native context.
        (false, false) => [OF_ALL, OF_CONTENT, OF_NATIVE_CONTENT, &["AXLoaded"]].concat(),
    }
}

/// Without children or a box, which depend on the read.
pub(super) fn node_of(element: Element, facts: &Attributes, context: Context) -> Node {
    let role = roles::role_of(facts, context);
    let either = |first, second| Some(facts.text(first)).filter(|text| !text.is_empty()).unwrap_or(facts.text(second));
    let name = name_of(role, facts);
    let help = [facts.text("AXHelp"), facts.text("AXDescription")].into_iter().find(|help| !["", name].contains(help));
    let mut node = Node {
        help: help.filter(|_| !role.is_dialog()).unwrap_or_default().into(),
        placeholder: facts.text("AXPlaceholderValue").into(),
        // AppKit makes up identifiers such as `_NS:9` for controls that were given none.
        identifier: Some(either("AXDOMIdentifier", "AXIdentifier"))
            .filter(|id| !id.starts_with("_NS:"))
            .unwrap_or("")
            .into(),
        url: either("AXURL", "AXDocument").into(),
        caption: facts.element("AXTitleUIElement").map(|caption| Handle(caption.0)),
        shortcut: menus::shortcut_of(facts),
        states: states_of(role, facts),
        abilities: roles::abilities_of(role, facts),
        ..Node::new(Handle(element.0), role, name)
    };
    node.states.set(States::DEFAULT, context.default_button == Some(element));
    node.states.set(States::HIDDEN, context.in_closed_menu);
    if node.states.intersects(States::EXPANDED | States::COLLAPSED) {
        node.abilities |= Abilities::EXPAND;
    }
    if !node.states.contains(States::SECRET) {
        fill_value(&mut node, facts);
    }
    node
}

fn name_of(role: Role, facts: &Attributes) -> &str {
    let (title, description, value) = (facts.text("AXTitle"), facts.text("AXDescription"), facts.text("AXValue"));
    let candidates = match role {
        Role::Text | Role::Option => [value, title, description],
        // An alert is described as just that, and a popup button's title can be its current choice.
        Role::AlertDialog if description == "alert" => [title, "", ""],
        Role::Combobox if title == value => [description, "", ""],
        Role::Cell | Role::Link | Role::Heading | Role::MenuItem => [title, description, value],
        _ => [roles::window_button_name(facts).unwrap_or_default(), title, description],
    };
    candidates.into_iter().find(|name| !name.trim().is_empty()).unwrap_or_default()
}

fn states_of(role: Role, facts: &Attributes) -> States {
    let level = facts.number("AXValue");
    let mark = facts.text("AXMenuItemMarkChar");
    let is_mixed = (role.is_checkable() && level == Some(2.0)) || mark == "-";
    // Pages answer `AXExpanded` for everything, and outlines `AXDisclosing` for every row: only a yes means anything.
    let can_expand = role == Role::Combobox || facts.role() == "AXDisclosureTriangle";
    let is_expanded = facts.is("AXExpanded")
        || facts.is("AXDisclosing")
        || (facts.role() == "AXDisclosureTriangle" && level == Some(1.0));
    // Containers such as an AppKit text view or a SwiftUI group call themselves disabled while they work.
    let can_be_disabled = (role.is_control() || role.is_row()) && !matches!(facts.role(), "AXTextArea" | "AXMenu");
    [
        (States::DISABLED, can_be_disabled && facts.flag("AXEnabled") == Some(false)),
        (States::FOCUSED, facts.is("AXFocused") && !matches!(facts.role(), "AXWindow" | "AXCell")),
        (States::CHECKED, (role.is_checkable() && level == Some(1.0)) || !(mark.is_empty() || is_mixed)),
        (States::MIXED, is_mixed),
        (States::SELECTED, (facts.is("AXSelected") && role.is_row()) || (role == Role::Tab && level == Some(1.0))),
        (States::EXPANDED, is_expanded),
        (States::COLLAPSED, can_expand && !is_expanded),
        (States::REQUIRED, facts.is("AXRequired")),
        (States::INVALID, !matches!(facts.text("AXInvalid"), "" | "false")),
        (States::BUSY, facts.is("AXElementBusy") || (role == Role::Document && facts.flag("AXLoaded") == Some(false))),
        (States::MODAL, facts.is("AXModal") || facts.role() == "AXSheet"),
        (States::MULTILINE, facts.role() == "AXTextArea"),
        (States::SECRET, roles::is_secret(facts)),
        (States::MODIFIED, facts.role() == "AXWindow" && facts.is("AXEdited")),
    ]
    .into_iter()
    .filter_map(|(state, holds)| holds.then_some(state))
    .collect()
}

fn fill_value(node: &mut Node, facts: &Attributes) {
    if !(node.role.is_field() || matches!(node.role, Role::ProgressBar | Role::Scrollbar)) {
        return;
    }
    if let (Some(min), Some(max)) = (facts.number("AXMinValue"), facts.number("AXMaxValue")) {
        node.range = (min < max).then_some(NumberRange { min, max });
    }
    let text = match facts.get("AXValue") {
        Some(Value::Text(text)) => text.clone(),
        Some(Value::Number(number)) => number.to_string(),
        _ => facts.text("AXValueDescription").into(),
    };
    if let Some(Value::Range(units)) = facts.get("AXSelectedTextRange").filter(|_| node.role.takes_text()) {
        node.selection = Some(chars_before(&text, units.start)..chars_before(&text, units.end));
    }
    node.text_length = text.chars().count();
    node.value = Some(text.chars().take(Node::VALUE_LIMIT).collect());
}

/// AX counts in UTF-16 units, and a node in characters.
fn chars_before(text: &str, unit: usize) -> usize {
    let ends = text.chars().scan(0, |end, c| {
        *end += c.len_utf16();
        Some(*end)
    });
    ends.take_while(|end| *end <= unit).count()
}

pub(super) fn units_before(text: &str, chars: usize) -> usize {
    text.chars().take(chars).map(char::len_utf16).sum()
}
