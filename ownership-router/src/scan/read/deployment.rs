//! Compose files and Kubernetes manifests, for the hosts that each service is pointed at.

use plaintext::{json, path};
use serde_json::Value;

use super::reader::Reader;
use crate::scan::facts::Workload;
use crate::scan::hosts;
use crate::scan::parse::{entries, text};

pub(super) fn read_compose(reader: &mut Reader<'_>, compose: &Value, file: &str) {
    for (name, service) in entries(&compose["services"]) {
        let mut hosts = Vec::new();
        for needed in [&service["depends_on"], &service["links"]] {
            hosts.extend(entries(needed).map(|(name, _)| name.to_owned()));
            hosts.extend(json::strings(needed).filter_map(|n| Some(n.split(':').next()?.into())));
        }
        let environment = &service["environment"];
        let listed = json::list(environment).iter().map(text);
        let listed = listed.map(|setting| setting.split_once('=').unwrap_or((setting, "")));
        for (key, value) in listed.chain(entries(environment).map(|(k, v)| (k, text(v)))) {
            hosts.extend(hosts::in_setting(key, value));
        }
        let build = &service["build"];
        let context = build.as_str().unwrap_or(text(&build["context"]));
        let folder = [path::parent(file), context, path::parent(text(&build["dockerfile"]))];
        let folder = path::normalize(&format!("./{}", folder.join("/"))).ok();
        reader.facts.workloads.push(Workload {
            name: name.to_owned(),
            folder: folder.filter(|_| !build.is_null()),
            image: image_name(service),
            hosts,
            file: file.to_owned(),
        });
    }
}

pub(super) fn read_kubernetes(reader: &mut Reader<'_>, object: &Value, file: &str) {
    let containers = json::list(&object["spec"]["template"]["spec"]["containers"]);
    let settings = containers.iter().flat_map(|container| json::list(&container["env"]));
    let hosts = settings.flat_map(|env| hosts::in_setting(text(&env["name"]), text(&env["value"])));
    reader.facts.workloads.push(Workload {
        name: text(&object["metadata"]["name"]).to_owned(),
        folder: None,
        image: containers.first().map(image_name).unwrap_or_default(),
        hosts: hosts.collect(),
        file: file.to_owned(),
    });
}

fn image_name(container: &Value) -> String {
    let tagged = path::file_name(text(&container["image"]));
    tagged.split([':', '@']).next().unwrap_or_default().to_owned()
}
