//! Merging the task and its steps.

use std::collections::{HashMap, HashSet};

use super::{Sides, merge_record, merge_unknown};
use crate::model::attribution::{SET_ASIDE, Transition};
use crate::{Context, Note, Step};

/// Where a step is. Of two sides that both moved it, the one that got further wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Pending,
    Current,
    Completed,
}

pub(super) fn merge(sides: Sides<&Context>, merged: &mut Context, remarks: &mut Vec<String>) {
    merged.progress.kept =
        merge_unknown(sides.map(|side| &side.progress.kept), "`progress`", remarks);
    keep_displaced(sides, merged);
    let names = sides.map(Context::name);
    if names.ours == names.theirs {
        // What the base says of another task has no bearing on this one.
        let blank = Context::new();
        let base = if names.base == names.ours { sides.base } else { &blank };
        return same_task(Sides { base, ..sides }, merged, remarks);
    }

    let work = sides.map(|side| (&side.current_task, &side.current_step, &side.progress));
    let theirs_is_new = names.theirs.is_some() && names.theirs != names.base;
    if work.ours == work.base || (names.ours.is_none() && theirs_is_new) {
        merged.set_work(sides.theirs);
    } else if work.theirs != work.base && names.theirs.is_some() {
        displace_theirs(sides, merged, remarks);
    }
}

/// A driver writes one file, so their task stays in it, whole, until the next update files it.
fn displace_theirs(sides: Sides<&Context>, merged: &mut Context, remarks: &mut Vec<String>) {
    let has_switched = |side: &Context| {
        let newest_first = side.session_notes.iter().rev();
        let last = newest_first.filter(|note| side.holds(note.owner())).find_map(Note::transition);
        side.name() != sides.base.name() && matches!(last, Some(Transition::Switched(_)))
    };
    let mut work = sides.theirs.work();
    work.ledger.open = has_switched(sides.theirs);
    // Our side may only have moved the task to another file, where it goes on.
    let we_moved_it = sides.theirs.name() == sides.base.name()
        && (has_switched(sides.ours) || sides.ours.is_empty());
    if !work.ledger.open && !we_moved_it {
        remarks.extend(work.describe_work().map(|work| format!("{SET_ASIDE}{work}")));
    }
    merged.ledger.displaced.push(work);
}

/// Keeps the tasks that earlier merges displaced, unless a side has filed them since.
fn keep_displaced(sides: Sides<&Context>, merged: &mut Context) {
    let Sides { base, ours, theirs } = sides.map(|side| &side.ledger.displaced);
    merged.ledger.displaced.retain(|work| theirs.contains(work) || !base.contains(work));
    let new = theirs.iter().filter(|work| !base.contains(work) && !ours.contains(work));
    merged.ledger.displaced.extend(new.cloned());
}

pub(super) fn same_task(sides: Sides<&Context>, merged: &mut Context, remarks: &mut Vec<String>) {
    let tasks = sides.map(|side| side.current_task.as_ref());
    if let Some((ours, theirs)) = tasks.ours.zip(tasks.theirs) {
        merged.current_task = Some(merge_record(tasks.base, ours, theirs, "the task", remarks));
    }

    let places = sides.map(|side| steps(side).collect::<HashMap<_, _>>());
    let place_of = |name: &str| {
        let places = places.as_ref().map(|side| side.get(name).copied());
        places.agreed().unwrap_or(places.ours.max(places.theirs))
    };
    // If only they changed the steps, their order counts.
    let order = sides.map(|side| steps(side).collect::<Vec<_>>());
    let (first, second) = if order.ours == order.base {
        (order.theirs, order.ours)
    } else {
        (order.ours, order.theirs)
    };
    let mut seen = HashSet::new();
    let (mut completed, mut current, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    for (name, _) in first.into_iter().chain(second).filter(|(name, _)| seen.insert(*name)) {
        match place_of(name) {
            Some(Place::Completed) => completed.push(name.to_owned()),
            Some(Place::Current) => current.extend(merge_step(sides, name, remarks)),
            Some(Place::Pending) => pending.push(name.to_owned()),
            None => {}
        }
    }

    let mut current = current.into_iter();
    merged.current_step = current.next();
    pending.splice(0..0, current.map(|step| step.name));
    // A step that is no longer current is only a name, so a note keeps what either side added to it.
    for step in [sides.ours, sides.theirs].into_iter().flat_map(|side| &side.current_step) {
        let stays = merged.current_step.as_ref().is_some_and(|now| now.name == step.name);
        if !stays && sides.base.current_step.as_ref() != Some(step) {
            remarks.extend(step.pause_note());
        }
    }
    merged.progress.steps_completed = completed;
    merged.progress.steps_pending = pending;
}

fn merge_step(sides: Sides<&Context>, name: &str, remarks: &mut Vec<String>) -> Option<Step> {
    let steps = sides.map(|side| side.current_step.as_ref().filter(|step| step.name == name));
    let (Some(ours), Some(theirs)) = (steps.ours, steps.theirs) else {
        return steps.ours.or(steps.theirs).cloned();
    };
    let percents = steps.map(|step| step.map_or(0, |step| step.progress));
    let progress = percents.agreed().unwrap_or(ours.progress.max(theirs.progress));
    let [ours, theirs] = [ours, theirs].map(|step| Step { progress, ..step.clone() });
    Some(merge_record(steps.base, &ours, &theirs, "the step", remarks))
}

fn steps(context: &Context) -> impl Iterator<Item = (&str, Place)> {
    let completed = context.progress.steps_completed.iter().map(|name| (name, Place::Completed));
    let current = context.current_step.iter().map(|step| (&step.name, Place::Current));
    let pending = context.progress.steps_pending.iter().map(|name| (name, Place::Pending));
    completed.chain(current).chain(pending).map(|(name, place)| (name.as_str(), place))
}
