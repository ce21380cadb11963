use std::fmt;

use ownership_router::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::cap::share;
use super::dispatch::sealed::Spec;
use super::{Result, Tool};

/// The `brief` tool: all four bearings for one piece of work, within one token cap.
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

/// One engine's part of a [`Briefing`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// `task`, `owner`, `notes` or `vault`.
    pub name: &'static str,
    /// What it says, or why it cannot.
    pub text: String,
    /// Whether its files could not be read.
    pub broken: bool,
}

/// A section's name, its heading, and where to get more of it.
const PARTS: [(&str, &str, &str); 4] = [
    ("task", "Where work stood", "read_task"),
    ("owner", "Who owns it", "route"),
    ("notes", "Notes worth opening", "find_notes"),
    ("vault", "From the vault", "ask_vault"),
];

/// A brief is a start: the task's older notes are not worth more than this of it.
const TASK_TOKENS: usize = 250;
/// With less, a part would be only its notice of a cut, so the last parts give way instead.
const LEAST_TOKENS: usize = 24;

impl Brief {
    /// A brief on `text`. The default is a brief on the current task.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()) }
    }
}

impl Spec for Brief {
    const DESCRIPTION: &str = "Call first. For a piece of work: where the task stood, who owns it, the notes worth opening and the vault's best passage. Every tool takes tokens (reply cap) and root (another worktree).";
}

impl Tool for Brief {
    const NAME: &str = "brief";
    type Output = Briefing;

    fn run(self, call: &Call<'_>) -> Result<Briefing> {
        let snapshot = call.tracker().read();
        let current = || {
            let task = snapshot.as_ref().ok()?.context().current_task.as_ref()?;
            Some(format!("{}\n{}", task.title, task.description))
        };
        let given = self.text.filter(|text| !text.trim().is_empty());
        given.iter().try_for_each(|text| call.toolbox.read.get_limits().check_query(text))?;
        let topic = given.or_else(current);

        let task =
            snapshot.map(|snapshot| snapshot.handoff(TASK_TOKENS, call.now.timestamp()).text);
        let others = topic.map(|topic| {
            [owner(&topic, call), notes(&topic, call), super::vault::best_passage(&topic, call)]
        });
        let results = [task.map_err(Into::into)].into_iter().chain(others.into_iter().flatten());
        let parts = PARTS.into_iter().zip(results).filter_map(|((name, heading, tool), result)| {
            let (text, broken) = match result {
                Ok(text) if text.is_empty() => return None,
                Err(error) if error.is_absence() => return None,
                Ok(text) => (text, false),
                Err(error) => (format!("Unavailable: {}", call.explain(&error)), true),
            };
            Some((Section { name, text, broken }, format!("## {heading}\n"), tool))
        });
        Ok(compose(parts.collect(), call))
    }

    fn text(briefing: &Briefing, _: &Call<'_>) -> String {
        briefing.text.clone()
    }
}

impl fmt::Display for Briefing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn owner(topic: &str, call: &Call<'_>) -> Result<String> {
    let router = call.router()?;
    let routing = router.route(topic, call.scoring(&router))?;
    let likely = || routing.candidates.iter().take(3).map(|candidate| format!("\n- {candidate}"));
    Ok(match routing.owner() {
        Some(owner) => owner.to_string(),
        None if routing.verdict == Verdict::None => "No registered repo claims this.".to_owned(),
        None => format!("Not certain; the likeliest:{}", likely().collect::<String>()),
    })
}

fn notes(topic: &str, call: &Call<'_>) -> Result<String> {
    Ok(call.notes()?.surface(topic)?.files.iter().map(|note| format!("- {note}\n")).collect())
}

/// Gives each part its share of the cap, so that a long one cannot push another out.
fn compose(mut parts: Vec<(Section, String, &str)>, call: &Call<'_>) -> Briefing {
    let count = |text: &str| call.cap.counter.count(text);
    let mut dropped = Vec::new();
    let (shares, notice) = loop {
        let notice = match dropped.is_empty() {
            true => String::new(),
            false => format!("[cut: see {}]", dropped.join(", ")),
        };
        let headings: usize =
            parts.iter().map(|(_, heading, _)| count(heading) + count("\n\n")).sum();
        let wants: Vec<_> = parts.iter().map(|(section, ..)| count(&section.text)).collect();
        let shares = share(call.cap.tokens.saturating_sub(headings + count(&notice)), &wants);
        let is_cramped =
            shares.iter().zip(&wants).any(|(share, want)| *share < LEAST_TOKENS.min(*want));
        match parts.pop_if(|_| is_cramped) {
            Some((.., tool)) => dropped.insert(0, tool),
            None => break (shares, notice),
        }
    };
    let mut whole = String::new();
    let mut sections = Vec::new();
    for ((section, heading, tool), tokens) in parts.into_iter().zip(shares) {
        let text = call.cap.of(tokens).fit(&section.text, &format!("see {tool}"));
        whole.extend([&heading, &text, "\n\n"]);
        sections.push(Section { text, ..section });
    }
    whole += &notice;
    if whole.is_empty() {
        whole += "Nothing to report: there is no task here, and no repo, note or page matches.";
    }
    let text = call.cap.fit(&whole, "raise the tokens");
    Briefing { tokens: count(&text), text, sections }
}
