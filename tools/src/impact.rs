//! The `impact` tool, which joins the code's users and tests with their owners and notes.

use std::fmt;

use code_search::Change;
use knowledge_index::Query;
use ownership_router::Dependent;
use plaintext::{Warning, one_line};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Result, Tool};

/// The most teams, and the most notes, in plain text.
const SHOWN: usize = 5;

/// The `impact` tool: what a change touches.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Impact {
    /// Default: the uncommitted change
    pub paths: Vec<String>,
    /// A revision
    pub since: Option<String>,
    /// The most results in each list. The default is 10.
    #[schemars(description = "")]
    pub limit: Option<usize>,
}

/// The output of [`Impact`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Affected {
    /// The changed files, their users, their tests and their companions.
    #[serde(flatten)]
    pub code: code_search::Impact,
    /// Who owns the changed files, and then who owns their users.
    pub owners: Vec<Team>,
    /// The notes about the changed files.
    pub notes: Vec<AffectedNote>,
    /// The endpoints and events that the change touches, with the repos that depend on them.
    pub repos: Vec<Dependent>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// An owner of some files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Team {
    /// As its source writes it.
    pub name: String,
    /// Its files.
    pub paths: Vec<String>,
    /// The first of them, and the rule that says so.
    pub why: String,
}

/// A note about a changed file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AffectedNote {
    /// Relative to the knowledge folder.
    pub path: String,
    /// What it says, and the file that it is about.
    pub why: String,
}

impl Impact {
    /// The impact of all that these files and folders hold. The default is of the uncommitted change.
    pub fn of(paths: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Affected {
    /// Why owners or notes are missing, if their files could not be read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn add_owners(&mut self, call: &Call<'_>) -> Result<()> {
        let (router, code) = (call.router()?, &self.code);
        let users = code.users.iter().map(|user| &user.reference.path);
        for file in router.owners_of(code.changed.iter().chain(users))? {
            for name in &file.owners {
                match self.owners.iter_mut().find(|team| team.name == *name) {
                    Some(team) if team.paths.contains(&file.path) => {}
                    Some(team) => team.paths.push(file.path.clone()),
                    None => {
                        let rule = file.decided_by.iter().find(|rule| rule.owners.contains(name));
                        let rule = rule.map_or(String::new(), |rule| format!(", by {rule}"));
                        let why = format!("owns {}{rule}", file.path);
                        self.owners.push(Team {
                            name: name.clone(),
                            paths: vec![file.path.clone()],
                            why,
                        });
                    }
                }
            }
        }
        self.repos = router.dependents_of(&code.changed);
        self.repos.retain(|it| it.line.is_none_or(|line| code.touches(&it.path, line)));
        Ok(())
    }

    fn add_notes(&mut self, limit: usize, call: &Call<'_>) -> Result<()> {
        let index = call.notes()?;
        for note in index.find(Query::about(&self.code.changed))?.files().take(limit) {
            let (path, line) = (note.path().to_owned(), note.to_string());
            let why =
                line.strip_prefix(&path).unwrap_or(&line).trim_start_matches([' ', '—']).to_owned();
            self.notes.push(AffectedNote { path, why });
        }
        Ok(())
    }
}

impl Spec for Impact {
    const DESCRIPTION: &str =
        "After editing: the callers, the tests to run, forgotten files, owners and notes.";
}

impl Tool for Impact {
    const NAME: &str = "impact";
    type Output = Affected;

    fn run(self, call: &Call<'_>) -> Result<Affected> {
        let change = match (&self.paths[..], self.since.filter(|it| !it.trim().is_empty())) {
            ([], None) => Change::Uncommitted,
            ([], Some(revision)) => Change::Since(revision),
            (paths, None) => Change::Paths(paths.iter().map(|it| call.path_inside(it)).collect()),
            _ => return Err(Error::Arguments("give `paths` or `since`, not both".into())),
        };
        let limit = self.limit.unwrap_or(10);
        let code = call.code()?.impact(&change, limit)?;
        let (owners, notes, repos, warnings) = Default::default();
        let mut affected = Affected { code, owners, notes, repos, warnings };
        if affected.code.changed.is_empty() {
            return Ok(affected);
        }
        let parts =
            [("owners", affected.add_owners(call)), ("notes", affected.add_notes(limit, call))];
        for (part, error) in
            parts.into_iter().filter_map(|(part, result)| Some((part, result.err()?)))
        {
            let message = format!("the {part} are left out: {}", call.explain(&error));
            affected
                .warnings
                .extend((!error.is_absence()).then(|| Warning::new("unavailable", "", message)));
        }
        affected.owners.truncate(limit);
        Ok(affected)
    }

    fn text(affected: &Affected, call: &Call<'_>) -> String {
        call.with_warnings(affected, affected.warnings())
    }
}

impl fmt::Display for Affected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code.fmt(f)?;
        let owners = self.owners.iter().map(|team| format!("{}: {}", team.name, team.why));
        let notes = self.notes.iter().map(|note| format!("{}: {}", note.path, note.why));
        for (heading, lines) in [
            ("Other repos depend on", Vec::from_iter(self.repos.iter().map(Dependent::to_string))),
            ("Owners", owners.take(SHOWN).collect()),
            ("Notes", notes.take(SHOWN).collect()),
        ] {
            lines.first().iter().try_for_each(|_| writeln!(f, "{heading}:"))?;
            lines.iter().try_for_each(|line| writeln!(f, "  {}", one_line(line)))?;
        }
        Ok(())
    }
}
