//! Which of a worktree's open tasks were started there.
//!
//! The list is in the folder that git ignores. So a task that came with a commit is not on it, and it
//! goes when the worktree does.

use std::hash::{BuildHasher, RandomState};

use plaintext::{Changes, Source, json};
use serde_json::{Value, json};

use super::Repository;
use crate::model::attribution::same_key;
use crate::model::format;
use crate::model::tasks::Tasks;
use crate::storage::checkout::Checkout;
use crate::storage::{Scope, backup, files};
use crate::{Error, Event, Options, Result};

pub(super) const PATH: &str = ".orienteer/task/worktree.json";

/// The content of a worktree's list.
pub(crate) struct Claims {
    /// Tells this worktree from an earlier one in the same folder.
    pub(crate) id: String,
    keys: Vec<String>,
}

impl Claims {
    pub(crate) fn read(source: &dyn Source, tasks: &Tasks, options: &Options) -> Self {
        let file = stored(source, options);
        let keys = match &file {
            Some(file) => json::strings(&file["claims"]).map(Into::into).collect(),
            // Whoever wrote here without keeping the list, such as the first release, worked here.
            None if source.exists(&backup::last_good_path(&None)).unwrap_or(false) => {
                tasks.open_keys()
            }
            None => Vec::new(),
        };
        Self { id: file.as_ref().and_then(id_in).unwrap_or_else(random_id), keys }
    }

    /// Those of a checkout that starts anew. The copy under its old id then stays as it is.
    pub(crate) fn new() -> Self {
        Self { id: random_id(), keys: Vec::new() }
    }

    /// Plans to claim the key that `event` opens, unless another worktree has it.
    pub(crate) fn take(
        &mut self,
        scope: &Scope,
        tasks: &Tasks,
        event: &Event,
        changes: &mut Changes,
    ) -> Result<()> {
        let Some(repository) = &scope.repository else { return Ok(()) };
        let is_new =
            |key: &&str| matches!(event, Event::StartTask(_)) || tasks.place_of(key).is_none();
        if let Some(key) = event.opens().filter(is_new) {
            if !matches!(event, Event::StartTask(task) if task.force) {
                repository.refuse_claimed(key, &scope.options)?;
            }
            if !self.has(key) {
                self.keys.push(key.to_owned());
            }
        }
        self.save(&*scope.source, changes)
    }

    /// Plans to drop the keys that are no longer open.
    pub(crate) fn release_closed(
        &mut self,
        source: &dyn Source,
        tasks: &Tasks,
        changes: &mut Changes,
    ) -> Result<()> {
        self.keys.retain(|key| tasks.place_of(key).is_some());
        self.save(source, changes)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|claimed| same_key(claimed, key))
    }

    fn save(&self, source: &dyn Source, changes: &mut Changes) -> Result<()> {
        let file = json!({"$schema": "orienteer-worktree-v1", "id": self.id, "claims": self.keys});
        files::overwrite(source, PATH, json::pretty(&file), changes)
    }
}

impl Repository {
    pub(super) fn refuse_claimed(&self, key: &str, options: &Options) -> Result<()> {
        for other in self.others() {
            // Damage in another worktree is for that one to report.
            let Ok(checkout) = Checkout::read(&*other.source, options, &[], &mut Vec::new()) else {
                continue;
            };
            let tasks = &checkout.tasks;
            if tasks.place_of(key).is_some()
                && Claims::read(&*other.source, tasks, options).has(key)
            {
                return Err(Error::Claimed { key: key.to_owned(), worktree: other.name.clone() });
            }
        }
        Ok(())
    }
}

/// The id of the worktree in `source`, once an update has given it one.
pub(crate) fn worktree_id(source: &dyn Source, options: &Options) -> Option<String> {
    id_in(&stored(source, options)?)
}

fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(PATH))
}

/// A list that cannot be read is made anew: that costs at most a refusal.
fn stored(source: &dyn Source, options: &Options) -> Option<Value> {
    let text = files::read(source, PATH, options, &mut Vec::new()).ok()??;
    Some(format::parse(&text, options).ok()?.into_value())
}

/// The id names a folder, so only one of our own making counts.
fn id_in(file: &Value) -> Option<String> {
    let is_ours = |id: &&str| id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    file["id"].as_str().filter(is_ours).map(str::to_owned)
}
