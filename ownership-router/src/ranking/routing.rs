//! The result of routing a question.

use std::fmt;
use std::str::FromStr;

use plaintext::{Warning, one_line};
use serde::Serialize;

use crate::{Basis, Error, Repo, SourceFile};

pub(crate) const MOST_CANDIDATES: usize = 5;

/// A way to score repos.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scoring {
    /// Fixed points for matches with the registry. Its scores stay the same between releases.
    ///
    /// The terms are the question's words, paths and dotted names, without stop words, plus their direct
    /// synonyms. A hyphen separates words. Each distinct term scores once for each row.
    ///
    /// | Evidence | Points |
    /// |---|---|
    /// | The repo's name, verbatim (never through a synonym) | 5 |
    /// | An endpoint's path or its prefix, by whole segments, where `:id` and `{id}` match any; a code in `errorContracts.codes` | 4 each |
    /// | An `owns` keyword or phrase; an event in `emits` or `consumes`; a claim or scope in `authContracts` | 3 each |
    /// | `owner.team`; a variable in `configContracts.envVars` | 2 each |
    /// | A term inside an `owns` keyword or the reverse, the shorter at least four characters; a language or framework | 1 each |
    ///
    /// The score is the sum divided by `max(1, number of keywords - 1)`; with `Options::divide_only_owns`, only the points from `owns` are divided.
    /// The five best above 0 are kept, and ties go to the rarer keyword, then the name. A lead under 2 is `ambiguous`, and a lone candidate is the `owner`.
    Points,
    /// The probability of being the owner, from names, declared fields, documents, past tickets and source.
    /// It may improve between releases.
    ///
    /// | Features | What counts |
    /// |---|---|
    /// | Source | The probability of its files in code search, and how concentrated the text's words are in it |
    /// | Profile | Its declared fields and documents, most of all titles, openings and keywords that a person chose |
    /// | Past tickets | The words of those that were learned |
    /// | The name | Its words, however they are spaced. In the title it almost settles the owner, if it has several words, is in backticks or is followed by "service" or "repo" |
    /// | Contracts | An endpoint, event, issued claim or variable that only one repo declares. In the title it almost settles the owner |
    /// | Yours | A `Signal`, given with `Options::signal`, adds log odds and a reason |
    Evidence,
}

/// What a question asks for.
///
/// | `kind` of question | When, tried in this order, in English only |
/// |---|---|
/// | `cross-repo` | It asks what breaks, what depends on something, or how something flows. It also gets the contracts that join its repos |
/// | `which-repo` | It asks which repo, who or where |
/// | `cross-repo` | It names two or more repos |
/// | `single-repo` | It names one repo, or the verdict is `owner` |
/// | `which-repo` | Otherwise |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum QuestionKind {
    /// It names one repo, or has an obvious owner.
    SingleRepo,
    /// It asks who owns something, or where it is.
    WhichRepo,
    /// It spans repos.
    CrossRepo,
}

/// How far the first candidate can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It is the owner.
    Owner,
    /// There are candidates, but a person should choose.
    Ambiguous,
    /// There is no candidate.
    None,
}

/// The repos that may own a question.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Routing {
    /// The model that scored them.
    pub scoring: Scoring,
    /// What the question asks for.
    pub kind: QuestionKind,
    /// How far the first candidate can be trusted.
    pub verdict: Verdict,
    /// At most five, best first.
    pub candidates: Vec<Candidate>,
    /// The files to open: at most five, best first. They need the source as the basis, but no
    /// candidate.
    pub files: Vec<SourceFile>,
    /// The evidence that was at hand.
    pub basis: Basis,
    #[serde(skip)]
    pub(crate) warnings: Vec<Warning>,
}

/// A repo that may own a question.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name.
    pub name: String,
    /// Its divided points under [`Scoring::Points`]; a probability under [`Scoring::Evidence`].
    pub score: f64,
    /// Why it scored, strongest first.
    pub evidence: Vec<Evidence>,
    /// The owners of its best file, or else its teams.
    pub owners: Vec<String>,
}

/// One reason for a candidate's score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Where the term was found.
    pub kind: EvidenceKind,
    /// The question's term, folded, or one that the synonym tables added.
    pub term: String,
    /// The registry's value that it matched, as written, or the path of a source file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<String>,
    /// For an added term, the question's word that added it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// What it gave: points before dividing, or natural log odds under [`Scoring::Evidence`].
    pub points: f64,
}

