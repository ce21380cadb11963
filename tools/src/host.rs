//! A host's own tools, served beside the built-in ones.

use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::call::Call;
use super::dispatch::{Entry, Rendered};
use super::{Definition, Error, Result, Toolbox};

impl Toolbox {
    /// Offers a tool of the host's own.
    ///
    /// It is listed, called, redacted, capped and withheld as the built-in tools are, and takes `root` and
    /// `tokens` too. `run` gets the toolbox of the call's root, so it can build on them.
    ///
    /// ```
    /// use orienteer_tools::{Definition, FindNotes, Toolbox};
    /// use serde_json::{Value, json};
    ///
    /// let schema = json!({"type": "object", "properties": {"tag": {"type": "string"}}});
    /// let definition = Definition::new("count_notes", "Count the notes with a tag.", schema);
    /// let toolbox = Toolbox::open("../examples/pottery")?.with_tool(definition, |tools, input: Value| {
    ///     let tag = input["tag"].as_str().ok_or("`tag` is required")?;
    ///     Ok(tools.run(FindNotes::new(tag))?.total())
    /// })?;
    /// assert_eq!(toolbox.call("count_notes", json!({"tag": "no-such-tag"})).text, "0");
    /// # Ok::<(), orienteer_tools::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a tool has that name already, or the schema does not describe an object.
    pub fn with_tool<I: DeserializeOwned, O: Display + Serialize>(
        mut self,
        definition: Definition,
        run: impl Fn(&Self, I) -> Result<O, Box<dyn std::error::Error + Send + Sync>>
        + Send
        + Sync
        + 'static,
    ) -> Result<Self> {
        let name = definition.name;
        if self.tools.iter().any(|tool| tool.name == name) {
            return Err(Error::BadTool { name, problem: "another tool has that name" });
        }
        let schema = &definition.input_schema;
        let has_fields = schema["properties"].is_object() || schema["properties"].is_null();
        if schema["type"] != "object" || !has_fields {
            return Err(Error::BadTool { name, problem: "its schema must describe an object" });
        }
        let call = move |call: &Call<'_>, arguments: Value| {
            let output = run(call.toolbox, super::dispatch::input(arguments)?);
            let output = output.map_err(Error::Host)?;
            Ok(Rendered::new(&output.to_string(), &output, "raise `tokens`", false, call))
        };
        let entry = Entry {
            name,
            writes: definition.writes,
            definition: Arc::new(move || definition.clone()),
            call: Arc::new(call),
        };
        Arc::make_mut(&mut self.tools).push(entry);
        Ok(self)
    }
}
