//! One object as a node, in as few calls as its role needs.

use std::collections::HashMap;

use atspi_common::{Role as Native, State};
use futures_util::future::try_join_all;
use futures_util::try_join;
use tactum_desktop::Result;
use tactum_scene::{Abilities, Chord, Grid, Handle, Key, Modifiers, Node, NumberRange, Role, States};
use zbus::zvariant::OwnedValue;

use super::link::{ACCESSIBLE, ACTION, Link, PROPERTIES, Reference, SELECTION, TABLE, VALUE, wire};
use super::objects::Setting;
use super::reader::{Basics, Reader};
use super::roles::{self, NativeStates};
use crate::toolkit::Toolkit;

const LABELLED_BY: u32 = 2;
/// GTK4 lists every action of a widget's class after the few that matter.
const ACTIONS_CONSIDERED: usize = 6;

pub(super) struct Described {
    pub node: Node,
    pub child_count: usize,
}

impl Link {
    /// The untranslated names, in lower case.
    pub(super) async fn action_names(&self, path: &str) -> Result<Vec<String>> {
        let count = self.count(path, ACTION, "NActions").await?.unwrap_or(0).min(ACTIONS_CONSIDERED);
        try_join_all((0..count).map(|index| self.action_name(path, index))).await
    }

    async fn action_name(&self, path: &str, index: usize) -> Result<String> {
        Ok(self.call::<String>(path, ACTION, "GetName", &wire(index)).await?.unwrap_or_default().to_lowercase())
    }
}

impl Reader {
    pub(super) async fn basics(&self, path: &str) -> Result<Basics> {
        if let Some((_, basics)) = self.cache.get(path) {
            return Ok(basics.clone());
        }
        let (role, mut basics) = try_join!(self.link().call(path, ACCESSIBLE, "GetRole", &()), self.properties(path))?;
        basics.role = role.unwrap_or_default();
        Ok(basics)
    }

    pub(super) async fn properties(&self, path: &str) -> Result<Basics> {
        let link = self.link();
        if self.peer.toolkit.survives_get_all()
            && let Some(mut all) =
                link.call::<HashMap<String, OwnedValue>>(path, PROPERTIES, "GetAll", &ACCESSIBLE).await?
        {
            let mut text = |name: &str| all.remove(name).and_then(|value| value.try_into().ok()).unwrap_or_default();
            let (name, description) = (text("Name"), text("Description"));
            let child_count = all.remove("ChildCount").and_then(|count| i32::try_from(count).ok()?.try_into().ok());
            let attributes = all.remove("Attributes").and_then(|attributes| attributes.try_into().ok());
            return Ok(Basics { role: 0, name, description, child_count: child_count.unwrap_or(0), attributes });
        }
        let (name, description, child_count) = try_join!(
            link.name(path),
            link.property(path, ACCESSIBLE, "Description"),
            link.count(path, ACCESSIBLE, "ChildCount")
        )?;
        Ok(Basics {
            name,
            description: description.unwrap_or_default(),
            child_count: child_count.unwrap_or(0),
            ..Basics::default()
        })
    }

    /// Everything but its box, its children and whether it is on show.
    pub(super) async fn describe(
        &self,
        handle: Handle,
        path: &str,
        states: NativeStates,
        setting: Setting,
    ) -> Result<Described> {
        let basics = self.basics(path).await?;
        let (native, toolkit) = (roles::native(basics.role), self.peer.toolkit);
        // An icon view may export none of its icons.
        let is_blind = native == Native::LayeredPane && basics.child_count == 0 && states.has(State::Focusable);
        let role = if is_blind { Role::Canvas } else { roles::role(native, states, setting) };
        let mut node = Node {
            help: without_markup(basics.description),
            states: roles::states(native, role, states),
            abilities: roles::abilities(native, role, states),
            ..Node::new(
                handle,
                role,
                if native == Native::Label { basics.name } else { toolkit.mend_name(basics.name, role) },
            )
        };
        // Boxed, so that the many nodes that need none of it do not carry its state.
        Box::pin(self.add_details(&mut node, path, states, setting, basics.attributes, basics.child_count)).await?;
        let opens_menu = matches!(role, Role::Menu | Role::Combobox)
            || native == Native::ToggleButton
            || states.has(State::HasPopup)
            || (role == Role::Button && node.role == Role::Generic);
        self.peer.objects.lock().edit(handle, |object| (object.role, object.opens_menu) = (node.role, opens_menu));
        Ok(Described { node, child_count: basics.child_count })
    }

