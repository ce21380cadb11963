//! From a [`Context`] back to JSON, with all that we do not own as it was found.

use std::collections::HashMap;

use plaintext::json;
use serde_json::{Map, Value};

use super::record::{stored_or_none, to_value};
use super::{Context, Kept, Record, Step, Steps};

impl Context {
    /// The value to write. Keys that the file lacked come after those that it had.
    pub(crate) fn stored(&self) -> Value {
        let mut file = self.kept.object();
        file.entry("$schema").or_insert_with(|| self.schema.as_str().into());
        file.entry("version").or_insert_with(|| self.version.as_str().into());
        let task = stored_or_none(self.current_task.as_ref(), file.get("current_task"));
        let step = stored_or_none(self.current_step.as_ref(), file.get("current_step"));
        let mut set = |key: &str, value: Value| _ = file.insert(key.to_owned(), value);
        set("last_updated", self.last_updated.clone().into());
        set("current_task", task);
        set("current_step", step);
        set("progress", self.progress.stored());
        set("session_notes", self.session_notes.iter().map(Record::stored).collect());
        set("blockers", self.blockers.iter().map(Record::stored).collect());

        let mut ledger =
            file.get("orienteer").and_then(Value::as_object).cloned().unwrap_or_default();
        let had_displaced = ledger.shift_remove("displaced").is_some();
        if let Value::Object(mut counters) = to_value(&self.ledger) {
            counters.retain(|_, value| *value != 0 && *value != false);
            if let Some(displaced) = counters.get_mut("displaced") {
                *displaced = self.ledger.displaced.iter().map(Self::stored).collect();
            }
            ledger.extend(counters);
        }
        if !ledger.is_empty() {
            file.insert("orienteer".to_owned(), ledger.into());
        } else if had_displaced {
            file.shift_remove("orienteer");
        }
        file.into()
    }
}

impl Steps {
    fn stored(&self) -> Value {
        let mut object = self.kept.object();
        let lists =
            [("steps_completed", &self.steps_completed), ("steps_pending", &self.steps_pending)];
        for (key, names) in lists {
            // A step may be spelled as a number, or as an object with more in it than its name.
            let old = object.get(key).map_or(&[][..], json::list).iter();
            let spellings: HashMap<_, _> =
                old.map(|step| (Step::parse(step, &mut Vec::new()).name, step)).collect();
            let spelled = |name: &String| {
                spellings.get(name).map_or_else(|| name.as_str().into(), |&step| step.clone())
            };
            let list: Vec<Value> = names.iter().map(spelled).collect();
            object.insert(key.to_owned(), list.into());
        }
        object.into()
    }
}

impl Kept {
    fn object(&self) -> Map<String, Value> {
        self.origin.as_deref().and_then(Value::as_object).cloned().unwrap_or_default()
    }
}
