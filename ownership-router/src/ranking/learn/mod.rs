//! Learning from past tickets.
//!
//! The tickets themselves are kept, so that learning one twice counts it once, and so that their table
//! of terms can always be built again.

mod git;
mod ticket;

use std::collections::BTreeMap;
use std::fmt;

use foldhash::{HashMap, HashSet};
use plaintext::{Changes, Damage, FileError, Source, Store, Text, Warning, path, words};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::git::{Commit, GitLog};
pub use self::ticket::Ticket;
use crate::ranking::evidence::table::{self, Counts};
use crate::ranking::evidence::terms::{self, MENTION};
use crate::registry::layout::{HISTORY, TICKETS};
use crate::registry::{self, discovery};
use crate::{Error, Options, Repo, Result};

/// The mentions that a term of a repo's first ticket counts for: people ask as people asked before.
const FIRST_TICKET: f32 = 3.5;
/// Past this many tickets each weighs less, so that a busy repo does not come to own every word.
const MANY_TICKETS: f32 = 10.0;
/// A long ticket's terms weigh less each, as if it had this many.
const FULL_TICKET: f32 = 20.0;

/// The result of learning from tickets.
///
/// ```
/// # use ownership_router::{Learning, Memory, Options, Router, Scoring, Ticket};
/// # let registry = r#"{"repos": [{"name": "orders"}, {"name": "mailer"}]}"#;
/// # let workspace = Memory::new().with(".repo-orchestrator/registry.json", registry);
/// let tickets = [Ticket::new("The receipt lands in spam", "mailer")];
/// Learning::run(&workspace, &tickets, &Options::new())?;
///
/// let routing = Router::load(workspace, &Options::new())?.route("spam again", Scoring::Evidence)?;
/// assert_eq!(routing.candidates[0].name, "mailer");
/// # Ok::<(), ownership_router::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Learning {
    /// How many tickets were new.
    pub learned: usize,
    /// How many had been learned before.
    pub known: usize,
    /// How many were empty or too long, or had an owner that is not registered.
    pub skipped: usize,
    /// How many are stored now.
    pub total: usize,
    #[serde(skip)]
    changes: Changes,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Learning {
    /// Learns `tickets`, under the store's lock.
    pub fn run(store: &impl Store, tickets: &[Ticket], options: &Options) -> Result<Self> {
        let plan = || {
            let mut learning = Self::plan(store, tickets, options)?;
            let changes = std::mem::take(&mut learning.changes);
            Ok::<_, Error>((learning, changes))
        };
        store.update(plan).map(|(learning, changes)| Self { changes, ..learning })
    }

    /// Works out what learning `tickets` would write, and writes nothing.
    pub fn plan(source: &impl Source, tickets: &[Ticket], options: &Options) -> Result<Self> {
        let (limits, mut warnings) = (options.limits(), Vec::new());
        let repos = registry::read(source, limits, &mut warnings)?.ok_or(Error::NoRegistry)?.repos;
        let file = Text::read(source, TICKETS, limits.data_bytes, &mut warnings)?;
        let mut stored = file.as_ref().map(read_stored).transpose()?.unwrap_or_default();
        let (before, owners) = (stored.len(), owners(&repos));
        let mut seen: HashSet<Ticket> = stored.iter().cloned().collect();
        let (mut known, mut unusable, mut strangers) = (0, 0, BTreeMap::<&str, usize>::new());
        for Ticket { text, owner } in tickets {
            let found = |name: &str| owners.get(name).copied().flatten();
            let as_folder = || found(&path::normalize(&words::fold(owner)).ok()?);
            let repo = found(&words::fold(owner))
                .or_else(as_folder)
                .or_else(|| found(&discovery::slug(owner)));
            match repo.map(|repo| Ticket::new(text.trim(), repo)) {
                _ if text.trim().is_empty() || limits.check_query(text).is_err() => unusable += 1,
                Some(ticket) if seen.insert(ticket.clone()) => stored.push(ticket),
                Some(_) => known += 1,
                None => *strangers.entry(owner).or_default() += 1,
            }
        }
        for (owner, count) in strangers {
            let message = format!(
                "skipped {count} of the tickets: their owner `{owner}` is neither a registered repo nor the team of just one"
            );
            warnings.push(Warning::new("unknown-owner", "", message));
        }
        if unusable > 0 {
            let limit = limits.query_bytes;
            let message = format!(
                "skipped {unusable} of the tickets: they are empty, or longer than {limit} bytes"
            );
            warnings.push(Warning::new("bad-ticket", "", message));
        }
        let (learned, mut changes) = (stored.len() - before, Changes::new());
        if learned > 0 {
            changes.write(TICKETS, file.as_ref().map(Text::bytes), render_stored(&stored));
        }
        if !stored.is_empty() {
            changes.extend(table::plan_write(
                source,
                HISTORY,
                table::render(count(&stored, options)?),
                limits,
            )?);
        }
        let (skipped, total) = (tickets.len() - learned - known, stored.len());
        Ok(Self { learned, known, skipped, total, changes, warnings })
    }

    /// The writes, which [`run`](Self::run) has made and [`plan`](Self::plan) leaves to [`Store::apply`].
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// The problems that were passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// The repo that each name, folder and team stands for. A team with several stands for none.
fn owners(repos: &[Repo]) -> HashMap<String, Option<&str>> {
    let mut owners = HashMap::default();
    for repo in repos {
        for team in repo.teams() {
            owners
                .entry(words::fold(team).into_owned())
                .and_modify(|one| *one = None)
                .or_insert(Some(&*repo.name));
        }
    }
    for repo in repos {
        let folder = words::fold(&repo.folder().unwrap_or_default()).into_owned();
        owners.extend(
            [path::file_name(&folder), &folder].map(|key| (key.to_owned(), Some(&*repo.name))),
        );
    }
    owners
        .extend(repos.iter().map(|repo| (words::fold(&repo.name).into_owned(), Some(&*repo.name))));
    owners.remove("");
    owners
}

fn count(tickets: &[Ticket], options: &Options) -> Result<Vec<Counts>> {
    let mut by_repo: HashMap<&str, Vec<&str>> = HashMap::default();
    tickets.iter().for_each(|ticket| by_repo.entry(&ticket.owner).or_default().push(&ticket.text));
    let by_repo: Vec<_> = by_repo.into_iter().collect();
    Ok(options.read.map(&by_repo, |(repo, texts)| {
        let mut sums: HashMap<String, f32> = HashMap::default();
        for terms in texts.iter().map(|text| terms::of(text)) {
            let share = FULL_TICKET / FULL_TICKET.max(terms.len() as f32);
            terms.into_iter().for_each(|term| *sums.entry(term).or_default() += share);
        }
        let each = MENTION as f32 * FIRST_TICKET / (1.0 + texts.len() as f32 / MANY_TICKETS).sqrt();
        let weights =
            sums.into_iter().map(|(term, sum)| (term, (sum * each).ceil() as u32)).collect();
        Counts { repo: (*repo).to_owned(), weights, tickets: texts.len() as u32 }
    })?)
}

/// Our own file, unlike one that is given to us, must be sound throughout: it is about to be replaced.
fn read_stored(file: &Text) -> Result<Vec<Ticket>, FileError> {
    file.refuse_conflict_markers()?;
    let damaged = |damage| FileError::damaged(TICKETS, damage);
    let (mut tickets, mut is_empty) = (Vec::new(), true);
    for (text, line) in file.as_str().lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let syntax = |column, message| damaged(Damage::Syntax { line, column, message });
        let value: Value = serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => damaged(Damage::CutShort),
            false => syntax(error.column(), "the line is not JSON".to_owned()),
        })?;
        if std::mem::take(&mut is_empty) && value.get("version").is_some() {
            registry::refuse_newer_version(TICKETS, &value)?;
        } else {
            tickets.push(
                Ticket::read(&value)
                    .map_err(|problem| syntax(1, format!("the ticket {problem}")))?,
            );
        }
    }
    if is_empty { Err(damaged(Damage::Empty)) } else { Ok(tickets) }
}

fn render_stored(tickets: &[Ticket]) -> String {
    let lines =
        [json!({"version": 1})].into_iter().chain(tickets.iter().map(|ticket| json!(ticket)));
    lines.map(|line| format!("{line}\n")).collect()
}

impl fmt::Display for Learning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { learned, known, skipped, total, .. } = self;
        let plural = if *learned == 1 { "" } else { "s" };
        writeln!(
            f,
            "Learned {learned} ticket{plural} ({known} already known, {skipped} skipped); {total} stored."
        )
    }
}
