//! What kind of thing an element is, by ARIA's name where ARIA has one.

use serde::{Deserialize, Serialize};

macro_rules! roles {
    ($($(#[$meta:meta])* $role:ident $name:literal $prefix:literal,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Role {
            $($(#[$meta])* #[serde(rename = $name)] $role,)*
        }

        impl Role {
            pub const ALL: &[Role] = &[$(Role::$role),*];

            pub fn name(self) -> &'static str {
                match self { $(Role::$role => $name,)* }
            }

            pub fn id_prefix(self) -> &'static str {
                match self { $(Role::$role => $prefix,)* }
            }
        }
    };
}

roles! {
    Window "window" "win",
    /// A dialog window, a sheet, or a dialog inside a page.
    Dialog "dialog" "dlg",
    /// A dialog that asks one question or gives one message.
    AlertDialog "alertdialog" "dlg",
    /// A banner or info bar.
    Alert "alert" "alert",
    /// A web page or an office document.
    Document "document" "doc",
    Form "form" "form",
    Group "group" "grp",
    /// Layout with no meaning of its own.
    #[default]
    Generic "generic" "box",
    /// Clips its children to its own box.
    ScrollArea "scrollarea" "area",
    Toolbar "toolbar" "bar",
    MenuBar "menubar" "menubar",
    /// A menu, or the title or item that opens one.
    Menu "menu" "menu",
    MenuItem "menuitem" "item",
    MenuItemCheckbox "menuitemcheckbox" "item",
    MenuItemRadio "menuitemradio" "item",
    Button "button" "btn",
    Link "link" "link",
    Checkbox "checkbox" "chk",
    Switch "switch" "switch",
    Radio "radio" "radio",
    RadioGroup "radiogroup" "grp",
    Textbox "textbox" "field",
    Searchbox "searchbox" "field",
    SpinButton "spinbutton" "spin",
    /// A date or time field, often made of several spin buttons.
    DateField "date" "date",
    Combobox "combobox" "combo",
    Slider "slider" "slider",
    Listbox "listbox" "list",
    Option "option" "opt",
    List "list" "list",
    ListItem "listitem" "row",
    Tree "tree" "tree",
    TreeItem "treeitem" "row",
    Table "table" "table",
    Row "row" "row",
    Cell "cell" "cell",
    ColumnHeader "columnheader" "col",
    RowHeader "rowheader" "head",
    TabList "tablist" "tabs",
    Tab "tab" "tab",
    TabPanel "tabpanel" "panel",
    Text "text" "txt",
    Heading "heading" "title",
    Paragraph "paragraph" "txt",
    Image "img" "img",
    /// Drawn by the app, with nothing inside that accessibility can read.
    Canvas "canvas" "canvas",
    Terminal "terminal" "term",
    Status "status" "status",
    ProgressBar "progressbar" "progress",
    Tooltip "tooltip" "tip",
    Scrollbar "scrollbar" "scroll",
    Separator "separator" "sep",
}

impl Role {
    /// Takes ARIA's names, and the words that people and other tools use for them.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "field" | "textfield" | "textarea" | "entry" | "input" => Self::Textbox,
            "image" | "icon" => Self::Image,
            "label" | "statictext" => Self::Text,
            "dropdown" | "select" => Self::Combobox,
            "radiobutton" => Self::Radio,
            "grid" | "treegrid" => Self::Table,
            "gridcell" => Self::Cell,
            "sheet" => Self::Dialog,
            "page" => Self::Document,
            _ => return Self::ALL.iter().copied().find(|role| role.name() == name),
        })
    }

    /// Whether an element of this role answers a selector that asks for `wanted`. Toolkits disagree on the finer kinds.
    pub fn is_a(self, wanted: Self) -> bool {
        use Role::*;
        self == wanted
            || match wanted {
                Textbox => matches!(self, Searchbox | SpinButton | DateField | Terminal),
                MenuItem => matches!(self, Menu | MenuItemCheckbox | MenuItemRadio),
                Checkbox => matches!(self, Switch | MenuItemCheckbox),
                Radio => self == MenuItemRadio,
                Row | ListItem | TreeItem | Option => self.is_row(),
                List | Listbox => matches!(self, List | Listbox),
                Table | Tree => matches!(self, Table | Tree),
                Cell => matches!(self, ColumnHeader | RowHeader),
                Dialog => self == AlertDialog,
                Group => matches!(self, Generic | RadioGroup | Form),
                Text => self.is_text() || self == Status,
                _ => false,
            }
    }

    /// Something that a person operates.
    pub fn is_control(self) -> bool {
        use Role::*;
        self.is_field() || self.is_menu_item() || matches!(self, Button | Link | Checkbox | Switch | Radio | Menu | Tab)
    }

    /// A control whose name is a caption for a value that it holds.
    pub fn is_field(self) -> bool {
        use Role::*;
        self.takes_text() || matches!(self, Combobox | Slider | Listbox)
    }

    pub fn takes_text(self) -> bool {
        use Role::*;
        matches!(self, Textbox | Searchbox | SpinButton | DateField | Terminal)
    }

    pub fn is_menu_item(self) -> bool {
        matches!(self, Self::MenuItem | Self::MenuItemCheckbox | Self::MenuItemRadio)
    }

    pub fn is_checkable(self) -> bool {
        use Role::*;
        matches!(self, Checkbox | Switch | Radio | MenuItemCheckbox | MenuItemRadio)
    }

    pub fn is_row(self) -> bool {
        matches!(self, Self::Row | Self::ListItem | Self::TreeItem | Self::Option)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Heading | Self::Paragraph)
    }

    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::AlertDialog)
    }
}
