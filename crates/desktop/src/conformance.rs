//! The promises of [`Desktop`], checked on a real plain-text editor with the saved file as the ground truth.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tactum_scene::{Chord, Handle, Key, Modifiers, Node, Rect, Role, Scene, States};

use crate::{
    Act, Button, Cancel, CaptureArea, Desktop, Error, Event, Health, Input, Launch, Reach, Window, WindowId, WindowOp,
};

const FILE_NAME: &str = "conformance.txt";
/// Generous, for a busy machine. Nothing waits this long unless it is about to fail.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a transport is given to show an effect before the next is tried.
const TRANSPORT_PATIENCE: Duration = Duration::from_secs(4);

/// Opens a file that it writes into `scratch` in `editor`, an installed app's name or id, and panics at the first
/// promise that is broken. It subscribes to events, so `desktop` must be new.
pub fn run(desktop: &dyn Desktop, editor: &str, scratch: &Path) {
    let (sender, events) = mpsc::channel();
    desktop.subscribe(Arc::new(move |event| _ = sender.send(event)));
    describes_itself(desktop);
    let suite = Suite::open(desktop, editor, scratch.join(FILE_NAME), events);
    suite.reads_a_sound_tree();
    suite.reads_closed_menus_only_on_request();
    suite.finds_the_element_at_a_point();
    suite.edits_through_accessibility_and_tells_of_it();
    suite.takes_keys_and_clicks_without_the_focus();
    suite.sends_nothing_once_cancelled();
    suite.captures_the_window();
    suite.records_without_content();
    suite.moves_minimizes_and_restores();
    suite.closes_and_is_then_gone();
}

/// Longer than a node's value may be, and with characters of one to four bytes.
fn first_text() -> String {
    format!("Grüße 😀 世界\n{}", "all work and no play\n".repeat(Node::VALUE_LIMIT / 20))
}

fn within<T>(patience: Duration, mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + patience;
    loop {
        match probe() {
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(10)),
            found => return found,
        }
    }
}

#[track_caller]
fn eventually<T>(promise: &str, probe: impl FnMut() -> Option<T>) -> T {
    within(PATIENCE, probe).unwrap_or_else(|| panic!("never seen: {promise}"))
}

fn describes_itself(desktop: &dyn Desktop) {
    let checks = desktop.checks();
    assert!(checks.iter().all(|check| check.health == Health::Fine || check.fix.is_some()), "a fault names its fix");
    assert!(checks.iter().all(|check| check.health != Health::Broken), "the desktop works: {checks:?}");
    let displays = desktop.displays().expect("displays are listed");
    assert_eq!(displays.iter().filter(|display| display.main).count(), 1, "one display is the main one");
    for display in displays {
        assert!(display.scale > 0.0 && display.bounds.intersection(display.work_area) == Some(display.work_area));
    }
    let unknown = Launch { app: Some("No Such App 7f3a".into()), ..Launch::default() };
    assert_eq!(desktop.plan_launch(&unknown), Ok(None), "an unknown app has no plan");
}

struct Suite<'a> {
    desktop: &'a dyn Desktop,
    events: Receiver<Event>,
    file: PathBuf,
    id: WindowId,
    /// The editor's text area.
    text: Handle,
    /// The window that had the focus before the launch, if any had.
    persons_window: Option<WindowId>,
}

fn focused_window(desktop: &dyn Desktop) -> Option<WindowId> {
    desktop.windows().expect("windows are listed").iter().find(|window| window.focused).map(|window| window.id)
}

