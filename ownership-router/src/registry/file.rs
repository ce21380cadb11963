//! Reading `registry.json`, as leniently as is safe.

use foldhash::HashSet;
use orienteer_search::words;
use plaintext::{Damage, FileError, Limits, Source, Text, Warning, json};
use serde_json::Value;

use crate::registry::conflict;
use crate::registry::layout::REGISTRY;
use crate::registry::repo::{Idempotent, MAX_DECLARED, Repo};
use crate::remedy::SCAN;
use crate::{Error, Result};

pub(crate) struct RegistryFile {
    #[cfg_attr(not(feature = "scan"), expect(dead_code))]
    pub(crate) text: Text,
    pub(crate) repos: Vec<Repo>,
}

/// The registry, or `None` if there is no such file. Of a merge conflict it takes our side.
pub(crate) fn read(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<Option<RegistryFile>> {
    let Some(text) = Text::read(source, REGISTRY, limits.data_bytes, warnings)? else {
        return Ok(None);
    };
    let value = json::parse(&text, limits).or_else(|error| {
        let ours =
            conflict::sides(text.as_str()).and_then(|[ours, _]| serde_json::from_str(&ours).ok());
        let ours = ours.filter(|ours: &Value| ours["repos"].is_array()).ok_or(error)?;
        let warning = Warning::new("conflict", REGISTRY, "has a merge conflict");
        warnings.push(warning.remedied_by(SCAN));
        Ok::<_, FileError>(ours)
    })?;
    refuse_newer_version(REGISTRY, &value)?;
    let has_list = value.get("repos").map(|repos| repos.is_array() || repos.is_null());
    if !has_list.unwrap_or(value.get("version").is_some()) {
        let reason = "is not a registry, which is an object with a list of `repos`; \
            restore it, or delete it and scan again";
        return Err(Error::invalid(REGISTRY, reason));
    }
    let mut names = HashSet::default();
    let mut repos = Vec::new();
    for (entry, number) in json::list(&value["repos"]).iter().zip(1..) {
        match Repo::read(entry, REGISTRY, warnings) {
            Some(repo) if names.insert(words::fold(&repo.name).into_owned()) => repos.push(repo),
            Some(Repo { name, .. }) => {
                let message = format!("entry {number} is skipped: `{name}` is taken; rename one");
                warnings.push(Warning::new("duplicate-repo", REGISTRY, message));
            }
            None => {
                let message = format!("entry {number} is skipped: give it a `name`");
                warnings.push(Warning::new("unnamed-repo", REGISTRY, message));
            }
        }
    }
    Ok(Some(RegistryFile { text, repos }))
}

/// Every JSON file of ours is at version 1, which it need not say.
pub(crate) fn refuse_newer_version(path: &str, file: &Value) -> Result<(), FileError> {
    match json::number(&file["version"]) {
        Some(version) if version >= 2.0 => Err(FileError::damaged(path, Damage::NewerVersion)),
        _ => Ok(()),
    }
}

impl Repo {
    /// Reads an entry found in `file`. Only the name is required.
    pub(crate) fn read(entry: &Value, file: &str, warnings: &mut Vec<Warning>) -> Option<Self> {
        let name = json::text(&entry["name"])?;
        let name = Some(name.trim()).filter(|name| !name.is_empty())?;
        let mut repo = Self::new(name);
        let mut fields = Fields { repo: name, file, warnings };
        for (key, value) in entry.as_object()? {
            fields.read(&mut repo, key, value);
        }
        if repo.folder().is_none() {
            fields.warn("outside-root", "path", "leads outside the workspace, and is not read");
        }
        Some(repo)
    }
}

struct Fields<'a> {
    repo: &'a str,
    file: &'a str,
    warnings: &'a mut Vec<Warning>,
}