    async fn add_details(
        &self,
        node: &mut Node,
        path: &str,
        states: NativeStates,
        setting: Setting,
        attributes: Option<HashMap<String, String>>,
        child_count: usize,
    ) -> Result<()> {
        let (link, toolkit) = (self.link(), self.peer.toolkit);
        let attributes = match attributes {
            None if (node.role.takes_text() && toolkit != Toolkit::Qt)
                || (setting.in_page && node.role.is_control()) =>
            {
                link.call(path, ACCESSIBLE, "GetAttributes", &()).await?
            }
            known => known,
        };
        apply_attributes(node, attributes.unwrap_or_default());
        match node.role {
            Role::Combobox if toolkit.is_browser() && states.has(State::Editable) => {
                self.add_text(node, path, states).await?
            }
            Role::Combobox => self.add_choice(node, path).await?,
            Role::Textbox | Role::Searchbox | Role::Terminal => self.add_text(node, path, states).await?,
            Role::SpinButton => {
                self.add_number(node, path).await?;
                self.add_text(node, path, states).await?;
            }
            Role::Slider | Role::ProgressBar | Role::Scrollbar => self.add_number(node, path).await?,
            Role::MenuItem if toolkit == Toolkit::Qt && child_count > 0 => node.role = Role::Menu,
            // Qt names a tab strip after its current tab, and calls that tab focused.
            Role::TabList if toolkit == Toolkit::Qt => node.name.clear(),
            Role::Tab if toolkit == Toolkit::Qt && node.states.contains(States::FOCUSED) => {
                node.states = (node.states - States::FOCUSED) | States::SELECTED
            }
            // GTK4 calls every tab of a notebook "Tab", and leaves its title to the label inside.
            Role::Tab if toolkit == Toolkit::Gtk4 && child_count > 0 && node.name == "Tab" => node.name.clear(),
            Role::MenuItem | Role::MenuItemCheckbox | Role::MenuItemRadio if !setting.in_page => {
                let binding = link.call::<String>(path, ACTION, "GetKeyBinding", &0).await?;
                node.shortcut = binding.and_then(|binding| shortcut(&binding, toolkit));
            }
            Role::Button if toolkit == Toolkit::Gtk4 && !states.has(State::Focusable) && child_count > 0 => {
                // A menu button is a box that calls itself a button, around the real one.
                let is_real = link.action_names(path).await?.iter().any(|name| name == "click");
                if !is_real {
                    *node = Node::new(node.handle, Role::Generic, "");
                }
            }
            Role::Button if node.name.is_empty() && matches!(toolkit, Toolkit::Gtk3 | Toolkit::LibreOffice) => {
                node.icon = link.property(path, "org.a11y.atspi.Image", "ImageDescription").await?.unwrap_or_default();
            }
            Role::Cell if setting.in_grid => self.add_cell_content(node, path, states).await?,
            Role::Table | Role::Tree | Role::List if !toolkit.is_browser() => {
                let (rows, columns) = try_join!(link.count(path, TABLE, "NRows"), link.count(path, TABLE, "NColumns"))?;
                node.grid = rows.zip(columns).map(|(rows, columns)| Grid { rows, columns });
            }
            Role::Document if toolkit.is_browser() => {
                node.url = self.address_of_page(path).await?;
                // Firefox exports the pages of its background tabs too, as if they were only scrolled away.
                let is_background_tab = toolkit == Toolkit::Gecko && !setting.in_page && !states.has(State::Showing);
                node.states.set(States::HIDDEN, is_background_tab);
                node.states.set(States::BUSY, states.has(State::Busy) || (child_count == 0 && node.url.is_empty()));
            }
            Role::Generic | Role::Group | Role::Image | Role::ListItem | Role::Row | Role::Cell | Role::Canvas
                if setting.in_page =>
            {
                // Browsers name the default action so only where the page listens for clicks.
                node.abilities.set(Abilities::PRESS, link.action_name(path, 0).await? == "click");
            }
            _ => {}
        }
        let wants_caption = node.role.is_field() || (node.name.is_empty() && node.role.is_control());
        if wants_caption && !toolkit.is_browser() {
            let relations: Option<Vec<(u32, Vec<Reference>)>> =
                link.call(path, ACCESSIBLE, "GetRelationSet", &()).await?;
            let caption = relations
                .into_iter()
                .flatten()
                .find(|(kind, _)| *kind == LABELLED_BY)
                .and_then(|(_, mut all)| all.pop());
            node.caption = caption.map(|(_, path)| self.peer.objects.lock().handle_for(&path));
        }
        Ok(())
    }

    async fn add_number(&self, node: &mut Node, path: &str) -> Result<()> {
        let number = |name| self.link().property::<f64>(path, VALUE, name);
        let (current, min, max) = try_join!(number("CurrentValue"), number("MinimumValue"), number("MaximumValue"))?;
        // Through f32, because browsers keep them so and 0.1 would come back as 0.10000000149.
        node.value = current
            .map(|current| if current.fract() == 0.0 { current.to_string() } else { (current as f32).to_string() });
        node.range = min.zip(max).filter(|(min, max)| min < max).map(|(min, max)| NumberRange { min, max });
        Ok(())
    }

