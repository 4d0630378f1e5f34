//! A plain-text TextEdit that opens and saves real files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tactum_scene::Rect;

use super::files::{self, name_of};
use super::{App, Effect, Message};
use crate::menus::Item;
use crate::widget::{Pane, Sheet, TITLE_BAR, Widget};

const SIZE: (i32, i32) = (600, 400);

/// A document as TextEdit itself holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpenDocument {
    pub title: String,
    pub path: Option<PathBuf>,
    pub text: String,
    pub modified: bool,
}

enum Question {
    KeepChanges,
    Name(String),
    Replace(PathBuf),
    Complaint(String),
}

#[derive(Default)]
struct Editor {
    document: OpenDocument,
    question: Option<Question>,
    /// It is to close as soon as no question is left.
    closing: bool,
}

pub struct TextEdit {
    home: PathBuf,
    editors: BTreeMap<u32, Editor>,
    last_id: u32,
    untitled: u32,
    quitting: bool,
}

impl OpenDocument {
    pub(crate) fn save_to(&mut self, path: &Path) -> io::Result<()> {
        fs::write(path, &self.text)?;
        (self.title, self.path, self.modified) = (name_of(path), Some(path.canonicalize()?), false);
        Ok(())
    }
}

impl TextEdit {
    pub fn new(home: &Path) -> Self {
        Self { home: home.into(), editors: BTreeMap::new(), last_id: 0, untitled: 0, quitting: false }
    }

    pub fn documents(&self) -> Vec<OpenDocument> {
        self.numbered_documents().map(|(_, document)| document.clone()).collect()
    }

    pub fn numbered_documents(&self) -> impl Iterator<Item = (u32, &OpenDocument)> {
        self.editors.iter().map(|(id, editor)| (*id, &editor.document))
    }

    pub fn document_mut(&mut self, pane: u32) -> Option<&mut OpenDocument> {
        self.editors.get_mut(&pane).map(|editor| &mut editor.document)
    }

    pub fn discard(&mut self, pane: u32) {
        self.editors.remove(&pane);
    }

    fn add(&mut self, document: OpenDocument) {
        self.last_id += 1;
        self.editors.insert(self.last_id, Editor { document, ..Editor::default() });
    }

    fn add_untitled(&mut self) {
        self.untitled += 1;
        let title = if self.untitled == 1 { "Untitled".into() } else { format!("Untitled {}", self.untitled) };
        self.add(OpenDocument { title, ..OpenDocument::default() });
    }
}

impl Editor {
    fn folder<'a>(&'a self, home: &'a Path) -> &'a Path {
        self.document.path.as_deref().and_then(Path::parent).unwrap_or(home)
    }

    fn close(&mut self) {
        self.closing = true;
        if self.document.modified {
            self.question.get_or_insert(Question::KeepChanges);
        }
    }

    fn save_to(&mut self, path: &Path) -> Option<Question> {
        self.document.save_to(path).err().map(|error| Question::Complaint(error.to_string()))
    }

    fn command(&mut self, command: &str, home: &Path) {
        let ask_name = Some(Question::Name(self.document.title.clone()));
        self.question = match (command, self.question.take(), self.document.path.clone()) {
            ("save", Some(Question::Name(typed)), _) => match files::typed_name(&typed) {
                Some(name) => {
                    let path = self.folder(home).join(if name.contains('.') { name } else { name + ".txt" });
                    if path.exists() { Some(Question::Replace(path)) } else { self.save_to(&path) }
                }
                None => Some(Question::Name(typed)),
            },
            ("replace", Some(Question::Replace(path)), _) | ("save", _, Some(path)) => self.save_to(&path),
            ("save" | "save-as", ..) => ask_name,
            ("discard", ..) => None,
            ("cancel", ..) => {
                self.closing = false;
                None
            }
            (_, question, _) => question,
        };
    }

