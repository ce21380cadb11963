//! Benchmarks, alone and beside peers.