    async fn add_choice(&self, node: &mut Node, path: &str) -> Result<()> {
        let link = self.link();
        if self.peer.toolkit.names_dropdowns_by_value() {
            node.value = Some(std::mem::take(&mut node.name));
        }
        if self.peer.toolkit == Toolkit::Qt {
            return Ok(());
        }
        let mut chosen = link.object(path, SELECTION, "GetSelectedChild", &0).await?;
        if chosen.is_none()
            && let Some(list) = link.object(path, ACCESSIBLE, "GetChildAtIndex", &0).await?
        {
            chosen = link.object(&list, SELECTION, "GetSelectedChild", &0).await?;
        }
        if let Some(chosen) = chosen {
            let choice = self.peer.toolkit.mend_name(link.name(&chosen).await?, Role::Option);
            // A name that differs from the choice is a real name after all.
            if let Some(name) = node.value.replace(choice.clone()).filter(|name| *name != choice) {
                node.name = name;
            }
        }
        Ok(())
    }

    async fn add_cell_content(&self, node: &mut Node, path: &str, states: NativeStates) -> Result<()> {
        match self.peer.toolkit {
            // A spreadsheet's cell is named by its address.
            Toolkit::LibreOffice if states.has(State::Editable) => {
                self.add_text(node, path, states).await?;
                node.abilities |= Abilities::SET_NUMBER;
            }
            Toolkit::Gtk3 if node.name.is_empty() && self.link().action_name(path, 0).await? == "toggle" => {
                (node.role, node.abilities) = (Role::Checkbox, Abilities::PRESS | Abilities::TOGGLE);
            }
            _ if states.has(State::Checkable) => node.abilities |= Abilities::PRESS | Abilities::TOGGLE,
            _ => {}
        }
        Ok(())
    }

    async fn address_of_page(&self, path: &str) -> Result<String> {
        let key = if self.peer.toolkit == Toolkit::Gecko { "DocURL" } else { "URI" };
        Ok(self.link().call(path, "org.a11y.atspi.Document", "GetAttributeValue", &key).await?.unwrap_or_default())
    }
}

fn apply_attributes(node: &mut Node, mut attributes: HashMap<String, String>) {
    let mut take = |names: &[&str]| names.iter().find_map(|name| attributes.remove(*name)).unwrap_or_default();
    node.placeholder = take(&["placeholder-text", "placeholder"]);
    node.identifier = take(&["id", "html-input-name"]);
    match (take(&["xml-roles"]).as_str(), take(&["text-input-type"]).as_str()) {
        ("switch", _) => node.role = Role::Switch,
        ("alertdialog", _) => node.role = Role::AlertDialog,
        ("radiogroup", _) => node.role = Role::RadioGroup,
        ("searchbox", _) | (_, "search") if node.role == Role::Textbox => node.role = Role::Searchbox,
        (_, "password") => node.states |= States::SECRET,
        _ => {}
    }
}

/// Qt hands over rich-text tooltips with their tags.
fn without_markup(help: String) -> String {
    if !help.starts_with('<') {
        return help;
    }
    help.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect()
}

/// GTK writes `mnemonic;path;<Primary>s` and Qt `Ctrl+S`.
fn shortcut(binding: &str, toolkit: Toolkit) -> Option<Chord> {
    let accelerator = if toolkit == Toolkit::Qt { binding.split(';').next() } else { binding.splitn(3, ';').nth(2) };
    let chord = Chord::parse(&accelerator?.replace('<', "").replace('>', "+"), Modifiers::CTRL).ok()?;
    // A bare letter is only the mnemonic of an open menu.
    (!matches!(chord.key, Key::Char(_)) || !(chord.modifiers - Modifiers::SHIFT).is_empty()).then_some(chord)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_are_read_and_mnemonics_are_not() {
        let read = |binding, toolkit| shortcut(binding, toolkit).map(|chord| chord.to_string());
        assert_eq!(read("w;<Alt>f:w;<Primary><Shift>n", Toolkit::Gtk3).as_deref(), Some("ctrl+shift+n"));
        assert_eq!(read("d;<Alt>e:d;<Shift>Delete", Toolkit::Gtk3).as_deref(), Some("shift+delete"));
        assert_eq!(read("m;<Alt>f:m;", Toolkit::Gtk3), None);
        assert_eq!(read("Ctrl+S", Toolkit::Qt).as_deref(), Some("ctrl+s"));
        assert_eq!(read("S", Toolkit::Qt), None);
    }
}
