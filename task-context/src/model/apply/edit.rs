//! Setting fields by hand.

use std::collections::HashSet;

use super::Applied;
use crate::model::attribution::RENAMED;
use crate::{Edit, Error, Result, Step};

impl Applied<'_> {
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<()> {
        type Field = for<'s> fn(&'s mut Applied<'_>) -> Result<&'s mut String>;
        let texts: [(_, _, Field); 6] = [
            ("key", &edit.key, |this| Ok(&mut this.task()?.key)),
            ("title", &edit.title, |this| Ok(&mut this.task()?.title)),
            ("step name", &edit.step_name, |this| Ok(&mut this.step()?.name)),
            ("description", &edit.description, |this| Ok(&mut this.task()?.description)),
            ("phase note", &edit.phase_note, |this| Ok(&mut this.task()?.phase_note)),
            ("step notes", &edit.step_notes, |this| Ok(&mut this.step()?.notes)),
        ];
        for name in [&edit.key, &edit.title, &edit.step_name].into_iter().flatten() {
            self.required("a key, title or step name", name)?;
        }
        if let Some(new) = &edit.key {
            let (new, old) = (self.key(new)?, self.task()?.name().to_owned());
            if new != old {
                let task = self.task()?;
                task.key.clone_from(&new);
                task.write_key_as_id();
                self.note(format!("{RENAMED}{old} -> {new}"));
            }
        }
        let mut changed = Vec::new();
        for (label, text, field) in texts {
            if let Some(text) = text {
                *field(self)? = self.text(text)?;
                changed.push(label.to_owned());
            }
        }
        changed.extend(self.edit_steps(edit)?.into_iter().map(str::to_owned));
        changed.extend(self.edit_blocker(edit)?);
        if changed.is_empty() {
            return Err(Error::Invalid { what: "an update", expected: "given a field to set" });
        }
        self.note(format!("Updated: {}", changed.join(", ")));
        Ok(())
    }

    fn edit_steps(&mut self, edit: &Edit) -> Result<Vec<&'static str>> {
        let mut changed = Vec::new();
        if edit.pending.is_some() || !edit.add_pending.is_empty() {
            self.task()?;
            let pending = edit.pending.as_ref().unwrap_or(&self.context.progress.steps_pending);
            let pending = [self.names(pending)?, self.names(&edit.add_pending)?].concat();
            let reopened: HashSet<_> = pending.iter().collect();
            self.context.progress.steps_completed.retain(|name| !reopened.contains(name));
            self.context.progress.steps_pending = pending;
            changed.push("pending steps");
        }
        if let Some(completed) = &edit.completed {
            self.task()?;
            let completed = self.names(completed)?;
            let closed = self.context.current_step.take_if(|step| completed.contains(&step.name));
            closed.iter().filter_map(Step::closing_note).for_each(|kept| self.note(kept));
            self.context.progress.steps_completed = completed;
            changed.push("completed steps");
        }
        self.context.settle_steps();
        Ok(changed)
    }

    fn edit_blocker(&mut self, edit: &Edit) -> Result<Option<String>> {
        if edit.severity.is_none() && edit.resolution.is_none() {
            return Ok(None);
        }
        let unnamed =
            Error::Invalid { what: "a severity or resolution", expected: "given a blocker" };
        let position = self.context.find_blocker(edit.blocker.as_ref().ok_or(unnamed)?)?;
        let resolution = edit.resolution.as_ref().map(|text| self.text(text)).transpose()?;
        let blocker = &mut self.context.blockers[position];
        blocker.severity = edit.severity.unwrap_or(blocker.severity);
        blocker.resolution = resolution.unwrap_or_else(|| blocker.resolution.clone());
        Ok(Some(blocker.id.clone()))
    }
}
