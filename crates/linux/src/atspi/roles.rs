//! AT-SPI's roles and states, in the scene's terms.

use atspi_common::{Role as Native, State};
use tactum_scene::{Abilities, Role, States};

use super::objects::Setting;

/// A role that the bindings do not know yet: AT-SPI 2.56's switch.
const SWITCH: u32 = 130;

/// Kept as bits, since newer apps send states that the bindings would refuse.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NativeStates(u64);

impl NativeStates {
    pub fn from_words(words: &[u32]) -> Self {
        Self(words.iter().take(2).rev().fold(0, |bits, word| (bits << 32) | u64::from(*word)))
    }

    pub fn has(self, state: State) -> bool {
        self.0 & state as u64 != 0
    }
}

pub(super) fn native(number: u32) -> Native {
    if number == SWITCH { Native::CheckBox } else { Native::try_from(number).unwrap_or(Native::Unknown) }
}

pub(super) fn role(native: Native, states: NativeStates, setting: Setting) -> Role {
    use Native as N;
    let editable = states.has(State::Editable) && states.has(State::Focusable);
    match native {
        N::MenuItem | N::ListItem | N::TableCell if setting.in_dropdown => Role::Option,
        N::Menu | N::PopupMenu if setting.in_dropdown => Role::Generic,
        N::ListItem | N::TreeItem if setting.in_grid => Role::Cell,
        N::ListItem if setting.in_page && states.has(State::Selectable) => Role::Option,
        N::Paragraph | N::Section if editable => Role::Textbox,
        N::Frame | N::Window | N::DesktopFrame => Role::Generic,
        N::Dialog | N::FileChooser | N::FontChooser => Role::Dialog,
        N::Alert if states.has(State::Modal) => Role::AlertDialog,
        N::Alert | N::Notification | N::InfoBar => Role::Alert,
        N::DocumentWeb
        | N::DocumentFrame
        | N::DocumentText
        | N::DocumentSpreadsheet
        | N::DocumentPresentation
        | N::DocumentEmail => Role::Document,
        N::Form => Role::Form,
        N::Panel | N::Grouping | N::Landmark | N::Article | N::Calendar => Role::Group,
        N::ScrollPane if setting.in_page => Role::TabPanel,
        N::ScrollPane | N::Viewport => Role::ScrollArea,
        N::ToolBar => Role::Toolbar,
        N::MenuBar => Role::MenuBar,
        N::Menu | N::PopupMenu => Role::Menu,
        N::MenuItem | N::TearoffMenuItem => Role::MenuItem,
        N::CheckMenuItem => Role::MenuItemCheckbox,
        N::RadioMenuItem => Role::MenuItemRadio,
        N::Button | N::ToggleButton | N::PushButtonMenu => Role::Button,
        N::Link => Role::Link,
        N::CheckBox => Role::Checkbox,
        N::RadioButton => Role::Radio,
        N::Text | N::Entry | N::PasswordText | N::Editbar => Role::Textbox,
        N::SpinButton => Role::SpinButton,
        N::DateEditor => Role::DateField,
        N::ComboBox => Role::Combobox,
        N::Slider | N::Dial => Role::Slider,
        N::ListBox => Role::Listbox,
        N::List | N::DescriptionList => Role::List,
        N::ListItem => Role::ListItem,
        N::Icon | N::DesktopIcon if states.has(State::Selectable) => Role::ListItem,
        N::Tree | N::TreeTable => Role::Tree,
        N::TreeItem => Role::TreeItem,
        N::Table => Role::Table,
        N::TableRow => Role::Row,
        N::TableCell => Role::Cell,
        N::ColumnHeader | N::TableColumnHeader => Role::ColumnHeader,
        N::RowHeader | N::TableRowHeader => Role::RowHeader,
        N::PageTabList => Role::TabList,
        N::PageTab => Role::Tab,
        N::Label | N::Static | N::Caption | N::AcceleratorLabel => Role::Text,
        N::Heading => Role::Heading,
        N::Paragraph => Role::Paragraph,
        N::Image | N::Icon | N::Animation | N::ImageMap | N::CHART => Role::Image,
        N::Canvas | N::DrawingArea | N::Video => Role::Canvas,
        N::Terminal => Role::Terminal,
        N::StatusBar => Role::Status,
        N::ProgressBar | N::LevelBar => Role::ProgressBar,
        N::ToolTip => Role::Tooltip,
        N::ScrollBar => Role::Scrollbar,
        N::Separator => Role::Separator,
        _ => Role::Generic,
    }
}

pub(super) fn states(native: Native, role: Role, of: NativeStates) -> States {
    let plain = [
        (State::Focused, States::FOCUSED),
        (State::Checked, States::CHECKED),
        (State::Selected, States::SELECTED),
        (State::Expanded, States::EXPANDED),
        (State::Required, States::REQUIRED),
        (State::InvalidEntry, States::INVALID),
        (State::Busy, States::BUSY),
        (State::Modal, States::MODAL),
        (State::IsDefault, States::DEFAULT),
    ];
    let mut states: States = plain.into_iter().filter(|(native, _)| of.has(*native)).map(|(_, state)| state).collect();
    // GTK3 takes `enabled` from a half-checked box, and GTK4 never sets it.
    let usable = of.has(State::Sensitive) || of.has(State::Enabled);
    states.set(States::DISABLED, !usable && (role.is_control() || role.is_row() || role == Role::ColumnHeader));
    states.set(States::MIXED, of.has(State::Indeterminate) && (role.is_checkable() || native == Native::ToggleButton));
    states.set(States::COLLAPSED, of.has(State::Expandable) && !of.has(State::Expanded));
    states.set(States::SECRET, native == Native::PasswordText);
    if native == Native::ToggleButton && of.has(State::Pressed) {
        states |= States::CHECKED;
    }
    if role == Role::Textbox {
        states.set(States::MULTILINE, of.has(State::MultiLine));
        states.set(States::READONLY, usable && (of.has(State::ReadOnly) || !of.has(State::Editable)));
    }
    states
}

/// Roles are trusted here, which spares a call for each element. An action checks for itself what is really offered.
pub(super) fn abilities(native: Native, role: Role, of: NativeStates) -> Abilities {
    let mut abilities = Abilities::empty();
    let pressable = (role.is_control() && !role.is_field()) || matches!(role, Role::Combobox | Role::ColumnHeader);
    abilities.set(Abilities::PRESS, pressable);
    abilities.set(Abilities::TOGGLE, role.is_checkable() || native == Native::ToggleButton);
    abilities.set(Abilities::FOCUS, of.has(State::Focusable));
    abilities.set(Abilities::SET_NUMBER, matches!(role, Role::Slider | Role::SpinButton | Role::Scrollbar));
    abilities.set(
        Abilities::SELECT,
        role == Role::Tab || (of.has(State::Selectable) && (role.is_row() || role == Role::Cell)),
    );
    abilities.set(Abilities::EXPAND, of.has(State::Expandable));
    abilities
}
