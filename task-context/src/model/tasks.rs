//! The tasks of one checkout: the current one, those open beside it, and those set aside.

use std::collections::BTreeMap;

use super::apply::{Applied, Moment, Outcome};
use super::attribution::same_key;
use super::context::blocker_id;
use super::format;
use crate::{Choice, Context, Error, Event, NewTask, Options, Result};

/// Which task a call is about.
#[derive(Clone, Debug, Default)]
pub(crate) enum Selector {
    /// The current one, or else the only one that is open.
    #[default]
    Unnamed,
    /// The open task with this key.
    Open(String),
    /// The current one, which must have this key.
    Current(String),
}

/// The labelled contexts of a checkout. Of those that are not open, only the ones that a call needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tasks {
    /// The context that holds the current task.
    pub(crate) main: Context,
    /// The others, by [`slot`].
    pub(crate) others: BTreeMap<String, Other>,
}

/// The context of a task that is not current. It has no task if that is finished, or is current now.
#[derive(Clone, Debug, Default)]
pub(crate) struct Other {
    pub(crate) context: Context,
    pub(crate) is_open: bool,
    /// Whether something has moved from here to another context, which must then be saved first.
    pub(crate) gave: bool,
}

/// A slot of [`Tasks::others`], or `None` for the main context.
pub(crate) type Place = Option<String>;

/// The name under which a task is kept: a valid file name everywhere, and the same in any case.
pub(crate) fn slot(key: &str) -> String {
    let key = key.trim().to_ascii_lowercase();
    let plain = key.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
    format!("{}-{}", String::from_iter(plain), &format::fingerprint(key.as_bytes())[..8])
}

impl Selector {
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Unnamed => None,
            Self::Open(key) | Self::Current(key) => Some(key),
        }
    }
}

impl Tasks {
    /// Each open task, the current one first.
    pub(crate) fn open(&self) -> impl Iterator<Item = (Place, &Context)> {
        let others = self.others.iter().filter(|(_, other)| other.is_open);
        let others = others.map(|(slot, other)| (Some(slot.clone()), &other.context));
        [(None, &self.main)]
            .into_iter()
            .chain(others)
            .filter(|(_, context)| context.name().is_some())
    }

    pub(crate) fn open_keys(&self) -> Vec<String> {
        self.open().filter_map(|(_, context)| context.name()).map(str::to_owned).collect()
    }

    /// The keys of the open tasks other than the one at `place`.
    pub(crate) fn open_beside(&self, place: &Place) -> Vec<String> {
        let others = self.open().filter(|(other, _)| other != place);
        others.filter_map(|(_, context)| context.name()).map(str::to_owned).collect()
    }

    pub(crate) fn place_of(&self, key: &str) -> Option<Place> {
        self.open().find(|(_, context)| context.holds(key)).map(|(place, _)| place)
    }

    pub(crate) fn at(&self, place: &Place) -> &Context {
        place
            .as_ref()
            .and_then(|slot| self.others.get(slot))
            .map_or(&self.main, |other| &other.context)
    }

    pub(crate) fn other(&mut self, key: &str) -> &mut Other {
        self.others.entry(slot(key)).or_default()
    }

    pub(crate) fn select(&self, selector: &Selector) -> Result<Place> {
        let Some(key) = selector.key() else {
            let mut open = self.open().map(|(place, _)| place);
            return Ok(open.next().filter(|_| open.next().is_none()).flatten());
        };
        match (self.place_of(key), selector) {
            (None, _) => Err(Error::NotOpen { key: key.to_owned(), open: self.open_keys() }),
            (Some(Some(_)), Selector::Current(_)) => Err(Error::NotCurrent { key: key.to_owned() }),
            (Some(place), _) => Ok(place),
        }
    }

    /// Puts each task, note and blocker in the one place where it belongs.
    ///
    /// A killed switch leaves a task in two places. A merge does too, and may leave one inside another
    /// task's context. A change of key leaves it in the slot of the old key.
    pub(crate) fn settle(&mut self, options: &Options) {
        let mut strays = self.main.take_displaced();
        for (own_slot, other) in &mut self.others {
            let before = strays.len();
            strays.extend(other.context.take_displaced());
            if other.context.name().is_some_and(|key| slot(key) != *own_slot) {
                strays.push((other.context.take_all(), std::mem::take(&mut other.is_open)));
            }
            other.gave = strays.len() > before;
        }
        for (stray, is_open) in strays {
            let home = self.other(stray.name().unwrap_or_default());
            home.is_open |= is_open;
            home.context.absorb(stray, options);
        }
        if let Some(key) = self.main.name().map(str::to_owned) {
            let copy = self.take_other(&key);
            self.main.absorb(copy, options);
        }
        for other in self.others.values_mut() {
            match other.context.name().filter(|_| other.is_open).map(str::to_owned) {
                Some(key) => other.context.absorb(self.main.take_task(&key), options),
                None => other.is_open = false,
            }
        }
        self.keep_blocker_count();
    }

    /// Takes in the task `key` from another checkout, as one that was set aside here.
    pub(crate) fn adopt(&mut self, key: &str, mut task: Context, options: &Options) {
        let contexts = || self.others.values().map(|other| &other.context).chain([&self.main]);
        let mut last = contexts().map(Context::last_blocker).fold(task.last_blocker(), u64::max);
        let known: Vec<_> = contexts().flat_map(|context| &context.blockers).collect();
        task.blockers.retain(|new| known.iter().all(|known| known.identity() != new.identity()));
        for blocker in &mut task.blockers {
            if known.iter().any(|known| known.id == blocker.id) {
                last += 1;
                let old = std::mem::replace(&mut blocker.id, blocker_id(last));
                blocker.renumbered_from.get_or_insert(old);
            }
        }
        self.other(key).context.absorb(task, options);
    }

