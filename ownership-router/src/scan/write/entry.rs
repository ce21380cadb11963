//! Bringing one entry, its context file and its summary up to date.

use plaintext::{Changes, FileError, Limits, Source, Text, Warning, credentials, json};
use serde_json::Value;

use super::context::{self, Context};
use super::merge::{self, Fields, get, three_way};
use super::state::Record;
use super::{secrets, summary};
use crate::Repo;
use crate::registry::layout;
use crate::scan::findings::Finding;
use crate::scan::fingerprint::{of_facts, of_text};

/// An entry between the two steps of its update. They are apart because its `providesTo` follows
/// from the merged `dependsOn` of all others.
pub(super) struct Draft<'a> {
    finding: &'a Finding,
    /// The entry as it was read, or as it was found if it is new.
    pub(super) old: Repo,
    record: Record,
    /// `None` if the file exists and cannot be read, or has a name that we must not write to.
    context: Option<Option<Context>>,
    /// The old fields, with the edits that were made in the context file.
    edited: Fields,
    has_context_edits: bool,
}

/// Where files are read from, and where changes and warnings go.
pub(super) struct Files<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) limits: &'a Limits,
    pub(super) changes: &'a mut Changes,
    pub(super) warnings: &'a mut Vec<Warning>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        finding: &'a Finding,
        registered: Option<Repo>,
        record: Option<Record>,
        is_discovered: bool,
        files: &mut Files<'_>,
    ) -> Self {
        let found = merge::fields_of(&finding.repo);
        let old = registered.clone().unwrap_or_else(|| finding.repo.clone());
        let mut fields = merge::fields_of(&old);
        let mut record = record.unwrap_or_else(|| {
            // Without a record of the last scan, keep every field of an entry marked `userEdited`.
            let vouched = |(key, _): &(String, Value)| old.user_edited && fields.contains_key(key);
            let found = found.clone().into_iter().filter(vouched).collect();
            // An interrupted scan also leaves an entry without a record; its fingerprint matches.
            let adopted = !is_discovered || old.fingerprint != fingerprint(finding);
            Record { adopted, found, context: Some(Fields::new()), ..Record::default() }
        });
        if registered.is_none() {
            // The registry is being rebuilt, so whatever the context file has beyond a scan is an edit.
            record = Record { adopted: false, context: None, ..record };
            fields.clone_from(&record.found);
        }
        let mut context = files.context(&old);
        context.iter_mut().flatten().for_each(|file| file.set_aside_credentials(&record.found));
        let mut seen = record.context.clone().unwrap_or_else(|| record.found.clone());
        let stated = context.iter().flatten().next().map(|context| context.fields.clone());
        let stated = stated.unwrap_or_default();
        seen.retain(|key, _| stated.contains_key(key));
        let edited = three_way(&seen, &fields, &stated);
        Self { finding, has_context_edits: edited != fields, old, record, context, edited }
    }

    pub(super) fn fingerprint(&self) -> String {
        fingerprint(self.finding)
    }

    pub(super) fn depends_on(&self) -> Value {
        get(&self.merged(&merge::fields_of(&self.finding.repo)), "dependsOn").clone()
    }

    /// Updates `entry` but for its date and fingerprint, plans the other files, and gives the new entry and record.
    pub(super) fn finish(
        mut self,
        entry: &mut Fields,
        provides_to: Vec<String>,
        files: &mut Files<'_>,
    ) -> Result<(Repo, Record), FileError> {
        let scanned = Repo { provides_to, ..self.finding.repo.clone() };
        let (found, old) = (merge::fields_of(&scanned), merge::fields_of(&self.old));
        let merged = self.merged(&found);
        merge::update(entry, &old, &merged);
        if self.old.folder() != scanned.folder() {
            entry.insert("path".into(), scanned.path.clone().into());
        }
        let is_edited = if self.record.adopted { self.has_context_edits } else { merged != found };
        if is_edited {
            entry.insert("userEdited".into(), true.into());
        }
        for (key, default) in merge::entry_of(&Repo::new(&scanned.name)) {
            entry.entry(key).or_insert(default);
        }
        let repo = Repo::read(&Value::Object(entry.clone()), layout::REGISTRY, &mut Vec::new());
        let repo = repo.unwrap_or(scanned);

        let before = self.record.context.take();
        let before = before.unwrap_or(std::mem::replace(&mut self.record.found, found.clone()));
        let is_settled = is_safe_name(&repo.name) && self.is_settled(&repo, files);
        let mut seen = self.plan_context(&repo, &old, is_settled, files)?.unwrap_or(before);
        seen.retain(|_, value| !value.is_null() && !secrets::is_typed_in(value, &Value::Null));
        self.record.context = Some(seen).filter(|seen| *seen != found);
        self.record.profile.clone_from(&self.finding.profile);
        if is_safe_name(&repo.name) && !is_settled {
            self.plan_summary(&repo, files)?;
        }
        Ok((repo, self.record))
    }

    fn merged(&self, found: &Fields) -> Fields {
        let mut merged = three_way(&self.record.found, found, &self.edited);
        // Add nothing to an `owns` that a person edited: `points` divides by its length.
        match self.edited.get("owns") {
            chosen if chosen == self.record.found.get("owns") || chosen == found.get("owns") => {}
            Some(chosen) => {
                // An earlier scan may have taken a keyword from a credential.
                let is_leaked = |word: &&Value| {
                    json::list(get(&self.record.found, "owns")).contains(word)
                        && !json::list(get(found, "owns")).contains(word)
                        && secrets::is_withheld(
                            word.as_str().unwrap_or_default(),
                            &self.finding.withheld.terms,
                        )
                };
                let kept = json::list(chosen).iter().filter(|word| !is_leaked(word));
                merged.insert("owns".into(), kept.cloned().collect());
            }
            None => _ = merged.shift_remove("owns"),
        }
        merged
    }

    /// Whether the summary that the last scan wrote still has every fact right. Then it and the
    /// prose are left alone, though lines have moved or another file would now be the example.
    fn is_settled(&self, repo: &Repo, files: &Files<'_>) -> bool {
        let (file, limit) = (layout::summary_file(&repo.name), files.limits.note_bytes);
        let old = Text::read(files.source, &file, limit, &mut Vec::new()).ok().flatten();
        let old = old.filter(|old| Some(of_text(old.as_str())) == self.record.summary);
        old.is_some_and(|old| summary::still_holds(old.as_str(), self.finding, repo, files.source))
    }

    /// Gives the fields that the file will state, if they can be known.
    fn plan_context(
        &mut self,
        repo: &Repo,
        old: &Fields,
        is_settled: bool,
        files: &mut Files<'_>,
    ) -> Result<Option<Fields>, FileError> {
        let prose = context::prose(self.finding);
        let (fields, hash) = (secrets::redacted(&merge::fields_of(repo)), Some(of_text(&prose)));
        let context = match &self.context {
            None => return Ok(None),
            Some(Some(context)) => context,
            Some(None) => {
                let text = context::frontmatter(repo, &fields) + &prose;
                files.changes.write(&repo.context_file, None, text);
                self.record.prose = hash;
                return Ok(Some(fields));
            }
        };
        let mut edits = Vec::new();
        let written = Some(of_text(context.prose()));
        if (written == self.record.prose && !is_settled) || written == hash {
            edits.push((context.prose_range(), prose));
            self.record.prose = hash;
        }
        if self.record.prose.is_some() {
            edits.extend(context.field_edits(&secrets::redacted(old), &fields));
        }
        let bytes = match context.text.splice(edits) {
            Ok(bytes) if bytes != context.text.bytes() => bytes,
            outcome => {
                let skipped = outcome.err().map(|e| Warning::skipped(context.text.path(), &e));
                files.warnings.extend(skipped);
                return Ok(Some(context.fields.clone()));
            }
        };
        files.changes.write(context.text.path(), Some(context.text.bytes()), bytes.clone());
        let text = Text::decode(context.text.path(), bytes, &mut Vec::new())?;
        Ok(Some(Context::parse(text, &repo.name, files.limits, &mut Vec::new())?.fields))
    }

    fn plan_summary(&mut self, repo: &Repo, files: &mut Files<'_>) -> Result<(), FileError> {
        let (file, summary) =
            (layout::summary_file(&repo.name), summary::render(self.finding, repo));
        let hash = Some(of_text(&summary));
        match files.read(&file) {
            Some(None) => files.changes.write(file, None, summary),
            Some(Some(old))
                if [&hash, &self.record.summary].contains(&&Some(of_text(old.as_str()))) =>
            {
                files.changes.edit(&old, [(0..old.as_str().len(), summary)])?;
            }
            _ => return Ok(()),
        }
        self.record.summary = hash;
        Ok(())
    }
}

