//! The matcher, typed and prepared, `surface` and loading, at 2,000 and 100,000 notes.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use knowledge_index::{Index, PreparedQuery, Query};
use orienteer_benches::notes::{Corpus, Kind};

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .configure_from_args();
    let mut group = criterion.benchmark_group("notes");
    for count in [2_000, 100_000] {
        let corpus = Corpus::new(count);
        let index = corpus.index();
        for kind in Kind::TAGS.into_iter().chain(Kind::HINTS) {
            let texts = Vec::from_iter(corpus.queries(kind).iter().map(|terms| kind.text(terms)));
            let mut typed = texts.iter().cycle();
            group.bench_function(BenchmarkId::new(kind.name(), count), |bencher| {
                bencher.iter(|| typed.next().map(|text| index.find(Query::new(text).limit(20))));
            });
            let prepare = |text| index.prepare_query(Query::new(text).limit(20));
            let prepared = texts.iter().map(prepare).collect::<Result<Vec<_>, _>>();
            let prepared = prepared.expect("the corpus has only valid queries");
            let mut prepared = prepared.iter().cycle();
            let name = format!("{}, prepared", kind.name());
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                bencher.iter(|| prepared.next().map(PreparedQuery::run));
            });
        }
        let prompts = corpus.prompts();
        let mut prompts = prompts.iter().cycle();
        group.bench_function(BenchmarkId::new("surface", count), |bencher| {
            bencher.iter(|| prompts.next().map(|prompt| index.surface(prompt)));
        });
        let text = index.to_markdown();
        group.bench_function(BenchmarkId::new("parse", count), |bencher| {
            bencher.iter(|| Index::parse(&text))
        });
    }
    group.finish();
    criterion.final_summary();
}
