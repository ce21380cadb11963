use code_search::References;
use ownership_router::{Answer, Impact, Owners, Ownership, Scoring};
use plaintext::FileError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Affected, Error, Result, Tool};

/// The `route` tool: who owns something, and what depends on it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Route {
    /// A question or report
    pub question: Option<String>,
    /// A repo, endpoint, event or name whose dependents to list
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
    /// The same, if the name is a file's or a folder's and no repo's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affected: Option<Affected>,
    /// The same, if it is a name in the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub references: Option<References>,
    /// Who owns each path.
    pub paths: Vec<Ownership>,
}

impl Route {
    /// Asks who owns a question or ticket. For the other parts, set the fields of the default.
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: Some(question.into()), ..Self::default() }
    }
}

impl Routed {
    /// What the registry does not know is handed on to the source.
    fn add_impact(&mut self, name: &str, call: &Call<'_>) -> Result<()> {
        let unknown = match call.router()?.impact(name) {
            Err(unknown @ ownership_router::Error::UnknownName { .. }) => unknown,
            impact => {
                self.impact = Some(impact?);
                return Ok(());
            }
        };
        match super::Impact::of([name]).run(call) {
            Err(Error::Code(code_search::Error::NotInScope { .. })) => {
                let found = call.code()?.refs(name)?;
                if found.definitions.is_empty() && found.uses.is_empty() {
                    return Err(unknown.into());
                }
                self.references = Some(found);
            }
            Err(Error::Code(code_search::Error::File(FileError::OutsideRoot { .. }))) => {
                return Err(unknown.into());
            }
            affected => self.affected = Some(affected?),
        }
        Ok(())
    }
}

impl Spec for Route {
    const DESCRIPTION: &str =
        "Find the repo and team that own a bug, question or path, or what depends on something.";
}

impl Tool for Route {
    const NAME: &str = "route";
    type Output = Routed;

    fn run(self, call: &Call<'_>) -> Result<Routed> {
        if self.question.is_none() && self.impact.is_none() && self.paths.is_empty() {
            return Err(Error::Arguments("give `question`, `impact` or `paths`".into()));
        }
        let mut routed = Routed {
            answer: None,
            impact: None,
            affected: None,
            references: None,
            paths: Vec::new(),
        };
        if let Some(question) = &self.question {
            let router = call.router()?;
            let scoring = call.scoring(&router);
            let router = if scoring == Scoring::Points {
                router
            } else {
                router.with_code(call.code()?.clone())
            };
            let mut answer = router.answer(question, scoring, call.now.timestamp())?;
            plaintext::Finding::word_all(&mut answer.notices, call.toolbox.wording);
            routed.answer = Some(answer);
        }
        if let Some(name) = &self.impact {
            routed.add_impact(name, call)?;
        }
        if !self.paths.is_empty() {
            let paths = Vec::from_iter(self.paths.iter().map(|path| call.path_inside(path)));
            routed.paths = Owners::load(call.store(), &call.router_options())?.of_each(&paths)?;
        }
        Ok(routed)
    }

    fn text(routed: &Routed, call: &Call<'_>) -> String {
        let answer =
            routed.answer.iter().map(|answer| call.with_warnings(answer, answer.warnings()));
        let affected = routed.affected.iter().map(|it| call.with_warnings(it, it.warnings()));
        let references = routed.references.iter().map(References::to_string);
        let impact = routed.impact.iter().map(Impact::to_string).chain(affected).chain(references);
        let paths = routed.paths.iter().map(|path| call.with_warnings(path, path.warnings()));
        answer.chain(impact).chain(paths).collect::<Vec<_>>().join("\n")
    }
}
