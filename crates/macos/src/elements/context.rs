//! What an element inherits from its ancestors.

use tactum_scene::{Node, Role};

use crate::ax::Attributes;
use crate::seam::Element;

/// A scroll area with no more children than this holds one view and its scroll bars.
const PLAIN_SCROLL_AREA: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    pub in_page: bool,
    pub in_menu: bool,
    pub in_menu_bar: bool,
    pub in_closed_menu: bool,
    /// In the first cell of a native row, where the row's name is.
    pub leads_row: bool,
    /// The content of a scroll area, which may have too many children to ask for.
    pub may_be_huge: bool,
    pub in_list: bool,
    pub default_button: Option<Element>,
    pub scroll_area: Option<Element>,
}

/// The title of an open menu is selected.
pub(super) fn is_closed_menu(node: &Node, facts: &Attributes) -> bool {
    node.role == Role::Menu && facts.role() != "AXMenu" && !facts.is("AXSelected")
}

pub(super) fn inner_context(node: &Node, facts: &Attributes, outer: Context, children: usize) -> Context {
    let element = Element(node.handle.0);
    let is_scroll_area = node.role == Role::ScrollArea;
    let is_top_level = matches!(facts.role(), "AXWindow" | "AXSheet");

    Context {
        in_page: outer.in_page || node.role == Role::Document,
        in_menu: matches!(node.role, Role::Menu | Role::MenuBar),
        in_closed_menu: outer.in_closed_menu || is_closed_menu(node, facts),
        may_be_huge: is_scroll_area && children <= PLAIN_SCROLL_AREA,
        in_list: facts.role() == "AXList",
        default_button: if is_top_level { facts.element("AXDefaultButton") } else { outer.default_button },
        scroll_area: if is_scroll_area { Some(element) } else { outer.scroll_area.filter(|_| node.role != Role::Menu) },
        ..outer
    }
}
