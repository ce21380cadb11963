use std::fmt;

/// A step that puts a problem right, and that each caller takes in its own way.
///
/// A command line says `--force` where a tool says `force: true`, so the libraries say neither. They
/// name the step, and the caller compares it with an engine's `remedy` constants to word it.
/// `Display` gives plain words that suit any caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Remedy {
    code: &'static str,
    text: &'static str,
}

/// How one caller words the remedies that it knows. The others keep their plain words.
pub type Wording = fn(Remedy) -> Option<&'static str>;

impl Remedy {
    /// A remedy with a stable `code`, and `text` that names no flag, command or tool.
    pub const fn new(code: &'static str, text: &'static str) -> Self {
        Self { code, text }
    }

    /// Its stable name, such as `scan`.
    pub fn code(self) -> &'static str {
        self.code
    }

    /// The caller's words for it, else the plain ones.
    pub fn worded(self, wording: Wording) -> &'static str {
        wording(self).unwrap_or(self.text)
    }

    /// `cause`, followed by its remedy, if it has one, in the caller's words.
    pub fn explain(cause: impl fmt::Display, remedy: Option<Self>, wording: Wording) -> String {
        match remedy.map(|remedy| remedy.worded(wording)) {
            Some(sentence) if sentence.ends_with('.') => format!("{cause}. {sentence}"),
            Some(clause) => format!("{cause}; {clause}"),
            None => cause.to_string(),
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Finding, Warning};

    const SCAN: Remedy = Remedy::new("scan", "scan the workspace");
    const FLAGS: Wording = |remedy| (remedy == SCAN).then_some("pass --scan");

    #[test]
    fn a_caller_words_the_remedy_and_leaves_the_cause() {
        let warning = Warning::new("stale", "a.md", "is old; very").remedied_by(SCAN);
        assert_eq!(warning.to_string(), "a.md: is old; very; scan the workspace");
        assert_eq!(warning.clone().worded(FLAGS).to_string(), "a.md: is old; very; pass --scan");

        let finding = Finding::from(warning);
        assert_eq!((&*finding.message, &*finding.remedy), ("is old; very", "scan the workspace"));
        assert_eq!(finding.clone().worded(FLAGS).remedy, "pass --scan");
        assert_eq!(finding.worded(|_| None).remedy, "scan the workspace");
    }
}