    fn sheet(&self, home: &Path) -> Option<Sheet> {
        const CANCEL: (&str, &str) = ("cancel", "Cancel");
        Some(match self.question.as_ref()? {
            Question::KeepChanges => Sheet::alert(
                &format!("Do you want to save the changes made to \"{}\"?", self.document.title),
                "Your changes will be lost if you don't save them.",
                &[("discard", "Don't Save"), CANCEL, ("save", "Save")],
            ),
            Question::Replace(path) => Sheet::alert(
                &format!("\"{}\" already exists. Do you want to replace it?", name_of(path)),
                "Replacing it will overwrite its current contents.",
                &[("replace", "Replace"), CANCEL],
            ),
            Question::Complaint(cause) => Sheet::alert("The document could not be saved.", cause, &[("cancel", "OK")]),
            Question::Name(name) => {
                let content = vec![
                    Widget::label("name-caption", "Save As:", Rect::new(12, 20, 80, 24)),
                    Widget::field("name", name, Rect::new(96, 20, 320, 24)).text("AXIdentifier", "saveAsNameTextField"),
                    Widget::label(
                        "where",
                        format!("Where: {}", name_of(self.folder(home))),
                        Rect::new(12, 54, 400, 24),
                    ),
                ];
                let sheet = Sheet::new("save-panel", content, &[CANCEL, ("save", "Save")]);
                let widget = sheet.widget.text("AXIdentifier", "save-panel").text("AXDescription", "save");
                Sheet { widget, is_remote: true, ..sheet }
            }
        })
    }
}

impl App for TextEdit {
    fn panes(&self) -> Vec<Pane> {
        let area = Rect::new(0, TITLE_BAR, SIZE.0, SIZE.1 - TITLE_BAR);
        let pane = |(id, editor): (&u32, &Editor)| Pane {
            id: *id,
            title: editor.document.title.clone(),
            size: SIZE,
            document: editor.document.path.clone(),
            edited: editor.document.modified,
            content: vec![Widget::editor("text", "", &editor.document.text, area)],
            sheet: editor.sheet(&self.home),
            is_recorded: false,
        };
        self.editors.iter().map(pane).collect()
    }

    fn file_menu(&self, _pane: Option<u32>) -> Vec<Item> {
        vec![
            Item::of_app("New", "new", "cmd+n"),
            Item::of_window("Save", "save", "cmd+s", true),
            Item::of_window("Save As…", "save-as", "cmd+shift+s", true),
        ]
    }

    fn handle(&mut self, pane: Option<u32>, message: Message<'_>) -> Option<Effect> {
        match (message, pane.and_then(|pane| self.editors.get_mut(&pane))) {
            (Message::Command("new"), _) => self.add_untitled(),
            (Message::Command("quit"), _) => {
                self.quitting = true;
                self.editors.values_mut().for_each(Editor::close);
            }
            (Message::Command("close"), Some(editor)) => editor.close(),
            (Message::Command(command), Some(editor)) => {
                self.quitting &= command != "cancel";
                editor.command(command, &self.home);
            }
            (Message::Edit { key: "name", text }, Some(Editor { question: Some(Question::Name(name)), .. })) => {
                *name = text.into();
            }
            (Message::Edit { key: "text", text }, Some(Editor { document, .. })) => {
                document.modified |= document.text != text;
                document.text = text.into();
            }
            _ => {}
        }
        self.editors.retain(|_, editor| !editor.closing || editor.question.is_some());
        (self.quitting && self.editors.is_empty()).then_some(Effect::Quit)
    }

    fn open(&mut self, path: Option<&Path>) -> Result<(), String> {
        let Some(path) = path else {
            if self.editors.is_empty() {
                self.add_untitled();
            }
            return Ok(());
        };
        let read = || Ok((path.canonicalize()?, fs::read_to_string(path)?));
        let (path, text) = read().map_err(|error: io::Error| format!("{}: {error}", name_of(path)))?;
        if self.numbered_documents().all(|(_, document)| document.path.as_ref() != Some(&path)) {
            let text = text.trim_start_matches('\u{feff}').into();
            self.add(OpenDocument { title: name_of(&path), path: Some(path), text, modified: false });
        }
        Ok(())
    }
}
