//! Evidence that only the host has.

use std::fmt::Debug;

/// A host's own evidence, such as an alert that is firing or a recent deployment.
///
/// It is weighed under [`Scoring::Evidence`](crate::Scoring::Evidence), and shown as
/// [`EvidenceKind::Host`](crate::EvidenceKind::Host).
///
/// ```
/// use ownership_router::{Hint, Memory, Options, Router, Scoring, Signal};
///
/// #[derive(Debug)]
/// struct Deployments;
///
/// impl Signal for Deployments {
///     fn hints(&self, text: &str) -> Vec<Hint> {
///         let hint = Hint::new("shop", 2.0, "deployed an hour ago");
///         if text.contains("since today") { vec![hint] } else { vec![] }
///     }
/// }
///
/// let registry = r#"{"repos": [{"name": "kiln"}, {"name": "shop"}]}"#;
/// let files = Memory::new().with(".repo-orchestrator/registry.json", registry);
/// let router = Router::load(files, &Options::new().signal(Deployments))?;
/// assert_eq!(router.route("Slow since today", Scoring::Evidence)?.candidates[0].name, "shop");
/// # Ok::<(), ownership_router::Error>(())
/// ```
pub trait Signal: Debug + Send + Sync {
    /// What speaks for or against any repos as the owner of `text`.
    fn hints(&self, text: &str) -> Vec<Hint>;
}

/// One piece of a [`Signal`]'s evidence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// The repo's name.
    pub repo: String,
    /// The natural log odds to add: 0.7 doubles the repo's odds, 5 outweighs most other evidence, and
    /// a negative number counts against it.
    pub log_odds: f64,
    /// The reason, for a reader.
    pub why: String,
}

impl Hint {
    /// A hint for the repo with this name.
    pub fn new(repo: impl Into<String>, log_odds: f64, why: impl Into<String>) -> Self {
        Self { repo: repo.into(), log_odds, why: why.into() }
    }
}
