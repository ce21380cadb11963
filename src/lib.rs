//! Bearings for coding agents from plain files.
