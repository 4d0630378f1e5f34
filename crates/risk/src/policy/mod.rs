//! What the person allows: the content of `config.toml`, and the questions that the engine puts to it.

mod file;
mod loosening;
mod pattern;
mod rule;

use std::sync::LazyLock;
use std::time::Duration;

use serde::Deserialize;
use tactum_scene::{Element, text};

use crate::app::AppName;
use crate::rating::{Level, Rating};
pub use file::PolicyError;
use pattern::Pattern;
use rule::Rule;

/// Password managers and keychains, by name or id.
const SECRET_KEEPERS: &str = "*1password*, *onepassword*, *bitwarden*, *keepass*, *lastpass*, *dashlane*, *enpass*, \
    *nordpass*, *roboform*, *keeper password*, com.callpod.*, keeperpasswordmanager, *proton*pass*, *strongbox*, *macpass*, *keeweb*, \
    *buttercup*, *passwordsafe*, password safe, pwsafe, qtpass, *passbolt*, *padloc, revelation, password gorilla, \
    password-gorilla, keychain access, com.apple.keychainaccess, passwords, com.apple.passwords*, *seahorse*, \
    passwords and keys, secrets, *kwallet*, *gnome-keyring*, gcr-prompter, pinentry*, authenticator, authy*, otpclient";

static FORBIDDEN_BY_DEFAULT: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| SECRET_KEEPERS.split(',').map(Pattern::new).collect());

/// What becomes of a held step. Ordered from the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unattended {
    /// It is refused, and nobody is asked.
    Deny,
    /// It waits for a person.
    #[default]
    Ask,
    /// It runs. For sandboxes only.
    Allow,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    read_only: bool,
    unattended: Unattended,
    approval_lifetime: Duration,
    apps: Apps,
    rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Apps {
    allow: Vec<Pattern>,
    forbid: Vec<Pattern>,
    foreground: Vec<Pattern>,
    unidentified_input: Vec<Pattern>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            read_only: false,
            unattended: Unattended::Ask,
            approval_lifetime: Duration::from_secs(300),
            apps: Apps::default(),
            rules: Vec::new(),
        }
    }
}

impl Default for Apps {
    fn default() -> Self {
        Self {
            allow: vec![Pattern::new("*")],
            forbid: Vec::new(),
            foreground: Vec::new(),
            unidentified_input: Vec::new(),
        }
    }
}

impl Policy {
    /// Whether the app may be read and acted on, or else why not.
    pub fn admits(&self, app: &AppName) -> Result<(), String> {
        let name = text::quote(app.spellings().next().unwrap_or("this app"));
        if lists(&self.apps.forbid, app) {
            return Err(format!("{name} is forbidden by `forbid` under [apps] in config.toml"));
        }
        if !lists(&self.apps.allow, app) {
            return Err(format!("{name} is not in `allow` under [apps] in config.toml; a person can add it there"));
        }
        if lists(&FORBIDDEN_BY_DEFAULT, app) && !self.apps.allowed_secret_keepers().any(|named| named.matches_app(app))
        {
            return Err(format!(
                "{name} keeps passwords or keys, so it is forbidden unless a person names it in `allow` under [apps] in config.toml"
            ));
        }
        Ok(())
    }

    /// Whether the app may be brought to the front for a step without asking.
    pub fn may_take_foreground(&self, app: &AppName) -> bool {
        lists(&self.apps.foreground, app)
    }

    pub fn read_only(&self) -> bool {
        self.read_only
    }

    pub fn unattended(&self) -> Unattended {
        self.unattended
    }

    /// How long a person's yes stays good.
    pub fn approval_lifetime(&self) -> Duration {
        self.approval_lifetime
    }

    /// The strictest rule that matches decides, so the order of rules means nothing.
    pub(crate) fn apply_rules<'a>(
        &self,
        app: &AppName,
        subject: impl FnOnce() -> Option<&'a Element>,
        built_in: Rating,
    ) -> Rating {
        if self.rules.is_empty() {
            return built_in;
        }
        let subject = subject();
        match self.rules.iter().filter(|rule| rule.matches(app, subject)).max_by_key(|rule| rule.level) {
            Some(rule) if rule.level >= built_in.level => built_in.max(rule.rating()),
            Some(rule) => rule.rating(),
            None => built_in,
        }
    }

    pub(crate) fn rate_unidentified(&self, app: &AppName) -> Rating {
        if !lists(&self.apps.unidentified_input, app) {
            return Rating::high("its target cannot be identified, so it could do anything");
        }
        let holding = self.rules.iter().filter(|rule| rule.level == Level::High && rule.matches(app, None));
        holding.map(Rule::rating).fold(Rating::medium("the policy allows unidentified input in this app"), Rating::max)
    }
}

impl Apps {
    /// Only a name that is plainly a password manager's lets one in, and a wildcard never does.
    fn allowed_secret_keepers(&self) -> impl Iterator<Item = &Pattern> {
        let is_keeper = |name: &Pattern| FORBIDDEN_BY_DEFAULT.iter().any(|keeper| keeper.covers(name));
        self.allow.iter().filter(move |name| !name.has_wildcard() && is_keeper(name))
    }
}

fn lists(patterns: &[Pattern], app: &AppName) -> bool {
    let spellings: Vec<String> = app.spellings().map(text::fold).collect();
    patterns.iter().any(|pattern| pattern.is_everything() || spellings.iter().any(|name| pattern.matches_folded(name)))
}