impl Fields<'_> {
    fn read(&mut self, repo: &mut Repo, key: &str, value: &Value) {
        let mut replace = |field: &mut String| {
            if let Some(text) = self.text(key, value) {
                *field = text;
            }
        };
        match key {
            "path" => replace(&mut repo.path),
            "agentType" => replace(&mut repo.agent_type),
            "agentFile" => replace(&mut repo.agent_file),
            "contextFile" => replace(&mut repo.context_file),
            "fingerprint" => replace(&mut repo.fingerprint),
            "lastIndexed" => replace(&mut repo.last_indexed),
            "userEdited" => repo.user_edited = json::text(value).is_some_and(|text| text == "true"),
            "apiVersion" => repo.api_version = self.text(key, value),
            "languages" => repo.languages = self.names(key, value),
            "frameworks" => repo.frameworks = self.names(key, value),
            "dependsOn" => repo.depends_on = self.names(key, value),
            "providesTo" => repo.provides_to = self.names(key, value),
            "deprecates" => repo.deprecates = self.names(key, value),
            "owns" => repo.owns = self.bounded(key, value),
            "endpoints" => repo.endpoints = self.bounded(key, value),
            "emits" => repo.emits = self.bounded(key, value),
            "consumes" => repo.consumes = self.bounded(key, value),
            "owner" if !value.is_object() => repo.owner.team = self.teams(key, value),
            "owner" | "authContracts" | "errorContracts" | "configContracts" | "dataContracts"
            | "serviceLevel" | "testContracts" => match value {
                Value::Object(section) => {
                    for (inner, value) in section {
                        self.read_inner(repo, key, inner, value);
                    }
                }
                Value::Null => {}
                _ => self.warn("bad-field", key, "is ignored: make it an object"),
            },
            _ => {}
        }
    }

    fn read_inner(&mut self, repo: &mut Repo, section: &str, key: &str, value: &Value) {
        let (auth, errors) = (&mut repo.auth_contracts, &mut repo.error_contracts);
        let (config, data) = (&mut repo.config_contracts, &mut repo.data_contracts);
        let (level, tests) = (&mut repo.service_level, &mut repo.test_contracts);
        match (section, key) {
            ("owner", "team") => repo.owner.team = self.teams(key, value),
            ("owner", "contact") => repo.owner.contact = self.text(key, value),
            ("owner", "oncall") => repo.owner.oncall = self.text(key, value),
            ("authContracts", "requires") => auth.requires = self.list(key, value),
            ("authContracts", "issues") => auth.issues = self.list(key, value),
            ("authContracts", "scopes") => auth.scopes = self.list(key, value),
            ("errorContracts", "codes") => errors.codes = self.list(key, value),
            ("errorContracts", "retryOn") => errors.retry_on = self.list(key, value),
            ("errorContracts", "retryStrategy") => errors.retry_strategy = self.text(key, value),
            ("errorContracts", "idempotent") => {
                let all = value.as_bool().map(Idempotent::All);
                errors.idempotent =
                    all.or_else(|| self.text(key, value).map(Idempotent::Described));
            }
            ("configContracts", "envVars") => config.env_vars = self.list(key, value),
            ("configContracts", "featureFlags") => config.feature_flags = self.list(key, value),
            ("dataContracts", "sharedTables") => data.shared_tables = self.list(key, value),
            ("dataContracts", "sharedCacheKeys") => data.shared_cache_keys = self.list(key, value),
            ("serviceLevel", "latencyTarget") => level.latency_target = self.text(key, value),
            ("serviceLevel", "throughput") => level.throughput = self.text(key, value),
            ("serviceLevel", "availability") => level.availability = self.text(key, value),
            ("serviceLevel", "degradedMode") => level.degraded_mode = self.text(key, value),
            ("testContracts", "integrationSuite") => {
                tests.integration_suite = self.text(key, value)
            }
            ("testContracts", "contractTests") => tests.contract_tests = self.list(key, value),
            ("testContracts", "e2eScenarios") => tests.e2e_scenarios = self.list(key, value),
            _ => {}
        }
    }

    fn text(&mut self, key: &str, value: &Value) -> Option<String> {
        if value.is_array() || value.is_object() {
            self.warn("bad-field", key, "holds a list or object where text belongs; it is ignored");
        }
        json::text(value).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn list(&mut self, key: &str, value: &Value) -> Vec<String> {
        json::list(value).iter().filter_map(|item| self.text(key, item)).collect()
    }

    /// A list of short items, which a person may have typed as one string with commas.
    fn names(&mut self, key: &str, value: &Value) -> Vec<String> {
        let Some(text) = value.as_str() else { return self.list(key, value) };
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }

    fn teams(&mut self, key: &str, value: &Value) -> Option<String> {
        Some(self.list(key, value).join(", ")).filter(|teams| !teams.is_empty())
    }

    fn bounded(&mut self, key: &str, value: &Value) -> Vec<String> {
        let mut items = self.names(key, value);
        if items.len() > MAX_DECLARED {
            let problem = format!(
                "has {} items, and those past {MAX_DECLARED} are ignored; keep the best",
                items.len()
            );
            self.warn("too-many-items", key, &problem);
            items.truncate(MAX_DECLARED);
        }
        items
    }

    fn warn(&mut self, code: &'static str, key: &str, problem: &str) {
        let warning =
            Warning::new(code, self.file, format!("`{key}` of `{}` {problem}", self.repo));
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }
}
