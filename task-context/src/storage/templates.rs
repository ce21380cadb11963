//! Ready-made lists of steps.

use std::collections::HashSet;

use plaintext::{Source, Warning, json};
use serde_json::Value;

use super::files;
use crate::Phase::{Development, Discovery, ImplPlan, Prd, Qa, TechSpec};
use crate::model::format;
use crate::{Error, Options, Phase, Result, Template};

#[rustfmt::skip]
const BUILT_IN: [(&str, Phase, &[&str]); 10] = [
    ("discovery", Discovery, &[
        "State the problem", "Find who has it", "Study what exists", "List risks and unknowns",
        "Decide whether to go on",
    ]),
    ("requirements", Prd, &[
        "Set goals and scope", "Write user stories", "Write acceptance criteria",
        "Settle open questions", "Get approval",
    ]),
    ("architecture", TechSpec, &[
        "Read the requirements", "Design components and data", "Design the API", "Review security",
        "Record trade-offs", "Get approval",
    ]),
    ("planning", ImplPlan, &[
        "Read the design", "Break the work into tasks", "Order them by dependency", "Estimate",
        "Get approval",
    ]),
    ("component", Development, &[
        "Load task context", "Read Tech Spec", "Write tests (TDD)", "Implement", "Run tests",
        "Self review", "Commit",
    ]),
    ("bug-fix", Development, &[
        "Load context", "Reproduce issue", "Write failing test", "Implement fix", "Verify", "Commit",
    ]),
    ("refactoring", Development, &[
        "Name what should get easier", "Pin behaviour with tests", "Change in small steps",
        "Run tests", "Remove what is left over", "Commit",
    ]),
    ("api", Development, &[
        "Write the contract", "Write contract tests", "Implement the endpoint",
        "Handle errors and access", "Update the docs", "Commit",
    ]),
    ("qa", Qa, &[
        "Plan tests from the acceptance criteria", "Run automated tests", "Explore edge cases",
        "Report defects", "Retest fixes", "Sign off",
    ]),
    ("deployment", Qa, &[
        "Write release notes", "Prepare the rollback", "Deploy to staging", "Smoke test",
        "Deploy to production", "Watch the metrics",
    ]),
];

pub(crate) fn all(source: &dyn Source, options: &Options) -> Result<Vec<Template>> {
    let (mut templates, mut warnings) = (Vec::new(), Vec::new());
    if let Some(text) = files::read(source, files::TEMPLATES, options, &mut warnings)? {
        let document = format::parse(&text, options)?;
        let listed = document.value().get("custom_templates");
        for template in json::list(listed.ok_or_else(|| misshapen("`custom_templates`", "a list"))?)
        {
            templates.push(custom(template, warnings.clone())?);
        }
    }
    let mut names = HashSet::new();
    if !templates.iter().all(|template| names.insert(plain(&template.name))) {
        return Err(misshapen("each `template_name`", "different"));
    }
    let built_in = BUILT_IN.iter().filter(|(name, ..)| !names.contains(&plain(name)));
    templates.extend(built_in.map(|&(name, phase, steps)| Template {
        name: name.to_owned(),
        phase: Some(phase),
        steps: steps.iter().map(|&step| step.to_owned()).collect(),
        warnings: Vec::new(),
    }));
    Ok(templates)
}

pub(crate) fn find(mut templates: Vec<Template>, name: &str) -> Result<Template> {
    let wanted = plain(name);
    match templates.iter().position(|template| plain(&template.name) == wanted) {
        Some(position) => Ok(templates.swap_remove(position)),
        None => Err(Error::UnknownTemplate {
            name: name.to_owned(),
            known: templates.into_iter().map(|template| template.name).collect(),
        }),
    }
}

fn custom(template: &Value, mut warnings: Vec<Warning>) -> Result<Template> {
    let named = |value: &Value, field| {
        let name = format::text_of(value).trim().to_owned();
        if name.is_empty() { Err(misshapen(field, "some text")) } else { Ok(name) }
    };
    // A step without an order stays behind the one before it.
    let mut order = f64::MIN;
    let mut steps = Vec::new();
    for step in json::list(&template["steps"]) {
        if !step["order"].is_null() {
            order = json::number(&step["order"])
                .ok_or_else(|| misshapen("each `order`", "a number"))?;
        }
        steps.push((order, named(step.get("name").unwrap_or(step), "each step's `name`")?));
    }
    steps.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let name = named(&template["template_name"], "each `template_name`")?;
    let phase = Phase::from_json(&template["phase"]);
    if phase.is_none() && !template["phase"].is_null() {
        let message = format!("the `phase` of `{name}` is not a phase; write a number from 0 to 5");
        warnings.push(Warning::new("bad-value", files::TEMPLATES, message));
    }
    Ok(Template { name, phase, steps: steps.into_iter().map(|(_, name)| name).collect(), warnings })
}

fn misshapen(field: &'static str, expected: &'static str) -> Error {
    Error::Shape { path: files::TEMPLATES.to_owned(), field, expected }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}
