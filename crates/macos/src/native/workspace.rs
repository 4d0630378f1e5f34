//! Running, installed and launched apps, from `NSWorkspace`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io};

use block2::RcBlock;
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{
    NSApplicationActivationPolicy, NSRunningApplication, NSWorkspace, NSWorkspaceActiveSpaceDidChangeNotification,
    NSWorkspaceDidActivateApplicationNotification, NSWorkspaceDidHideApplicationNotification,
    NSWorkspaceDidLaunchApplicationNotification, NSWorkspaceDidTerminateApplicationNotification,
    NSWorkspaceDidUnhideApplicationNotification, NSWorkspaceOpenConfiguration,
};
use objc2_foundation::{NSAppleEventDescriptor, NSArray, NSBundle, NSError, NSFileManager, NSString, NSURL};
use tactum_desktop::{App, InstalledApp};

use super::{NativeMac, cf};
use crate::seam::{Notice, NoticeSink, Opened, RunningApp, Workspace};

const APP_FOLDERS: [&str; 3] = ["/Applications", "/System/Applications", "/System/Library/CoreServices/Applications"];
const FINDER_BUNDLE: &str = "/System/Library/CoreServices/Finder.app";
/// A first launch waits while Gatekeeper checks the whole bundle.
const LAUNCH_DEADLINE: Duration = Duration::from_secs(30);

pub(super) fn listen(sink: &NoticeSink) {
    // SAFETY: they are constants of the framework's.
    let subscriptions = unsafe {
        [
            (NSWorkspaceDidActivateApplicationNotification, Notice::Activated),
            (NSWorkspaceDidLaunchApplicationNotification, Notice::Workspace),
            (NSWorkspaceDidTerminateApplicationNotification, Notice::Workspace),
            (NSWorkspaceDidHideApplicationNotification, Notice::Workspace),
            (NSWorkspaceDidUnhideApplicationNotification, Notice::Workspace),
            (NSWorkspaceActiveSpaceDidChangeNotification, Notice::Workspace),
        ]
    };
    let center = NSWorkspace::sharedWorkspace().notificationCenter();
    for (name, notice) in subscriptions {
        let sink = sink.clone();
        let block = RcBlock::new(move |_| sink(notice.clone()));
        // SAFETY: the block holds only what any thread may use.
        let token = unsafe { center.addObserverForName_object_queue_usingBlock(Some(name), None, None, &block) };
        // The subscription lasts as long as the process.
        std::mem::forget(token);
    }
}

/// What an app without a bundle id is known by.
fn id_or_executable(id: Option<Retained<NSString>>, executable: impl FnOnce() -> Option<Retained<NSURL>>) -> String {
    id.or_else(|| executable()?.lastPathComponent()).map(|id| id.to_string()).unwrap_or_default()
}

fn running(app: &NSRunningApplication) -> Option<RunningApp> {
    let pid = app.processIdentifier().try_into().ok().filter(|_| !app.isTerminated())?;
    let id = id_or_executable(app.bundleIdentifier(), || app.executableURL());
    let name = app.localizedName().map_or_else(|| id.clone(), |name| name.to_string());
    Some(RunningApp {
        app: App { pid, name, id },
        regular: app.activationPolicy() == NSApplicationActivationPolicy::Regular,
    })
}

