use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Damage, FileError, Remedy, Wording, one_line};

/// A problem that cost part of a result, not all of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for the kind of problem, such as `not-utf8`.
    pub code: &'static str,
    /// The file, relative to its root.
    pub path: String,
    /// The line, from 1, where one is known.
    pub line: Option<usize>,
    /// What is wrong and, unless `action` says it, what to do. The wording may change between releases.
    pub message: String,
    /// What to do, where each caller does it in its own way. Text and JSON put it after the message.
    pub action: Option<Remedy>,
    is_skip: bool,
}

impl Warning {
    /// A warning about a whole file.
    pub fn new(code: &'static str, path: impl Into<String>, message: impl Into<String>) -> Self {
        let (path, message) = (path.into(), message.into());
        Self { code, path, line: None, message, action: None, is_skip: false }
    }

    /// Says that the file or folder at `path` was left out, and why.
    pub fn skip(code: &'static str, path: impl Into<String>, cause: impl fmt::Display) -> Self {
        Self { is_skip: true, ..Self::new(code, path, format!("skipped: {cause}")) }
    }

    /// Whether something was left out, so that a result may lack what it holds.
    pub fn is_skip(&self) -> bool {
        self.is_skip
    }

    /// Adds the step that puts it right. The message must then state only the cause.
    #[must_use]
    pub fn remedied_by(self, remedy: Remedy) -> Self {
        Self { action: Some(remedy), ..self }
    }

    /// The warning with its remedy in a caller's own words.
    #[must_use]
    pub fn worded(self, wording: Wording) -> Self {
        Self { action: self.action.map(|it| Remedy::new(it.code(), it.worded(wording))), ..self }
    }

    fn message_and_remedy(&self) -> String {
        match self.action {
            Some(remedy) => format!("{}; {remedy}", self.message),
            None => self.message.clone(),
        }
    }

    /// Points the warning at a line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// Says that one file among many was left out because of `error`.
    #[doc(hidden)]
    pub fn skipped(path: &str, error: &FileError) -> Self {
        let (code, line) = match error {
            FileError::TooLarge { .. } => ("too-large", None),
            FileError::OutsideRoot { .. } => ("outside-root", None),
            FileError::Damaged { damage: Damage::Syntax { line, .. }, .. } => {
                ("damaged", Some(*line))
            }
            FileError::Damaged { damage: Damage::NotUtf8 { line }, .. } => {
                ("not-utf8", Some(*line))
            }
            FileError::Damaged { .. } => ("damaged", None),
            _ => ("unreadable", None),
        };
        let text = error.to_string();
        let message = match text.strip_prefix(path) {
            Some(rest) if rest.starts_with(' ') => format!("skipped: it{rest}"),
            Some(rest) => format!("skipped{rest}"),
            None => format!("skipped: {text}"),
        };
        Self { line, is_skip: true, ..Self::new(code, path, message) }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self { code, path, line, .. }, message) = (self, self.message_and_remedy());
        serde_json::json!({"code": code, "path": path, "line": line, "message": message})
            .serialize(serializer)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(f, &self.path, self.line)?;
        f.write_str(&one_line(&self.message_and_remedy()))
    }
}

pub(crate) fn write_place(
    f: &mut fmt::Formatter<'_>,
    path: &str,
    line: Option<usize>,
) -> fmt::Result {
    match (one_line(path), line) {
        (path, _) if path.is_empty() => Ok(()),
        (path, Some(line)) => write!(f, "{path}:{line}: "),
        (path, None) => write!(f, "{path}: "),
    }
}
