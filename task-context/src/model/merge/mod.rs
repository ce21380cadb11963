//! The three-way merge of two contexts.

mod blockers;
mod fields;
mod work;

use std::fmt;

use plaintext::{Text, Warning, dates, one_line};
use serde::Serialize;

use self::fields::{Sides, merge_record, merge_unknown};
use crate::model::attribution::Transition;
use crate::model::{format, notes};
use crate::{Context, Note, Options, Result};

/// The result of a [`merge`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Merged {
    /// The merged context.
    pub context: Context,
    /// The notes that the merge added: renumbered blockers, and whatever of theirs had to give way.
    pub notes: Vec<Note>,
    #[serde(skip)]
    bytes: Vec<u8>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Merged {
    /// The merged file: ours, with only what changed rewritten.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| writeln!(f, "{}", one_line(&note.note)))
    }
}

/// Merges the context files `ours` and `theirs`, which both come from `base`.
///
/// No note, step or blocker is lost. Where both sides changed one thing, ours stays and a note
/// records theirs. `base` is empty if both sides created the file.
///
/// | Part | Result |
/// |---|---|
/// | Notes | Those of both sides, by time |
/// | Blockers | All that neither side resolved. One of theirs whose id we used too is renumbered |
/// | Steps of the same task | Each keeps the furthest progress |
/// | Different tasks | Ours stays current, and theirs is set aside or stays open. If only they touched the task, theirs is taken |
/// | A field that both changed | Ours stays, and a note records theirs |
///
/// ```
/// use task_context::{Options, merge};
///
/// let ours = br#"{"current_task": "K-1", "session_notes": ["Mixed the glaze"]}"#;
/// let theirs = br#"{"current_task": "K-1", "session_notes": ["Fired a tile"]}"#;
/// let merged = merge(b"", ours, theirs, &Options::new())?;
/// assert_eq!(merged.context.session_notes.len(), 2);
/// # Ok::<(), task_context::Error>(())
/// ```
///
/// # Errors
///
/// A side is damaged or of a newer version. The error says which.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8], options: &Options) -> Result<Merged> {
    let mut warnings = Vec::new();
    let mut other = |name, bytes: &[u8]| {
        let text = Text::decode(name, bytes, &mut warnings)?;
        Context::read(format::parse(&text, options)?.value(), name, &mut warnings)
    };
    let base = match base.trim_ascii() {
        [] => Context::new(),
        _ => other("the base context", base)?,
    };
    let theirs = other("their context", theirs)?;
    let text = Text::decode("our context", ours, &mut warnings)?;
    let document = format::parse(&text, options)?;
    let ours = Context::read(document.value(), text.path(), &mut warnings)?;

    let (context, notes) = merge_contexts([base, ours, theirs].map(Context::labelled), options);
    let context = context.unlabelled();
    let bytes = text.splice(document.rewrite(&context.stored()))?;
    Ok(Merged { context, notes, bytes, warnings })
}

fn merge_contexts(contexts: [Context; 3], options: &Options) -> (Context, Vec<Note>) {
    let [base, mut ours, mut theirs] = contexts;
    let mut remarks = Vec::new();
    let mut context = ours.clone();
    work::merge(Sides { base: &base, ours: &ours, theirs: &theirs }, &mut context, &mut remarks);
    for side in [&mut ours, &mut theirs].into_iter().filter(|side| side.name() != context.name()) {
        side.label_blockers();
    }

    let sides = Sides { base: &base, ours: &ours, theirs: &theirs };
    blockers::merge(sides, &mut context, &mut remarks);
    context.kept = merge_unknown(sides.map(|side| &side.kept), "the context", &mut remarks);
    context.mark_log_copied();
    context.ledger.notes_archived = ours.ledger.notes_archived.max(theirs.ledger.notes_archived);
    context.ledger.notes_moved = ours.ledger.notes_moved.max(theirs.ledger.notes_moved);
    context.ledger.migrated |= theirs.ledger.migrated;
    take_later_time(&mut context, &theirs, options);
    // A note that one side lacks was archived or moved there, or lost; it must not go here too.
    context.session_notes = notes::union(vec![ours.session_notes, theirs.session_notes], options);
    let notes = add_remarks(&mut context, remarks);
    (context, notes)
}

/// Merges into `context` another copy of its task and steps, and returns what had to give way.
pub(super) fn copies(context: &mut Context, copy: &Context, options: &Options) -> Vec<String> {
    let (mut newer, mut older) = (context.work(), copy.work());
    if take_later_time(context, copy, options) {
        std::mem::swap(&mut newer, &mut older);
    }
    // The log has every phase and percentage already, so those of the older copy need no remark.
    if let Some(task) = &mut older.current_task {
        task.phase = newer.phase().or(task.phase);
    }
    let (base, mut remarks) = (Context::new(), Vec::new());
    work::same_task(Sides { base: &base, ours: &newer, theirs: &older }, context, &mut remarks);
    let steps = [newer.current_step, older.current_step].into_iter().flatten();
    for bare in steps.filter(|step| !step.has_details()).filter_map(|step| step.pause_note()) {
        remarks.retain(|remark| *remark != bare);
    }
    remarks
}

/// Adds a note for each of a merge's `remarks`, at the time of the newest note.
pub(super) fn add_remarks(context: &mut Context, remarks: Vec<String>) -> Vec<Note> {
    let newest = context.session_notes.last().and_then(|note| note.timestamp.as_ref());
    let time = newest.or(context.last_updated.as_ref()).cloned();
    let notes: Vec<_> = remarks.into_iter().map(|text| Note::new(time.clone(), text)).collect();
    for note in &notes {
        let owner = note.transition().map(Transition::key).or(context.name()).unwrap_or_default();
        let task = Some(owner.to_owned());
        context.session_notes.push(Note { task, ..note.clone() });
    }
    notes
}

/// Says whether `other` was updated later. A merge is no work, so it makes no stale task fresh.
fn take_later_time(context: &mut Context, other: &Context, options: &Options) -> bool {
    let time = |side: &Context| dates::timestamp(side.last_updated.as_ref()?, &options.zone).ok();
    let is_later = time(other) > time(context);
    if is_later {
        context.last_updated.clone_from(&other.last_updated);
    }
    is_later
}
