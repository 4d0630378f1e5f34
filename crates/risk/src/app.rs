//! An app's names, and the kinds of app in which the same input has a different effect.

/// How an app is known. A policy may use either name, in any case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AppName {
    /// The name that people see.
    pub name: String,
    /// The bundle id, desktop id or executable name.
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Terminal,
    /// Runs what is typed into its one field.
    Launcher,
    FileManager,
    Mail,
    Chat,
    /// Edits documents, and can undo.
    Editor,
    Browser,
    Calculator,
    Settings,
}

impl AppName {
    pub fn is_file_manager(&self) -> bool {
        self.is(Kind::FileManager)
    }

    pub fn is_terminal(&self) -> bool {
        self.is(Kind::Terminal)
    }

    pub fn is_editor(&self) -> bool {
        self.is(Kind::Editor)
    }
    pub fn new(name: impl Into<String>, id: impl Into<String>) -> Self {
        Self { name: name.into(), id: id.into() }
    }

    /// The name, the id, and the last part of an id such as `org.gnome.Nautilus.desktop` or `/usr/bin/xterm`.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        let id = self.id.strip_suffix(".desktop").unwrap_or(&self.id);
        let file = id.rsplit('/').next().unwrap_or(id);
        let last_part = file.rsplit('.').next().unwrap_or(file);
        [self.name.trim(), &self.id, id, file, last_part].into_iter().filter(|spelling| !spelling.is_empty())
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        let words = || [&self.name, &self.id].into_iter().flat_map(|name| name.split([' ', '.', '-', '_', '/']));
        words().any(|word| is_listed(word, kind.telling_words()))
            || self.spellings().any(|spelling| is_listed(spelling, kind.whole_names()))
    }
}

impl Kind {
    /// Words that give the kind away wherever they stand in a name or an id.
    fn telling_words(self) -> &'static str {
        match self {
            Self::Terminal => {
                "terminal xterm uxterm lxterm koi8rxterm rxvt urxvt konsole yakuake alacritty kitty wezterm ghostty \
                 iterm iterm2 tilix terminator terminology lxterminal qterminal ptyxis kgx guake tilda sakura roxterm \
                 mlterm termite stterm pterm putty footclient blackbox termius"
            }
            Self::Launcher => "appfinder xfrun4 krunner gmrun rofi dmenu ulauncher alfred raycast",
            Self::FileManager => {
                "finder nautilus thunar dolphin nemo caja pcmanfm krusader spacefm doublecmd xfdesktop forklift filezilla"
            }
            Self::Mail => "mail thunderbird evolution geary kmail kmail2 outlook sylpheed mailspring mimestream",
            Self::Chat => {
                "slack discord telegram whatsapp signal teams skype pidgin hexchat polari fractal dino gajim mattermost \
                 zulip wechat messenger mobilesms ichat konversation neochat"
            }
            Self::Editor => {
                "textedit texteditor mousepad gedit featherpad kate kwrite pluma xed leafpad l3afpad geany sublime \
                 bbedit coteditor textmate vscode codium gvim macvim emacs soffice libreoffice abiword gnumeric iwork \
                 excel powerpoint gimp inkscape krita"
            }
            Self::Browser => {
                "chromium chrome firefox safari epiphany brave vivaldi opera edge edgemac falkon librewolf"
            }
            Self::Calculator => "calculator kcalc galculator qalculate xcalc speedcrunch",
            Self::Settings => "settings systemsettings systempreferences",
        }
    }

    /// Names too common to count as a part of another.
    fn whole_names(self) -> &'static str {
        match self {
            Self::Terminal => "st foot console warp warp-stable hyper tabby rio contour cool-retro-term",
            Self::FileManager => "files",
            Self::Chat => "messages element",
            Self::Editor => "code zed word pages numbers keynote",
            Self::Browser => "arc web",
            Self::Calculator => "mate-calc",
            Self::Settings => "gnome-control-center",
            Self::Launcher | Self::Mail => "",
        }
    }
}

/// Whether `word` is in a list that spaces separate, whatever its case.
pub(crate) fn is_listed(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}