impl<'a> Suite<'a> {
    fn open(desktop: &'a dyn Desktop, editor: &str, file: PathBuf, events: Receiver<Event>) -> Self {
        fs::write(&file, first_text()).expect("the scratch folder takes a file");
        let persons_window = focused_window(desktop);
        let request = Launch { app: Some(editor.into()), path: Some(file.clone()), ..Launch::default() };
        let plan = desktop.plan_launch(&request).expect("planning works").expect("the editor is installed");
        let is_listed = desktop.installed_apps().expect("apps are listed").iter().any(|app| app.name == plan.app.name);
        assert!(plan.installed && is_listed, "the editor is listed as installed");
        let find = || desktop.windows().ok()?.into_iter().find(|window| window.title.contains(FILE_NAME));
        assert_eq!(find(), None, "planning starts nothing");

        let mut launched = None;
        desktop.keeping_focus(None, &mut || launched = Some(desktop.launch(&plan).expect("the editor launches")));
        let window = eventually("a window titled with the file's name", find);
        assert_eq!(desktop.launch_failure(launched.expect("keeping_focus runs its work")), None);
        assert_eq!(window.app.id, plan.app.id, "the plan names the app as it is named once it runs");
        eventually("the editor among the running apps", || {
            desktop.apps().ok()?.into_iter().find(|app| app.pid == window.app.pid)
        });
        let text = eventually("a text area that shows the file", || {
            let nodes = desktop.read(window.id, None, Reach::Shown).ok()?;
            let shows_file = |node: &&Node| node.value.as_ref().is_some_and(|value| value.starts_with("Grüße"));
            nodes.iter().find(shows_file).map(|node| node.handle)
        });
        let suite = Self { desktop, events, file, id: window.id, text, persons_window };
        suite.person_keeps_the_focus();
        suite
    }

    #[track_caller]
    fn person_keeps_the_focus(&self) {
        if let Some(theirs) = self.persons_window {
            eventually("the focus with the person", || focused_window(self.desktop).filter(|now| *now == theirs));
        }
    }

    fn window(&self) -> Option<Window> {
        self.desktop.windows().expect("windows are listed").into_iter().find(|window| window.id == self.id)
    }

    fn bounds(&self) -> Rect {
        self.window().expect("the window is open").bounds
    }

    fn read(&self, root: Option<Handle>, reach: Reach) -> Vec<Node> {
        self.desktop.read(self.id, root, reach).expect("the window can be read")
    }

    fn text_node(&self) -> Node {
        self.desktop.read_nodes(self.id, &[self.text]).expect("nodes can be read").remove(0).expect("the text lives")
    }

    fn shows(&self, wanted: &str) -> bool {
        self.desktop.read_text(self.id, self.text).is_ok_and(|text| text == wanted)
    }

    #[track_caller]
    fn act(&self, act: Act) {
        self.desktop.act(self.id, self.text, &act).unwrap_or_else(|error| panic!("{act:?} failed: {error}"));
    }

    /// As the engine does: by each transport in turn, until one is seen to work.
    #[track_caller]
    fn send(&self, input: Input, has_worked: impl Fn() -> bool) {
        let transports = self.desktop.transports(self.id, &input).expect("some transport carries it");
        let works = |transport: &_| match self.desktop.send(self.id, *transport, &input, &Cancel::default()) {
            Ok(()) => within(TRANSPORT_PATIENCE, || has_worked().then_some(())).is_some(),
            Err(Error::Unsupported(_)) => false,
            Err(error) => panic!("{input:?} by {transport:?} failed: {error}"),
        };
        assert!(transports.iter().any(works), "{input:?} had no effect by any of {transports:?}");
        self.person_keeps_the_focus();
    }

    #[track_caller]
    fn shortcut(&self, key: char, has_worked: impl Fn() -> bool) {
        let chord = Chord { modifiers: self.desktop.primary_modifier(), key: Key::Char(key) };
        self.send(Input::Keys { chord, repeat: 1 }, has_worked);
    }

    /// Editors may end a file with a newline of their own.
    #[track_caller]
    fn saves_as(&self, wanted: &str) {
        self.shortcut('s', || fs::read_to_string(&self.file).is_ok_and(|saved| saved.trim_end_matches('\n') == wanted));
    }

