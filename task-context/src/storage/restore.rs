//! Bringing back what was damaged or deleted, from the local backup or the repository's copy.

use std::fmt;

use plaintext::{Changes, Text, Warning};
use serde::Serialize;

use super::repository::worktree_id;
use super::{Scope, backup, files};
use crate::model::attribution::same_key;
use crate::model::tasks::{Place, slot};
use crate::{Context, Error, Result, remedy};

/// What [`Tracker::restore`](crate::Tracker::restore) did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Restored {
    /// The context that is back.
    pub context: Context,
    /// The files that changed: none if the context was the last good version already.
    pub written: Vec<String>,
    /// Where the replaced content is kept.
    pub replaced: Option<String>,
    #[serde(skip)]
    path: String,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Restored {
    /// Names the deleted tasks that only a switch brings back, if there was nothing to restore.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.written.is_empty() {
            return writeln!(f, "{} is the last good version already", self.path);
        }
        let time = plaintext::one_line(self.context.last_updated.as_deref().unwrap_or("unknown"));
        writeln!(f, "Restored {} as of {time}", self.written.join(", "))?;
        self.replaced.iter().try_for_each(|path| writeln!(f, "What it held is kept in {path}"))
    }
}

impl Scope {
    /// The last version that we wrote of the file at `place`.
    pub(crate) fn last_good(&self, place: &Place) -> Result<(Text, Context)> {
        let (source, options) = (&*self.source, &self.options);
        let local =
            || files::read(source, &backup::last_good_path(place), options, &mut Vec::new());
        let copied = || match self.repository.as_ref().and_then(|it| it.own_copy(source, options)) {
            Some(copy) => copy.read(&files::path_of(place), options),
            None => Ok(None),
        };
        let parsed = |text: Result<Option<Text>>| {
            let text = text?.ok_or(Error::NoBackup)?;
            files::context_in(&text, options).map(|context| (text, context))
        };
        parsed(local()).or_else(|error| parsed(copied()).or(Err(error)))
    }

    /// Whether the context file is gone, and a restore would bring it back.
    pub(crate) fn is_deleted(&self) -> bool {
        !self.source.exists(files::CONTEXT).unwrap_or(true) && self.last_good(&None).is_ok()
    }

    /// The unfinished tasks of cleaned and removed worktrees. `id` is that of this one.
    pub(crate) fn orphans(&self, id: &str) -> Vec<String> {
        // They are only advice, which must not make a call fail.
        let found = self.repository.as_ref().map(|it| it.orphans(&*self.source, id, &self.options));
        found.and_then(Result::ok).unwrap_or_default()
    }

    /// An empty context. If there was one before, its last version stays, and its blocker ids stay used.
    pub(crate) fn start_anew(
        &self,
        changes: &mut Changes,
        warnings: &mut Vec<Warning>,
    ) -> Result<Context> {
        let mut context = Context::new();
        if let Ok((text, deleted)) = self.last_good(&None) {
            context.ledger.last_blocker = deleted.last_blocker();
            let path = backup::keep(&*self.source, "deleted", text.bytes(), changes)?;
            let message =
                format!("it had been deleted, and starts anew; its last version is kept in {path}");
            warnings.push(Warning::new("context-deleted", files::CONTEXT, message));
        }
        Ok(context)
    }

    /// Plans to restore the context file, or the file that last held the named task, and every
    /// other file that is missing.
    pub(crate) fn restore(&self) -> Result<(Restored, Changes)> {
        let source = &*self.source;
        let orphans = || self.orphans(&worktree_id(source, &self.options).unwrap_or_default());
        let place = match self.selector.key() {
            Some(key) => {
                let held =
                    |place: &Place| self.last_good(place).is_ok_and(|good| good.1.holds(key));
                let place = [None, Some(slot(key))].into_iter().find(held);
                place.ok_or_else(|| match orphans().iter().any(|it| same_key(it, key)) {
                    true => Error::Orphaned { key: key.to_owned() },
                    false => Error::NotResumable { key: key.to_owned() },
                })?
            }
            None => None,
        };
        let path = files::path_of(&place);
        let (good, context) = self.last_good(&place)?;
        let present = source.read(&path, self.options.limits().data_bytes)?;
        let mut changes = self.missing_besides(&path)?;
        let replaced = present
            .as_deref()
            .filter(|present| !present.is_empty() && *present != good.bytes())
            .map(|present| backup::keep(source, "replaced", present, &mut changes))
            .transpose()?;
        changes.are_copies_of(&path);
        changes.write(&path, present.as_deref(), good.bytes());

        let mut all = self.ignore_rule_for(&changes)?;
        all.extend(changes);
        let (context, written) = (context.unlabelled().redacted(), files::named(&all));
        let warnings = Vec::from_iter(written.is_empty().then(orphans).and_then(left_unfinished));
        Ok((Restored { context, written, replaced, path, warnings }, all))
    }

    /// Plans to write the files that the repository's copy has and the checkout lacks.
    fn missing_besides(&self, restored: &str) -> Result<Changes> {
        let (source, options, mut changes) = (&*self.source, &self.options, Changes::new());
        let Some(copy) = self.repository.as_ref().and_then(|it| it.own_copy(source, options))
        else {
            return Ok(changes);
        };
        // The context is listed first, and must come after the archive that it counts on.
        for path in copy.paths()?.iter().rev().filter(|path| *path != restored) {
            if !source.exists(path)?
                && let Some(text) = copy.read(path, options)?
            {
                changes.write(path, None, text.bytes());
            }
        }
        Ok(changes)
    }
}

/// Says that the context file [is deleted](Scope::is_deleted).
pub(crate) fn deleted() -> Warning {
    Warning::new("context-deleted", files::CONTEXT, "it has been deleted")
        .remedied_by(remedy::RESTORE)
}

/// Names the [orphans](Scope::orphans), if there are any.
pub(crate) fn left_unfinished(keys: Vec<String>) -> Option<Warning> {
    let message = format!("left unfinished when their files were deleted: {}", keys.join(", "));
    let warning = Warning::new("tasks-deleted", files::DIR, message).remedied_by(remedy::SWITCH);
    (!keys.is_empty()).then_some(warning)
}