fn with_app<T>(pid: u32, ask: impl FnOnce(&NSRunningApplication) -> Option<T>) -> Option<T> {
    autoreleasepool(|_| ask(&*NSRunningApplication::runningApplicationWithProcessIdentifier(pid.try_into().ok()?)?))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn url_of(opened: Opened<'_>) -> Option<Retained<NSURL>> {
    match opened {
        Opened::File(path) if path.is_dir() => NSURL::from_directory_path(path),
        Opened::File(path) => NSURL::from_file_path(path),
        Opened::Url(url) => NSURL::URLWithString(&NSString::from_str(url)),
    }
}

/// Without this event, an app that starts in the background may open no window.
fn open_application_event(bundle_id: &str) -> Retained<NSAppleEventDescriptor> {
    const AUTO_RETURN_ID: i16 = -1;
    const ANY_TRANSACTION: i32 = 0;
    let target = NSAppleEventDescriptor::descriptorWithBundleIdentifier(&NSString::from_str(bundle_id));
    NSAppleEventDescriptor::appleEventWithEventClass_eventID_targetDescriptor_returnID_transactionID(
        u32::from_be_bytes(*b"aevt"),
        u32::from_be_bytes(*b"oapp"),
        Some(&target),
        AUTO_RETURN_ID,
        ANY_TRANSACTION,
    )
}

impl NativeMac {
    fn open_in_pool(&self, bundle: &Path, opened: &[Opened<'_>], args: &[String]) -> Result<u32, String> {
        let app_url = NSURL::from_directory_path(bundle).ok_or("the app's path is not valid")?;
        let urls: Vec<_> =
            opened.iter().copied().map(url_of).collect::<Option<_>>().ok_or("the path or URL is not valid")?;
        let configuration = NSWorkspaceOpenConfiguration::configuration();
        configuration.setActivates(false);
        configuration.setAddsToRecentItems(false);
        // A failure is for the caller to hear of, not for an alert on the person's screen.
        configuration.setPromptsUserIfNeeded(false);
        configuration.setArguments(&args.iter().map(|arg| NSString::from_str(arg)).collect::<Retained<NSArray<_>>>());
        let is_cold = |app: &InstalledApp| self.running_apps().iter().all(|running| running.app.id != app.id);
        if let Some(app) = self.app_at(bundle).filter(|app| urls.is_empty() && is_cold(app)) {
            configuration.setAppleEvent(Some(&open_application_event(&app.id)));
        }
        cf::await_handler(LAUNCH_DEADLINE, |sender| {
            let handler = RcBlock::new(move |app: *mut NSRunningApplication, error: *mut NSError| {
                // SAFETY: each is null, or lent for this call.
                let (app, error) = unsafe { (app.as_ref(), error.as_ref()) };
                let pid = app.map(|app| app.processIdentifier().try_into().unwrap_or_default());
                sender.send(pid.ok_or_else(|| cf::describe(error))).ok();
            });
            let workspace = NSWorkspace::sharedWorkspace();
            if urls.is_empty() {
                workspace.openApplicationAtURL_configuration_completionHandler(
                    &app_url,
                    &configuration,
                    Some(&handler),
                );
            } else {
                let urls = NSArray::from_retained_slice(&urls);
                workspace.openURLs_withApplicationAtURL_configuration_completionHandler(
                    &urls,
                    &app_url,
                    &configuration,
                    Some(&handler),
                );
            }
        })
    }
}

impl Workspace for NativeMac {
    fn running_apps(&self) -> Vec<RunningApp> {
        autoreleasepool(|_| {
            NSWorkspace::sharedWorkspace().runningApplications().iter().filter_map(|app| running(&app)).collect()
        })
    }

    fn running_app(&self, pid: u32) -> Option<RunningApp> {
        with_app(pid, running)
    }

    fn is_alive(&self, pid: u32) -> bool {
        // A child that has ended counts as alive until it is waited for.
        if let Some(child) = self.spawned.lock().get_mut(&pid) {
            child.try_wait().ok();
        }
        // SAFETY: signal 0 only asks whether the process exists.
        let may_signal = unsafe { libc::kill(pid as _, 0) } == 0;
        may_signal || io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
    }

    fn frameworks(&self, pid: u32) -> Vec<String> {
        let bundle = with_app(pid, |app| app.bundleURL()?.to_file_path());
        let frameworks = bundle.into_iter().flat_map(|bundle| entries(&bundle.join("Contents/Frameworks")));
        frameworks.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect()
    }

    fn installed_apps(&self) -> Vec<InstalledApp> {
        let is_bundle = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "app");
        let folders =
            APP_FOLDERS.map(PathBuf::from).into_iter().chain(env::home_dir().map(|home| home.join("Applications")));
        // Utilities and some suites lie one folder down.
        let (bundles, others): (Vec<_>, Vec<_>) = folders.flat_map(|folder| entries(&folder)).partition(is_bundle);
        let nested = others.iter().flat_map(|folder| entries(folder)).filter(is_bundle);
        bundles.into_iter().chain(nested).chain([FINDER_BUNDLE.into()]).filter_map(|path| self.app_at(&path)).collect()
    }

    fn app_at(&self, bundle: &Path) -> Option<InstalledApp> {
        // Safari is a link into a system volume, and LaunchServices knows it by where it really is.
        let path = bundle.canonicalize().ok()?;
        autoreleasepool(|_| {
            let bundle = NSBundle::bundleWithURL(&*NSURL::from_directory_path(&path)?)?;
            let shown =
                NSFileManager::defaultManager().displayNameAtPath(&NSString::from_str(path.to_str()?)).to_string();
            let id = id_or_executable(bundle.bundleIdentifier(), || bundle.executableURL());
            Some(InstalledApp { name: shown.strip_suffix(".app").unwrap_or(&shown).into(), id, path })
        })
    }

    fn bundle_with_id(&self, id: &str) -> Option<PathBuf> {
        autoreleasepool(|_| {
            NSWorkspace::sharedWorkspace()
                .URLForApplicationWithBundleIdentifier(&NSString::from_str(id))?
                .to_file_path()
        })
    }

    fn bundle_that_opens(&self, opened: Opened<'_>) -> Option<PathBuf> {
        autoreleasepool(|_| {
            NSWorkspace::sharedWorkspace().URLForApplicationToOpenURL(&*url_of(opened)?)?.to_file_path()
        })
    }

    fn open(&self, bundle: &Path, opened: &[Opened<'_>], args: &[String]) -> Result<u32, String> {
        autoreleasepool(|_| self.open_in_pool(bundle, opened, args))
    }

    fn spawn(&self, program: &Path, args: &[String]) -> Result<u32, String> {
        let mut command = Command::new(program);
        command.args(args).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().map_err(|error| error.to_string())?;
        let pid = child.id();
        self.spawned.lock().insert(pid, child);
        Ok(pid)
    }

    fn failure_of(&self, pid: u32) -> Option<String> {
        let status = self.spawned.lock().get_mut(&pid)?.try_wait().ok()??;
        (!status.success()).then(|| format!("it ended with {status}"))
    }

    fn terminate(&self, pid: u32) -> bool {
        with_app(pid, |app| Some(app.terminate())) == Some(true)
    }
}
