//! Resolving the merge conflicts in a scan's own files, before the scan reads them.
//!
//! Both sides are united: their entries, and their records of what a scan found. The scan then drops
//! what the merged source no longer has, as it always does, and keeps what people wrote on either side.

use std::collections::BTreeMap;

use plaintext::markdown::escape_inline;
use plaintext::{Changes, Entry, FileError, Limits, Source, Text, json};
use serde_json::Value;

use super::context::{self, Context};
use super::merge::Fields;
use super::summary;
use crate::registry::conflict;
use crate::registry::layout::{self, REGISTRY, STATE};
use crate::scan::fingerprint::of_text;
use crate::{Error, Repo, Result};

/// The keys that only say when a scan ran.
const STAMPS: [&str; 3] = ["fingerprint", "lastIndexed", "generatedAt"];

/// A workspace in which the conflicts that need no person are resolved.
#[derive(Debug)]
pub(in crate::scan) struct Mended<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    /// Each file that differs, as it is and as it is served.
    files: BTreeMap<String, (Vec<u8>, Vec<u8>)>,
    /// The values of the registry that people set differently on the two sides. Ours are served.
    contested: Vec<String>,
}

/// A file on the two sides of a merge. Without a conflict both are the same.
struct Sides {
    file: Text,
    texts: [String; 2],
    has_conflict: bool,
}

impl<'a> Mended<'a> {
    pub(in crate::scan) fn new(source: &'a dyn Source, limits: &'a Limits) -> Self {
        let mut mended = Self { source, limits, files: BTreeMap::new(), contested: Vec::new() };
        mended.mend();
        mended
    }

    pub(in crate::scan) fn refuse_contested(&self) -> Result<()> {
        if self.contested.is_empty() {
            return Ok(());
        }
        let reason = format!(
            "has merge conflict markers, and people set {} differently on the two sides; \
             resolve that by hand, then scan again",
            self.contested.join(", ")
        );
        Err(Error::invalid(REGISTRY, reason))
    }

    /// `planned`, which are changes to the mended files, as changes to the files that are there.
    pub(in crate::scan) fn rebase(&self, planned: Changes) -> Changes {
        let mut changes = Changes::new();
        for (path, (before, mended)) in &self.files {
            if planned.paths().all(|other| other != path) {
                changes.write(path, Some(before), mended.clone());
            }
        }
        for change in planned {
            match (self.files.get(change.path()), change.bytes()) {
                (Some((before, _)), Some(after)) => {
                    changes.write(change.path(), Some(before), after)
                }
                (Some((before, _)), None) => changes.remove(change.path(), before),
                (None, _) => changes.extend([change]),
            }
        }
        changes
    }

    /// Stops at a file that is missing or damaged, which the scan then reports.
    fn mend(&mut self) -> Option<()> {
        let (registry, state) = (self.sides(REGISTRY)?, self.sides(STATE)?);
        let (registries, states) = (registry.json()?, state.json()?);
        let (mut united, mut record) = (registries[0].clone(), states[0].clone());
        let entries = united.get_mut("repos")?.as_array_mut()?;
        let theirs = registries[1]["repos"].as_array()?;
        if registry.has_conflict {
            let is_new = |entry: &&Value| entries.iter().all(|ours| ours["name"] != entry["name"]);
            let new: Vec<_> = theirs.iter().filter(is_new).cloned().collect();
            entries.extend(new);
        }
        let theirs: foldhash::HashMap<_, _> =
            theirs.iter().rev().map(|entry| (entry["name"].as_str(), entry)).collect();
        for entry in entries {
            let Some(repo) = Repo::read(entry, REGISTRY, &mut Vec::new()) else { continue };
            let records = states.each_ref().map(|state| &state["repos"][&repo.name]);
            let mut own = unite(records, records, "", &mut Vec::new());
            if let Some(&other) =
                theirs.get(&entry["name"].as_str()).filter(|other| **other != entry)
            {
                self.unite_entries(entry, other, records, &mut own);
            }
            if own.is_object() {
                self.mend_files(&repo, records, &mut own);
                record.get_mut("repos")?.as_object_mut()?.insert(repo.name, own);
            }
        }
        if registry.has_conflict {
            let ours = Text::decode(REGISTRY, registry.texts[0].clone(), &mut Vec::new()).ok()?;
            let edits = json::Document::parse(&ours, self.limits).ok()?.rewrite(&united);
            self.replace(&registry, ours.splice(edits).ok()?);
        }
        if state.has_conflict || record != states[0] {
            self.replace(&state, json::pretty(&record));
        }
        Some(())
    }

