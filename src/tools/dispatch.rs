//! Where JSON meets the typed tools.

use std::fmt::Display;

use plaintext::Warning;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::call::Call;
use super::{
    AskVault, Brief, Error, FindNotes, LoadNotes, ReadTask, Result, Route, Settings, Toolbox,
    UpdateTask, WriteAnswer, schema,
};

/// The typed input of a tool, for [`Toolbox::run`]. Only this crate implements it.
pub trait Tool: sealed::Spec {
    /// The tool's name.
    const NAME: &str;
    /// Its typed output.
    type Output;

    #[doc(hidden)]
    fn run(self, call: &Call<'_>) -> Result<Self::Output>;

    /// The output as text for a model. The caller cuts it to the cap.
    #[doc(hidden)]
    fn text(output: &Self::Output, call: &Call<'_>) -> String;
}

pub(super) mod sealed {
    pub trait Spec {
        const DESCRIPTION: &str;
        /// How to get what a cut reply left out.
        const MORE: &str = "raise `tokens`";
        const WRITES: bool = false;
        const IDEMPOTENT: bool = true;
    }
}

/// What a model is told about a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// Its name, in snake case.
    pub name: &'static str,
    /// What it does and when to use it.
    pub description: &'static str,
    /// The JSON Schema of its arguments: one plain object, with no references or unions.
    pub input_schema: Value,
    /// Whether it can change a file.
    pub writes: bool,
    /// Whether repeating a call has no further effect.
    pub idempotent: bool,
}

/// What a model gets back from a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// The result, or what went wrong and how to correct the call. It is within the token cap.
    pub text: String,
    /// Whether the call failed.
    pub is_error: bool,
}

/// A tool with its types erased.
pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) writes: bool,
    definition: fn() -> Definition,
    call: fn(&Call<'_>, Value) -> Result<String>,
}

pub(super) static TOOLS: [Entry; 8] = [
    entry::<Brief>(),
    entry::<FindNotes>(),
    entry::<LoadNotes>(),
    entry::<Route>(),
    entry::<AskVault>(),
    entry::<WriteAnswer>(),
    entry::<ReadTask>(),
    entry::<UpdateTask>(),
];

impl Toolbox {
    /// The tools on offer.
    pub fn definitions(&self) -> Vec<Definition> {
        TOOLS.iter().filter(|tool| self.offers(tool)).map(|tool| (tool.definition)()).collect()
    }

    /// Calls a tool by name. Every tool also takes `root` and `tokens`.
    ///
    /// Numbers and lists that arrive as strings are accepted, and so is the whole object.
    pub fn call(&self, name: &str, arguments: Value) -> Reply {
        let mut toolbox = self.clone();
        let result = toolbox.dispatch(name, arguments);
        let is_error = result.is_err();
        let text = result.unwrap_or_else(|error| {
            let settings = Settings::load(&toolbox.disk).unwrap_or_default();
            Call::with_settings(&toolbox, settings).cap.fit(&error.to_string(), "raise `tokens`")
        });
        Reply { text, is_error }
    }

    /// Takes on the call's `tokens` first, so that they cap an error's message too.
    fn dispatch(&mut self, name: &str, arguments: Value) -> Result<String> {
        let asked = plaintext::json::integer(&arguments["tokens"]);
        let cap = |tokens: Option<i64>| usize::try_from(tokens?).ok().filter(|tokens| *tokens > 0);
        self.tokens = cap(asked).or(self.tokens);
        let tool = self.offered(name)?;
        let arguments = schema::conform(arguments, &(tool.definition)().input_schema, "arguments")
            .map_err(Error::Arguments)?;
        self.tokens = cap(arguments["tokens"].as_i64()).or(self.tokens);
        if let Some(root) = arguments["root"].as_str() {
            *self = self.at(root)?;
        }
        (tool.call)(&Call::new(self)?, arguments)
    }

    pub(super) fn offered(&self, name: &str) -> Result<&'static Entry> {
        let offered = || TOOLS.iter().filter(|tool| self.offers(tool));
        let unknown = || Error::UnknownTool {
            name: name.to_owned(),
            offered: offered().map(|tool| tool.name).collect(),
        };
        offered().find(|tool| tool.name == name).ok_or_else(unknown)
    }
}

const fn entry<T: Tool + JsonSchema + DeserializeOwned>() -> Entry {
    let definition = || {
        let mut input_schema = schema::plain::<T>();
        input_schema["properties"]["tokens"] = json!({"type": "integer"});
        input_schema["properties"]["root"] = json!({"type": "string"});
        Definition {
            name: T::NAME,
            description: T::DESCRIPTION,
            input_schema,
            writes: T::WRITES,
            idempotent: T::IDEMPOTENT,
        }
    };
    let call = |call: &Call<'_>, arguments| {
        let input: T = serde_json::from_value(arguments)
            .map_err(|error| Error::Arguments(error.to_string()))?;
        Ok(call.cap.fit(&T::text(&input.run(call)?, call), T::MORE))
    };
    Entry { name: T::NAME, writes: T::WRITES, definition, call }
}

/// A result followed by its first few warnings.
pub(super) fn with_warnings(result: impl Display, warnings: &[Warning]) -> String {
    const SHOWN: usize = 3;
    let mut text = result.to_string().trim_end().to_owned();
    text.extend(warnings.iter().take(SHOWN).map(|warning| format!("\nWarning: {warning}")));
    if warnings.len() > SHOWN {
        text += &format!("\n{} more warnings", warnings.len() - SHOWN);
    }
    text
}
