//! Searching a loaded index of 1,000 generated files, and keeping it up to date.

use criterion::{Criterion, criterion_main};
use orienteer::code_search::CodeIndex;

fn code() {
    let folder = tempfile::tempdir().unwrap();
    let reports = orienteer_benches::code::generated(folder.path(), 10).unwrap();
    let index = CodeIndex::open(folder.path()).unwrap();
    let mut texts = reports.iter().cycle();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("code");
    group.sample_size(20).measurement_time(std::time::Duration::from_secs(2));
    group.bench_function("search", |b| b.iter(|| index.search(texts.next().unwrap()).unwrap()));
    group.bench_function("refresh", |b| b.iter(|| index.refresh().unwrap()));
    group.bench_function("index", |b| b.iter(|| CodeIndex::open(folder.path()).unwrap()));
}

criterion_main!(code);
