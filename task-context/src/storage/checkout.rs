//! Loading and saving the tasks of one checkout.
//!
//! `.aid/context.json` holds the current task. Each other has a file of the same format in
//! `.aid/tasks/`, and a marker in `.aid/tasks/open/` while it is open. A task's file is emptied and
//! never removed, because git runs no merge driver on a file that one side has deleted.

use std::collections::{BTreeMap, BTreeSet};

use plaintext::{Changes, Source, Text, Warning, path};

use super::{archive, backup, files};
use crate::model::format;
use crate::model::tasks::{Other, Place, Tasks, slot};
use crate::{Context, Error, Options, Result, Task};

const ATTRIBUTES: &str = ".aid/tasks/.gitattributes";

/// The tasks of a checkout, and the files that they were read from.
pub(crate) struct Checkout<'a> {
    pub(crate) tasks: Tasks,
    /// Where the context file is kept as it was, once a save has carried it over from the older shape.
    pub(crate) older_copy: Option<String>,
    source: &'a dyn Source,
    options: &'a Options,
    files: BTreeMap<Place, File>,
    markers: BTreeSet<String>,
}

#[derive(Default)]
struct File {
    text: Option<Text>,
    /// What the file holds, to tell whether it needs writing.
    saved: Context,
    /// Why it could not be read. That stops only an update that would write it.
    damage: Option<Error>,
}

impl<'a> Checkout<'a> {
    /// Reads the current task, the open ones, and those with the `wanted` keys.
    pub(crate) fn load(
        source: &'a dyn Source,
        options: &'a Options,
        wanted: &[&str],
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let main = File::read(source, files::CONTEXT, options, warnings)?;
        let markers = markers(source)?;
        let wanted: Vec<_> = wanted.iter().map(|key| slot(key)).collect();
        let mut tasks = Tasks { main: main.saved.clone(), others: BTreeMap::new() };
        let mut unread: Vec<_> = markers.iter().chain(&wanted).cloned().collect();
        unread.extend(slots_in(&main.saved));
        let mut loaded = BTreeMap::from([(None, main)]);
        while let Some(name) = unread.pop() {
            if tasks.others.contains_key(&name) {
                continue;
            }
            let path = files::task_path(&name);
            let file = match File::read(source, &path, options, warnings) {
                Err(error) if !wanted.contains(&name) => {
                    warnings.push(files::skipped(&path, &error));
                    File { text: None, saved: stand_in(source, &name), damage: Some(error) }
                }
                file => file?,
            };
            unread.extend(slots_in(&file.saved));
            let (context, is_open) = (file.saved.clone(), markers.contains(&name));
            tasks.others.insert(name.clone(), Other { context, is_open, gave: false });
            loaded.insert(Some(name), file);
        }
        tasks.settle(options);
        Ok(Self { tasks, older_copy: None, source, options, files: loaded, markers })
    }

    /// [`load`](Self::load) without the lock. It reads again if a switch may have come in between.
    pub(crate) fn read(
        source: &'a dyn Source,
        options: &'a Options,
        wanted: &[&str],
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let mut retries = 0..5;
        loop {
            let mut found = Vec::new();
            let checkout = Self::load(source, options, wanted, &mut found)?;
            if checkout.is_consistent()? || retries.next().is_none() {
                warnings.extend(found);
                return Ok(checkout);
            }
        }
    }

    pub(crate) fn has_context_file(&self) -> bool {
        self.files.get(&None).is_some_and(|file| file.text.is_some())
    }

    /// Plans to write what has changed, and the context at `touched` in any case.
    ///
    /// Whatever gains something is written before what loses it, so a kill leaves a task in two
    /// places and never in none. [`Tasks::settle`] then makes one of the two.
    pub(crate) fn save(&mut self, touched: Option<&Place>, changes: &mut Changes) -> Result<()> {
        let (mut gaining, mut losing, mut closed) = (Vec::new(), Vec::new(), Vec::new());
        for (name, other) in &mut self.tasks.others {
            let marker = path::join(files::OPEN, name);
            if other.is_open && self.markers.insert(name.clone()) {
                let key = other.context.name().unwrap_or_default();
                files::overwrite(self.source, &marker, format!("{key}\n"), changes)?;
            }
            let is_damaged =
                self.files.get(&Some(name.clone())).is_some_and(|f| f.damage.is_some());
            if !other.is_open && !is_damaged && self.markers.remove(name) {
                closed.push(marker);
            }
            let group = if std::mem::take(&mut other.gave) { &mut losing } else { &mut gaining };
            group.push(Some(name.clone()));
        }
        let main = (self.has_context_file() || touched == Some(&None)).then_some(None);
        for place in gaining.into_iter().chain(main).chain(losing) {
            self.save_file(&place, touched == Some(&place), changes)?;
        }
        for marker in closed {
            if let Some(bytes) = files::planned(self.source, &marker, changes)? {
                changes.remove(marker, &bytes);
            }
        }
        Ok(())
    }