    fn reads_a_sound_tree(&self) {
        let nodes = self.read(None, Reach::Shown);
        assert_eq!(nodes[0].role, Role::Window, "the root comes first");
        let handles: HashSet<_> = nodes.iter().map(|node| node.handle).collect();
        assert_eq!(handles.len(), nodes.len(), "no node comes twice");
        assert_eq!(Scene::from_nodes(nodes.clone()).len(), nodes.len(), "every node hangs from the root");
        assert!(nodes.iter().flat_map(|node| &node.children).all(|child| handles.contains(child)), "children are read");
        let again = self.read(None, Reach::Shown);
        assert!(
            again[0].handle == nodes[0].handle && again.iter().any(|node| node.handle == self.text),
            "handles last"
        );
        assert_eq!(self.read(Some(self.text), Reach::Shown)[0].handle, self.text, "a subtree starts at its root");

        let text = self.text_node();
        assert!(text.role == Role::Textbox && text.states.contains(States::MULTILINE), "{text:?} is a text area");
        assert!(text.children.is_empty() && text.value_is_cut(), "a long value is cut, and says so");
        assert_eq!(text.value, Some(first_text().chars().take(Node::VALUE_LIMIT).collect()));
        let whole = self.desktop.read_text(self.id, self.text).expect("text can be read");
        assert_eq!(whole.trim_end(), first_text().trim_end(), "read_text gives all of it");
    }

    fn reads_closed_menus_only_on_request(&self) {
        let shown = Scene::from_nodes(self.read(None, Reach::Shown));
        let has_role =
            |scene: &Scene, test: fn(Role) -> bool| scene.indices().filter(|at| test(scene[*at].role)).count();
        assert!(has_role(&shown, |role| role == Role::MenuBar) > 0, "the menu bar is part of the window");
        assert!(shown.indices().any(|at| shown[at].node.unread.hidden > 0), "closed menus are counted");
        let whole = Scene::from_nodes(self.read(None, Reach::Whole));
        assert!(has_role(&whole, Role::is_menu_item) > has_role(&shown, Role::is_menu_item), "and read on request");
        let save = Chord { modifiers: self.desktop.primary_modifier(), key: Key::Char('s') };
        let item = whole.indices().find(|at| whole[*at].role.is_menu_item() && whole[*at].node.shortcut == Some(save));
        assert!(whole[item.expect("a menu item has Save's shortcut")].states.contains(States::HIDDEN));
    }

    fn middle_of_text(&self) -> tactum_scene::Point {
        let scene = Scene::from_nodes(self.read(None, Reach::Shown));
        let visible = scene[scene.index_of(self.text).expect("the text is shown")].visible.expect("it has a box");
        let window = Rect { x: 0, y: 0, ..self.bounds() };
        assert!(window.contains(visible.center()), "{visible:?} counts from the top left of {window:?}");
        visible.center()
    }

    fn finds_the_element_at_a_point(&self) {
        assert_eq!(self.desktop.hit_test(self.id, self.middle_of_text()), Ok(Some(self.text)));
    }

    fn edits_through_accessibility_and_tells_of_it(&self) {
        self.desktop.flush_events(self.id).expect("a live app answers");
        self.events.try_iter().for_each(drop);
        self.act(Act::SetText("a😀c déjà".into()));
        eventually("the text replaced", || self.shows("a😀c déjà").then_some(()));
        let pid = self.window().expect("the window is open").app.pid;
        eventually("an event from the editor", || {
            self.desktop.flush_events(self.id).expect("a live app answers");
            self.events.try_iter().find(|event| match event {
                Event::Node { pid: from, .. } | Event::Subtree { pid: from, .. } | Event::App { pid: from } => {
                    *from == pid
                }
                Event::Windows => false,
            })
        });
        self.act(Act::SelectText(2..3));
        eventually("a selection counted in characters", || self.text_node().selection.filter(|range| *range == (2..3)));
        self.act(Act::InsertText("界".into()));
        eventually("the selection replaced", || self.shows("a😀界 déjà").then_some(()));
        self.saves_as("a😀界 déjà");
    }

