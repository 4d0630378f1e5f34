//! AX roles and subroles as portable roles, and what an element of each can be asked to do.

use tactum_scene::{Abilities, Role};

use super::context::Context;
use crate::ax::Attributes;

pub(super) fn is_secret(element: &Attributes) -> bool {
    [element.role(), element.subrole()].contains(&"AXSecureTextField")
}

pub(super) fn role_of(element: &Attributes, context: Context) -> Role {
    let is_alert = element.text("AXDescription") == "alert";
    let is_panel = matches!(element.text("AXIdentifier"), "open-panel" | "save-panel");
    match (element.role(), element.subrole()) {
        ("AXWindow" | "AXSheet", _) if is_alert => Role::AlertDialog,
        ("AXWindow", "AXDialog" | "AXSystemDialog") | ("AXSheet" | "AXPopover", _) => Role::Dialog,
        ("AXWindow", _) if is_panel => Role::Dialog,
        ("AXWindow", _) => Role::Window,
        (_, "AXApplicationDialog") => Role::Dialog,
        (_, "AXApplicationAlertDialog") => Role::AlertDialog,
        (_, "AXApplicationAlert") => Role::Alert,
        (_, "AXApplicationStatus" | "AXApplicationLog" | "AXApplicationTimer") => Role::Status,
        (_, "AXLandmarkForm" | "AXLandmarkSearch") => Role::Form,
        (_, "AXTabPanel") => Role::TabPanel,
        (_, "AXUserInterfaceTooltip") | ("AXHelpTag", _) => Role::Tooltip,
        (_, "AXSearchField") => Role::Searchbox,
        (_, "AXSwitch") => Role::Switch,
        (_, "AXTabButton") => Role::Tab,
        (_, "AXSortButton") => Role::ColumnHeader,
        ("AXTextField", _) if names_its_row(element, context) => Role::Text,
        ("AXTextField" | "AXTextArea" | "AXSecureTextField", _) => Role::Textbox,
        ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle" | "AXColorWell" | "AXDockItem", _) => Role::Button,
        ("AXCheckBox", _) => Role::Checkbox,
        ("AXSwitch", _) => Role::Switch,
        ("AXRadioButton", _) => Role::Radio,
        ("AXRadioGroup", _) => Role::RadioGroup,
        ("AXPopUpButton" | "AXComboBox", _) => Role::Combobox,
        ("AXSlider", _) => Role::Slider,
        ("AXIncrementor" | "AXStepper", _) => Role::SpinButton,
        ("AXDateField" | "AXTimeField" | "AXDateTimeArea", _) => Role::DateField,
        ("AXLink", _) => Role::Link,
        ("AXMenuBar", _) => Role::MenuBar,
        ("AXMenu" | "AXMenuBarItem", _) => Role::Menu,
        // A page's own item holds its text, and no submenu. One of a native menu has modifiers, even if it has no key.
        ("AXMenuItem", _) if context.in_page && element.get("AXMenuItemCmdModifiers").is_none() => Role::MenuItem,
        ("AXMenuItem", _) => menu_item(element),
        ("AXToolbar", _) => Role::Toolbar,
        ("AXTabGroup", _) => Role::TabList,
        ("AXScrollArea", _) => Role::ScrollArea,
        ("AXScrollBar", _) => Role::Scrollbar,
        ("AXSplitter", _) => Role::Separator,
        ("AXTable" | "AXGrid", _) => Role::Table,
        ("AXOutline", _) => Role::Tree,
        ("AXRow", "AXOutlineRow") => Role::TreeItem,
        ("AXRow", _) => Role::Row,
        ("AXCell", _) => Role::Cell,
        ("AXList", _) | (_, "AXOpaqueProviderList" | "AXOpaqueProviderGrid") => Role::List,
        ("AXGroup", _) if context.in_list => Role::ListItem,
        // A page's list box has its options as text.
        ("AXStaticText", _) if context.in_list && context.in_page => Role::Option,
        ("AXStaticText", _) => Role::Text,
        ("AXHeading", _) => Role::Heading,
        ("AXImage", _) => Role::Image,
        ("AXWebArea", _) => Role::Document,
        ("AXLayoutArea", _) if element.elements("AXChildren").is_empty() && !context.may_be_huge => Role::Canvas,
        ("AXProgressIndicator" | "AXBusyIndicator" | "AXLevelIndicator", _) => Role::ProgressBar,
        ("AXGroup", _) if !(element.text("AXTitle").is_empty() && element.text("AXDescription").is_empty()) => {
            Role::Group
        }
        _ => Role::Generic,
    }
}

/// Finder and most other lists show a row's name in a field, which is plain text to a person until it is edited.
fn names_its_row(field: &Attributes, context: Context) -> bool {
    context.leads_row && !field.is("AXFocused") && !field.text("AXValue").is_empty() && !is_secret(field)
}

/// An unticked item looks like any other, so a tick is a state here and not a role: the role must not change with it.
fn menu_item(item: &Attributes) -> Role {
    let is_blank = item.text("AXTitle").is_empty() && item.text("AXDescription").is_empty();
    if is_blank && item.flag("AXEnabled") == Some(false) {
        Role::Separator
    } else if is_blank || item.elements("AXChildren").is_empty() {
        Role::MenuItem
    } else {
        Role::Menu
    }
}

/// Judged by role, since asking would cost two more round trips an element. An action does ask.
pub(super) fn abilities_of(role: Role, element: &Attributes) -> Abilities {
    use Abilities as Can;
    match role {
        Role::Checkbox | Role::Switch => Can::PRESS | Can::TOGGLE | Can::FOCUS,
        Role::Radio | Role::Tab => Can::PRESS | Can::SELECT | Can::FOCUS,
        Role::Button | Role::Link => Can::PRESS | Can::FOCUS,
        Role::Menu if element.role() == "AXMenu" => Can::empty(),
        Role::Menu | Role::MenuItem | Role::ColumnHeader => Can::PRESS,
        Role::Combobox if element.role() == "AXComboBox" => Can::SET_TEXT | Can::EXPAND | Can::FOCUS,
        Role::Combobox => Can::PRESS | Can::EXPAND | Can::FOCUS,
        Role::Textbox | Role::Searchbox => Can::SET_TEXT | Can::FOCUS | Can::SHOW_MENU,
        Role::DateField => Can::FOCUS,
        Role::Slider | Role::SpinButton => Can::SET_NUMBER | Can::FOCUS,
        Role::Scrollbar => Can::SET_NUMBER,
        Role::Table | Role::Tree | Role::List => Can::FOCUS,
        Role::Row | Role::TreeItem | Role::Option => Can::SELECT | Can::SHOW_MENU,
        _ => Can::empty(),
    }
}

/// Elements whose children are mere parts of them, such as a slider's knob.
pub(super) fn is_leaf(role: Role, element: &Attributes) -> bool {
    matches!(role, Role::Scrollbar | Role::Slider | Role::Separator | Role::ProgressBar)
        || window_button_name(element).is_some()
}

pub(super) fn window_button_name(element: &Attributes) -> Option<&'static str> {
    Some(match element.subrole() {
        "AXCloseButton" => "Close",
        "AXMinimizeButton" => "Minimize",
        "AXZoomButton" => "Zoom",
        "AXFullScreenButton" => "Full Screen",
        _ => return None,
    })
}
