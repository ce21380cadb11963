//! From an event to the writes that record it.

use jiff::{SignedDuration, Timestamp};
use plaintext::{Changes, Source, Warning, credentials};
use serde::Serialize;

use super::checkout::Checkout;
use super::repository::Claims;
use super::{Scope, files, log, restore, state};
use crate::model::apply::Moment;
use crate::model::attribution::same_key;
use crate::model::context::redact;
use crate::model::tasks::{Selector, Tasks};
use crate::model::{notes, recover};
use crate::{
    Blocker, Context, Error, Event, FeedbackPrompt, Note, Phase, PhaseMismatch, Result, remedy,
};

/// What an event did, or would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Update {
    /// The task's context afterwards.
    pub context: Context,
    /// The notes that were added.
    pub notes: Vec<Note>,
    /// The blocker that was added or resolved.
    pub blocker: Option<Blocker>,
    /// The questions for the user, if a task was completed.
    pub feedback: Option<FeedbackPrompt>,
    /// The difference from `.aid/state.json` that was put right first.
    pub synced: Option<PhaseMismatch>,
    /// The files of `.aid/` that changed.
    pub written: Vec<String>,
    /// Where the file is kept as it was, if this update carried it over from the older shape.
    pub backup: Option<String>,
    /// The keys of the checkout's other open tasks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_open: Vec<String>,
    /// Whether the caller left it to us which task gets a note, a blocker or a phase.
    #[serde(skip)]
    pub(crate) is_unnamed: bool,
    /// How to name a task, in the caller's words.
    #[serde(skip)]
    pub(crate) how_to_name: &'static str,
    /// The phase of `.aid/state.json` before the event.
    #[serde(skip)]
    pub(crate) state: Option<Phase>,
    /// The context's age before the event.
    #[serde(skip)]
    pub(crate) age: Option<SignedDuration>,
    #[serde(skip)]
    pub(crate) changes: Changes,
    #[serde(skip)]
    pub(crate) warnings: Vec<Warning>,
}

