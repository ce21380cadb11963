//! The whole answer to a question: the owner, where to read on, and what the registry lacks.

mod handoff;
mod knowledge;

use std::fmt;

use foldhash::HashSet;
use jiff::Timestamp;
use orienteer_search::words;
use plaintext::{Warning, one_line, path};
use serde::Serialize;

pub use self::handoff::{Citation, Handoff, HandoffSource};
use crate::ranking::points::CLEAR_LEAD;
use crate::ranking::question::Question;
use crate::ranking::routing::MOST_CANDIDATES;
use crate::registry::contracts::Link;
use crate::registry::discovery;
use crate::registry::tokens::Tokens;
use crate::reports::finding;
use crate::{
    Basis, Candidate, Contract, ContractKind, Finding, QuestionKind, Result, Router, Routing,
    Scoring, Verdict,
};

/// A question's owner, with what the owner's own files say about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The candidates and the verdict. Its keys are serialised among the answer's own.
    #[serde(flatten)]
    pub routing: Routing,
    /// Where to read on: for the owner, for each close candidate, or for each repo of a cross-repo question.
    pub handoffs: Vec<Handoff>,
    /// The events, tables and claims that the question names, then, for a cross-repo question, the
    /// contracts that join its repos.
    pub contracts: Vec<Contract>,
    /// What makes this answer less sure: stale entries, empty `owns`, unregistered folders, missing summaries.
    pub notices: Vec<Finding>,
    /// Whether there was no owner to choose, so that only the files are worth telling.
    #[serde(skip)]
    is_one_product: bool,
    #[serde(skip)]
    has_registry: bool,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Router {
    /// Routes `text`, then reads what the likely owners' context files and summaries say about it.
    ///
    /// `now` tells how old their entries are.
    ///
    /// # Errors
    ///
    /// As [`route`](Self::route). A file that cannot be read is only a warning.
    pub fn answer(&self, text: &str, scoring: Scoring, now: Timestamp) -> Result<Answer> {
        self.route_then(text, scoring, |routing, question| self.complete(routing, question, now))
    }

    fn complete(&self, routing: Routing, question: &Question<'_>, now: Timestamp) -> Answer {
        let (mut warnings, mut notices) =
            ([self.warnings(), routing.warnings()].concat(), Vec::new());
        let named = self.named_links(question);
        let involved = self.involved(question, &routing, &named);
        let mut contracts: Vec<_> =
            named.iter().map(|link| link.among(self.repos(), |_| true)).collect();
        if routing.kind == QuestionKind::CrossRepo {
            let shown: HashSet<_> = named.iter().map(|link| (link.kind, &link.name)).collect();
            let others = self
                .contracts()
                .links
                .iter()
                .filter(|link| !shown.contains(&(link.kind, &link.name)));
            // When only one repo is involved, show its contracts with all of its neighbours.
            let joining = others.filter_map(|link| match involved[..] {
                [only] if link.providers.contains(&only) => {
                    Some(link.among(self.repos(), |_| true))
                }
                [only] => link.consumers.contains(&only).then(|| {
                    link.among(self.repos(), |id| {
                        id == only || link.providers.binary_search(&id).is_ok()
                    })
                }),
                _ => Some(link.among(self.repos(), |id| involved.contains(&id))),
            });
            contracts.extend(
                joining.filter(|contract| contract.joins_repos() && !contract.providers.is_empty()),
            );
        }
        let mut handoffs = Vec::new();
        for repo in involved.iter().map(|&id| &self.repos()[id]) {
            if repo.owns.is_empty() {
                notices.push(finding::empty_owns(repo, "looks relevant but "));
            }
            notices.extend(self.staleness(repo, now));
            handoffs.push(self.hand_off(repo, question, &mut notices, &mut warnings));
        }
        notices.extend(self.unregistered_mentions(question, &mut warnings));
        let is_one_product = self.is_one_product() && routing.basis == Basis::Source;
        let has_registry = self.has_registry();
        Answer { routing, handoffs, contracts, notices, is_one_product, has_registry, warnings }
    }

    /// The events, data and claims that the question names. A plain word may be one only by chance,
    /// so that needs the question to say what kind of thing it is.
    fn named_links(&self, question: &Question<'_>) -> Vec<&Link> {
        let said: HashSet<&str> = question.names.iter().collect();
        let says = |words: &[&str]| words.iter().any(|word| said.contains(word));
        let is_named = |link: &&Link| {
            let name = Tokens::names(&link.name);
            let (has_cue, table) = match link.kind {
                ContractKind::Dependency => return false,
                ContractKind::Event => (true, None),
                ContractKind::Table => {
                    (says(&["table", "tables", "column"]), name.get(0).split('.').next())
                }
                ContractKind::CacheKey => (says(&["cache", "key"]), Some(name.get(0))),
                ContractKind::Claim => (says(&["claim", "claims", "token", "jwt"]), None),
            };
            let is_distinct =
                has_cue || question.is_deep() || !link.name.chars().all(char::is_lowercase);
            let is_table_said = |table: &str| says(&[table, table.trim_end_matches('s')]);
            (is_distinct && name.len() > 0 && name.iter().all(|word| said.contains(word)))
                || (has_cue && table.is_some_and(is_table_said))
        };
        self.contracts().links.iter().filter(is_named).collect()
    }

    /// The repos to hand off to, best first.
    fn involved(&self, question: &Question<'_>, routing: &Routing, named: &[&Link]) -> Vec<usize> {
        let top = routing.candidates.first().map_or(0.0, |first| first.score);
        let is_close = |candidate: &&Candidate| match (routing.verdict, routing.scoring) {
            (Verdict::Owner, _) => candidate.score == top,
            (_, Scoring::Points) => top - candidate.score < CLEAR_LEAD as f64,
            (_, Scoring::Evidence) => candidate.score >= top / 3.0,
        };
        let close = routing.candidates.iter().take_while(is_close);
        let mut ids: Vec<usize> = Vec::new();
        if routing.kind == QuestionKind::CrossRepo {
            ids.extend(
                self.declared().mentions(question).iter().map(|mention| mention.item.repo as usize),
            );
            ids.extend(named.iter().flat_map(|link| link.providers.iter().chain(&link.consumers)));
            // A question about one repo's place among the others involves its neighbours.
            if let [only] = ids[..] {
                let links = self
                    .contracts()
                    .links
                    .iter()
                    .filter(|link| link.kind == ContractKind::Dependency);
                for link in links {
                    if link.providers.contains(&only) {
                        ids.extend(&link.consumers);
                    } else if link.consumers.contains(&only) && !question.is_deep() {
                        ids.extend(&link.providers);
                    }
                }
            }
        }
        ids.extend(close.filter_map(|candidate| self.id(&candidate.name)));
        let mut seen = HashSet::default();
        ids.retain(|&id| seen.insert(id));
        let place =
            |id: &usize| routing.candidates.iter().position(|c| c.name == self.repos()[*id].name);
        ids.sort_by_cached_key(|id| place(id).unwrap_or(MOST_CANDIDATES));
        ids.truncate(2 * MOST_CANDIDATES);
        ids
    }

    fn unregistered_mentions(
        &self,
        question: &Question<'_>,
        warnings: &mut Vec<Warning>,
    ) -> Vec<Finding> {
        let folders = self.unregistered(warnings).unwrap_or_else(|error| {
            warnings.push(Warning::new("unreadable", "", error.to_string()));
            Vec::new()
        });
        let said: HashSet<&str> =
            question.names.iter().flat_map(|token| token.split('/')).collect();
        let is_said = |folder: &&discovery::Folder| {
            said.contains(&*folder.name)
                || said.contains(&*words::fold(path::file_name(&folder.path)))
        };
        folders.iter().filter(is_said).map(finding::unregistered).collect()
    }
}

