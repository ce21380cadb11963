//! Where JSON meets the typed tools.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::call::Call;
use super::{
    AskVault, Brief, Code, Error, FindNotes, Impact, LoadNotes, ReadTask, Remember, Result, Route,
    Search, Settings, Toolbox, UpdateTask, WriteAnswer, schema, structured,
};

/// The typed input of a tool, for [`Toolbox::run`]. Only this crate implements it.
pub trait Tool: sealed::Spec {
    /// The tool's name.
    const NAME: &str;
    /// Its typed output.
    type Output: Serialize;

    #[doc(hidden)]
    fn run(self, call: &Call<'_>) -> Result<Self::Output>;

    /// The output as text for a model. The caller cuts it to the cap.
    #[doc(hidden)]
    fn text(output: &Self::Output, call: &Call<'_>) -> String;

    /// Whether the output is lines that the caller has named, which are not redacted.
    #[doc(hidden)]
    fn is_as_written(_output: &Self::Output) -> bool {
        false
    }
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
    /// The JSON Schema of a reply's `data`, if the toolbox is [`structured`](Toolbox::structured).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
    /// Whether it can change a file.
    pub writes: bool,
    /// Whether repeating a call has no further effect.
    pub idempotent: bool,
}

impl Definition {
    /// A tool that only reads, for [`Toolbox::with_tool`].
    pub fn new(name: &'static str, description: &'static str, input_schema: Value) -> Self {
        Self {
            name,
            description,
            input_schema,
            output_schema: None,
            writes: false,
            idempotent: true,
        }
    }

    /// Says whether it can change a file. If so, repeating a call counts as having an effect.
    #[must_use]
    pub fn writes(self, writes: bool) -> Self {
        Self { writes, idempotent: !writes, ..self }
    }
}

/// What a model gets back from a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// The result, or what went wrong and how to correct the call. It is within the token cap.
    pub text: String,
    /// Whether the call failed.
    pub is_error: bool,
    /// The tool's typed output as a JSON object, with any `warnings`. Null after a failure.
    pub data: Value,
}

/// A tool with its types erased.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) writes: bool,
    pub(super) definition: Arc<dyn Fn() -> Definition + Send + Sync>,
    pub(super) call: Arc<CallFn>,
}

type CallFn = dyn Fn(&Call<'_>, Value) -> Result<Rendered> + Send + Sync;

/// A tool's output in both of its forms.
pub(super) struct Rendered {
    text: String,
    data: Value,
}

/// The tool table. A new tool is a file that implements [`Tool`], and a line here.
pub(super) fn built_in() -> Vec<Entry> {
    vec![
        entry::<Brief>(),
        entry::<Code>(),
        entry::<Impact>(),
        entry::<FindNotes>(),
        entry::<LoadNotes>(),
        entry::<Remember>(),
        entry::<Route>(),
        entry::<AskVault>(),
        entry::<Search>(),
        entry::<WriteAnswer>(),
        entry::<ReadTask>(),
        entry::<UpdateTask>(),
    ]
}

impl Toolbox {
    /// The tools on offer.
    pub fn definitions(&self) -> Vec<Definition> {
        let with_common_arguments = |tool: &Entry| {
            let mut definition = (tool.definition)();
            definition.input_schema["properties"]["tokens"] = json!({"type": "integer"});
            definition.input_schema["properties"]["root"] = json!({"type": "string"});
            definition.output_schema = match definition.output_schema {
                _ if !self.structured => None,
                schema => schema.or_else(|| Some(structured::schema(tool.name))),
            };
            definition
        };
        self.tools.iter().filter(|tool| self.offers(tool)).map(with_common_arguments).collect()
    }

    /// Calls a tool by name. Every tool also takes `root` and `tokens`.
    ///
    /// Numbers and lists that arrive as strings are accepted, and so is the whole object.
    pub fn call(&self, name: &str, arguments: Value) -> Reply {
        let mut toolbox = self.clone();
        match toolbox.dispatch(name, arguments) {
            Ok(Rendered { text, data }) => Reply { text, is_error: false, data },
            Err(error) => {
                let settings = Settings::load(&toolbox.store).unwrap_or_default();
                let call = Call::with_settings(&toolbox, settings);
                let text = call.cap.fit(&call.explain(&error), "raise `tokens`");
                Reply { text, is_error: true, data: Value::Null }
            }
        }
    }

    /// Takes on the call's `tokens` first, so that they cap an error's message too.
    fn dispatch(&mut self, name: &str, arguments: Value) -> Result<Rendered> {
        let arguments = schema::object(arguments).map_err(Error::Arguments);
        let common = |name, kind| match &arguments {
            Ok(arguments) => schema::optional(arguments, name, kind).map_err(Error::Arguments),
            Err(_) => Ok(Value::Null),
        };
        let tokens = common("tokens", "integer")?.as_u64().and_then(|n| usize::try_from(n).ok());
        self.tokens = tokens.filter(|tokens| *tokens > 0).or(self.tokens);
        let run = self.offered(name)?.call.clone();
        if let Some(root) = common("root", "string")?.as_str() {
            *self = self.at(root)?;
        }
        let mut arguments = arguments?;
        arguments.retain(|name, _| name != "tokens" && name != "root");
        run(&Call::new(self)?, arguments.into())
    }

    pub(super) fn offered(&self, name: &str) -> Result<&Entry> {
        let offered = || self.tools.iter().filter(|tool| self.offers(tool));
        let unknown = || Error::UnknownTool {
            name: name.to_owned(),
            offered: offered().map(|tool| tool.name).collect(),
        };
        offered().find(|tool| tool.name == name).ok_or_else(unknown)
    }
}

impl Rendered {
    /// The one way out to a model. `more` says how to get what the cap cuts from `text`.
    pub(super) fn new(
        text: &str,
        output: &impl Serialize,
        more: &str,
        is_as_written: bool,
        call: &Call<'_>,
    ) -> Self {
        // Only a path that is not Unicode fails here, and the text still shows it.
        let mut data = match serde_json::to_value(output).unwrap_or_default() {
            object @ Value::Object(_) => object,
            other => json!({"result": other}),
        };
        let warnings = call.take_warnings();
        if !warnings.is_empty() {
            data["warnings"] = json!(warnings);
        }
        let text = if is_as_written {
            call.cap.fit_as_written(text, more)
        } else {
            plaintext::show_strings(&mut data);
            call.cap.fit(text, more)
        };
        if call.toolbox.structured {
            data = structured::fit(data, &call.cap);
        }
        Self { text, data }
    }
}

pub(super) fn input<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).map_err(|error| Error::Arguments(error.to_string()))
}

fn entry<T: Tool + JsonSchema + DeserializeOwned + 'static>() -> Entry {
    let definition = || Definition {
        writes: T::WRITES,
        idempotent: T::IDEMPOTENT,
        ..Definition::new(T::NAME, T::DESCRIPTION, schema::plain::<T>())
    };
    let call = |call: &Call<'_>, arguments: Value| {
        let arguments = schema::conform(arguments, &schema::plain::<T>(), "arguments");
        let output = input::<T>(arguments.map_err(Error::Arguments)?)?.run(call)?;
        Ok(Rendered::new(
            &T::text(&output, call),
            &output,
            T::MORE,
            T::is_as_written(&output),
            call,
        ))
    };
    let (definition, call) = (Arc::new(definition), Arc::new(call));
    Entry { name: T::NAME, writes: T::WRITES, definition, call }
}