impl Update {
    /// Every write, backups included, for [`Store::apply`](crate::Store::apply).
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The task's own file comes after every write that it depends on, so an update that fails
    /// midway has added no note. Each earlier write is harmless alone: readers take a note or task
    /// that is in two files for one, and `state.json` wins.
    pub(crate) fn plan(scope: &Scope, event: &Event, now: Timestamp) -> Result<Self> {
        let (source, options, selector) = (&*scope.source, &scope.options, &scope.selector);
        let mut warnings = Vec::new();
        let wanted: Vec<_> = selector.key().into_iter().chain(event.opens()).collect();
        let mut checkout = Checkout::load(source, options, &wanted, &mut warnings)?;
        // What an interrupted update left is put right first, so that this one is as safe to interrupt.
        let mut contexts = Changes::new();
        checkout.save(None, &mut contexts)?;

        let selected = match event {
            Event::StartTask(_) | Event::Switch(_) => None,
            _ => checkout.tasks.select(selector)?,
        };
        let is_new = selected.is_none() && !checkout.has_context_file();
        let mut claims = scope.repository.as_ref().map(|_| match is_new {
            true => Claims::new(),
            false => Claims::read(source, &checkout.tasks, options),
        });
        let orphan = orphan_for(event, scope, &checkout.tasks, claims.as_ref())?;
        if is_new {
            if orphan.is_none() && !may_create(source, event)? {
                return Err(Error::NoContext);
            }
            checkout.tasks.main = scope.start_anew(&mut contexts, &mut warnings)?;
            // From now on a restore gives the new context, so say what brings the old tasks back.
            if let Some(claims) = claims.as_ref().filter(|_| scope.is_deleted()) {
                let mut keys = scope.orphans(&claims.id);
                keys.retain(|key| event.opens().is_none_or(|opened| !same_key(opened, key)));
                warnings.extend(restore::left_unfinished(keys));
            }
        }
        match (orphan, event.opens()) {
            (Some(task), Some(key)) => checkout.tasks.adopt(key, task, options),
            (None, Some(key)) if matches!(event, Event::Switch(_)) => {
                recover_from_log(scope, &mut checkout.tasks, key, &mut warnings)?;
            }
            _ => {}
        }
        let mut changes = Changes::new();
        if let Some(claims) = &mut claims {
            claims.take(scope, &checkout.tasks, event, &mut changes)?;
        }

        let age = checkout.tasks.at(&selected).age(now, options);
        let state = state::phase(source, options, &mut warnings);
        let is_shared =
            matches!(event, Event::StartSession | Event::EndSession) && scope.is_shared();
        let (place, mut outcome) =
            checkout.tasks.apply(event, selector, Moment { now, state, is_shared, options })?;
        if outcome.touched {
            if let Event::ChangePhase(phase) = event {
                state::set_phase(source, *phase, now, options, &mut changes)?;
            }
            checkout.save(Some(&place), &mut contexts)?;
            contexts.are_copies_of(files::CONTEXT);
            // The rule comes first, so that the files are never there for git to pick up.
            changes.extend(scope.ignore_rule_for(&contexts)?);
            changes.extend(contexts);
            if let Some(claims) = &mut claims {
                claims.release_closed(source, &checkout.tasks, &mut changes)?;
            }
        } else {
            changes = Changes::new();
        }

        let mut context = checkout.tasks.at(&place).clone();
        // A task that was set aside stays in its file, but is no longer in progress.
        if place.is_some() && checkout.tasks.open().all(|(open, _)| open != place) {
            context.clear_task();
        }
        if let Event::StartTask(task) = event {
            warnings.extend_from_slice(&task.template_warnings);
            warnings.extend(PhaseMismatch::between(context.phase(), state).map(phase_warning));
        }
        if event.texts().into_iter().any(|text| credentials::contains(text)) {
            let message =
                format!("what looks like a credential was stored as {}", credentials::MARK);
            warnings.push(Warning::new("credential", files::path_of(&place), message));
        }
        // These repeat what the file held before, which another tool may have written.
        let repeated = outcome.blocker.iter_mut();
        let repeated = repeated.flat_map(|it| [&mut it.description, &mut it.resolution]);
        outcome.notes.iter_mut().map(|it| &mut it.note).chain(repeated).for_each(redact);
        Ok(Self {
            is_unnamed: matches!(selector, Selector::Unnamed)
                && matches!(event, Event::Note(_) | Event::AddBlocker(_) | Event::ChangePhase(_)),
            context: context.unlabelled().redacted(),
            notes: outcome.notes,
            blocker: outcome.blocker,
            feedback: outcome.completed.map(|task| FeedbackPrompt::after(task.redacted(), options)),
            synced: outcome.synced,
            written: files::named(&changes),
            backup: checkout.older_copy.take().filter(|_| outcome.touched),
            also_open: checkout.tasks.open_beside(&place),
            how_to_name: remedy::NAME_TASK.worded(options.wording),
            state,
            age,
            changes,
            warnings,
        })
    }
}

/// The task that `event` starts or switches to, if a worktree that is gone has left it unfinished.
fn orphan_for(
    event: &Event,
    scope: &Scope,
    tasks: &Tasks,
    claims: Option<&Claims>,
) -> Result<Option<Context>> {
    let is_wanted = |key: &&str| !matches!(event, Event::Edit(_)) && tasks.place_of(key).is_none();
    match (&scope.repository, claims, event.opens().filter(is_wanted)) {
        (Some(repository), Some(claims), Some(key)) => {
            repository.orphan(key, &*scope.source, &claims.id, tasks, &scope.options)
        }
        _ => Ok(None),
    }
}

/// The first release kept only a note of a task that it set aside, and that may be archived by now.
fn recover_from_log(
    scope: &Scope,
    tasks: &mut Tasks,
    key: &str,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    if tasks.main.holds(key) || tasks.other(key).context.holds(key) {
        return Ok(());
    }
    let lists = log::lists(&*scope.source, tasks, &scope.options, warnings)?;
    if let Some(work) = recover::from_log(&notes::union(lists, &scope.options), key) {
        tasks.other(key).context.absorb(work, &scope.options);
    }
    Ok(())
}

fn phase_warning(PhaseMismatch { context, state }: PhaseMismatch) -> Warning {
    let message = format!("its phase {state} will replace the task's {context}");
    Warning::new("phase-mismatch", files::STATE, message).remedied_by(remedy::SET_PHASE)
}

/// Only a new task brings `.aid/` into being, and opening or closing a session creates nothing.
fn may_create(source: &dyn Source, event: &Event) -> Result<bool> {
    Ok(match event {
        Event::StartTask(_) => true,
        Event::StartSession | Event::EndSession | Event::Choose(_) => false,
        _ => source.list("")?.iter().any(|entry| entry.name == files::DIR && entry.is_dir()),
    })
}
