//! What other worktrees know, and those that are gone.

use std::collections::BTreeMap;

use plaintext::{Source, Warning};

use super::copy::Copied;
use super::{Repository, Worktree, claims};
use crate::model::attribution::{partition, same_key};
use crate::model::tasks::{Tasks, slot};
use crate::model::{notes, recover};
use crate::storage::checkout::Checkout;
use crate::storage::{archive, files, log};
use crate::{Context, Note, Options, Result};

impl Repository {
    /// The labelled notes of every other worktree, and of those that are gone.
    pub(crate) fn notes_elsewhere(
        &self,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Vec<Note>>> {
        let (mut lists, mut newer) = (Vec::new(), Vec::new());
        for other in self.others() {
            let found = other.read(options, warnings, |checkout, warnings| {
                log::lists(&*other.source, &checkout.tasks, options, warnings)
            });
            lists.extend(found.into_iter().flatten());
        }
        for copy in self.copies()? {
            let contexts =
                log::contexts_in(&self.shared, &copy.folder(), |_| true, options, warnings)?;
            newer.extend(contexts.into_iter().map(|context| context.session_notes));
        }
        let archive = self.archive();
        lists.extend(archive::read(&self.shared, &archive, usize::MAX, newer, options, warnings)?);
        Ok(lists)
    }

    /// The unfinished task `key` with its steps, blockers and notes, if its newest state is in the
    /// copy of a worktree that was removed or cleaned. `id` is that of the worktree in `source`.
    pub(crate) fn orphan(
        &self,
        key: &str,
        source: &dyn Source,
        id: &str,
        tasks: &Tasks,
        options: &Options,
    ) -> Result<Option<Context>> {
        let mut found = Vec::new();
        for copy in self.abandoned(id, options)? {
            let mut task = Context::new();
            // A task that was set aside has left its blockers in the context file.
            for path in [files::task_path(&slot(key)), files::CONTEXT.to_owned()] {
                let text = copy.read(&path, options).ok().flatten();
                if let Some(Ok(mut context)) = text.map(|text| files::context_in(&text, options)) {
                    task.absorb(context.take_task(key), options);
                }
            }
            found.extend(Some(task).filter(|task| task.holds(key)));
        }
        let count = |task: &Context| task.ledger.position() + task.session_notes.len() as u64;
        let newest = found.into_iter().max_by_key(|task| (task.updated(options), count(task)));
        let own = tasks.others.get(&slot(key)).map(|other| &other.context);
        let own = own.filter(|own| own.holds(key)).map(|own| own.updated(options));
        let Some(mut task) = newest.filter(|task| own < Some(task.updated(options))) else {
            return Ok(None);
        };

        let mut lists = log::lists(source, tasks, options, &mut Vec::new())?;
        lists.extend(self.notes_elsewhere(options, &mut Vec::new())?);
        let log = notes::union(lists, options);
        let is_logged =
            log.iter().any(|note| note.transition().is_some() && same_key(note.owner(), key));
        if is_logged && recover::from_log(&log, key).is_none() {
            return Ok(None);
        }
        task.session_notes = partition(log, key).0;
        Ok(Some(task))
    }

    /// The keys of the [orphans](Self::orphan) that a switch would bring into `source`.
    pub(crate) fn orphans(
        &self,
        source: &dyn Source,
        id: &str,
        options: &Options,
    ) -> Result<Vec<String>> {
        let mut keys = BTreeMap::new();
        for copy in self.abandoned(id, options)? {
            let contexts =
                log::contexts_in(&self.shared, &copy.folder(), |_| true, options, &mut Vec::new())?;
            let names = contexts.iter().filter_map(Context::name);
            keys.extend(names.map(|key| (slot(key), key.to_owned())));
        }
        let mut found = Vec::new();
        for key in keys.into_values() {
            let tasks = Checkout::read(source, options, &[&key], &mut Vec::new())?.tasks;
            if tasks.place_of(&key).is_none()
                && self.refuse_claimed(&key, options).is_ok()
                && self.orphan(&key, source, id, &tasks, options)?.is_some()
            {
                found.push(key);
            }
        }
        Ok(found)
    }

    /// The copies of the worktrees that were removed or cleaned. `id` is that of this one.
    fn abandoned(&self, id: &str, options: &Options) -> Result<Vec<Copied<'_>>> {
        let others = self.others().into_iter();
        let alive: Vec<_> =
            others.filter_map(|other| claims::worktree_id(&*other.source, options)).collect();
        let mut copies = self.copies()?;
        copies.retain(|copy| copy.id != id && !alive.contains(&copy.id));
        Ok(copies)
    }
}

impl Worktree {
    /// Looks at its tasks. Each problem becomes a warning that names the worktree.
    pub(crate) fn read<T>(
        &self,
        options: &Options,
        warnings: &mut Vec<Warning>,
        look: impl FnOnce(&Checkout<'_>, &mut Vec<Warning>) -> Result<T>,
    ) -> Option<T> {
        let mut found = Vec::new();
        let checkout = Checkout::read(&*self.source, options, &[], &mut found);
        let result = checkout.and_then(|checkout| look(&checkout, &mut found));
        found.extend(result.as_ref().err().map(|error| files::skipped(files::CONTEXT, error)));
        warnings.extend(found.into_iter().map(|mut warning| {
            warning.path = format!("{}/{}", self.name, warning.path);
            warning
        }));
        result.ok()
    }
}
