//! Reading the parts of a file leniently.

use plaintext::json;
use serde_json::Value;

use super::record::percent;
use super::{Kept, Record, Step, Steps};
use crate::{Error, Result};

pub(super) struct Reader<'a> {
    pub(super) path: &'a str,
    pub(super) doubts: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn one<T: Record>(
        &mut self,
        value: &Value,
        field: &'static str,
    ) -> Result<Option<T>> {
        match value {
            _ if is_nothing(value) => Ok(None),
            Value::Array(_) | Value::Bool(_) => Err(self.misshapen(field, "an object or null")),
            _ => Ok(Some(T::parse(value, &mut self.doubts)).filter(|record| !record.is_blank())),
        }
    }

    pub(super) fn many<T: Record>(&mut self, value: &Value, field: &'static str) -> Result<Vec<T>> {
        let items = json::list(value).iter().filter(|item| !is_nothing(item));
        let read = |item: &Value| match item {
            Value::Array(_) | Value::Bool(_) => Err(self.misshapen(field, "a list of objects")),
            _ => Ok(T::parse(item, &mut self.doubts)),
        };
        items.map(read).collect()
    }

    pub(super) fn steps(&mut self, value: &Value) -> Result<Steps> {
        let misshapen =
            self.misshapen("`progress`", "an object with `steps_completed` and `steps_pending`");
        if !value.is_object() {
            let has_no_lists = is_nothing(value) || percent(value).is_some();
            return if has_no_lists { Ok(Steps::default()) } else { Err(misshapen) };
        }
        let mut names = |key, field| {
            let steps = self.many::<Step>(&value[key], field)?;
            let named = steps.into_iter().map(|step| Some(step.name).filter(|n| !n.is_empty()));
            named.collect::<Option<_>>().ok_or_else(|| self.misshapen(field, "a list of names"))
        };
        Ok(Steps {
            steps_completed: names("steps_completed", "`steps_completed`")?,
            steps_pending: names("steps_pending", "`steps_pending`")?,
            kept: Kept::of(value, &["steps_completed", "steps_pending"]),
        })
    }

    fn misshapen(&self, field: &'static str, expected: &'static str) -> Error {
        Error::Shape { path: self.path.to_owned(), field, expected }
    }
}

/// The ways in which tools write "none".
pub(super) fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.values().all(is_nothing),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
