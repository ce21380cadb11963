//! Learning from past tickets.
//!
//! The tickets themselves are kept, so that learning one twice counts it once, and so that their table
//! of terms can always be built again.

mod export;
mod git;
mod owners;
mod ticket;

use std::collections::BTreeMap;
use std::fmt;

use code_search::Report;
use foldhash::{HashMap, HashSet};
use plaintext::{Changes, Damage, Disk, FileError, Source, Store, Text, Warning, credentials};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::export::{Export, ExportFormat};
pub use self::git::GitLog;
use self::owners::OwnerNames;
pub use self::ticket::Ticket;
use crate::ranking::evidence::table::{self, Counts};
use crate::ranking::evidence::terms::{self, TERMS};
use crate::registry;
use crate::registry::layout::{HISTORY, TICKETS};
use crate::{Error, Options, Repo, Result};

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
    ///
    /// # Errors
    ///
    /// If the stored tickets are damaged, or cannot be written.
    pub fn run(store: &impl Store, tickets: &[Ticket], options: &Options) -> Result<Self> {
        let Some(shared) = &options.shared_tickets else {
            return Self::run_in(store, || Self::plan(store, tickets, options));
        };
        // Tickets that were learned in this worktree alone stay there, and their table is kept sound.
        if store.exists(TICKETS)? {
            Self::run_in(store, || Self::plan_in(store, None, &[], options))?;
        }
        Self::run_in(shared, || Self::plan(store, tickets, options))
    }

    /// Works out what learning `tickets` would write, and writes nothing.
    ///
    /// In a linked worktree with [`Options::share_tickets`], the changes are to the main worktree.
    ///
    /// # Errors
    ///
    /// If the stored tickets are damaged.
    pub fn plan(source: &impl Source, tickets: &[Ticket], options: &Options) -> Result<Self> {
        Self::plan_in(source, options.shared_tickets.as_ref(), tickets, options)
    }

    fn run_in(store: &impl Store, plan: impl Fn() -> Result<Self>) -> Result<Self> {
        let plan = || {
            let mut learning = plan()?;
            let changes = std::mem::take(&mut learning.changes);
            Ok::<_, Error>((learning, changes))
        };
        store.update(plan).map(|(learning, changes)| Self { changes, ..learning })
    }

    fn plan_in(
        workspace: &dyn Source,
        shared: Option<&Disk>,
        tickets: &[Ticket],
        options: &Options,
    ) -> Result<Self> {
        let (limits, mut warnings) = (options.limits(), Vec::new());
        let repos = repos(workspace, options, &mut warnings)?;
        let mut read = |source: &dyn Source| {
            let file = Text::read(source, TICKETS, limits.data_bytes, &mut warnings)?;
            let mut stored = file.as_ref().map(read_stored).transpose()?.unwrap_or_default();
            // Earlier releases stored tickets as they were given.
            stored
                .iter_mut()
                .for_each(|ticket| ticket.text = credentials::redact(&ticket.text).into());
            Ok::<_, FileError>((file, stored))
        };
        let source = shared.map_or(workspace, |shared| shared as &dyn Source);
        let (file, mut stored) = read(source)?;
        let own = if shared.is_some() { read(workspace)?.1 } else { Vec::new() };
        let (before, owners) = (stored.len(), OwnerNames::new(&repos));
        let mut seen: HashSet<Ticket> = stored.iter().cloned().chain(own).collect();
        let (mut known, mut unusable, mut strangers) = (0, 0, BTreeMap::<&str, usize>::new());
        for Ticket { text, owner } in tickets {
            match owners.repo(owner).map(|repo| Ticket::new(credentials::redact(text.trim()), repo))
            {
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
        let text = render_stored(&stored);
        let redactions = |text: &str| text.matches(credentials::MARK).count();
        if learned > 0
            || file.as_ref().is_some_and(|old| redactions(old.as_str()) < redactions(&text))
        {
            changes.write(TICKETS, file.as_ref().map(Text::bytes), text);
        }
        if !stored.is_empty() {
            changes.extend(table::plan_write(
                source,
                HISTORY,
                table::render(count(&stored, options)?),
                limits,
            )?);
        }
        let (skipped, total) = (tickets.len() - learned - known, seen.len());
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

/// The repos that a router would have.
fn repos(
    workspace: &dyn Source,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Repo>> {
    let stored = registry::read(workspace, options.limits(), warnings)?.map(|file| file.repos);
    #[cfg(feature = "scan")]
    if let Some(current) =
        crate::scan::current::Current::of(workspace, stored.is_some(), options, None, warnings)?
    {
        return Ok(current.repos.clone());
    }
    stored.ok_or(Error::NoRegistry)
}

fn count(tickets: &[Ticket], options: &Options) -> Result<Vec<Counts>> {
    let mut by_repo: HashMap<&str, Vec<&str>> = HashMap::default();
    tickets.iter().for_each(|ticket| by_repo.entry(&ticket.owner).or_default().push(&ticket.text));
    let by_repo: Vec<_> = by_repo.into_iter().collect();
    Ok(options.read.map(&by_repo, |(repo, texts)| {
        let mut sums: HashMap<String, f32> = HashMap::default();
        for terms in texts.iter().map(|text| terms_of(text)) {
            let share = FULL_TICKET / FULL_TICKET.max(terms.len() as f32);
            terms.into_iter().for_each(|term| *sums.entry(term).or_default() += share);
        }
        let each = terms::ticket_weight(texts.len() as u32);
        let weights =
            sums.into_iter().map(|(term, sum)| (term, (sum * each).ceil() as u32)).collect();
        Counts { repo: (*repo).to_owned(), weights, tickets: texts.len() as u32 }
    })?)
}

/// The distinct terms of a ticket, read as a report that is routed is.
fn terms_of(text: &str) -> HashSet<String> {
    let mut all = HashSet::default();
    TERMS.each_code_word(&Report::read(&text.replace(credentials::MARK, "")).text, |word, _, _| {
        all.insert(TERMS.stem(word).into_owned());
    });
    all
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
        let learned = plaintext::count(*learned, "ticket");
        writeln!(f, "Learned {learned} ({known} already known, {skipped} skipped); {total} stored.")
    }
}