    fn takes_keys_and_clicks_without_the_focus(&self) {
        const TYPED: &str = "Typed: é ß 日本\tand\nmore";
        let has_selection = || self.text_node().selection.is_some_and(|range| !range.is_empty());
        self.shortcut('a', has_selection);
        let click =
            Input::Click { at: self.middle_of_text(), button: Button::Left, count: 1, modifiers: Modifiers::empty() };
        self.send(click, || !has_selection());
        self.shortcut('a', has_selection);
        self.send(Input::Text(TYPED.into()), || self.shows(TYPED));
        self.saves_as(TYPED);
    }

    fn sends_nothing_once_cancelled(&self) {
        let (input, cancel, before) = (Input::Text("late".into()), Cancel::default(), self.text_node().value);
        cancel.cancel();
        for transport in self.desktop.transports(self.id, &input).expect("some transport carries it") {
            let outcome = self.desktop.send(self.id, transport, &input, &cancel);
            let sent_nothing = matches!(outcome, Err(Error::Interrupted { sent: 0, .. } | Error::Unsupported(_)));
            assert!(sent_nothing, "{transport:?} gave {outcome:?}");
        }
        self.desktop.flush_events(self.id).expect("a live app answers");
        assert_eq!(self.text_node().value, before);
    }

    fn captures_the_window(&self) {
        let (image, bounds) =
            (self.desktop.capture(CaptureArea::Window(self.id)).expect("it is captured"), self.bounds());
        let pixels = |points: i32| (f64::from(points) * image.scale).round() as u32;
        assert_eq!((image.width, image.height), (pixels(bounds.w), pixels(bounds.h)), "exactly its bounds");
        assert_eq!(image.rgb.len(), image.width as usize * image.height as usize * 3);
        assert!(image.rgb.chunks(3).any(|pixel| pixel != &image.rgb[..3]), "the image is not blank");
        match self.desktop.recognize_text(&image, true) {
            Ok(lines) => assert!(lines.iter().any(|line| line.text.contains("Typed")), "{lines:?} has the typed text"),
            Err(error) => assert!(matches!(error, Error::Unsupported(_)), "{error}"),
        }
    }

    fn records_without_content(&self) {
        let recording = self.desktop.record(self.id).expect("the window is recorded");
        assert!(crate::recording::parse(&recording).is_ok_and(|lines| lines.len() > 1), "a recording reads back");
        assert!(!recording.contains("Typed"), "a recording holds no typed text");
    }

    fn moves_minimizes_and_restores(&self) {
        let displays = self.desktop.displays().expect("displays are listed");
        let area = displays.iter().find(|display| display.main).expect("there is a main display").work_area;
        let wanted = Rect::new(area.x + 50, area.y + 60, 720, 480);
        let manage = |op, promise, holds: &dyn Fn(&Window) -> bool| {
            self.desktop.manage(self.id, op).unwrap_or_else(|error| panic!("{op:?} failed: {error}"));
            eventually(promise, || self.window().filter(holds));
        };
        manage(WindowOp::Place(wanted), "the window at its new bounds", &|window| window.bounds == wanted);
        manage(WindowOp::Minimize, "the window minimized", &|window| window.minimized);
        manage(WindowOp::Restore, "the window restored", &|window| !window.minimized);
    }

    fn closes_and_is_then_gone(&self) {
        self.events.try_iter().for_each(drop);
        self.desktop.manage(self.id, WindowOp::Close).expect("the window is asked to close");
        eventually("an event about windows", || self.events.try_iter().find(|event| *event == Event::Windows));
        eventually("the window closed", || self.window().is_none().then_some(()));
        assert_eq!(self.desktop.read(self.id, None, Reach::Shown), Err(Error::Gone));
        assert_eq!(self.desktop.act(self.id, self.text, &Act::SetText("late".into())), Err(Error::Gone));
    }
}