    fn unite_entries(
        &mut self,
        ours: &mut Value,
        theirs: &Value,
        records: [&Value; 2],
        record: &mut Value,
    ) {
        let (mut contested, found) = (Vec::new(), records.map(|record| &record["found"]));
        let mut entry = unite([ours, theirs], found, "", &mut contested);
        // This list stands next to the stamps, so it conflicts even where the record merged cleanly.
        if entry["userEdited"] != true
            && record["found"].is_object()
            && ours["providesTo"] != theirs["providesTo"]
        {
            record["found"]["providesTo"] = entry["providesTo"].clone();
        }
        align(&mut entry, &record["found"]);
        let name = ours["name"].as_str().unwrap_or_default();
        self.contested.extend(contested.iter().map(|key| format!("`{key}` of `{name}`")));
        *ours = entry;
    }

    /// Resolves a repo's context file and summary. Where the result is all a scan's, though it is
    /// neither side's, `record` gets its hash.
    fn mend_files(&mut self, repo: &Repo, records: [&Value; 2], record: &mut Value) {
        let files = [layout::context_file(&repo.name), layout::summary_file(&repo.name)];
        let [context, summary] = files.map(|file| self.sides(&file));
        let is_merged =
            |file: &Sides, key: &str| file.has_conflict || records[0][key] != records[1][key];
        let was_written =
            |key: &str, text: &str| records.iter().any(|one| one[key] == of_text(text));
        // Nobody edits the purpose in both files, so one that they agree on is a scan's.
        let is_purpose = |line: &str| {
            let summaries = summary.iter().filter_map(Sides::json).flatten();
            let mut purposes =
                summaries.filter_map(|one| Some(escape_inline(one["purpose"].as_str()?)));
            purposes.any(|purpose| purpose == line)
        };
        if let Some(file) = context.as_ref().filter(|file| is_merged(file, "prose"))
            && let Some(sides) = file.contexts(&repo.name, self.limits)
        {
            let [ours, theirs] = sides.each_ref().map(|side| {
                let lines = side.prose().lines().filter(|_| !was_written("prose", side.prose()));
                lines
                    .filter(|line| !context::looks_generated(line, &repo.name) && !is_purpose(line))
                    .collect::<Vec<_>>()
            });
            let covers = |one: &[&str], other: &[&str]| other.iter().all(|line| one.contains(line));
            let chosen = [covers(&ours, &theirs), covers(&theirs, &ours)].iter().position(|is| *is);
            if let Some(prose) = chosen.map(|side| sides[side].prose())
                && let Some(text) = self.unite_contexts(repo, &sides, prose, records, record)
            {
                if ours.is_empty() && theirs.is_empty() && record["prose"].is_string() {
                    record["prose"] = of_text(prose).into();
                }
                if file.has_conflict {
                    self.replace(file, text);
                }
            }
        }
        if let Some(file) = summary.as_ref().filter(|file| is_merged(file, "summary")) {
            let in_prose = |purpose: &str| {
                let mut texts = context.iter().flat_map(|file| &file.texts);
                purpose.is_empty() || texts.any(|text| text.contains(&*escape_inline(purpose)))
            };
            let is_scans = |text: &String| {
                was_written("summary", text) || summary::looks_generated(text, in_prose)
            };
            let text = match file.texts.each_ref().map(is_scans) {
                [false, false] => return,
                [true, false] => &file.texts[1],
                [ours, _] => {
                    if ours && record["summary"].is_string() {
                        record["summary"] = of_text(&file.texts[0]).into();
                    }
                    &file.texts[0]
                }
            };
            if file.has_conflict {
                self.replace(file, text.clone());
            }
        }
    }

    /// One file with the fields and comments of both, if they can be had, and `prose`.
    fn unite_contexts(
        &self,
        repo: &Repo,
        sides: &[Context; 2],
        prose: &str,
        records: [&Value; 2],
        record: &Value,
    ) -> Option<Vec<u8>> {
        let seen = |record: &Value| record.get("context").unwrap_or(&record["found"]).clone();
        let (stated, mut contested) =
            (sides.each_ref().map(|side| Value::from(side.fields.clone())), Vec::new());
        let mut fields = unite(stated.each_ref(), records.map(seen).each_ref(), "", &mut contested);
        align(&mut fields, &seen(record));
        let fields = fields.as_object().filter(|_| contested.is_empty())?;
        let at = usize::from(sides[0].is_laid_out_as(repo, &sides[0].fields));
        let (base, other) = (&sides[at], &sides[1 - at]);
        let mut edits = base.field_edits(&Fields::new(), fields);
        edits.push((base.prose_range(), prose.to_owned()));
        let text = Text::decode(base.text.path(), base.text.splice(edits).ok()?, &mut Vec::new());
        let united = Context::parse(text.ok()?, &repo.name, self.limits, &mut Vec::new()).ok()?;
        let mut comments = other.text.as_str()[..other.prose_range().start]
            .lines()
            .filter(|line| line.contains('#'));
        let is_whole =
            united.fields == *fields && comments.all(|line| united.text.as_str().contains(line));
        is_whole.then(|| united.text.bytes().to_vec())
    }

