use ownership_router::{Answer, Impact, Owners, Ownership};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Result, Tool};

/// The `route` tool: who owns something, and what depends on it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Route {
    /// A question or report
    pub question: Option<String>,
    /// A repo, endpoint, event or table whose dependents to list
    pub impact: Option<String>,
    /// Files whose owners to list
    pub paths: Vec<String>,
}

/// The output of [`Route`]: one part for each part of the input.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Routed {
    /// Who owns the question.
    pub answer: Option<Answer>,
    /// What depends on the name.
    pub impact: Option<Impact>,
    /// Who owns each path.
    pub paths: Vec<Ownership>,
}

impl Route {
    /// Asks who owns a question or ticket. For the other parts, set the fields of the default.
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: Some(question.into()), ..Self::default() }
    }
}

impl Spec for Route {
    const DESCRIPTION: &str =
        "Find the repo, team and files for a bug or question, or what a change would affect.";
}

impl Tool for Route {
    const NAME: &str = "route";
    type Output = Routed;

    fn run(self, call: &Call<'_>) -> Result<Routed> {
        if self.question.is_none() && self.impact.is_none() && self.paths.is_empty() {
            return Err(Error::Arguments("give `question`, `impact` or `paths`".into()));
        }
        let mut routed = Routed { answer: None, impact: None, paths: Vec::new() };
        if let Some(question) = &self.question {
            let router = call.router()?;
            let mut answer =
                router.answer(question, call.scoring(&router), call.now.timestamp())?;
            plaintext::Finding::word_all(&mut answer.notices, call.toolbox.wording);
            routed.answer = Some(answer);
        }
        if let Some(name) = &self.impact {
            routed.impact = Some(call.router()?.impact(name)?);
        }
        if !self.paths.is_empty() {
            let (store, mut options) = (call.store(), call.router_options());
            if let Some((root, dir)) = store.as_disk().and_then(plaintext::Disk::git_root) {
                options = options.git_root(root, &dir);
            }
            routed.paths = Owners::load(store, &options)?.of_each(&self.paths)?;
        }
        Ok(routed)
    }

    fn text(routed: &Routed, call: &Call<'_>) -> String {
        let answer =
            routed.answer.iter().map(|answer| call.with_warnings(answer, answer.warnings()));
        let impact = routed.impact.iter().map(Impact::to_string);
        let paths = routed.paths.iter().map(|path| call.with_warnings(path, path.warnings()));
        answer.chain(impact).chain(paths).collect::<Vec<_>>().join("\n")
    }
}
