use std::fmt;

use serde::Serialize;

use crate::{Remedy, Warning, Wording, one_line};

/// Something that a health check found wrong, and how to put it right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the kind of problem, such as `stale`.
    pub code: &'static str,
    /// The file, relative to its root; empty when no one file is at fault.
    pub path: String,
    /// The line, from 1, where one is known.
    pub line: Option<usize>,
    /// What is wrong. The wording may change between releases.
    pub message: String,
    /// What to do.
    pub remedy: String,
    /// The step that `remedy` describes, where each caller takes it in its own way.
    #[serde(skip)]
    pub action: Option<Remedy>,
}

impl Finding {
    /// A finding about a whole file.
    pub fn new(
        code: &'static str,
        path: impl Into<String>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let (path, message, remedy) = (path.into(), message.into(), remedy.into());
        Self { code, path, line: None, message, remedy, action: None }
    }

    /// A finding about a whole file, with a remedy that callers can put in their own words.
    pub fn with_action(
        code: &'static str,
        path: impl Into<String>,
        message: impl Into<String>,
        remedy: Remedy,
    ) -> Self {
        Self { action: Some(remedy), ..Self::new(code, path, message, remedy.to_string()) }
    }

    /// The finding with its remedy in a caller's own words.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        Self::word_all(std::slice::from_mut(&mut self), wording);
        self
    }

    /// Puts the remedy of each of `findings` in a caller's own words.
    pub fn word_all(findings: &mut [Self], wording: Wording) {
        for finding in findings {
            if let Some(words) = finding.action.and_then(wording) {
                words.clone_into(&mut finding.remedy);
            }
        }
    }

    /// Points the finding at a line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// An error that stopped a check. Our errors end in their remedy, after a semicolon.
    #[doc(hidden)]
    pub fn of_error(code: &'static str, path: &str, error: &dyn fmt::Display) -> Self {
        let text = error.to_string();
        let text =
            text.strip_prefix(path).map_or(&*text, |rest| rest.trim_start_matches([':', ' ']));
        Warning::new(code, path, text).into()
    }
}

impl From<Warning> for Finding {
    fn from(warning: Warning) -> Self {
        let Warning { code, path, line, message, action, .. } = &warning;
        let finding = match action {
            Some(remedy) => Self::with_action(code, path, message, *remedy),
            None => {
                let (cause, remedy) =
                    message.rsplit_once("; ").unwrap_or((message, "correct the file"));
                Self::new(code, path, cause, remedy)
            }
        };
        Self { line: *line, ..finding }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::warning::write_place(f, &self.path, self.line)?;
        write!(f, "{}; {}", one_line(&self.message), one_line(&self.remedy))
    }
}