/// Where a term was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EvidenceKind {
    /// In the repo's name.
    Name,
    /// In `endpoints`.
    Endpoint,
    /// In `errorContracts.codes`.
    ErrorCode,
    /// In `owns`.
    Owns,
    /// Inside an `owns` keyword, or around one.
    OwnsPartial,
    /// In `emits`.
    Emits,
    /// In `consumes`.
    Consumes,
    /// In `authContracts`.
    Claim,
    /// In `owner.team`.
    Team,
    /// In `configContracts.envVars`.
    EnvVar,
    /// In `configContracts.featureFlags`.
    FeatureFlag,
    /// In `dataContracts.sharedTables`.
    Table,
    /// In `dataContracts.sharedCacheKeys`.
    CacheKey,
    /// In `languages`.
    Language,
    /// In `frameworks`.
    Framework,
    /// In the repo's documents.
    Documents,
    /// In its past tickets.
    Tickets,
    /// In its source. The points are those of all its files, and the best one is named.
    Source,
    /// Among the folders of a stack frame.
    Frame,
    /// Nowhere: the term is the reason of a host's [`Hint`](crate::Hint).
    Host,
}

/// The first [`MOST_CANDIDATES`] of `all` in order, without sorting the rest.
pub(crate) fn first_few<T>(
    all: impl Iterator<Item = T>,
    goes_before: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let mut first = Vec::with_capacity(MOST_CANDIDATES + 1);
    for item in all {
        if first.get(MOST_CANDIDATES - 1).is_none_or(|last| goes_before(&item, last)) {
            first.insert(first.partition_point(|other| !goes_before(&item, other)), item);
            first.truncate(MOST_CANDIDATES);
        }
    }
    first
}

impl Routing {
    /// The first candidate, if the verdict is [`Verdict::Owner`].
    pub fn owner(&self) -> Option<&Candidate> {
        self.candidates.first().filter(|_| self.verdict == Verdict::Owner)
    }

    /// What this routing had to do without, such as a cache that cannot be written.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl Candidate {
    /// Its strongest few pieces of evidence, in words.
    fn reasons(&self) -> Vec<String> {
        const SHOWN: usize = 4;
        let mut reasons: Vec<String> = Vec::new();
        for reason in self.evidence.iter().map(Evidence::to_string) {
            if reasons.len() < SHOWN && !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        reasons
    }

    pub(crate) fn new(repo: &Repo, score: f64, mut evidence: Vec<Evidence>) -> Self {
        evidence.sort_by(|a, b| b.points.total_cmp(&a.points));
        let owners = repo.teams().map(str::to_owned).collect();
        Self { name: repo.name.clone(), score, evidence, owners }
    }
}

impl FromStr for Scoring {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match &*orienteer_search::words::fold(name) {
            "points" => Ok(Self::Points),
            "evidence" => Ok(Self::Evidence),
            _ => Err(Error::UnknownScoring(name.to_owned())),
        }
    }
}

impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Points => "points",
            Self::Evidence => "evidence",
        })
    }
}

impl fmt::Display for QuestionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SingleRepo => "single-repo",
            Self::WhichRepo => "which-repo",
            Self::CrossRepo => "cross-repo",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Owner => "owner",
            Self::Ambiguous => "ambiguous",
            Self::None => "none",
        })
    }
}

/// One line: the verdict, then each candidate with its score.
impl fmt::Display for Routing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict)?;
        for (index, Candidate { name, score, .. }) in self.candidates.iter().enumerate() {
            write!(f, "{} {} {score:.2}", if index == 0 { ":" } else { "," }, one_line(name))?;
        }
        Ok(())
    }
}

/// One line: the name, the teams, the score and the strongest evidence.
impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.name))?;
        if !self.owners.is_empty() {
            write!(f, " ({})", one_line(&self.owners.join(", ")))?;
        }
        write!(f, ", score {:.2}: {}", self.score, self.reasons().join("; "))
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = one_line(&self.term);
        let label = match self.kind {
            EvidenceKind::Name => "name",
            EvidenceKind::Endpoint => "endpoint",
            EvidenceKind::ErrorCode => "error code",
            EvidenceKind::Owns | EvidenceKind::OwnsPartial => "owns",
            EvidenceKind::Emits => "emits",
            EvidenceKind::Consumes => "consumes",
            EvidenceKind::Claim => "claim",
            EvidenceKind::Team => "team",
            EvidenceKind::EnvVar => "variable",
            EvidenceKind::FeatureFlag => "flag",
            EvidenceKind::Table => "table",
            EvidenceKind::CacheKey => "cache key",
            EvidenceKind::Language => "language",
            EvidenceKind::Framework => "framework",
            EvidenceKind::Documents => "documents say",
            EvidenceKind::Tickets => "past tickets say",
            EvidenceKind::Source => return write!(f, "source matches `{term}`"),
            EvidenceKind::Frame => "stack frame in",
            EvidenceKind::Host => return f.write_str(&term),
        };
        write!(f, "{label} `{}`", self.matched.as_deref().map_or(term.clone(), one_line))?;
        match &self.via {
            Some(via) => write!(f, " (from `{}`)", one_line(via)),
            None if self.kind == EvidenceKind::OwnsPartial => write!(f, " (partly, `{term}`)"),
            None => Ok(()),
        }
    }
}
