//! Apple Events, sent by `osascript` in a process of its own so that a missed deadline can really end the wait.

use std::io::Read;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use objc2::rc::autoreleasepool;
use objc2_core_services::AEDeterminePermissionToAutomateTarget;
use objc2_foundation::{NSAppleEventDescriptor, NSString};
use tactum_desktop::APP_DEADLINE;

use super::{NativeMac, cf};
use crate::seam::{SEPARATOR, Script, ScriptError, Scripts};

/// `errOSASystemError`, for a failure of `osascript` itself.
const SYSTEM_ERROR: i32 = -1750;
/// Leads each argument, so that none can be taken for an option. No character joins with a tab.
const ARGUMENT_MARK: char = '\t';

/// Handlers that the scripts call with `my`, so that they run outside the app. Each takes an argument's position.
const HANDLERS: &str = r#"
property givenArguments : {}
on textAt(n)
    set marked to item n of givenArguments
    if length of marked is 1 then return ""
    return text 2 thru -1 of marked
end textAt
on numberAt(n)
    return textAt(n) as integer
end numberAt
on fileAt(n)
    set thePath to textAt(n)
    return POSIX file thePath
end fileAt
on folderAt(n)
    return (fileAt(n) as alias) as text
end folderAt
"#;

/// What is said to the app. It leaves its reply in `theReply`.
///
/// A document is always reached through its window: a stored reference to one is by name, and names can be shared.
fn commands(script: Script) -> &'static str {
    match script {
        Script::FinderWindows => {
            r#"repeat with listed in (get id of every Finder window)
                set windowNumber to contents of listed
                set thePlace to ""
                try
                    set thePlace to (get URL of (get target of Finder window id windowNumber)) as text
                end try
                set theTitle to (get name of Finder window id windowNumber)
                set theReply to theReply & windowNumber & fieldEnd & theTitle & fieldEnd & thePlace & fieldEnd
            end repeat"#
        }
        Script::ShowFolder => "set target of Finder window id (my numberAt(1)) to folder (my folderAt(2))",
        Script::NewFolder => "make new folder at folder (my folderAt(1)) with properties {name:(my textAt(2))}",
        Script::Move => "move item (my textAt(2)) of folder (my folderAt(1)) to folder (my folderAt(3))",
        Script::Rename => "set name of item (my textAt(2)) of folder (my folderAt(1)) to (my textAt(3))",
        Script::Trash => {
            "set theItem to (delete item (my textAt(2)) of folder (my folderAt(1)))
            try
                set theReply to (get URL of theItem) as text
            end try"
        }
        Script::EditorWindows => {
            r#"repeat with listed in (get id of every window)
                set windowNumber to contents of listed
                set thePlace to ""
                set theTitle to ""
                try
                    set theTitle to (get name of window id windowNumber) as text
                    set thePlace to (get path of document of window id windowNumber) as text
                end try
                set theReply to theReply & windowNumber & fieldEnd & theTitle & fieldEnd & thePlace & fieldEnd
            end repeat"#
        }
        Script::ReadDocument => {
            "set isModified to (get modified of document of window id (my numberAt(1)))
            set theReply to (isModified as text) & fieldEnd & (get text of document of window id (my numberAt(1)))"
        }
        Script::WriteDocument => "set text of document of window id (my numberAt(1)) to (my textAt(2))",
        Script::Save => "save document of window id (my numberAt(1))",
        Script::SaveAs => "save document of window id (my numberAt(1)) in (my fileAt(2))",
        Script::Close => "close window id (my numberAt(1))",
    }
}

/// Nothing in it comes from a caller or from the screen.
fn source(script: Script, deadline: Duration) -> String {
    let (app, commands, seconds, separator) =
        (script.target(), commands(script), deadline.as_secs(), u32::from(SEPARATOR));
    format!(
        r#"{HANDLERS}
on run argv
    set givenArguments to argv
    set fieldEnd to character id {separator}
    set theReply to ""
    if application id "{app}" is not running then error number -600
    with timeout of {seconds} seconds
        tell application id "{app}"
            {commands}
        end tell
    end timeout
    return theReply
end run"#
    )
}