impl Answer {
    /// The problems that loading and answering met and passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn write_files(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.routing.files.is_empty() {
            writeln!(f, "Files:")?;
        }
        self.routing.files.iter().try_for_each(|file| {
            let mut named = self.routing.candidates.iter().filter(|_| !self.is_one_product);
            let is_said = named.any(|one| one.name == file.repo && one.owners == file.owners);
            match is_said || file.owners.is_empty() {
                true => writeln!(f, "  {file}"),
                false => writeln!(f, "  {file} ({})", one_line(&file.owners.join(", "))),
            }
        })
    }

    fn write_candidates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Routing { scoring, kind, verdict, candidates, basis, .. } = &self.routing;
        let mut listed = &candidates[..];
        match (verdict, listed) {
            (_, []) if !self.has_registry => {
                writeln!(f, "No repo claims this; it may be unowned.")?
            }
            (_, []) => writeln!(
                f,
                "No registered repo claims this; it may be unowned, or `owns` keywords are missing \
                 (add them in .repo-orchestrator/context/, then scan again)."
            )?,
            (Verdict::Owner, [owner, others @ ..]) => {
                writeln!(f, "Owner: {owner}")?;
                // Those whose score would print as 0.00 are not worth a reader's time.
                listed = &others[..others.partition_point(|other| other.score >= 0.005)];
                if !listed.is_empty() {
                    writeln!(f, "Other candidates:")?;
                }
            }
            _ if *kind == QuestionKind::CrossRepo => {
                writeln!(f, "This spans repos, and no single owner is clear:")?
            }
            _ if self.contracts.iter().any(|contract| contract.kind == ContractKind::Event) => {
                writeln!(f, "Ownership is ambiguous; the event's emitters and consumers follow.")?
            }
            _ => writeln!(f, "Ownership is ambiguous. Which of these do you mean?")?,
        }
        listed.iter().try_for_each(|candidate| writeln!(f, "  {candidate}"))?;
        self.write_files(f)?;
        match scoring {
            Scoring::Points => writeln!(f, "({kind} question, scored by {scoring})"),
            Scoring::Evidence => writeln!(f, "({kind} question, scored by {scoring} from {basis})"),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_CONTRACTS: usize = 20;
        if self.is_one_product {
            return match self.routing.files.is_empty() {
                true => writeln!(f, "No file matches this."),
                false => self.write_files(f),
            };
        }
        self.write_candidates(f)?;
        if !self.contracts.is_empty() {
            writeln!(f, "\nContracts:")?;
            self.contracts
                .iter()
                .take(MOST_CONTRACTS)
                .try_for_each(|contract| writeln!(f, "  {contract}"))?;
            if self.contracts.len() > MOST_CONTRACTS {
                let more = self.contracts.len() - MOST_CONTRACTS;
                writeln!(f, "  and {more} more; the graph shows them all")?;
            }
        }
        self.handoffs.iter().try_for_each(|handoff| write!(f, "\n{handoff}"))?;
        if !self.notices.is_empty() {
            writeln!(f)?;
        }
        self.notices.iter().try_for_each(|notice| writeln!(f, "Note: {notice}"))
    }
}
