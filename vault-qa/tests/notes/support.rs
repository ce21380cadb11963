use jiff::civil::{Date, date};
use vault_qa::{Insight, Memory, NoteReport, Options, QuestionNotes, Result, Vault, Verdict};

pub(crate) const TODAY: Date = date(2026, 3, 2);
pub(crate) const NOTE: &str = "wiki/questions/cooling.md";
pub(crate) const KILN: &str = "wiki/kiln.md";
pub(crate) const BRIDGE: &str = "memory/session-bridge.md";
pub(crate) const INDEX: &str = "wiki/index.md";
pub(crate) const PITFALLS: &str = "memory/pitfalls.md";
pub(crate) const CONTRACTS: &str = "wiki/architecture/implicit-contracts.md";

pub(crate) const PENDING: &str = "---\nstatus: pending\n---\n";
pub(crate) const ASKED: &str = "---\nstatus: pending\n---\n\n# Cooling time\n\n## Question\n\nHow long does the kiln cool?\n\n## Answer\n\n## Sources\n";
pub(crate) const SOURCE: &str = "- `wiki/kiln.md` — cited in the answer";

pub(crate) struct Project {
    pub(crate) files: Memory,
}

impl Project {
    /// A new vault with one page and one question note.
    pub(crate) fn with(note: impl AsRef<[u8]>) -> Self {
        let files =
            Memory::new().with(KILN, "# Kiln\n\nThe kiln cools for 14 hours.\n").with(NOTE, note);
        vault_qa::Init::run(&files, TODAY).unwrap();
        Self { files }
    }

    pub(crate) fn and(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.files.insert(path, text);
        self
    }

    pub(crate) fn vault(&self) -> Vault {
        Vault::load(self.files.clone(), &Options::new()).unwrap()
    }

    pub(crate) fn notes(&self) -> QuestionNotes<Memory> {
        QuestionNotes::new(&self.vault(), self.files.clone())
    }

    pub(crate) fn submit(&self, verdict: Verdict) -> Result<NoteReport> {
        let notes = self.notes();
        notes.submit(&notes.read(NOTE)?, verdict, TODAY)
    }

    /// The message of a verdict that must be refused and change nothing.
    #[track_caller]
    pub(crate) fn refuse(&self, verdict: Verdict) -> String {
        let before = self.all();
        let error = self.submit(verdict).unwrap_err();
        assert_eq!(self.all(), before);
        error.to_string()
    }

    pub(crate) fn text(&self, path: &str) -> String {
        String::from_utf8(self.files.get(path).unwrap()).unwrap()
    }

    pub(crate) fn all(&self) -> Vec<(String, Vec<u8>)> {
        let paths = self.files.paths().into_iter();
        paths.map(|path| (path.clone(), self.files.get(path).unwrap())).collect()
    }
}

pub(crate) fn answered(text: &str) -> Verdict {
    Verdict::answered(text).cite(KILN)
}

pub(crate) fn with_pitfall(description: &str) -> Verdict {
    answered("14 hours.").insight(Insight::pitfall(description))
}

pub(crate) fn contract() -> Insight {
    Insight::contract("Closed door", "The door stays shut above 200 °C", "Pots crack")
}

/// The headings of a note's body.
pub(crate) fn headings(note: &str) -> Vec<String> {
    let body = note.splitn(3, "---").last().unwrap();
    plaintext::markdown::headings(body).into_iter().map(|heading| heading.text).collect()
}