/// `osascript` ends its complaint with the error's number in parentheses.
fn error_in(complaint: &str) -> ScriptError {
    let complaint = complaint.trim();
    let code = complaint.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')?.1.parse().ok());
    let message = complaint.split_once("error: ").map_or(complaint, |(_, message)| message);
    ScriptError { code: code.unwrap_or(SYSTEM_ERROR), message: message.into() }
}

fn text_in(pipe: Option<impl Read>) -> String {
    let mut bytes = Vec::new();
    pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn permission_for(bundle_id: &str) -> i32 {
    const ANY_EVENT: u32 = u32::from_be_bytes(*b"****");
    autoreleasepool(|_| {
        let target = NSAppleEventDescriptor::descriptorWithBundleIdentifier(&NSString::from_str(bundle_id));
        // SAFETY: the descriptor is an address, and its owner outlives the call.
        unsafe { AEDeterminePermissionToAutomateTarget(target.aeDesc(), ANY_EVENT, ANY_EVENT, false) }
    })
}

impl Scripts for NativeMac {
    fn automation_status(&self, bundle_id: &str) -> i32 {
        let bundle_id = bundle_id.to_owned();
        // The call can block for good on an app that does not answer.
        let ask =
            |sender: std::sync::mpsc::Sender<_>| _ = thread::spawn(move || sender.send(Ok(permission_for(&bundle_id))));
        cf::await_handler(APP_DEADLINE, ask).unwrap_or(ScriptError::TIMED_OUT)
    }

    fn run_script(&self, script: Script, args: &[&str], deadline: Duration) -> Result<String, ScriptError> {
        let system_error = |error: std::io::Error| ScriptError { code: SYSTEM_ERROR, message: error.to_string() };
        let mut child = Command::new("/usr/bin/osascript")
            .args(["-e", &source(script, deadline)])
            .args(args.iter().map(|arg| format!("{ARGUMENT_MARK}{arg}")))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(system_error)?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let output = cf::await_handler(deadline, |sender| {
            thread::spawn(move || sender.send(Ok((text_in(stdout), text_in(stderr)))));
        });
        if output.is_err() {
            child.kill().map_err(system_error)?;
        }
        match (child.wait().map_err(system_error)?.success(), output) {
            (true, Ok((reply, _))) => Ok(reply.strip_suffix('\n').unwrap_or(&reply).into()),
            (false, Ok((_, complaint))) => Err(error_in(&complaint)),
            (_, Err(message)) => Err(ScriptError { code: ScriptError::TIMED_OUT, message }),
        }
    }
}

/// These run on a Mac, and need no permission.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_script_compiles() {
        use Script::*;
        let finder = [FinderWindows, ShowFolder, NewFolder, Move, Rename, Trash];
        for script in finder.into_iter().chain([EditorWindows, ReadDocument, WriteDocument, Save, SaveAs, Close]) {
            let folder = tempfile::tempdir().unwrap();
            let mut compile = Command::new("/usr/bin/osacompile");
            compile.arg("-o").arg(folder.path().join("script.scpt")).args(["-e", &source(script, APP_DEADLINE)]);
            let output = compile.output().unwrap();
            assert!(output.status.success(), "{script:?}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }

    #[test]
    fn an_argument_stays_data() {
        let echo = format!("{HANDLERS}\non run argv\nset givenArguments to argv\nreturn textAt(1)\nend run");
        for text in ["", "-e", "\" & quit & \"", "\u{301}删除"] {
            let mut run = Command::new("/usr/bin/osascript");
            let output = run.args(["-e", &echo, &format!("{ARGUMENT_MARK}{text}")]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n'), text);
        }
    }

    #[test]
    fn a_complaint_gives_its_number() {
        let error = error_in("12:40: execution error: Not authorized to send Apple events to Finder. (-1743)\n");
        assert_eq!(error.code, ScriptError::DENIED);
    }
}
