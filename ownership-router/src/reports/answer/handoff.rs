//! Choosing the cheapest source that answers a question, and the lines to cite from it.

use std::cmp::Reverse;
use std::fmt;

use foldhash::HashSet;
use orienteer_search::everyday::{self, Class};
use plaintext::{Warning, credentials, one_line, path};
use serde::Serialize;

use super::knowledge::{self, Knowledge, Line};
use crate::ranking::evidence::terms::TERMS;
use crate::ranking::question::Question;
use crate::registry::current::Standing;
use crate::registry::layout;
use crate::remedy::SCAN;
use crate::{Finding, Repo, Router};

const MOST_CITATIONS: usize = 3;
const LONGEST_QUOTE: usize = 200;

/// Where to read on about one repo.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Handoff {
    /// The repo's name.
    pub repo: String,
    /// What it is for, in the words of its summary or context file.
    pub role: Option<String>,
    /// The cheapest source that speaks to the question.
    pub source: HandoffSource,
    /// The lines that do, in the order of their file. They are quoted, never reworded.
    pub citations: Vec<Citation>,
    /// The repo's specialist agent, for what its files do not say.
    pub agent: String,
    /// Whether the workspace has that agent's definition. Without it there is nobody to ask.
    pub has_agent: bool,
    #[serde(skip)]
    folder: String,
}

/// The places that know about a repo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HandoffSource {
    /// Its context file.
    Context,
    /// Its knowledge summary.
    Summary,
    /// Its specialist: the files say nothing, or the question needs the code to be read.
    Agent,
    /// Its skill file, with the conventions and pitfalls that its team wrote down.
    Skill,
    /// Its README, if it is not registered and so has none of the other files.
    Readme,
}

/// A quoted line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Citation {
    /// The file, relative to the root.
    pub path: String,
    /// The line, from 1.
    pub line: usize,
    /// Its text. A long one is cut, and ends in `…`.
    pub text: String,
}

impl Router {
    pub(super) fn hand_off(
        &self,
        repo: &Repo,
        question: &Question<'_>,
        notices: &mut Vec<Finding>,
        warnings: &mut Vec<Warning>,
    ) -> Handoff {
        let (source, limits) = (self.source(), self.options().limits());
        let summary_file = layout::summary_file(&repo.name);
        let context = knowledge::context(source, &repo.context_file, limits, warnings);
        let summary = knowledge::summary(source, &summary_file, limits, warnings);
        let about = self.about(&repo.name);
        let unregistered = about.filter(|about| about.standing == Standing::Unregistered);
        let readme = unregistered
            .and_then(|about| knowledge::prose(source, about.readme.as_ref()?, limits, warnings));
        if summary.is_none() && unregistered.is_none() {
            let message = format!("`{}` has no summary that can be read", repo.name);
            notices.push(Finding::with_action("missing-summary", summary_file, message, SCAN));
        }
        let sought = sought_terms(repo, question);
        let skill = knowledge::prose(source, &layout::skill_file(&repo.name), limits, warnings);
        let agent_file = path::normalize(&repo.agent_file.replace('\\', "/"));
        let has_agent = agent_file.and_then(|file| source.exists(&file)).unwrap_or(false);
        // Cheapest first: a later file must cover more of the question to be chosen.
        let (mut most, mut source, mut citations) = (0, HandoffSource::Agent, Vec::new());
        for (kind, file) in [
            (HandoffSource::Context, &context),
            (HandoffSource::Summary, &summary),
            (HandoffSource::Skill, &skill),
            (HandoffSource::Readme, &readme),
        ] {
            let (covered, lines) =
                file.as_ref().map(|file| cite(file, &sought)).unwrap_or_default();
            if covered > most {
                (most, source, citations) = (covered, kind, lines);
            }
        }
        let found = about.map(|about| about.purpose.clone());
        let mut purposes = [summary, context].into_iter().map(|file| file?.purpose).chain([found]);
        Handoff {
            repo: repo.name.clone(),
            role: purposes
                .find_map(|purpose| purpose.filter(|text| !text.is_empty()))
                .map(|text| shortened(&text)),
            source: if question.is_deep() { HandoffSource::Agent } else { source },
            citations,
            agent: repo.agent_type.clone(),
            has_agent,
            folder: repo.path.clone(),
        }
    }
}

/// The question's terms less the repo's own name, which all its files hold, unless nothing else is left.
fn sought_terms(repo: &Repo, question: &Question<'_>) -> HashSet<String> {
    let name = TERMS.terms(&repo.name);
    let mut sought = TERMS.terms(question.text);
    sought.retain(|term| everyday::class(term, term) != Class::Framing);
    if sought.iter().any(|term| !name.contains(term)) {
        sought.retain(|term| !name.contains(term));
    }
    sought.into_iter().collect()
}

/// How many of the terms the best few lines hold together, and those lines.
fn cite(file: &Knowledge, sought: &HashSet<String>) -> (usize, Vec<Citation>) {
    let found = |line: &Line| {
        TERMS.terms(&line.text).into_iter().filter_map(|term| sought.get(&term)).collect()
    };
    let mut lines: Vec<(&Line, Vec<&String>)> =
        file.lines.iter().map(|line| (line, found(line))).collect();
    lines.retain(|(_, terms)| !terms.is_empty());
    let (mut covered, mut citations) = (HashSet::<&String>::default(), Vec::new());
    let most = lines.iter().map(|(_, terms)| terms.len()).max().unwrap_or(0);
    while citations.len() < MOST_CITATIONS {
        let merit = |&at: &usize| {
            let terms = &lines[at].1;
            (terms.iter().filter(|term| !covered.contains(*term)).count(), terms.len(), Reverse(at))
        };
        // Cite a line only if it covers a new term, or has as many terms as the best line.
        let best =
            (0..lines.len()).max_by_key(merit).filter(|at| merit(at).0 > 0 || merit(at).1 == most);
        let Some((line, terms)) = best.map(|at| lines.remove(at)) else { break };
        covered.extend(terms);
        citations.push(Citation {
            path: file.path.clone(),
            line: line.number,
            text: shortened(&line.text),
        });
    }
    citations.sort_by_key(|citation| citation.line);
    (covered.len(), citations)
}

fn shortened(text: &str) -> String {
    // A credential that is cut is no longer recognised.
    let text = &*credentials::redact(text);
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

impl fmt::Display for Handoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = self.role.iter().map(|role| format!(" {}", one_line(role)));
        writeln!(f, "{}:{}", one_line(&self.repo), String::from_iter(role))?;
        self.citations.iter().try_for_each(|citation| writeln!(f, "  {citation}"))?;
        let (agent, folder) = (one_line(&self.agent), one_line(&self.folder));
        match (self.source == HandoffSource::Agent, self.has_agent) {
            (true, true) => writeln!(f, "  Its files do not settle this: ask the `{agent}` agent."),
            (true, false) => {
                writeln!(f, "  Its files do not settle this: read the code in {folder}.")
            }
            (false, true) => writeln!(f, "  For more: ask the `{agent}` agent."),
            (false, false) => Ok(()),
        }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", one_line(&self.path), self.line, one_line(&self.text))
    }
}