    /// Applies `event` to the task that it is for, and says where that is.
    pub(crate) fn apply(
        &mut self,
        event: &Event,
        selector: &Selector,
        moment: Moment<'_>,
    ) -> Result<(Place, Outcome)> {
        let (place, earlier) = match event {
            Event::StartTask(new) => self.make_room(new, selector, moment.options)?,
            Event::Switch(key) => (None, self.vacate_for(key, selector, moment.options)?),
            _ => (self.target(event, selector)?, Context::new()),
        };
        if let Event::Edit(edit) = event
            && let Some(key) = &edit.key
            && self.place_of(key).is_some_and(|taken| taken != place)
        {
            return Err(Error::AlreadyOpen { key: key.trim().to_owned() });
        }

        let last_blocker = self.open().map(|(_, open)| open.last_blocker()).max().unwrap_or(0);
        let last_blocker = last_blocker.max(self.main.last_blocker());
        let context = match &place {
            Some(slot) => &mut self.others.entry(slot.clone()).or_default().context,
            None => &mut self.main,
        };
        // Blockers outlive their task, but must not pass for those of another.
        if matches!(event, Event::CompleteTask | Event::Choose(Choice::Completed)) {
            context.label_blockers();
        }
        if let Event::AddBlocker(_) = event {
            context.ledger.last_blocker = last_blocker;
        }
        let mut outcome = Applied::run(context, event, earlier, moment)?;

        let is_open = context.name().is_some();
        if let Some(other) = place.as_ref().and_then(|slot| self.others.get_mut(slot)) {
            other.is_open = is_open;
        }
        if let Some(work) = outcome.set_aside.take() {
            self.other(work.name().unwrap_or_default()).context.absorb(work, moment.options);
        }
        self.keep_blocker_count();
        Ok((place, outcome))
    }

    fn target(&self, event: &Event, selector: &Selector) -> Result<Place> {
        if let Selector::Unnamed = selector {
            if event.needs_its_task() && self.open().count() > 1 {
                return Err(Error::SeveralOpen { open: self.open_keys() });
            }
            // Ids are unique in a checkout, so a blocker names its task.
            let has_blocker = |context: &Context| {
                event.blocker().is_some_and(|id| context.find_blocker(id).is_ok())
            };
            if has_blocker(&self.main) {
                return Ok(None);
            }
            if let Some((place, _)) = self.open().find(|(_, context)| has_blocker(context)) {
                return Ok(place);
            }
        }
        self.select(selector)
    }

    /// Where a new task goes, and what is left of an earlier task with its key.
    fn make_room(
        &mut self,
        new: &NewTask,
        selector: &Selector,
        options: &Options,
    ) -> Result<(Place, Context)> {
        self.check_selector(selector, &new.key, new.force && !new.parallel)?;
        let is_refused = match self.place_of(&new.key) {
            Some(None) => new.parallel,
            Some(Some(_)) => new.parallel || !new.force,
            None => false,
        };
        if is_refused {
            return Err(Error::AlreadyOpen { key: new.key.trim().to_owned() });
        }
        if !new.parallel || self.main.current_task.is_none() {
            return Ok((None, self.take_other(&new.key)));
        }
        let records = self.main.take_task(&new.key);
        let mut earlier = self.other(&new.key).context.take_all();
        earlier.absorb(records, options);
        Ok((Some(slot(&new.key)), earlier))
    }

    /// Moves the current task beside the others, and returns what there is of the task `key`.
    fn vacate_for(&mut self, key: &str, selector: &Selector, options: &Options) -> Result<Context> {
        self.check_selector(selector, key, true)?;
        if let Some(current) = self.main.name().filter(|name| !same_key(name, key)) {
            let current = current.to_owned();
            let whole = self.main.take_task(&current);
            let home = self.other(&current);
            home.is_open = true;
            home.context.absorb(whole, options);
        }
        Ok(self.take_other(key))
    }

    /// A call that brings in the task `key` may name that one, or the one that gives way to it.
    fn check_selector(&self, selector: &Selector, key: &str, displaces: bool) -> Result<()> {
        let Some(named) = selector.key().filter(|named| !same_key(named, key)) else {
            return Ok(());
        };
        if self.select(selector)?.is_some() && displaces && self.main.current_task.is_some() {
            return Err(Error::NotCurrent { key: named.to_owned() });
        }
        Ok(())
    }

    /// Empties the slot of `key`, whose task is going to be current.
    fn take_other(&mut self, key: &str) -> Context {
        match self.others.get_mut(&slot(key)).filter(|other| !other.context.is_empty()) {
            Some(other) => {
                (other.is_open, other.gave) = (false, true);
                other.context.take_all()
            }
            None => Context::new(),
        }
    }

    /// Later calls read only open contexts, so the main one remembers the ids that closed ones used.
    fn keep_blocker_count(&mut self) {
        let closed = self.others.values().filter(|other| !other.is_open);
        if let Some(last) = closed.map(|other| other.context.last_blocker()).max()
            && last > self.main.last_blocker()
        {
            self.main.ledger.last_blocker = last;
        }
    }
}

impl Context {
    /// The tasks that a merge left here, each with whether it is open.
    fn take_displaced(&mut self) -> Vec<(Self, bool)> {
        let with_state = |work: Self| {
            let is_open = work.ledger.open;
            (work.labelled(), is_open)
        };
        std::mem::take(&mut self.ledger.displaced).into_iter().map(with_state).collect()
    }
}
