use std::fmt;

use plaintext::{TokenCounter, Warning, one_line};
use serde::{Serialize, Serializer};

use crate::{Correction, Insight, Stage};

/// The end of an inquiry, with its evidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether the vault answered.
    pub status: Status,
    /// The answer in Markdown, or what is known short of one.
    #[serde(rename = "answer")]
    pub text: String,
    /// How sure the judge is that `text` answers the question, from 0 to 1.
    #[serde(serialize_with = "to_thousandths")]
    pub confidence: f32,
    /// The files that `text` rests on.
    pub citations: Vec<String>,
    /// Every file that was read, in order.
    pub reads: Vec<Read>,
    /// The tokens of all reads.
    pub tokens: usize,
    /// What else would help, when the question is not answered.
    pub needs: Vec<String>,
    /// The best few files, best first, read or not.
    pub leads: Vec<String>,
    /// What the judge was handed, best first.
    pub passages: Vec<Passage>,
    /// What is worth writing back.
    pub insights: Vec<Insight>,
    /// The words that were taken for misspellings.
    pub corrections: Vec<Correction>,
    /// What ranked the pages: `words` or `links`, then the name of each retriever that had hits.
    pub ranked_by: Vec<String>,
    /// The share of the pages that a retriever searched, if that was not all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<f32>,
    #[serde(skip)]
    pub(crate) warnings: Vec<Warning>,
}

/// Whether the vault answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// It did.
    Answered,
    /// Not within the budget.
    NeedsDeepSession,
}

/// A file of which some text was handed to the judge.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Read {
    /// The file.
    pub path: String,
    /// Its place in the chain.
    pub stage: Stage,
    /// The tokens of its passages and their headings.
    pub tokens: usize,
    /// Why it was read, in a few words.
    pub why: String,
    /// Its passages, best first.
    #[serde(skip)]
    pub passages: Vec<Passage>,
}

/// Neighbouring sentences of a file, exactly as they are written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// The file.
    pub path: String,
    /// The first and last line, from 1.
    pub lines: [usize; 2],
    /// The heading above it, or `""`.
    pub heading: String,
    /// The text.
    pub text: String,
    /// Whether its first or last line has more text than is here.
    pub cut: bool,
    /// Why its page may not say how things are: `superseded by 0009.md`, `archived`, `unverified research`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    #[serde(skip)]
    pub(crate) score: f32,
    #[serde(skip)]
    pub(crate) is_retired: bool,
}

impl Passage {
    /// Whether its page is superseded, deprecated or archived.
    pub fn is_retired(&self) -> bool {
        self.is_retired
    }
}

impl Answer {
    /// The pages that could not be searched, and trouble with the files that this inquiry opened.
    /// Show these with an answer. See also [`Vault::warnings`](crate::Vault::warnings).
    pub fn all_warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// `1 file`, `2 files`.
    pub(crate) fn files_read(&self) -> String {
        plaintext::count(self.reads.len(), "file")
    }

    /// The passages as text for a model, in at most `max_tokens`. It ends with what was left out.
    ///
    /// Those of an answer come best first. Without an answer, it has the best few, which take about a
    /// third of the tokens, in reading order, and then what is needed.
    pub fn evidence(&self, max_tokens: usize, counter: &TokenCounter) -> String {
        let is_sure = self.status == Status::Answered;
        let render = |shown: usize, with_needs: bool| {
            let mut parts = vec![match self.status {
                Status::Answered => format!("Likely answered (confidence {:.2}).", self.confidence),
                Status::NeedsDeepSession => "The vault may not answer this.".to_owned(),
            }];
            parts.extend(self.corrections.iter().map(Correction::to_string));
            parts.extend(partial_coverage(self.coverage));
            let mut passages = Vec::from_iter(&self.passages[..shown]);
            if !is_sure {
                let page =
                    |passage: &Passage| self.passages.iter().position(|it| it.path == passage.path);
                passages.sort_by_key(|passage| (page(passage), passage.lines));
            }
            parts.extend(passages.iter().map(ToString::to_string));
            if let left @ 1.. = self.passages.len() - shown {
                parts.push(format!("Passages left out: {left}. Allow more tokens to see them."));
            }
            parts.extend(
                self.needs.iter().filter(|_| with_needs).map(|need| format!("Needs: {need}")),
            );
            parts.join("\n\n")
        };
        let fits = |text: &String| counter.count(text) <= max_tokens;
        let mut tokens = 0_usize;
        let is_worth_it = |passage: &&Passage| {
            let before = tokens;
            tokens = tokens.saturating_add(counter.count(&passage.text));
            is_sure || before <= max_tokens / 4
        };
        let all = self.passages.iter().take_while(is_worth_it).count();
        let some =
            counter.fit_items(all.saturating_sub(1), max_tokens, |shown| render(shown, true));
        let some = some.map_or(all.min(1), |(shown, _)| shown);
        let forms = [(all, true), (some, true), (some, false)];
        forms
            .into_iter()
            .map(|(shown, with_needs)| render(shown, with_needs))
            .find(fits)
            .unwrap_or_else(|| {
                const MARK: &str = "… (cut; allow more tokens)";
                let text = render(some, false);
                let marked = counter.fit_text(&text, max_tokens, |start| format!("{start}{MARK}"));
                marked.map_or_else(|| counter.cut(MARK, max_tokens).to_owned(), |(_, text)| text)
            })
    }
}

/// The line that says that a retriever has not searched everything.
pub(crate) fn partial_coverage(coverage: Option<f32>) -> Option<String> {
    let percent = (100.0 * coverage?).floor();
    Some(format!("The retriever has covered {percent}% of the text; words cover all of it."))
}

pub(crate) fn to_thousandths<S: Serializer>(value: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*value) * 1e3).round() / 1e3)
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.text)?;
        writeln!(f, "Status: {} (confidence {:.2})", self.status, self.confidence)?;
        self.corrections.iter().try_for_each(|correction| writeln!(f, "{correction}"))?;
        if self.ranked_by.len() > 1 {
            writeln!(f, "Ranked by: {}", one_line(&self.ranked_by.join(", ")))?;
        }
        partial_coverage(self.coverage).iter().try_for_each(|line| writeln!(f, "{line}"))?;
        write!(f, "Sources: {}, {} tokens", self.files_read(), self.tokens)?;
        for read in &self.reads {
            write!(f, "\n- {} — {}", one_line(&read.path), read.why)?;
        }
        if !self.needs.is_empty() {
            f.write_str("\nNeeds:")?;
        }
        self.needs.iter().try_for_each(|need| write!(f, "\n- {}", one_line(need)))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Answered => "answered",
            Self::NeedsDeepSession => "needs-deep-session",
        })
    }
}

/// A line such as `wiki/kiln.md:12-14 (Cooling)`, then the text.
impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = self.lines;
        write!(f, "{}:{first}", one_line(&self.path))?;
        if last != first {
            write!(f, "-{last}")?;
        }
        if !self.heading.is_empty() {
            write!(f, " ({})", self.heading)?;
        }
        self.mark.iter().try_for_each(|mark| write!(f, " [{}]", one_line(mark)))?;
        write!(f, "{}\n{}", if self.cut { " [cut]" } else { "" }, self.text)
    }
}
