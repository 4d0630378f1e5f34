//! The kinds of synthetic control: their ids, which are DeskMind's where it has them, their roles and their labels.

use tactum_scene::{Role, text};

use crate::reply::Outcome;
use crate::stop::{Result, Stop};

pub(super) const PREFIX: &str = "syn:";

macro_rules! kinds {
    ($($kind:ident $id:literal $role:ident $label:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Kind { $($kind),* }

        impl Kind {
            const ALL: &[Kind] = &[$(Kind::$kind),*];

            /// An id that ends in a colon goes on with the name of an item.
            fn stem(self) -> &'static str {
                match self { $(Kind::$kind => $id,)* }
            }

            pub fn role(self) -> Role {
                match self { $(Kind::$kind => Role::$role,)* }
            }

            pub fn label(self, item: &str) -> String {
                match self { $(Kind::$kind => $label,)* }.replace("{name}", item)
            }
        }
    };
}

kinds! {
    Move "move:" Combobox "Move {name} to folder",
    Rename "rename:" Textbox "Rename {name}",
    Open "openfile:" Button "Open {name}",
    Trash "trash:" Button "Move {name} to the trash",
    FolderName "newfolder:name" Textbox "Name of the new folder",
    NewFolder "newfolder:create" Button "Create the new folder",
    Save "save" Button "Save the document",
    SaveAsName "saveas:name" Textbox "Name to save the document under",
    SaveAsFolder "saveas:folder" Combobox "Folder to save the document in",
    SaveAs "saveas:do" Button "Save the document under that name",
    NewDocument "newdoc" Button "New document",
    Close "close" Button "Close the document",
    Undo "undo" Button "Undo the last change",
    Described "control:" Button "{name}",
}

impl Kind {
    pub fn id(self, item: &str) -> String {
        format!("{PREFIX}{}{item}", self.stem())
    }

    pub fn is_of_folder(self) -> bool {
        matches!(self, Self::Move | Self::Rename | Self::Open | Self::Trash | Self::FolderName | Self::NewFolder)
    }

    /// The command of the app's own that it stands for, by which the policy rates it.
    pub fn command(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Rename => "Rename",
            Self::Trash => "Move to Trash",
            Self::NewFolder => "New Folder",
            Self::Save => "Save",
            Self::SaveAs => "Save As",
            Self::Close => "Close",
            Self::Undo => "Undo",
            Self::Open => "Open",
            Self::NewDocument => "New",
            Self::FolderName | Self::SaveAsName | Self::SaveAsFolder | Self::Described => "",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Control<'a> {
    pub kind: Kind,
    /// The file, or the described control. Empty for the other kinds.
    pub item: &'a str,
}

impl<'a> Control<'a> {
    pub fn parse(id: &'a str) -> Result<Self> {
        let of_kind = |kind: &Kind| {
            let item = id.strip_prefix(PREFIX)?.strip_prefix(kind.stem())?;
            (item.is_empty() != kind.stem().ends_with(':')).then_some(Self { kind: *kind, item })
        };
        Kind::ALL.iter().find_map(of_kind).ok_or_else(|| {
            let id = text::quote(&text::shorten(id, 80));
            Stop::new(Outcome::NotFound, format!("{id} is no synthetic control; `observe within=syn:` lists them"))
        })
    }

    /// The two buttons that use a name also take it directly, which saves a step.
    pub fn check_value(self, value: Option<&'a str>) -> Result<Option<&'a str>> {
        let takes = match (self.kind, value) {
            (Kind::NewFolder | Kind::SaveAs | Kind::Described, _) => return Ok(value),
            (kind, None) if kind.role().is_field() => "`set`, with a value",
            (kind, Some(_)) if !kind.role().is_field() => "`click`, and no value",
            _ => return Ok(value),
        };
        Err(Stop::invalid(format!("{} takes {takes}", text::printable(&self.kind.id(self.item)))))
    }
}
