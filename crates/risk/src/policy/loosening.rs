//! Lists the ways in which one policy allows more than another.

use super::{Pattern, Policy, Rule, Unattended};
use crate::rating::Level;

impl Policy {
    /// One sentence for each thing that `newer` allows and this does not. In doubt, a change counts as loosening.
    pub fn loosenings(&self, newer: &Policy) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.read_only && !newer.read_only {
            sentences.push("Read-only mode is turned off.".to_owned());
        }
        if newer.unattended > self.unattended {
            sentences.push(match newer.unattended {
                Unattended::Allow => "Costly steps run without anyone's approval.".to_owned(),
                _ => "Costly steps can be approved, where they were all denied.".to_owned(),
            });
        }
        if newer.approval_lifetime > self.approval_lifetime {
            let (old, new) = (self.approval_lifetime.as_secs(), newer.approval_lifetime.as_secs());
            sentences.push(format!("An approval lasts {new} seconds instead of {old}."));
        }
        sentences.extend(self.app_loosenings(newer));
        sentences.extend(self.rule_loosenings(newer));
        sentences
    }

    fn app_loosenings(&self, newer: &Policy) -> Vec<String> {
        let (old, new) = (&self.apps, &newer.apps);
        let mut sentences = Vec::new();
        for (wider, narrower, effect) in [
            (&new.allow, &old.allow, "is allowed"),
            (&old.forbid, &new.forbid, "is no longer forbidden"),
            (&new.foreground, &old.foreground, "may take the foreground without asking"),
            (&new.unidentified_input, &old.unidentified_input, "may be sent input whose target is unknown"),
        ] {
            let added = wider.iter().filter(|pattern| !narrower.iter().any(|known| known.covers(pattern)));
            sentences.extend(added.map(|pattern| format!("{} {effect}.", subject(pattern))));
        }
        let keepers =
            new.allowed_secret_keepers().filter(|name| old.allowed_secret_keepers().all(|known| known != *name));
        sentences.extend(keepers.map(|name| format!("The password manager {name} is allowed.")));
        sentences
    }

    fn rule_loosenings(&self, newer: &Policy) -> Vec<String> {
        let holds = |rule: &&Rule| rule.level == Level::High;
        let is_held_by = |policy: &Policy, rule: &Rule| policy.rules.iter().filter(holds).any(|own| own.covers(rule));
        let was_relaxed = |rule: &Rule| self.rules.iter().any(|old| !holds(&old) && old.covers(rule));
        let dropped = self.rules.iter().filter(holds).filter(|rule| !is_held_by(newer, rule));
        let relaxed = newer.rules.iter().filter(|rule| !was_relaxed(rule) && !is_held_by(newer, rule));
        let dropped = dropped.map(|rule| format!("The rule that holds {rule} is gone."));
        dropped.chain(relaxed.map(|rule| format!("A rule lets {rule} through without approval."))).collect()
    }
}

fn subject(pattern: &Pattern) -> String {
    if pattern.is_everything() { "Every app".to_owned() } else { format!("The app {pattern}") }
}
