//! Routing, and the first answer after loading, among 50 and 5,000 repos.

use criterion::{Criterion, criterion_main};
use orienteer_benches::routing::Workspace;
use ownership_router::{Options, Router, Scoring};

fn routing() {
    let mut criterion = Criterion::default().configure_from_args();
    for repos in [50, 5000] {
        let workspace = Workspace::generate(repos).unwrap();
        let load = || Router::load(workspace.files.clone(), &Options::new()).unwrap();
        let (router, tickets) = (load(), workspace.tickets(1000));
        let mut texts = tickets.iter().map(|(text, _)| text).cycle();
        let mut group = criterion.benchmark_group(format!("routing/{repos}"));
        group.sample_size(20).measurement_time(std::time::Duration::from_secs(2));
        for scoring in [Scoring::Points, Scoring::Evidence] {
            group.bench_function(scoring.to_string(), |b| {
                b.iter(|| router.route(texts.next().unwrap(), scoring))
            });
            group.bench_function(format!("load-and-{scoring}"), |b| {
                b.iter(|| load().route(texts.next().unwrap(), scoring))
            });
        }
    }
}

criterion_main!(routing);