    fn save_file(&mut self, place: &Place, is_touched: bool, changes: &mut Changes) -> Result<()> {
        let (source, file) = (self.source, self.files.entry(place.clone()).or_default());
        let (path, context) = match place {
            Some(name) => {
                let other = self.tasks.others.entry(name.clone()).or_default();
                (files::task_path(name), &mut other.context)
            }
            None => (files::CONTEXT.to_owned(), &mut self.tasks.main),
        };
        if !is_touched && *context == file.saved {
            return Ok(());
        }
        if let Some(error) = file.damage.take() {
            return Err(error);
        }
        if let Some(text) = &file.text {
            if context.is_older_shape() && self.older_copy.is_none() {
                self.older_copy = Some(backup::keep(source, "older-shape", text.bytes(), changes)?);
            }
        } else if place.is_some() && !source.exists(ATTRIBUTES)? {
            // A team that shares its context has set up the driver for that one file only.
            files::overwrite(source, ATTRIBUTES, "*.json merge=orienteer\n", changes)?;
        }

        let document =
            file.text.as_ref().map(|text| format::parse(text, self.options)).transpose()?;
        archive::rotate(context, document.as_ref(), source, changes)?;
        let plain = context.clone().unlabelled();
        let bytes = match file.text.as_ref().zip(document.as_ref()) {
            Some((text, document)) => text.splice(document.rewrite(&plain.stored()))?,
            None => plain.to_json().into_bytes(),
        };
        backup::keep_as_good(source, place, &bytes, changes)?;
        changes.write(&path, file.text.as_ref().map(|text| text.bytes()), &bytes[..]);
        file.text = Some(Text::decode(&path, bytes, &mut Vec::new())?);
        file.saved.clone_from(context);
        Ok(())
    }

    /// Whether the files that were read can have been there at one time.
    fn is_consistent(&self) -> Result<bool> {
        if markers(self.source)? != self.markers {
            return Ok(false);
        }
        if self.markers.is_empty() {
            return Ok(true);
        }
        let read = self.files.get(&None).and_then(|file| file.text.as_ref());
        Ok(self.source.read(files::CONTEXT, u64::MAX)?.as_deref() == read.map(|text| text.bytes()))
    }
}

impl File {
    fn read(
        source: &dyn Source,
        path: &str,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let file = files::read_context(source, path, options, warnings)?;
        Ok(file.map_or_else(Self::default, |(text, saved)| Self {
            text: Some(text),
            saved,
            damage: None,
        }))
    }
}

/// The slots that are marked as open.
pub(crate) fn markers(source: &dyn Source) -> Result<BTreeSet<String>> {
    let entries = source.list(files::OPEN)?.into_iter().filter(|entry| entry.is_file());
    Ok(entries.map(|entry| entry.name).filter(|name| !name.starts_with('.')).collect())
}

/// The slots of the tasks that `context` holds.
fn slots_in(context: &Context) -> impl Iterator<Item = String> {
    context.ledger.displaced.iter().chain([context]).filter_map(Context::name).map(slot)
}

/// A task whose file is damaged still counts as open, under the key in its marker.
fn stand_in(source: &dyn Source, name: &str) -> Context {
    let marker = source.read(&path::join(files::OPEN, name), u64::MAX).ok().flatten();
    let key = String::from_utf8_lossy(&marker.unwrap_or_default()).trim().to_owned();
    let mut context = Context::new();
    context.current_task = (slot(&key) == name).then(|| Task { key, ..Task::default() });
    context
}