    fn sides(&self, path: &str) -> Option<Sides> {
        let file =
            Text::read(self.source, path, self.limits.data_bytes, &mut Vec::new()).ok()??;
        let texts = conflict::sides(file.as_str());
        let has_conflict = texts.is_some();
        let texts = texts.unwrap_or_else(|| [(); 2].map(|()| file.as_str().to_owned()));
        Some(Sides { file, texts, has_conflict })
    }

    fn replace(&mut self, old: &Sides, new: impl Into<Vec<u8>>) {
        self.files.insert(old.file.path().to_owned(), (old.file.bytes().to_vec(), new.into()));
    }
}

impl Sides {
    fn json(&self) -> Option<[Value; 2]> {
        let ours: Value = serde_json::from_str(&self.texts[0]).ok()?;
        let theirs = if self.has_conflict {
            serde_json::from_str(&self.texts[1]).ok()?
        } else {
            ours.clone()
        };
        Some([ours, theirs])
    }

    fn contexts(&self, name: &str, limits: &Limits) -> Option<[Context; 2]> {
        let [ours, theirs] = self.texts.clone().map(|text| {
            let text = Text::decode(self.file.path(), text, &mut Vec::new()).ok()?;
            Context::parse(text, name, limits, &mut Vec::new()).ok()
        });
        Some([ours?, theirs?])
    }
}

/// The value of `key` with all that either side has. Of two single values, a person's wins over one
/// that a scan `found`. If people wrote something else on each side, the key is `contested`.
fn unite(
    [ours, theirs]: [&Value; 2],
    found: [&Value; 2],
    key: &str,
    contested: &mut Vec<String>,
) -> Value {
    match (ours, theirs) {
        (_, Value::Null) => ours.clone(),
        (Value::Null, _) => theirs.clone(),
        _ if ours == theirs || STAMPS.contains(&key) => ours.clone(),
        (Value::Object(one), Value::Object(other)) => {
            let keys = one.keys().chain(other.keys().filter(|key| !one.contains_key(*key)));
            let each = keys.map(|key| {
                let value =
                    unite([&ours[key], &theirs[key]], found.map(|all| &all[key]), key, contested);
                (key.clone(), value)
            });
            Value::Object(each.collect())
        }
        // Keywords are chosen as a whole.
        (Value::Array(one), Value::Array(other))
            if key != "owns" || ![ours, theirs].iter().any(|side| found.contains(side)) =>
        {
            let adds_own = |side: &[Value], rest: &[Value]| {
                let is_found = |item| found.iter().any(|all| json::list(all).contains(item));
                side.iter().any(|item| !rest.contains(item) && !is_found(item))
            };
            if key != "providesTo" && adds_own(one, other) && adds_own(other, one) {
                contested.push(key.to_owned());
            }
            one.iter().chain(other.iter().filter(|item| !one.contains(item))).cloned().collect()
        }
        _ if key == "userEdited" => true.into(),
        _ if found.contains(&theirs) => ours.clone(),
        _ if found.contains(&ours) => theirs.clone(),
        _ => {
            contested.push(key.to_owned());
            ours.clone()
        }
    }
}

/// Gives each list the order of the one in `found` that has the same items, or it would pass for edited.
fn align(value: &mut Value, found: &Value) {
    match (value, found) {
        (Value::Object(fields), _) => {
            fields.iter_mut().for_each(|(key, value)| align(value, &found[key]))
        }
        (Value::Array(items), Value::Array(found))
            if items.len() == found.len() && found.iter().all(|item| items.contains(item)) =>
        {
            items.clone_from(found);
        }
        _ => {}
    }
}

impl Source for Mended<'_> {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.source.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        match self.files.get(path) {
            Some((_, mended)) => Ok(Some(mended.clone())),
            None => self.source.read(path, max_bytes),
        }
    }

    fn exists(&self, path: &str) -> Result<bool, FileError> {
        self.source.exists(path)
    }
}
