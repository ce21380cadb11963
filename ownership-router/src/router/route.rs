//! Routing one text: choosing the model, and handing it what the router has loaded.

use code_search::Report;
use plaintext::Warning;

use super::{Router, code};
use crate::ranking::declared::Keywords;
use crate::ranking::evidence::fitting::Sample;
use crate::ranking::evidence::{Input, Model};
use crate::ranking::points::Points;
use crate::ranking::question::{Added, Question};
use crate::{Basis, Error, Hint, Result, Routing, Scoring, Synonyms};

/// Keeps a host's infinite odds from turning every score into NaN.
const MOST_LOG_ODDS: f64 = 50.0;

impl Router {
    /// Ranks the repos that may own `text`, with the [default model](Self::default_scoring).
    ///
    /// ```
    /// # use ownership_router::{Memory, Options, Router};
    /// let registry = r#"{"repos": [{"name": "kiln", "owns": ["firing"]}, {"name": "shop"}]}"#;
    /// let files = Memory::new().with(".repo-orchestrator/registry.json", registry);
    /// let routing = Router::load(files, &Options::new())?.route_default("The firing stopped")?;
    /// assert_eq!(routing.owner().unwrap().name, "kiln");
    /// # Ok::<(), ownership_router::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`route`](Self::route).
    pub fn route_default(&self, text: &str) -> Result<Routing> {
        self.route(text, self.default_scoring())
    }

    /// Ranks the repos that may own `text`: a question, or a whole bug report with its title first.
    ///
    /// Under `evidence` it also names the files to open. [`answer`](Self::answer) goes further.
    ///
    /// ```
    /// # #[cfg(feature = "scan")] {
    /// use ownership_router::{Memory, Options, Router, Scoring};
    ///
    /// let files = Memory::new()
    ///     .with("kiln/damper.py", "def open_damper(): pass")
    ///     .with("shop/cart.py", "def add_item(): pass");
    ///
    /// let routing = Router::load(files, &Options::new())?.route("open_damper hangs", Scoring::Evidence)?;
    /// assert_eq!(routing.owner().unwrap().name, "kiln");
    /// assert_eq!(routing.files[0].to_string(), "kiln/damper.py:1: defines `open_damper`");
    /// # }
    /// # Ok::<(), ownership_router::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `text` is longer than [`Limits::query_bytes`](crate::Limits), if `evidence` needs a stored
    /// table that is damaged, or if the progress callback cancels the building of the index.
    /// [`Error::NoRegistry`] under `points`, which scores only what a registry declares.
    pub fn route(&self, text: &str, scoring: Scoring) -> Result<Routing> {
        self.route_then(text, scoring, |routing, _| routing)
    }

    /// Routes `text`, and calls `then` with the part of it that asks: under `evidence`, its title.
    pub(crate) fn route_then<T>(
        &self,
        text: &str,
        scoring: Scoring,
        then: impl FnOnce(Routing, &Question<'_>) -> T,
    ) -> Result<T> {
        self.options().limits().check_query(text)?;
        let (repos, declared, mut warnings) = (self.repos(), self.declared(), Vec::new());
        let report = (scoring == Scoring::Evidence).then(|| Report::read(text));
        let question = self.question(report.as_ref().map_or(text, Report::title), scoring);
        let mentions = declared.mentions(&question);
        let ((verdict, candidates, files), basis) = match &report {
            Some(report) => self.weigh(text, report, &question, &mut warnings, Model::rank)?,
            None if !self.has_registry() => return Err(Error::NoRegistry),
            None => {
                let keywords =
                    self.snapshot.registry.keywords.get_or_init(|| Keywords::new(declared));
                let divide_only_owns = self.options().divide_only_owns;
                let points = Points { repos, declared, keywords, divide_only_owns };
                let (verdict, candidates) = points.rank(&question, &mentions);
                ((verdict, candidates, Vec::new()), Basis::Registry)
            }
        };
        let kind = question.kind(mentions.len(), verdict);
        #[cfg_attr(not(feature = "owners"), expect(unused_mut))]
        let mut routing = Routing { scoring, kind, verdict, candidates, files, basis, warnings };
        #[cfg(feature = "owners")]
        self.add_owners(&mut routing);
        Ok(then(routing, &question))
    }

    /// The features of `text`, for `cargo xtask fit`.
    #[doc(hidden)]
    pub fn sample(&self, text: &str) -> Result<Sample> {
        let report = Report::read(text);
        let title = self.question(report.title(), Scoring::Evidence);
        Ok(self.weigh(text, &report, &title, &mut Vec::new(), Model::sample)?.0)
    }

    fn question<'a>(&'a self, text: &'a str, scoring: Scoring) -> Question<'a> {
        Question::new(
            text,
            &self.snapshot.expansions.value[usize::from(scoring == Scoring::Evidence)],
        )
    }

    /// Runs the `evidence` model with the source, if there is any.
    fn weigh<T>(
        &self,
        text: &str,
        report: &Report,
        title: &Question<'_>,
        warnings: &mut Vec<Warning>,
        run: impl Fn(&Model, &Input<'_>) -> T,
    ) -> Result<(T, Basis)> {
        let (repos, model, hints) = (self.repos(), self.model()?, self.hints(text, warnings));
        let whole =
            (!report.body().is_empty()).then(|| self.question(&report.text, Scoring::Evidence));
        let whole = whole.as_ref().unwrap_or(title);
        let (code, unsaid) = self.code.get(&self.snapshot.source, repos, self.options())?;
        warnings.extend(unsaid);
        // The built-in tables are too loose for the source, which has most words somewhere.
        let is_the_teams = |added: &&Added<'_>| !Synonyms::is_built_in(&added.by, added.term);
        let synonyms = Vec::from_iter(
            whole.added.iter().filter(is_the_teams).map(|added| (added.term, &*added.by)),
        );
        let found = match code.as_ref().map(|code| code.index.evidence(text, &synonyms)) {
            None | Some(Err(code_search::Error::EmptyText)) => None,
            Some(Ok(found)) => Some(found),
            Some(Err(error)) => {
                warnings.push(code::unused(error)?);
                None
            }
        };
        let source = code.as_deref().zip(found.as_ref());
        let input =
            Input { repos, declared: self.declared(), report, title, whole, hints: &hints, source };
        Ok((run(model, &input), if code.is_some() { Basis::Source } else { Basis::Profiles }))
    }

    fn hints(&self, text: &str, warnings: &mut Vec<Warning>) -> Vec<(usize, Hint)> {
        let mut hints = Vec::new();
        for hint in self.options().signals.iter().flat_map(|signal| signal.hints(text)) {
            let log_odds = hint.log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS);
            match self.id(&hint.repo) {
                Some(repo) if !log_odds.is_nan() => hints.push((repo, Hint { log_odds, ..hint })),
                found => {
                    let cause =
                        found.map_or("no repo has that name", |_| "its odds are not a number");
                    let message = format!("skipped a hint for `{}`: {cause}", hint.repo);
                    warnings.push(Warning::new("bad-hint", "", message));
                }
            }
        }
        hints
    }
}
