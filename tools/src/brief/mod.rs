//! The `brief` tool. Each engine chooses what it has to say; this joins the parts, so that one's
//! result feeds the next and nothing is said twice.

mod compose;
mod owner;
mod reading;
mod rules;
mod task;

use std::fmt;

use code_search::Results;
use plaintext::Warning;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Result, Tool};
use compose::Part;

/// The `brief` tool: the bearings for one piece of work, within one token cap.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Brief {
    /// The work to do. Default: the current task
    pub text: Option<String>,
}

/// The output of [`Brief`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Briefing {
    /// The whole brief, within the cap.
    pub text: String,
    /// Its tokens.
    pub tokens: usize,
    /// Its parts. One that the project does not have, or that has nothing to say, is left out.
    pub sections: Vec<Section>,
}

/// One part of a [`Briefing`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// `task`, `owner`, `notes`, `vault`, `rules` or `history`.
    pub name: &'static str,
    /// What it says, or why it cannot.
    pub text: String,
    /// Whether its files could not be read.
    pub broken: bool,
}

const MOST_COMMITS: usize = 3;

/// A section's name, its heading, and where to get more of it.
const PARTS: [(&str, &str, &str); 6] = [
    ("task", "Where work stood", "read_task"),
    ("owner", "Where to look", "code"),
    ("notes", "Notes worth opening", "find_notes"),
    ("vault", "From the vault", "ask_vault"),
    ("rules", "Rules for these files", "search"),
    ("history", "Earlier commits", "code"),
];

impl Brief {
    /// A brief on `text`. The default is a brief on the current task.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()) }
    }
}

impl Spec for Brief {
    const DESCRIPTION: &str = "Call first. For a piece of work: the lines to change, their tests, rules and owner, and where the task stood. Every tool takes tokens (reply cap) and root (another worktree).";
}

impl Tool for Brief {
    const NAME: &str = "brief";
    type Output = Briefing;

    fn run(self, call: &Call<'_>) -> Result<Briefing> {
        let given = self.text.filter(|text| !text.trim().is_empty());
        given.iter().try_for_each(|text| call.toolbox.read.get_limits().check_query(text))?;
        let snapshot = call.tracker().read();
        let topic = given.or_else(|| {
            let task = snapshot.as_ref().ok()?.context().current_task.as_ref()?;
            Some(format!("{}\n{}", task.title, task.description))
        });

        let mut results = vec![task::section(snapshot, topic.as_deref(), call).map(sound)];
        results.extend(topic.iter().flat_map(|topic| about(topic, call)));
        let parts = PARTS.into_iter().zip(results).filter_map(|((name, heading, tool), result)| {
            let (text, broken) = match result {
                Err(error) if error.is_absence() => return None,
                Err(error) => (format!("Unavailable: {}", call.explain(&error)), true),
                Ok(said) => said,
            };
            (!text.is_empty()).then_some(Part {
                section: Section { name, text, broken },
                heading,
                tool,
            })
        });
        Ok(compose::compose(parts.collect(), call))
    }

    fn text(briefing: &Briefing, _: &Call<'_>) -> String {
        briefing.text.clone()
    }
}

/// The text of each section after `task`, and whether it is broken.
fn about(topic: &str, call: &Call<'_>) -> [Result<(String, bool)>; 5] {
    let (owner, found) = match owner::search(topic, call) {
        Ok(found) => (Ok(owner::section(topic, &found, call)), found),
        Err(error) => (Err(error), Results::default()),
    };
    let files = owner::files(&found);
    let [notes, vault] = reading::sections(topic, &files, call).map(|it| it.map(sound));
    let symbols = found.likely_places().iter().filter_map(|place| place.symbol.as_deref());
    let rules = rules::section(
        &Vec::from_iter([topic].into_iter().chain(symbols)).join("\n"),
        &files,
        call,
    );
    let commits = found.commits.iter().take(MOST_COMMITS).map(|commit| format!("- {commit}"));
    [owner, notes, vault, rules.map(sound), Ok(sound(Vec::from_iter(commits).join("\n")))]
}

fn sound(text: String) -> (String, bool) {
    (text, false)
}

impl fmt::Display for Briefing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `text`, after the warnings that mean a file was not searched. They go first so that no cut loses
/// them. The others are left to the engine's own tool.
fn with_skipped(text: &str, warnings: &[Warning], call: &Call<'_>) -> String {
    let skipped = warnings.iter().filter(|warning| warning.is_skip());
    let warnings = call.with_warnings("", &Vec::from_iter(skipped.cloned()));
    format!("{warnings}\n{text}").trim().to_owned()
}