impl Files<'_> {
    /// Plans the removal of a repo's files and gives true, if scans wrote all of them and its entry.
    pub(super) fn remove_if_unedited(
        &mut self,
        repo: &Repo,
        entry: &Value,
        record: &Record,
    ) -> bool {
        let is_ours = !record.adopted
            && !repo.user_edited
            && merge::fields_of(repo) == record.found
            && entry.as_object().is_some_and(|entry| {
                let known = merge::entry_of(repo);
                entry.keys().all(|key| known.contains_key(key))
            });
        let Some(context) = self.context(repo).filter(|_| is_ours) else { return false };
        let Some(summary) = self.read(&layout::summary_file(&repo.name)) else { return false };
        let is_unedited =
            context.iter().all(|context| {
                context.is_as_written(repo) && Some(of_text(context.prose())) == record.prose
            }) && summary.iter().all(|text| Some(of_text(text.as_str())) == record.summary);
        if is_unedited {
            for text in context.map(|context| context.text).into_iter().chain(summary) {
                self.changes.remove(text.path(), text.bytes());
            }
        }
        is_unedited
    }

    /// Redacts what earlier scans wrote about a repo that this scan keeps and cannot read.
    pub(super) fn redact_kept(
        &mut self,
        repo: &mut Repo,
        entry: &mut Value,
        record: &mut Record,
    ) -> Result<(), FileError> {
        let (old, found) = (merge::fields_of(repo), secrets::redacted(&record.found));
        let new = three_way(&record.found, &found, &old);
        if let (true, Some(fields)) = (found != record.found, entry.as_object_mut()) {
            merge::update(fields, &old, &new);
            *repo = Repo::read(entry, layout::REGISTRY, &mut Vec::new()).unwrap_or(repo.clone());
        }
        if record.prose.is_some()
            && let Some(Some(mut context)) = self.context(repo)
        {
            context.set_aside_credentials(&record.found);
            let clean = secrets::redacted(&context.fields);
            let mut edits = context.field_edits(&clean, &clean);
            if record.prose == Some(of_text(context.prose())) {
                let prose = credentials::redact(context.prose()).into_owned();
                record.prose = Some(of_text(&prose));
                edits.push((context.prose_range(), prose));
            }
            self.changes.edit(&context.text, edits)?;
        }
        if record.summary.is_some()
            && let Some(Some(file)) = self.read(&layout::summary_file(&repo.name))
            && record.summary == Some(of_text(file.as_str()))
        {
            let summary = json::pretty(&secrets::redacted_value(&json::parse(&file, self.limits)?));
            record.summary = Some(of_text(&summary));
            self.changes.edit(&file, [(0..file.as_str().len(), summary)])?;
        }
        record.context = record.context.as_ref().map(secrets::redacted);
        record.found = found;
        Ok(())
    }

    fn context(&mut self, repo: &Repo) -> Option<Option<Context>> {
        let file = &repo.context_file;
        if !is_safe_name(&repo.name) || *file != layout::context_file(&repo.name) {
            let message = format!(
                "the context file of `{}` is left alone: a scan only keeps \
                 .repo-orchestrator/context/NAME.md, for a name of a-z, 0-9 and hyphens",
                repo.name
            );
            self.warnings.push(Warning::new("bad-field", layout::REGISTRY, message));
            return None;
        }
        let context = Context::read(self.source, file, &repo.name, self.limits, self.warnings);
        context.map_err(|error| self.warnings.push(Warning::skipped(file, &error))).ok()
    }

    fn read(&mut self, file: &str) -> Option<Option<Text>> {
        let text = Text::read(self.source, file, self.limits.note_bytes, self.warnings);
        text.map_err(|error| self.warnings.push(Warning::skipped(file, &error))).ok()
    }
}

fn fingerprint(finding: &Finding) -> String {
    of_facts(&Value::from(merge::fields_of(&finding.repo)).to_string())
}

/// Whether `name` can be the name of a file of ours.
fn is_safe_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
