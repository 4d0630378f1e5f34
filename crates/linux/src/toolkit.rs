//! Every way in which toolkits differ, in one place.

use std::time::Duration;

use tactum_desktop::{Habits, Input, Transport};
use tactum_scene::{Rect, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Chromium,
    Gecko,
    LibreOffice,
    /// Also a window with no accessibility tree.
    Other,
}

/// The GTK3 file managers, in all of which ctrl+r lists the folder again and does nothing else.
pub(crate) fn is_file_manager(app_name: &str) -> bool {
    ["thunar", "nemo", "caja", "pcmanfm"].contains(&app_name.to_lowercase().as_str())
}

/// Inside Chromium and Electron, GTK3's file chooser exports no tree. It takes a path that is typed anywhere in it.
pub(crate) fn takes_a_typed_path(window_role: &str) -> bool {
    window_role == "GtkFileChooserDialog"
}

impl Toolkit {
    pub fn identify(name: &str, version: &str, app_name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            // It speaks through GTK, whose name it gives.
            _ if app_name == "soffice" => Self::LibreOffice,
            "gtk" if version.starts_with('4') => Self::Gtk4,
            "gtk" | "gail" => Self::Gtk3,
            "qt" => Self::Qt,
            "chromium" => Self::Chromium,
            "gecko" => Self::Gecko,
            "vcl" => Self::LibreOffice,
            _ => Self::Other,
        }
    }

    pub fn habits(self) -> Habits {
        let ms = Duration::from_millis;
        let usual = Habits::default();
        match self {
            Self::Gtk3 => Habits { toolkit: "GTK3", scrolls_in_points: true, ..usual },
            // It draws a pressed button for 250 ms before it clicks it.
            Self::Gtk4 => Habits { toolkit: "GTK4", press_lag: ms(255), ..usual },
            // Push buttons animate for 100 ms, and much goes unannounced.
            Self::Qt => Habits { toolkit: "Qt", press_lag: ms(105), max_age: ms(1_000), drops_events: true, ..usual },
            // The page lives in another process, which sends its changes in batches.
            Self::Chromium => Habits { toolkit: "Chromium", event_lag: ms(160), ..usual },
            Self::Gecko => Habits { toolkit: "Firefox", event_lag: ms(120), ..usual },
            Self::LibreOffice => Habits { toolkit: "LibreOffice", event_lag: ms(60), ..usual },
            Self::Other => usual,
        }
    }

    /// The second seat sends plain events by itself where a toolkit prefers them, and fails only if no seat is to be had.
    pub fn transports(self, input: &Input) -> Vec<Transport> {
        let takes_sent_events = matches!(self, Self::Qt | Self::Chromium) && input.is_keyboard();
        [Some(Transport::SecondSeat), takes_sent_events.then_some(Transport::SentEvents), Some(Transport::Foreground)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Qt 5 crashes on `Properties.GetAll`, so it is only sent where it is known to be safe.
    pub fn survives_get_all(self) -> bool {
        !matches!(self, Self::Qt | Self::Other)
    }

    /// A browser's cache holds whole pages, which costs more to fetch than walking what is shown.
    pub fn cache_is_cheap(self) -> bool {
        matches!(self, Self::Gtk3 | Self::Gtk4)
    }

    pub fn has_cache(self) -> bool {
        self.cache_is_cheap() || self == Self::Chromium
    }

    /// GTK4 has neither screen coordinates nor a `showing` state.
    pub fn knows_the_screen(self) -> bool {
        self != Self::Gtk4
    }

    /// Its tables have row elements. Elsewhere cells hang directly beneath their table.
    pub fn is_browser(self) -> bool {
        matches!(self, Self::Chromium | Self::Gecko)
    }

    /// Chromium has no `EditableText`; Firefox has one that reports success and does nothing.
    pub fn edits_text(self) -> bool {
        !self.is_browser()
    }

    /// The length of `text` as `InsertText` wants it.
    pub fn insertion_length(self, text: &str) -> usize {
        if self == Self::Qt { text.encode_utf16().count() } else { text.len() }
    }

    /// Its offsets count UTF-16 units, not characters.
    pub fn counts_utf16(self) -> bool {
        matches!(self, Self::Qt | Self::LibreOffice | Self::Gecko)
    }

    /// Firefox pads each character that takes two UTF-16 units, so that its offsets fit.
    pub fn mend_text(self, text: String) -> String {
        if self == Self::Gecko { text.replace('\u{feff}', "") } else { text }
    }

    /// A dropdown's name is its current choice.
    pub fn names_dropdowns_by_value(self) -> bool {
        matches!(self, Self::Gtk3 | Self::Qt)
    }

    /// In Qt, selecting or pressing an option of a dropdown only moves the highlight of its list.
    pub fn chooses_options(self) -> bool {
        self != Self::Qt
    }

    /// LibreOffice keeps a menu bar of its own, with no height, beside the one that GTK draws.
    pub fn is_spare_menu_bar(self, role: Role, bounds: Option<Rect>) -> bool {
        self == Self::LibreOffice && role == Role::MenuBar && bounds.is_some_and(|bounds| bounds.is_empty())
    }

    /// Firefox shows a number that was written to a field, but its page hears nothing of it.
    pub fn tells_of_written_numbers(self) -> bool {
        self != Self::Gecko
    }

    /// Firefox opens no file chooser for a window that it takes for inactive.
    pub fn asks_only_if_active(self) -> bool {
        self == Self::Gecko
    }

    /// Qt fires a pressed item of an open menu, but leaves the menu open and holding the pointer.
    pub fn closes_menus(self) -> bool {
        self != Self::Qt
    }

    /// Qt lists a context menu as nobody's child. Only its signals tell of it.
    pub fn lists_popups(self) -> bool {
        self != Self::Qt
    }

    /// Qt says nothing when a list or table changes.
    pub fn announces_rows(self) -> bool {
        self != Self::Qt
    }

    /// GTK4 names a widget after its class when it has nothing better, and may say a label twice. Chromium adds
    /// an ever-changing figure to a tab's title, and Qt a shortcut to a menu item's.
    pub fn mend_name(self, name: String, role: Role) -> String {
        let named_by_content = role.is_text() || (role.is_control() && !role.is_field());
        if self == Self::Chromium
            && let Some((title, _)) = name.split_once(" - Memory usage - ")
        {
            return title.to_owned();
        }
        if self == Self::Qt
            && let Some((label, _shortcut)) = name.split_once('\t').filter(|_| role.is_menu_item())
        {
            return label.to_owned();
        }
        if self != Self::Gtk4 {
            return name;
        }
        let humps = name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_class = humps
            && name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric());
        if is_class && (!named_by_content || name.starts_with("Gtk") || name.starts_with("Adw")) {
            return String::new();
        }
        let halves = name.match_indices(' ').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let once = halves.take(40).find(|(first, second)| first.replacen('_', "", 1) == *second || first == second);
        once.map_or_else(|| name.clone(), |(_, second)| second.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::{Role, Toolkit};

    #[test]
    fn gtk4_class_names_and_doubled_labels_are_mended() {
        let mend = |name: &str, by_content: bool| {
            Toolkit::Gtk4.mend_name(name.into(), if by_content { Role::Button } else { Role::Textbox })
        };
        assert_eq!(mend("GtkMenuButton", true), "");
        assert_eq!(mend("EditorSourceView", false), "");
        assert_eq!(mend("YouTube", true), "YouTube");
        assert_eq!(mend("4 4", true), "4");
        assert_eq!(mend("_Save As… Save As…", true), "Save As…");
        assert_eq!(mend("Save As", true), "Save As");
    }
}
