//! The toolbox, on copies of the sample project.

mod arguments;
mod brief;
mod caps;
mod code;
mod definitions;
mod freshness;
mod hosts;
mod limits_on_access;
mod notes;
mod remember;
mod safety;
mod search;
mod settings;
mod work;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use orienteer_tools::Toolbox;
use serde_json::{Value, json};

/// A project in a folder of its own, with room beside it for what must stay out of reach.
struct Project {
    dir: tempfile::TempDir,
    toolbox: Toolbox,
}

impl Project {
    fn empty() -> Self {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("main")).unwrap();
        let now = "2026-03-02T09:00:00Z".parse::<jiff::Timestamp>().unwrap();
        let toolbox = Toolbox::open(dir.path().join("main"))
            .unwrap()
            .clock(move || now.to_zoned_datetime(jiff::tz::TimeZone::UTC));
        Self { dir, toolbox }
    }

    fn sample() -> Self {
        let project = Self::empty();
        for (path, (bytes, _)) in
            files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/pottery"))
        {
            project.write(path, bytes);
        }
        project
    }

    fn with(mut self, change: impl FnOnce(Toolbox) -> Toolbox) -> Self {
        self.toolbox = change(self.toolbox);
        self
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir.path().join("main").join(path)
    }

    fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Every file in and beside the project.
    fn files(&self) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        files_below(self.dir.path())
    }

    #[track_caller]
    fn ok(&self, tool: &str, arguments: Value) -> String {
        let reply = self.toolbox.call(tool, arguments);
        assert!(!reply.is_error, "{}", reply.text);
        reply.text
    }

    #[track_caller]
    fn error(&self, tool: &str, arguments: Value) -> String {
        let reply = self.toolbox.call(tool, arguments);
        assert!(reply.is_error, "{}", reply.text);
        reply.text
    }
}

/// A valid call of every tool, with `text` as its free text.
fn every_call(text: &str) -> Vec<(&'static str, Value)> {
    vec![
        ("brief", json!({"text": text})),
        ("code", json!({"text": text})),
        ("impact", json!({"paths": ["services"]})),
        ("find_notes", json!({"query": text})),
        ("load_notes", json!({"paths": ["approaches/webhook-retries.md", text]})),
        ("remember", json!({"title": "A lesson", "text": text})),
        ("route", json!({"question": text, "impact": "auth", "paths": ["services/auth/x"]})),
        ("ask_vault", json!({"question": text})),
        ("search", json!({"text": text})),
        (
            "write_answer",
            json!({"note": "wiki/questions/gift-vouchers.md", "answer": text, "needs": [text]}),
        ),
        ("read_task", json!({"view": "log"})),
        ("update_task", json!({"action": "note", "text": text})),
    ]
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

fn files_below(root: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let (name, metadata) = (PathBuf::from(entry.file_name()), entry.metadata().unwrap());
        if metadata.is_dir() {
            files.extend(
                files_below(&entry.path()).into_iter().map(|(path, file)| (name.join(path), file)),
            );
        } else if metadata.is_file() {
            files.insert(name, (fs::read(entry.path()).unwrap(), metadata.modified().unwrap()));
        }
    }
    files
}
