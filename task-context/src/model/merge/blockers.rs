use std::collections::{HashMap, HashSet};

use super::{Sides, merge_record};
use crate::model::context::{blocker_id, blocker_numbers};
use crate::{Blocker, Context};

/// Keeps every blocker that neither side resolved. Ours keep their ids.
pub(super) fn merge(sides: Sides<&Context>, merged: &mut Context, remarks: &mut Vec<String>) {
    let known = sides.map(|side| -> HashMap<_, _> {
        side.blockers.iter().map(|blocker| (blocker.identity(), blocker)).collect()
    });
    // One side resolved it, and the other had nothing new to say of it.
    let is_resolved = |blocker: &Blocker| {
        let base = known.base.get(&blocker.identity());
        base.is_some_and(|base| renamed_like(blocker, base) == **base)
    };

    merged.blockers.clear();
    for ours in &sides.ours.blockers {
        match known.theirs.get(&ours.identity()) {
            Some(theirs) => {
                let base = known.base.get(&ours.identity()).map(|base| renamed_like(base, ours));
                let theirs = renamed_like(theirs, ours);
                merged.blockers.push(merge_record(base.as_ref(), ours, &theirs, &ours.id, remarks));
            }
            None if is_resolved(ours) => {}
            None => merged.blockers.push(ours.clone()),
        }
    }

    let last = sides.map(Context::last_blocker);
    merged.ledger.last_blocker = last.ours.max(last.theirs);
    let mut taken: HashSet<_> = merged.blockers.iter().map(|blocker| blocker.id.clone()).collect();
    for theirs in &sides.theirs.blockers {
        if known.ours.contains_key(&theirs.identity()) || is_resolved(theirs) {
            continue;
        }
        let mut blocker = theirs.clone();
        // Our side gave this number to another blocker, even if that is resolved by now.
        let given = |number| last.base < number && number <= last.ours;
        if blocker_numbers(&blocker.id).any(given) || !taken.insert(blocker.id.clone()) {
            merged.ledger.last_blocker += 1;
            blocker.id = blocker_id(merged.ledger.last_blocker);
            blocker.renumbered_from.get_or_insert_with(|| theirs.id.clone());
            let Blocker { id, description, .. } = &blocker;
            remarks.push(format!("Merge renumbered their {} as {id}: {description}", theirs.id));
        }
        merged.blockers.push(blocker);
    }
}

fn renamed_like(blocker: &Blocker, model: &Blocker) -> Blocker {
    let (id, renumbered_from) = (model.id.clone(), model.renumbered_from.clone());
    Blocker { id, renumbered_from, ..blocker.clone() }
}
