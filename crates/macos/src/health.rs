//! Permissions: which are missing, which process needs them, and where they are granted.

use tactum_desktop::{Check, Error, Health};

use crate::seam::{FINDER, Mac, ScriptError, TEXT_EDIT};

pub(crate) const ACCESSIBILITY: &str = "Accessibility";
pub(crate) const SCREEN_RECORDING: &str = "Screen Recording";
pub(crate) const AUTOMATION: &str = "Automation";

fn explain(mac: &dyn Mac, permission: &str) -> (String, String) {
    let host = mac.responsible_app();
    (
        format!("{host}, which runs Tactum, lacks the {permission} permission"),
        format!("Turn on {host} in System Settings > Privacy & Security > {permission}, then quit and reopen {host}"),
    )
}

pub(crate) fn lacking(mac: &dyn Mac, permission: &str) -> Error {
    let (cause, fix) = explain(mac, permission);
    Error::Unavailable { cause, fix }
}

pub(crate) fn checks(mac: &dyn Mac) -> Vec<Check> {
    let permission = |name: &str, permission, granted, health, loss: &str| {
        let (cause, fix) = explain(mac, permission);
        match granted {
            true => Check::fine(name, format!("granted to {}", mac.responsible_app())),
            false => Check::faulty(name, health, format!("{cause}: {loss}"), fix),
        }
    };
    let automation = |name, id| match mac.automation_status(id) {
        ScriptError::UNDECIDED => Check::fine(name, "macOS will ask at the first use"),
        ScriptError::NOT_RUNNING | ScriptError::TIMED_OUT => Check::fine(name, "known only while the app answers"),
        status => permission(name, AUTOMATION, status == 0, Health::Degraded, "the script route is off"),
    };
    let (trusted, may_capture) = (mac.ax().is_trusted(), mac.may_capture());
    vec![
        displays(mac),
        permission("accessibility", ACCESSIBILITY, trusted, Health::Broken, "nothing can be read or done"),
        permission("screen recording", SCREEN_RECORDING, may_capture, Health::Degraded, "no screenshots or OCR"),
        automation("automation of Finder", FINDER),
        automation("automation of TextEdit", TEXT_EDIT),
        background_input(mac),
        secure_input(mac),
    ]
}

fn displays(mac: &dyn Mac) -> Check {
    match mac.displays().len() {
        0 => Check::faulty("display", Health::Broken, "no display is active", "Log in at the Mac and wake its display"),
        count => Check::fine("display", format!("{count} active")),
    }
}

fn background_input(mac: &dyn Mac) -> Check {
    const NAME: &str = "background input";
    match mac.missing_skylight_symbols().as_slice() {
        [] => Check::fine(NAME, "SkyLight is loaded"),
        missing => Check::faulty(
            NAME,
            Health::Degraded,
            format!("this macOS lacks {}: some clicks and shortcuts need the foreground", missing.join(", ")),
            "Update Tactum, or report your macOS version",
        ),
    }
}

fn secure_input(mac: &dyn Mac) -> Check {
    const NAME: &str = "foreground input";
    match mac.is_input_secure() {
        false => Check::fine(NAME, "the person's own input can be watched"),
        true => Check::faulty(NAME, Health::Degraded, SECURE_INPUT_CAUSE, SECURE_INPUT_FIX),
    }
}

pub(crate) const SECURE_INPUT_CAUSE: &str = "secure input is on, so Tactum could not stop at the person's first key";
pub(crate) const SECURE_INPUT_FIX: &str = "Leave the password field, or turn off the terminal's Secure Keyboard Entry";
